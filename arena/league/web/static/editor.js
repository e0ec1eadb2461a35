// The student's editor: line numbers and indentation.

const source = document.getElementById("source");
const lines = document.getElementById("lines");
const INDENT = "    ";
let tabLeaves = false;

function changed() {
  lines.textContent = source.value.split("\n").map((_, at) => at + 1).join("\n");
  lines.scrollTop = source.scrollTop;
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
document.getElementById("starter").onclick = ({ target }) => {
  if (!confirm("Replace what is in the editor with the starter? Your code will be kept under Earlier code.")) return;
  source.select();
  type(target.dataset.code);
};

changed();
