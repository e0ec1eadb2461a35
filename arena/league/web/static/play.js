// Choosing a match, and playing it. The server sends a seat's whole view each time, and this draws it.

import { callPicture, dealPicture, element, gesturePicture } from "./gestures.js";

const page = document.getElementById("match");
const part = (name) => document.getElementById(name);
const ROUND = { win: "You win the round", lose: "You lose the round", tie: "A tie", out: "You sat this throw out" };
const MATCH = { win: "You win the match!", lose: "You lose the match", draw: "The match is drawn" };
const RETRY_MS = 2000;
// The second tap of a double tap must not become the next round's throw.
const PAUSE_AFTER_A_TAP_MS = 700;
const headers = { Accept: "application/json" };

let view = { version: -1 };
let deadline = null;
let call = "";
let sending = false;

function holding(tag, className, ...children) {
  const made = element(tag, className);
  made.append(...children);
  return made;
}

const nameOf = (seat) => (seat === view.seat ? "You" : view.players[seat].name);
const listed = (names) => new Intl.ListFormat("en-GB").format(names);
const ownFirst = () => [view.seat, ...[...view.players.keys()].filter((seat) => seat !== view.seat)];

function show(next) {
  if (next.version < view.version) return;
  const before = view;
  view = next;
  deadline = view.seconds == null ? null : Date.now() + 1000 * view.seconds;
  part("lobby").hidden = view.stage !== "waiting";
  part("table").hidden = view.stage === "waiting";
  part("again").hidden = view.stage !== "over";
  part("leave").hidden = view.stage === "over";
  part("leave").dataset.confirm = view.stage === "waiting" ? "" : "If you leave now, you lose the match.";
  part("rematch").textContent = view.rematch?.length ? `${listed(view.rematch.map(nameOf))} asked for a rematch.` : "";
  if (view.stage === "waiting") {
    part("here").textContent = `${view.here} of ${view.size} players are here`;
  } else {
    if (view.turn !== before.turn) showReveal();
    showScore();
    showChoices();
  }
  showClock();
}

function showScore() {
  const entry = (seat) => {
    const player = view.players[seat];
    const doing = player.awaited ? "thinking" : view.contenders.includes(seat) ? "ready" : "sits out";
    const state = !player.in ? "out" : view.stage === "over" ? "" : doing;
    const parts = [element("b", "", player.wins), element("bdi", "", nameOf(seat)), element("small", "", state)];
    return holding("li", player.in ? "" : "gone", ...parts);
  };
  part("score").replaceChildren(...ownFirst().map(entry));
  const forfeit = ({ seat, reason }) => element("li", "", `${nameOf(seat)} ${reason}.`);
  part("forfeits").replaceChildren(...view.forfeits.map(forfeit));
}

function showReveal() {
  const last = view.last;
  call = "";
  if (!last) {
    for (const name of ["hands", "deal", "story"]) part(name).replaceChildren();
    part("outcome").textContent = "Each round is shown here once every move is in.";
    return;
  }
  const shown = ownFirst().filter((seat) => last.moves[seat]);
  const hand = (seat) => {
    const move = last.moves[seat];
    const picture = page.dataset.length ? callPicture(move) : gesturePicture(move);
    const caption = holding("figcaption", "", element("b", "", move), element("bdi", "", nameOf(seat)));
    const ahead = last.leaders.includes(seat) && last.leaders.length < shown.length;
    return holding("figure", ahead ? "top" : "", picture, caption);
  };
  part("hands").replaceChildren(...shown.map(hand));
  part("hands").className = shown.length > 2 ? "many" : "";
  part("deal").replaceChildren(...dealPicture(last.deal_parts, [0, 1].map(nameOf)));
  part("story").textContent = last.stories.join("\n");
  const level = ownFirst().filter((seat) => last.leaders.includes(seat)).map(nameOf);
  const again = level.length > 1 && view.size > 2 && view.stage !== "over";
  part("outcome").textContent = again ? `A tie at the top: ${listed(level)} throw again` : ROUND[last.verdict];
}

