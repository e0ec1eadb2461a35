// Choosing a match, and playing it. The server sends a seat's whole view each time, and this draws it.

import { callPicture, dealPicture, element, gesturePicture } from "./gestures.js";
import { guardPresses, pausePresses, redraw } from "./play_presses.js";

const page = document.getElementById("match");
const part = (name) => document.getElementById(name);
const ROUND = { win: "You win the round", lose: "You lose the round", tie: "A tie", out: "You sat this throw out" };
const MATCH = { win: "You win the match!", lose: "You lose the match", draw: "The match is drawn" };
const RETRY_MS = 2000;
// Well over the time for which the server holds a request for news.
const TIMEOUT_MS = 10000;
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

// A screen reader reads a text out again whenever it is set.
function write(name, text) {
  if (part(name).textContent !== text) part(name).textContent = text;
}

// A button that is really disabled loses the keyboard's focus.
const enable = (button, enabled) => button.setAttribute("aria-disabled", !enabled);
const asSentence = (words) => words[0].toUpperCase() + words.slice(1) + (words.endsWith(".") ? "" : ".");
const nameOf = (seat) => (seat === view.seat ? "You" : view.players[seat].name);
const listed = (names) => new Intl.ListFormat("en-GB").format(names);
const ownFirst = () => [view.seat, ...[...view.players.keys()].filter((seat) => seat !== view.seat)];

function show(next) {
  if (next.version < view.version) return;
  const before = view;
  view = next;
  if (view.turn !== before.turn) pausePresses();
  redraw(() => showView(before), part("status"));
}

// The view says what became of a move, whether or not the move's own reply has come.
function forgetMove() {
  sending = false;
  call = "";
  write("trouble", "");
}

function showView(before) {
  if (view.turn !== before.turn || view.stage !== before.stage) forgetMove();
  deadline = view.seconds == null ? null : Date.now() + 1000 * view.seconds;
  part("lobby").hidden = view.stage !== "waiting";
  for (const name of ["table", "next-move"]) part(name).hidden = view.stage === "waiting";
  part("again").hidden = view.stage !== "over";
  part("leave").hidden = view.stage === "over";
  part("leave").dataset.confirm = view.stage === "waiting" ? "" : "If you leave now, you lose the match.";
  write("rematch", view.rematch?.length ? `${listed(view.rematch.map(nameOf))} asked for a rematch.` : "");
  part("play-again").hidden = view.absent.some(({ why }) => why === "new_invitation");
  write("absent", view.absent.map(absenceInWords).filter(Boolean).join("\n"));
  if (view.stage === "waiting") {
    write("here", `${view.here - view.away} of ${view.size} players are here`);
  } else {
    if (view.turn !== before.turn) showReveal();
    write("outcome", outcomeInWords());
    showScore();
    showChoices();
  }
  showClock();
}

function absenceInWords({ name, seat, why }) {
  const player = view.players?.[seat];
  if (why === "new_invitation") return `${name} has made a new invitation. To play them, ask for the new link.`;
  // The forfeits already say what became of someone who is out.
  if (player && !player.in) return "";
  if (why === "left") return `${name} left.`;
  const away = `${name} is away: their page is closed or hidden.`;
  if (!player?.awaited || view.seconds === null) return away;
  return `${away} They lose the match unless they move within ${Math.max(1, Math.ceil(view.seconds / 60))} min.`;
}

// A forfeit can change the outcome of a tie without another throw.
function outcomeInWords() {
  const last = view.last;
  if (!last) return view.stage === "over" ? "" : "Each round is shown here once every move is in.";
  const winner = view.won_by_forfeit;
  if (winner !== null) return `${nameOf(winner)} won the round, as the only one left in the tie`;
  if (last.leaders.length === 1 || view.size === 2 || view.stage === "over") return ROUND[last.verdict];
  const throwers = listed(ownFirst().filter((seat) => view.contenders.includes(seat)).map(nameOf));
  const tieGoesOn = last.leaders.some((seat) => view.players[seat].in);
  return `${tieGoesOn ? "A tie at the top" : "Everyone in the tie is out"}: ${throwers} throw again`;
}

