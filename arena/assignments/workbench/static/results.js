// The table of marks, the fault and the replay. page.py puts the report's player.js before this script.
/* global ReplayPlayer, WholeCurve, plainOptions */

const amount = (marks) => String(Number(marks.toFixed(2)));
const byId = (id) => document.getElementById(id);

function changeText(now, before) {
  const change = Number((now - (before ?? now)).toFixed(1));
  if (!change) return "";
  return change > 0 ? `+${change}` : `−${-change}`;
}

export class Results {
  constructor() {
    this.rows = [...document.querySelectorAll("#lines tbody tr")];
    this.player = new ReplayPlayer(byId("player"), { ...plainOptions, Curve: WholeCurve });
    byId("player").addEventListener("keydown", (event) => this.player.stepByKey(event));
  }

  /** `before` is what the last check gave, as `now` has it at the end of this one. */
  begin(before) {
    this.before = before;
    this.now = { score: 0, lines: [] };
    for (const id of ["fault", "verdict", "advice", "replay"]) byId(id).hidden = true;
    byId("results").hidden = false;
    byId("lines").hidden = false;
    for (const row of this.rows) {
      for (const cell of row.querySelectorAll(".earned, .change, .detail")) cell.textContent = "";
      row.querySelector("button")?.toggleAttribute("hidden", true);
    }
  }

  /** The first row is for taking part. */
  showLine({ position, marks, detail, replay }) {
    const button = this.fillRow(position + 1, marks, detail).querySelector("button");
    button.hidden = false;
    button.onclick = () => this.showReplay(replay);
  }

  fillRow(at, marks, detail) {
    const row = this.rows[at];
    this.now.lines[at] = marks;
    row.querySelector(".earned").textContent = amount(marks);
    row.querySelector(".change").textContent = changeText(marks, this.before?.lines[at]);
    row.querySelector(".detail").textContent = detail;
    return row;
  }

  showMarks({ score, first, passed, line, verdict, advice, lesson }) {
    const hasPlayed = this.now.lines.length > 0;
    byId("lines").hidden = !hasPlayed;
    if (hasPlayed) this.fillRow(0, first.score, passed ? first.output : "See the fault above.");
    if (!passed) this.showFault(first.output, line);
    this.now.score = score;
    const change = changeText(score, this.before?.score);
    byId("verdict").textContent = change ? `${verdict} Since your last check: ${change}.` : verdict;
    byId("verdict").hidden = false;
    byId("advice").replaceChildren(advice.join(" "));
    if (lesson) {
      const link = Object.assign(document.createElement("a"), { textContent: lesson.title, href: `#${lesson.anchor}` });
      byId("advice").append(" Read ", link, ".");
    }
    byId("advice").hidden = false;
  }

  showFault(text, line) {
    byId("lines").hidden = this.now.lines.length === 0;
    byId("fault").hidden = false;
    byId("fault-text").textContent = text;
    Object.assign(byId("go-to-line"), { hidden: !line, value: line, textContent: `Go to line ${line}` });
  }

  showReplay(replay) {
    byId("replay").hidden = false;
    byId("replay-title").textContent = `Your worst match against ${replay.bots[1]}`;
    byId("player").querySelectorAll(".side bdi").forEach((name, side) => name.replaceChildren(replay.bots[side]));
    this.player.load(replay);
    this.player.show(replay.opens_at);
    byId("replay-note").textContent = replay.note;
    byId("replay").scrollIntoView({ block: "start" });
    byId("player").focus({ preventScroll: true });
  }
}
