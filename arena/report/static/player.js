// The replay player. The report inlines this file, so it may import nothing; the league serves it as a module.
// Moves and names come from bots, so they only ever become text.

const BUTTON_STEPS = { first: -Infinity, back: -1, next: 1, last: Infinity };
const KEY_STEPS = { Home: -Infinity, PageUp: -10, ArrowLeft: -1, ArrowRight: 1, PageDown: 10, End: Infinity };

const ROUNDS_IN_THE_LOG = 8;

// The size of the score curve's viewBox.
const CURVE_WIDTH = 1000;
const CURVE_HEIGHT = 100;

/**
 * Shows one round of a match at a time.
 *
 * `root` holds two `.side` elements, each with a `.move`, a `.tally` and a `.remark`. It also holds a `.round`, a
 * `.story`, a `.deal`, a `.payoffs`, a `.course` for the score curve, a slider, and any buttons with a `data-step`.
 *
 * If it has a table `.log`, that lists the nearby rounds with the running score and what the bot printed.
 *
 * The options are what differs between pages:
 * - `drawMove(move, match)` returns a node or text.
 * - `drawDeal(parts, bots)` returns a list of nodes.
 * - `tallyText(side)` returns the text under a move, given one of a round's `sides`, unless the game has payoffs.
 * - `Curve` is `WholeCurve` or `GrowingCurve`.
 * - `beforeStep()` and `afterStep()`, if given, are called when a person chooses a round with a button, a key or the slider.
 */
export class ReplayPlayer {
  constructor(root, options) {
    this.root = root;
    this.options = options;
    this.slider = root.querySelector("input[type=range]");
    this.slider.addEventListener("input", () => this.stepTo(this.slider.valueAsNumber));
    for (const button of root.querySelectorAll("[data-step]")) {
      button.addEventListener("click", () => this.stepTo(this.current + BUTTON_STEPS[button.dataset.step]));
    }
  }

  /** Shows a match's first round. `match` is as in the league's JSON API; its result isn't needed. */
  load(match) {
    this.match = match;
    this.rounds = roundsOf(match);
    this.payoffs = new PayoffTable(this.root.querySelector(".payoffs"), match.payoffs);
    this.last = Math.max(this.rounds.length - 1, 0);
    this.slider.max = this.last;
    const leads = this.rounds.map((round) => round.lead);
    this.curve = new this.options.Curve(this.root.querySelector(".course"), leads);
    this.show(0);
  }

  /** Shows the round nearest to `wanted`. Rounds count from 0, as `view.round` does. */
  show(wanted) {
    this.current = Math.max(0, Math.min(this.last, wanted));
    const round = this.rounds[this.current] ?? emptyRound();
    this.slider.value = this.current;
    this.root.querySelectorAll(".side").forEach((element, seat) => this.showSide(element, round.sides[seat]));
    this.root.querySelector(".round").textContent = `Round ${this.current}`;
    this.root.querySelector(".story").textContent = round.story;
    this.root.querySelector(".deal").replaceChildren(...this.options.drawDeal(round.deal, this.match.bots));
    this.payoffs.mark(round.sides[0].move, round.sides[1].move);
    this.curve.show(this.current);
    this.showLog(this.root.querySelector(".log"));
  }

  /** The rounds are listed a page at a time, so that the rows don't move at each step. */
  showLog(table) {
    if (!table) return;
    table.hidden = !this.match.prints;
    table.replaceChildren();
    if (table.hidden) return;
    const hasPrints = Object.keys(this.match.prints).length > 0;
    const headings = ["Round", "You", "Them", "Score", ...(hasPrints ? ["Your bot printed"] : [])];
    table.createTHead().insertRow().append(...headings.map((text) => tableHeading(text, "col")));
    const body = table.createTBody();
    const first = this.current - (this.current % ROUNDS_IN_THE_LOG);
    for (const [offset, { sides, lead }] of this.rounds.slice(first, first + ROUNDS_IN_THE_LOG).entries()) {
      const number = first + offset;
      const row = body.insertRow();
      const cells = [number, sides[0].move, sides[1].move, signed(lead), this.match.prints[number] ?? ""];
      for (const text of cells.slice(0, headings.length)) row.insertCell().textContent = text;
      if (number === this.current) row.setAttribute("aria-current", "true");
    }
    if (!hasPrints) table.createCaption().textContent = "If your bot calls print, its words will stand beside each round.";
  }

  showSide(element, side) {
    const move = side.move ? this.options.drawMove(side.move, this.match) : "";
    element.dataset.outcome = Math.sign(side.outcome);
    element.querySelector(".move").replaceChildren(move);
    element.querySelector(".tally").textContent = this.match.payoffs ? pointsText(side) : this.options.tallyText(side);
    element.querySelector(".remark").textContent = side.remark;
  }

  stepTo(wanted) {
    this.options.beforeStep?.();
    this.show(wanted);
    this.options.afterStep?.();
  }

  /** Handles a keydown event. Each page chooses where to listen, as these keys also scroll it. */
  stepByKey(event) {
    const isShortcut = event.altKey || event.ctrlKey || event.metaKey;
    if (event.key in KEY_STEPS && !isShortcut) {
      event.preventDefault();
      this.stepTo(this.current + KEY_STEPS[event.key]);
    }
  }
}

/** A record for each round, with the totals up to and including it. `lead` is the first bot's net score. */
function roundsOf(match) {
  const rounds = [];
  let previous = emptyRound();
  for (const [number, [firstMove, secondMove, outcome, story]] of match.rounds.entries()) {
    const sides = [
      sideAfter(previous.sides[0], firstMove, outcome, remarkOn(match, number, 0)),
      sideAfter(previous.sides[1], secondMove, -outcome, remarkOn(match, number, 1)),
    ];
    previous = {
      sides,
      lead: previous.lead + outcome,
      deal: match.deals[number] ?? [],
      story: match.brief_stories[number] ?? story,
    };
    rounds.push(previous);
  }
  if (match.fault_round === rounds.length) rounds.push(roundOfTheFault(previous, match.forfeits));
  return rounds;
}

