// The page for one pairing's replays. The address names the pairing, and the match to begin with.

import { fetchMatch, play } from "./replay.js";

const menu = document.getElementById("matches");
const query = new URLSearchParams(location.search);
const VERDICTS = { 1: "won", 0: "drew", "-1": "lost" };

function option({ score, verdict, forfeit }, at) {
  return new Option(`Match ${at + 1}: ${VERDICTS[verdict]}, ${score > 0 ? "+" : ""}${score}${forfeit ? ", by a forfeit" : ""}`, at);
}

async function show() {
  try {
    const match = await fetchMatch(menu.dataset.source, query);
    menu.replaceChildren(...match.matches.map(option));
    Object.assign(menu, { value: match.repetition, hidden: match.matches.length < 2 });
    document.getElementById("trouble").hidden = true;
    document.getElementById("names-change").hidden = true;
    play(match);
  } catch (error) {
    Object.assign(document.getElementById("trouble"), { hidden: false, textContent: error.message });
    document.getElementById("names-change").hidden = !query.has("a");
  }
}

menu.onchange = () => {
  query.set("repetition", menu.value);
  history.replaceState(null, "", `?${query}`);
  show();
};
show();
