// One match, animated: its first and last rounds slowly enough to read, and the middle in a rush.

import { callPicture, dealPicture, gesturePicture } from "./gestures.js";
import { GrowingCurve, ReplayPlayer } from "./player.js";

const SLOW = 1100;
const FRAME = 50;
const FRAMES_IN_THE_RUSH = 140;
const READ_FIRST = 5;
const READ_LAST = 2;

const stage = document.getElementById("replay");
const part = (name) => stage.querySelector(name);
const player = new ReplayPlayer(stage, {
  drawMove: (move, match) => (match.hand ? gesturePicture(move) : callPicture(move)),
  drawDeal: dealPicture,
  tallyText: (side) => side.points,
  Curve: GrowingCurve,
  afterStep: () => setPlaying(false),
});
let timer;
let onEnded;

stage.addEventListener("keydown", (event) => player.stepByKey(event));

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

// `ended` is called whenever the last round is shown, after the verdict is written.
export function play(match, ended = () => {}) {
  onEnded = ended;
  player.load(match);
  stage.querySelectorAll(".side .name").forEach((name, seat) => (name.textContent = match.bots[seat]));
  part(".round-range").textContent = `(from 0 to ${player.last})`;
  stage.classList.toggle("dealt", !match.hand);
  stage.hidden = false;
  setPlaying(true);
}

function playFrom(round) {
  player.show(round);
  setPlaying(true);
}

// Plays on from the round that is showing, or pauses there.
function setPlaying(playing) {
  clearTimeout(timer);
  const { current, last, match, rounds } = player;
  const stride = Math.min(Math.ceil(rounds.length / FRAMES_IN_THE_RUSH), last - READ_LAST - current);
  const rushing = playing && current >= READ_FIRST && stride > 0 && rounds.length > 15;
  stage.classList.toggle("rush", rushing);
  if (current === last) {
    part(".verdict").textContent = `${verdictOf(match)} ${match.secrets}`.trim();
    setToggle("Again", () => playFrom(0));
    onEnded();
    return;
  }
  part(".verdict").textContent = "";
  setToggle(playing ? "Pause" : "Play", () => setPlaying(!playing));
  if (rushing) timer = setTimeout(() => playFrom(current + stride), FRAME);
  else if (playing) timer = setTimeout(() => playFrom(current + 1), SLOW);
}

function setToggle(label, action) {
  part(".toggle").textContent = label;
  part(".toggle").onclick = action;
}

function verdictOf({ bots, verdict, score, forfeits, cut }) {
  const faults = bots.flatMap((bot, side) => (forfeits[side] ? [`${bot} forfeits (${forfeits[side]}). `] : [])).join("");
  const lead = `${cut ? "In the end, " : ""}${bots[verdict > 0 ? 0 : 1]} wins`;
  if (faults) return faults + (verdict ? `${lead}.` : "Both lose.");
  if (verdict) return verdict * score > 0 ? `${lead} by ${Math.abs(score)}.` : `${lead} on rounds won.`;
  return score ? `A draw: a lead of ${Math.abs(score)} could be luck.` : "A draw.";
}
