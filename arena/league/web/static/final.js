// The knockout on the projector: its bracket, filled in as each bout's replay ends.

import { element } from "./gestures.js";
import { fetchMatch, play, rename, stop } from "./replay.js";

const byId = (id) => document.getElementById(id);
let night, event, bouts, showing;
let revealed = new Set();

// Names change when the organiser turns pseudonyms on or corrects one. This says whether anything has.
async function load(number, name) {
  const fresh = await (await fetch(`/api/v1/nights/${number}`)).json();
  const found = fresh.events.find((each) => each.name === name);
  if (!found || JSON.stringify(found) === JSON.stringify(event)) return false;
  const seen = event?.name === name ? bouts.map((bout) => revealed.has(bout)) : [];
  const showingAt = showing ? bouts.indexOf(showing) : -1;
  [night, event] = [fresh, found];
  bouts = event.bracket.flatMap((stage) => stage.bouts);
  showing = bouts[showingAt] ?? null;
  revealed = new Set(bouts.filter((bout, at) => seen[at] || bout.bots.length < 2));
  return true;
}

async function open({ final: name, night: number }) {
  await load(number, name);
  byId("board").hidden = true;
  byId("final").hidden = false;
  showBracket();
}

function showBracket() {
  stop();
  showing = null;
  draw();
  byId(byId("next").hidden ? "leave" : "next").focus();
}

// Drawing replaces the bouts' buttons, so the focus is handed to the new button in the same place.
function showNewNames() {
  const buttons = () => [...byId("bracket").querySelectorAll(".bout")];
  const focusedAt = buttons().indexOf(document.activeElement);
  draw();
  buttons()[focusedAt]?.focus({ preventScroll: true });
  if (showing) rename(showing.bots);
}

function draw() {
  const final = bouts.at(-1);
  const crowned = revealed.has(final) ? `★ ${final.bots[final.winner]} wins ${night.name}` : `${night.name}: the ${event.name}`;
  byId("final").querySelector("h1").textContent = showing ? event.bracket.find((stage) => stage.bouts.includes(showing)).name : crowned;
  byId("bracket").replaceChildren(...event.bracket.map(column));
  byId("bracket").classList.toggle("crowded", event.bracket[0].bouts.length > 4);
  byId("bracket").hidden = Boolean(showing);
  byId("next").textContent = showing ? "Back to the bracket" : "Next match";
  byId("reveal").hidden = revealed.size === bouts.length || Boolean(showing);
  byId("next").hidden = revealed.size === bouts.length && !showing;
}

function column(stage, depth) {
  const cards = element("div", "bouts");
  cards.append(...stage.bouts.map((bout) => card(bout, event.bracket[depth - 1])));
  const whole = element("div", "stage");
  whole.append(element("h2", "", stage.name), cards);
  return whole;
}

function card(bout, earlier) {
  const known = bout.bots.map((bot) => !earlier || revealed.has(earlier.bouts.find((each) => each.bots.includes(bot))));
  const decided = revealed.has(bout);
  const button = element("button", "bout");
  button.disabled = bout.bots.length < 2 || known.includes(false);
  button.onclick = () => watch(bout);
  bout.bots.forEach((bot, side) => {
    const row = element("span", decided ? (side === bout.winner ? "won" : "lost") : "");
    row.append(element("small", "", known[side] ? bout.seeds[side] : ""), element("bdi", "", known[side] ? bot : "?"));
    row.append(element("b", "", decided && side === bout.winner ? "✓" : ""));
    button.append(row);
  });
  if (bout.bots.length < 2) button.append(element("span", "quiet", "a bye"));
  if (decided && bout.decided_by === "seed") button.append(element("span", "quiet", "by seeding"));
  return button;
}

function reason(bout) {
  const [own, other] = bout.winner ? [...bout.wins].reverse() : bout.wins;
  if (bout.decided_by === "wins") return `by ${own} ${own === 1 ? "win" : "wins"} to ${other}`;
  if (bout.decided_by === "score") return "on its total score";
  return `on seeding: the bout was ${event.beyond_luck ? "within luck" : "level"}`;
}

async function watch(chosen) {
  const at = bouts.indexOf(chosen);
  await load(night.number, event.name);
  const bout = bouts[at];
  const [a, b] = bout.bots;
  const query = { event: event.name, a, b, repetition: bout.repetition };
  const match = await fetchMatch(`/api/v1/nights/${night.number}/replay`, query).catch(() => null);
  if (match === null) {
    revealed.add(bouts[at]);
    return showBracket();
  }
  showing = bouts[at];
  draw();
  byId("next").focus();
  play({ ...match, bots: showing.bots }, revealShowing);
}

// Returns who goes through and why, unless the match's own verdict says it.
function revealShowing() {
  revealed.add(showing);
  if (event.repetitions === 1 && showing.decided_by === "wins") return "";
  return `${showing.bots[showing.winner]} ${showing === bouts.at(-1) ? "takes the cup" : "goes through"} ${reason(showing)}.`;
}

byId("board").onclick = ({ target }) => target.dataset.final && open(target.dataset);
byId("board").addEventListener("refreshed", async () => {
  if (!byId("final").hidden && (await load(night.number, event.name))) showNewNames();
});
byId("next").onclick = () => (showing ? showBracket() : watch(bouts.find((bout) => !revealed.has(bout))));
byId("reveal").onclick = () => {
  revealed = new Set(bouts);
  showBracket();
};
byId("leave").onclick = () => {
  stop();
  byId("final").hidden = true;
  byId("board").hidden = false;
  [...byId("board").querySelectorAll("[data-final]")].find((button) => button.dataset.final === event.name)?.focus();
};
