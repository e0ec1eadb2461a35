// The replay player. The report inlines this file, so it may import nothing; the league serves it as a module.
// Moves and names come from bots, so they only ever become text.

const BUTTON_STEPS = { first: -Infinity, back: -1, next: 1, last: Infinity };
const KEY_STEPS = { Home: -Infinity, PageUp: -10, ArrowLeft: -1, ArrowRight: 1, PageDown: 10, End: Infinity };

// The size of the score curve's viewBox.
const CURVE_WIDTH = 1000;
const CURVE_HEIGHT = 100;

/**
 * Shows one round of a match at a time.
 *
 * `root` holds two `.side` elements, each with a `.move` and a `.tally`. It also holds a `.round`, a `.story`,
 * a `.deal`, a `.course` for the score curve, a slider, and any buttons with a `data-step`.
 *
 * The options are what differs between pages:
 * - `drawMove(move, match)` returns a node or text.
 * - `drawDeal(parts, bots)` returns a list of nodes.
 * - `tallyText(side)` returns the text under a move, given one of a round's `sides`.
 * - `Curve` is `WholeCurve` or `GrowingCurve`.
 * - `afterStep()`, if given, is called when a person has chosen a round with a button, a key or the slider.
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

  /** Shows a match's first round. `match` has the `bots`, `rounds`, `deals` and `brief_stories` of a league replay. */
  load(match) {
    this.match = match;
    this.rounds = roundsOf(match);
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
    this.curve.show(this.current);
  }

  showSide(element, side) {
    const move = side.move ? this.options.drawMove(side.move, this.match) : "";
    element.dataset.outcome = Math.sign(side.outcome);
    element.querySelector(".move").replaceChildren(move);
    element.querySelector(".tally").textContent = this.options.tallyText(side);
  }

  stepTo(wanted) {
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
  let previous = emptyRound();
  return match.rounds.map(([firstMove, secondMove, outcome, story], number) => {
    const round = {
      sides: [sideAfter(previous.sides[0], firstMove, outcome), sideAfter(previous.sides[1], secondMove, -outcome)],
      lead: previous.lead + outcome,
      deal: match.deals[number] ?? [],
      // A game without a deal has no brief stories, and nor has a try that an earlier release stored.
      story: match.brief_stories?.[number] ?? story,
    };
    previous = round;
    return round;
  });
}

/** One bot's part in a round. `points` differs from `roundsWon` in a game where some wins are worth more. */
function sideAfter(previous, move, outcome) {
  return {
    move,
    outcome,
    roundsWon: previous.roundsWon + (outcome > 0 ? 1 : 0),
    points: previous.points + Math.max(outcome, 0),
  };
}

/** What comes before round 0. It is all there is to show of a match that was forfeited at once. */
function emptyRound() {
  const side = { move: "", outcome: 0, roundsWon: 0, points: 0 };
  return { sides: [side, side], lead: 0, deal: [], story: "" };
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
