// One match, animated: its first and last rounds slowly enough to read, and the middle in a rush.

import { callPicture, dealPicture, gesturePicture } from "./gestures.js";

const SLOW = 1100;
const FRAME = 50;
const FRAMES_IN_THE_RUSH = 140;
const READ_FIRST = 5;
const READ_LAST = 2;

const stage = document.getElementById("replay");
const part = (name) => stage.querySelector(name);
const sides = [...stage.querySelectorAll(".side")];
let timer;

export async function fetchMatch(source, query) {
  const answer = await fetch(`${source}?${new URLSearchParams(query)}`, { headers: { Accept: "application/json" } });
  const match = await answer.json();
  if (!answer.ok) throw new Error(match.error);
  return match;
}

export function stop() {
  clearTimeout(timer);
  stage.hidden = true;
}

// `ended` is called when the last round is first reached.
export function play(match, ended = () => {}) {
  const { rounds } = match;
  const last = rounds.length - 1;
  const wins = [0, 0];
  const tallies = rounds.map(([, , outcome]) => [(wins[0] += Math.max(outcome, 0)), (wins[1] += Math.max(-outcome, 0))]);
  const widest = Math.max(5, ...tallies.map(([a, b]) => Math.abs(a - b)));
  const points = tallies.map(([a, b], at) => `${(1000 * (at + 1)) / rounds.length},${50 - (47 * (a - b)) / widest}`);
  let at = 0;

  const stride = () => Math.min(Math.ceil(rounds.length / FRAMES_IN_THE_RUSH), last - READ_LAST - at);
  const rushing = () => at >= READ_FIRST && stride() > 0 && rounds.length > 15;

  function show(round, playing) {
    clearTimeout(timer);
    at = round;
    const [a, b, outcome, story] = rounds[at] ?? ["", "", 0, ""];
    sides.forEach((side, number) => {
      const move = [a, b][number];
      side.querySelector(".picture").replaceChildren(move && (match.hand ? gesturePicture : callPicture)(move));
      side.querySelector(".tally").textContent = tallies[at]?.[number] ?? 0;
      side.dataset.outcome = Math.sign(number ? -outcome : outcome);
    });
    stage.classList.toggle("rush", playing && rushing());
    part(".story").textContent = match.hand ? story : story.replace(/,? in [.HTRB]+$/, "");
    part(".deal").replaceChildren(...dealPicture(match.deals[at] ?? [], match.bots));
    part(".round").textContent = `round ${at + 1} of ${rounds.length}`;
    part("polyline").setAttribute("points", ["0,50", ...points.slice(0, at + 1)].join(" "));
    part("input").value = at;
    part(".verdict").textContent = at >= last ? `${verdictOf(match)} ${match.secrets}`.trim() : "";
    part(".toggle").textContent = at >= last ? "Again" : playing ? "Pause" : "Play";
    part(".toggle").onclick = () => show(at >= last ? 0 : at, at >= last || !playing);
    if (at >= last) ended();
    else if (playing) timer = setTimeout(() => show(at + (rushing() ? stride() : 1), true), rushing() ? FRAME : SLOW);
  }

  sides.forEach((side, number) => (side.querySelector(".name").textContent = match.bots[number]));
  Object.assign(part("input"), { max: Math.max(last, 0), oninput: (event) => show(Number(event.target.value), false) });
  part(".skip").onclick = () => show(last, false);
  stage.classList.toggle("dealt", !match.hand);
  stage.hidden = false;
  show(Math.min(0, last), true);
}

function verdictOf({ bots, verdict, score, forfeits, cut }) {
  const faults = bots.flatMap((bot, side) => (forfeits[side] ? [`${bot} forfeits (${forfeits[side]}). `] : [])).join("");
  const lead = `${cut ? "In the end, " : ""}${bots[verdict > 0 ? 0 : 1]} wins`;
  if (faults) return faults + (verdict ? `${lead}.` : "Both lose.");
  if (verdict) return verdict * score > 0 ? `${lead} by ${Math.abs(score)}.` : `${lead} on rounds won.`;
  return score ? `A draw: a lead of ${Math.abs(score)} could be luck.` : "A draw.";
}