function showChoices() {
  const calling = part("call") !== null;
  const prompts = {
    over: `${MATCH[view.verdict]} ${view.secrets}`.trim(),
    move: view.facing ? `They call ${view.facing}. Your call?` : page.dataset.prompt,
    wait: view.held ? `You chose ${view.held}. Waiting...` : "Waiting for the others...",
  };
  part("status").textContent = prompts[view.stage];
  part("status").className = view.verdict ?? "";
  part("choices").hidden = view.stage === "over";
  part("choices").disabled = view.stage !== "move" || sending;
  for (const button of page.querySelectorAll("[data-gesture]")) {
    button.setAttribute("aria-pressed", button.dataset.gesture === view.held);
  }
  if (calling) {
    const length = Number(page.dataset.length);
    part("call").replaceChildren(callPicture(call.padEnd(length, "?")));
    part("send").disabled = call.length < length;
    part("undo").disabled = !call;
  }
}

function showClock() {
  const left = deadline === null ? null : Math.max(0, Math.ceil((deadline - Date.now()) / 1000));
  part("clock").textContent = left !== null && left <= 30 ? `${left} s left` : "";
}

async function send(move) {
  part("choices").disabled = sending = true;
  const pause = new Promise((resume) => setTimeout(resume, PAUSE_AFTER_A_TAP_MS));
  part("trouble").textContent = "";
  const body = new URLSearchParams({ move, turn: view.turn });
  try {
    const response = await fetch(`${page.dataset.address}/move`, { method: "POST", body, headers });
    const answer = await response.json();
    if (response.ok) show(answer);
    else part("trouble").textContent = answer.error;
  } catch {
    part("trouble").textContent = "That move did not get through. Try again.";
  }
  await pause;
  sending = false;
  call = "";
  if (view.stage !== "waiting") showChoices();
}

async function follow() {
  for (;;) {
    try {
      const response = await fetch(`${page.dataset.address}/state?after=${view.version}`, { headers });
      if (response.status === 404) {
        if (view.stage === "over") return;
        part("lobby").hidden = part("table").hidden = part("leave").hidden = true;
        part("trouble").textContent = "This match has closed. Start another under Play.";
        return;
      }
      if (!response.ok) throw new Error(response.statusText);
      show(await response.json());
      part("offline").hidden = true;
    } catch {
      part("offline").hidden = view.stage === "over";
      await new Promise((resume) => setTimeout(resume, RETRY_MS));
    }
  }
}

function press({ target }) {
  const button = target.closest("button");
  if (!button || button.matches(":disabled")) return;
  if (button.dataset.gesture || button.id === "send") return send(button.dataset.gesture ?? call);
  call = button.id === "undo" ? call.slice(0, -1) : (call + button.dataset.symbol).slice(0, page.dataset.length);
  showChoices();
}

function takeSeat() {
  part("choices").addEventListener("click", press);
  for (const button of page.querySelectorAll("[data-gesture]")) button.prepend(gesturePicture(button.dataset.gesture));
  part("invitation")?.addEventListener("focus", ({ target }) => target.select());
  setInterval(showClock, 500);
  follow();
}

// Only the bots and the table sizes that suit the chosen game can be picked.
function offerMatches(form) {
  const { game, bot, players, name } = form.elements;
  const suit = () => {
    for (const option of bot.options) option.hidden = option.disabled = !option.dataset.games.split(" ").includes(game.value);
    if (bot.selectedOptions[0].disabled) bot.value = [...bot.options].find((option) => !option.disabled).value;
    players.disabled = game.selectedOptions[0].dataset.players === "2";
    if (players.disabled) players.value = 2;
  };
  game.addEventListener("change", suit);
  addEventListener("pageshow", suit);
  // Enter would press the form's first button, and start a match against the bot.
  name.addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());
  suit();
}

if (page) takeSeat();
else offerMatches(part("choose"));
