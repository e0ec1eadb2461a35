// The student's editor: line numbers, indentation, and a draft that the browser keeps until the server has it.

const source = document.getElementById("source");
const lines = document.getElementById("lines");
const note = document.getElementById("draft");
const saved = source.dataset.saved.replaceAll(/\r\n?/g, "\n");
const BEGUN_FROM = `${source.dataset.draft}-from`;
const INDENT = "    ";
let tabLeaves = false;

function changed() {
  lines.textContent = source.value.split("\n").map((_, at) => at + 1).join("\n");
  lines.scrollTop = source.scrollTop;
  note.hidden = source.value === saved;
  try {
    if (note.hidden) for (const key of [source.dataset.draft, BEGUN_FROM]) localStorage.removeItem(key);
    else {
      localStorage.setItem(source.dataset.draft, source.value);
      localStorage[BEGUN_FROM] ??= saved;
    }
    document.getElementById("older").hidden = (localStorage[BEGUN_FROM] ?? saved) === saved;
  } catch {
    note.firstChild.textContent = "This browser can’t keep your draft. Press Try it to save it on the server.";
  }
}

// Unlike setting the value, this can be undone.
function type(text) {
  source.focus();
  document.execCommand(text ? "insertText" : "delete", false, text);
}

const lineStart = () => source.value.slice(0, source.selectionStart).lastIndexOf("\n") + 1;

function indent(direction) {
  const { selectionStart, selectionEnd, value } = source;
  const [start, end] = [lineStart(), (value + "\n").indexOf("\n", selectionEnd)];
  const before = value.slice(start, end);
  const after = direction > 0 ? before.replaceAll(/^/gm, INDENT) : before.replaceAll(/^( {1,4}|\t)/gm, "");
  if (after === before) return source.focus();
  source.setSelectionRange(start, end);
  type(after);
  const moved = Math.max(start, selectionEnd + after.length - before.length);
  source.setSelectionRange(selectionStart === selectionEnd ? moved : start, moved);
}

source.addEventListener("keydown", (event) => {
  // After Escape, Tab moves on as usual, so that the keyboard is never trapped.
  if (event.key === "Tab" && !tabLeaves) {
    event.preventDefault();
    indent(event.shiftKey ? -1 : 1);
  }
  tabLeaves = event.key === "Escape" || (tabLeaves && event.key === "Shift");
});

// A phone's keyboard sends no key events, but it does announce a new line.
source.addEventListener("beforeinput", (event) => {
  if (event.inputType !== "insertLineBreak") return;
  const line = source.value.slice(lineStart(), source.selectionStart);
  const spaces = line.match(/^\s*/)[0] + (/:\s*$/.test(line) ? INDENT : "");
  if (!spaces) return;
  event.preventDefault();
  type(`\n${spaces}`);
});
source.addEventListener("input", changed);
source.addEventListener("scroll", () => (lines.scrollTop = source.scrollTop));

for (const button of document.querySelectorAll("[data-indent]")) {
  button.addEventListener("pointerdown", (event) => event.preventDefault());
  button.onclick = () => indent(Number(button.dataset.indent));
}
note.querySelector("button").onclick = () => {
  if (!confirm("Go back to the code that you last submitted or tried?")) return;
  source.select();
  type(saved);
};
document.getElementById("starter").onclick = ({ target }) => {
  if (!confirm("Replace what is in the editor with the starter?")) return;
  source.select();
  type(target.dataset.code);
};

try {
  if (source.value === saved) source.value = localStorage.getItem(source.dataset.draft) ?? saved;
} catch {
  // `changed` says so, once there is something to lose.
}
changed();
