// One match, animated: its first and last rounds slowly enough to read, and the middle in a rush.

import { callPicture, dealPicture, gesturePicture } from "./gestures.js";
import { GrowingCurve, ReplayPlayer } from "./player.js";

const SLOW = 1100;
const FRAME = 50;
const FRAMES_IN_THE_RUSH = 140;
const READ_FIRST = 5;
const READ_LAST = 2;
const LETTERS_IN_A_LARGE_VERDICT = 80;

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
let isPlaying = false;

stage.addEventListener("keydown", (event) => player.stepByKey(event));

export async function fetchMatch(source, query) {
  const answer = await fetch(`${source}?${new URLSearchParams(query)}`, { headers: { Accept: "application/json" } }).catch(() => null);
  if (answer === null) throw new Error("The server isn’t answering. Reload this page to try again.");
  // The API's own words for this name its parameters, which mean nothing to someone who followed a link.
  if (answer.status === 400) throw new Error("This address doesn’t name a match. Follow a replay’s link from your own page.");
  const match = await answer.json();
  if (!answer.ok) throw new Error(match.error);
  return match;
}

export function stop() {
  clearTimeout(timer);
  stage.hidden = true;
}

// `ended` is called whenever the last round is shown, and returns any words to add to the verdict.
export function play(match, ended = () => "") {
  onEnded = ended;
  player.load(match);
  showNames();
  part(".round-range").textContent = `(from 0 to ${player.last})`;
  stage.classList.toggle("dealt", !match.hand);
  stage.classList.toggle("remarked", player.rounds.some((round) => round.sides.some((side) => side.remark)));
  stage.classList.toggle("own", Boolean(match.prints));
  part(".why-here").textContent = match.note ?? "";
  stage.hidden = false;
  player.show(match.opens_at ?? 0);
  setPlaying(!match.prints);
}

// The round that is showing stays, and so does the keyboard's focus.
export function rename(bots) {
  player.match.bots = bots;
  showNames();
  player.show(player.current);
  setPlaying(isPlaying);
}

function showNames() {
  stage.querySelectorAll(".side .name").forEach((name, seat) => (name.textContent = player.match.bots[seat]));
}

function playFrom(round) {
  player.show(round);
  setPlaying(true);
}

// Plays on from the round that is showing, or pauses there.
function setPlaying(playing) {
  clearTimeout(timer);
  isPlaying = playing;
  const { current, last, match, rounds } = player;
  const stride = Math.min(Math.ceil(rounds.length / FRAMES_IN_THE_RUSH), last - READ_LAST - current);
  const rushing = playing && current >= READ_FIRST && stride > 0 && rounds.length > 15;
  stage.classList.toggle("rush", rushing);
  if (current === last) {
    const cut = match.cut ? `Only the first ${match.rounds.length.toLocaleString("en")} rounds are shown.` : "";
    showVerdict([cut, verdictOf(match), match.secrets, onEnded()].filter(Boolean).join(" "));
    setToggle("Again", () => playFrom(0));
    return;
  }
  part(".verdict").textContent = "";
  setToggle(playing ? "Pause" : "Play", () => setPlaying(!playing));
  if (rushing) timer = setTimeout(() => playFrom(current + stride), FRAME);
  else if (playing) timer = setTimeout(() => playFrom(current + 1), SLOW);
}

function showVerdict(text) {
  const verdict = part(".verdict");
  verdict.textContent = text;
  verdict.classList.toggle("long", text.length > LETTERS_IN_A_LARGE_VERDICT);
  verdict.scrollIntoView({ block: "nearest" });
}

function setToggle(label, action) {
  part(".toggle").textContent = label;
  part(".toggle").onclick = action;
}

function verdictOf({ bots, verdict, score, forfeits, fault_round: faultRound, cut }) {
  const when = faultRound === null ? "" : ` in round ${faultRound}`;
  const faults = bots.flatMap((bot, side) => (forfeits[side] ? [`${bot} forfeits${when} (${forfeits[side]}). `] : [])).join("");
  const lead = `${cut ? "In the end, " : ""}${bots[verdict > 0 ? 0 : 1]} wins`;
  if (faults) return faults + (verdict ? `${lead}.` : "Both lose.");
  if (verdict) return verdict * score > 0 ? `${lead} by ${Math.abs(score)}.` : `${lead} on rounds won.`;
  return score ? `A draw: a lead of ${Math.abs(score)} could be luck.` : "A draw.";
}