function showScore() {
  const entry = (seat) => {
    const player = view.players[seat];
    const doing = player.awaited ? "thinking" : view.contenders.includes(seat) ? "ready" : "sits out";
    const away = view.absent.some((absent) => absent.seat === seat);
    const state = !player.in ? "out" : view.stage === "over" ? "" : away ? "away" : doing;
    const parts = [element("b", "", player.wins), element("bdi", "", nameOf(seat)), element("small", "", state)];
    return holding("li", player.in ? "" : "gone", ...parts);
  };
  part("score").replaceChildren(...ownFirst().map(entry));
  write("forfeits", view.forfeits.map(({ seat, reason }) => `${nameOf(seat)} ${reason}.`).join("\n"));
}

function showReveal() {
  const last = view.last;
  if (!last) {
    for (const name of ["hands", "deal", "story"]) part(name).replaceChildren();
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
}

function showChoices() {
  const calling = part("call") !== null;
  const prompts = {
    over: `${MATCH[view.verdict]} ${view.secrets}`.trim(),
    move: view.facing ? `They call ${view.facing}. Your call?` : page.dataset.prompt,
    wait: view.held ? `You chose ${view.held}. Waiting...` : "Waiting for the others...",
  };
  write("status", prompts[view.stage]);
  part("status").className = view.verdict ?? "";
  part("choices").hidden = view.stage === "over";
  const mayMove = view.stage === "move" && !sending;
  for (const button of part("choices").querySelectorAll("button")) enable(button, mayMove);
  for (const button of page.querySelectorAll("[data-gesture]")) {
    button.setAttribute("aria-pressed", button.dataset.gesture === view.held);
  }
  if (calling) {
    const length = Number(page.dataset.length);
    part("call").replaceChildren(callPicture(call.padEnd(length, "?")));
    enable(part("send"), mayMove && call.length === length);
    enable(part("undo"), mayMove && call !== "");
  }
}

function showClock() {
  const left = deadline === null ? null : Math.max(0, Math.ceil((deadline - Date.now()) / 1000));
  part("clock").textContent = left !== null && left <= 30 ? `${left} s left` : "";
}

function showTrouble(text) {
  redraw(() => write("trouble", text), part("trouble"));
}

function showClosed() {
  view.stage = "closed";
  for (const name of ["lobby", "table", "next-move", "absent", "leave", "offline"]) part(name).hidden = true;
  write("trouble", "This match has closed. Start another under Play.");
}

function ask(path, options = {}) {
  return fetch(`${page.dataset.address}/${path}`, { ...options, headers, signal: AbortSignal.timeout(TIMEOUT_MS) });
}

// The server takes one move for each turn, so sending again is safe.
async function send(move) {
  const turn = view.turn;
  const isStillDue = () => view.turn === turn && view.stage === "move";
  sending = true;
  pausePresses();
  showChoices();
  showTrouble("");
  const body = new URLSearchParams({ move, turn });
  try {
    const response = await ask("move", { method: "POST", body });
    const answer = await response.json();
    if (response.ok) return show(answer);
    if (!isStillDue()) return;
    call = "";
    showTrouble(asSentence(answer.error));
  } catch {
    if (!isStillDue()) return;
    showTrouble("The server has not answered. Try again: only one move will count.");
  }
  sending = false;
  showChoices();
}

async function follow() {
  for (;;) {
    try {
      const query = new URLSearchParams({ after: view.version, hidden: document.hidden });
      const response = await ask(`state?${query}`);
      if (response.status === 404) {
        if (view.stage !== "over") redraw(showClosed, part("trouble"));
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
  if (!button || button.matches("[aria-disabled=true]")) return;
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

guardPresses();
if (page) takeSeat();
else offerMatches(part("choose"));