/** What a bot's move doesn't show: that it was the first call, or that the bot chose another. */
function remarkOn(match, number, seat) {
  if (match.first_callers[number] === seat) return "called first";
  const made = match.rounds[number][seat];
  const chosen = match.chosen[number]?.[seat] ?? made;
  return chosen === made ? "" : `noise changed its ${chosen} to ${made}`;
}

/** One bot's part in a round. `points` differs from `roundsWon` in a game where some wins are worth more. */
function sideAfter(previous, move, outcome, remark) {
  return {
    move,
    outcome,
    remark,
    roundsWon: previous.roundsWon + (outcome > 0 ? 1 : 0),
    points: previous.points + Math.max(outcome, 0),
  };
}

/** This round was never completed. It is shown because a fault's message sends its reader to this round's number. */
function roundOfTheFault(previous, forfeits) {
  const sides = forfeits.map((kind, seat) => sideAfter(previous.sides[seat], "", 0, kind ? `fault: ${kind}` : ""));
  return { sides, lead: previous.lead, deal: [], story: "A fault ends the match" };
}

/** What comes before round 0. */
function emptyRound() {
  const side = { move: "", outcome: 0, remark: "", roundsWon: 0, points: 0 };
  return { sides: [side, side], lead: 0, deal: [], story: "" };
}

function pointsText({ points }) {
  return `${points.toLocaleString("en")} ${points === 1 ? "point" : "points"}`;
}

function signed(number) {
  return number.toLocaleString("en", { signDisplay: "exceptZero" }).replace("-", "−");
}

/** Fills `box` with a game's payoffs, or hides it if there are none. */
class PayoffTable {
  constructor(box, payoffs) {
    this.moves = payoffs?.moves ?? [];
    this.table = document.createElement("table");
    box.hidden = !payoffs;
    box.replaceChildren(this.table);
    if (!payoffs) return;
    this.table.createCaption().textContent = "Points for the left bot’s throw (row) against the right bot’s (column)";
    const headings = this.table.insertRow();
    headings.insertCell();
    headings.append(...this.moves.map((move) => tableHeading(move, "col")));
    for (const [position, move] of this.moves.entries()) {
      const row = this.table.insertRow();
      row.append(tableHeading(move, "row"));
      for (const payoff of payoffs.rows[position]) row.insertCell().textContent = signed(payoff);
    }
  }

  /** Marks the cell of a round's two moves. The first row and the first column are headings. */
  mark(firstMove, secondMove) {
    this.table.querySelector("[aria-current]")?.removeAttribute("aria-current");
    if (!this.moves.includes(firstMove)) return;
    const row = this.table.rows[1 + this.moves.indexOf(firstMove)];
    row.cells[1 + this.moves.indexOf(secondMove)].setAttribute("aria-current", "true");
  }
}

function tableHeading(text, scope) {
  return Object.assign(document.createElement("th"), { textContent: text, scope });
}

/** The lead over the whole match, with a mark at the current round. */
export class WholeCurve {
  constructor(svg, leads) {
    const top = Math.max(1, ...leads);
    const bottom = Math.min(-1, ...leads);
    const y = (lead) => (CURVE_HEIGHT * (top - lead)) / (top - bottom);
    this.x = (round) => (CURVE_WIDTH * round) / Math.max(leads.length - 1, 1);
    this.mark = svg.querySelector(".now");
    const points = leads.map((lead, round) => `${this.x(round)},${y(lead)}`);
    svg.querySelector("polyline").setAttribute("points", points.join(" "));
    svg.querySelector(".zero").setAttribute("d", `M0 ${y(0)}H${CURVE_WIDTH}`);
  }

  show(round) {
    this.mark.setAttribute("d", `M${this.x(round)} 0V${CURVE_HEIGHT}`);
  }
}

/** The lead up to the current round. Zero is in the middle, so that the scale doesn't give the winner away. */
export class GrowingCurve {
  constructor(svg, leads) {
    const middle = CURVE_HEIGHT / 2;
    const roomForTheStroke = 3;
    const widestLead = Math.max(5, ...leads.map(Math.abs));
    const x = (round) => (CURVE_WIDTH * (round + 1)) / leads.length;
    const y = (lead) => middle - ((middle - roomForTheStroke) * lead) / widestLead;
    this.start = `0,${middle}`;
    this.points = leads.map((lead, round) => `${x(round)},${y(lead)}`);
    this.line = svg.querySelector("polyline");
    svg.querySelector(".zero").setAttribute("d", `M${this.start}H${CURVE_WIDTH}`);
  }

  show(round) {
    const points = [this.start, ...this.points.slice(0, round + 1)];
    this.line.setAttribute("points", points.join(" "));
  }
}

function dealPart([before, call, owner], names) {
  const holding = (tag, text) => Object.assign(document.createElement(tag), { textContent: text });
  const part = Object.assign(holding("span", before), { className: `owner-${owner}` });
  part.append(holding("u", call), holding("small", names[owner] ?? "not taken"));
  return part;
}

/** For a page that has no pictures of moves. */
export const plainOptions = {
  drawMove: (move) => move,
  drawDeal: (parts, names) => parts.map((part) => dealPart(part, names)),
  tallyText: ({ roundsWon }) => `${roundsWon} ${roundsWon === 1 ? "round" : "rounds"} won`,
};
