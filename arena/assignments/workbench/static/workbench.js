// Joins the workbench's parts. page.py puts their scripts before this one.
/* global Checker, KeptWork, Results, openEditor, setUpEditingButtons */

const LARGEST_FILE = 1 << 20;
const element = (id) => document.getElementById(id);
const box = element("source");
const work = new KeptWork(document.body.dataset.assignment);
const starter = box.defaultValue;
box.value = work.read("code", starter);
const editor = openEditor(box);
const results = new Results();
const checker = new Checker(JSON.parse(element("settings").textContent), hear);
let checked = "";
let lastOfItsKind = "";

function keepCode() {
  work.write("code", box.value);
  element("kept").textContent = work.works
    ? "Your work is kept in this browser, on this device only. To hand it in or move it, press Save bot.py."
    : "This browser keeps nothing, so your work goes when you close the page. Press Save bot.py often.";
  element("kept").classList.toggle("warning", !work.works);
  element("outdated").hidden = box.value === checked;
}

function replaceCode(code) {
  work.addVersion(box.value);
  editor.setText(code);
  editor.markLine(null);
  show("bot");
  element("bot").scrollTo({ top: 0 });
  listVersions();
}

function listVersions() {
  const items = work.versions.map(({ code, time, marks }) => {
    const item = element("version").content.cloneNode(true);
    const when = new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "medium" });
    item.querySelector("summary").textContent = marks === undefined ? when : `${when}: ${marks} marks`;
    item.querySelector("pre").textContent = code;
    item.querySelector("button").addEventListener("click", () => replaceCode(code));
    return item;
  });
  element("versions").replaceChildren(...items);
}

function check(isFull) {
  checked = box.value;
  work.addVersion(checked);
  editor.markLine(null);
  element("outdated").hidden = true;
  lastOfItsKind = isFull ? "last full check" : "last check";
  results.begin(work.read(lastOfItsKind, null));
  checker.check(checked, isFull);
  setStatus(checker.isReady ? "Checking…" : "Starting Python, and then checking…", true);
}

function setStatus(text, isBusy) {
  element("status").textContent = text;
  element("stop").hidden = !isBusy;
}

function hear(message) {
  if (message.kind === "ready") setStatus(checker.waiting ? "Checking…" : "Ready.", Boolean(checker.waiting));
  if (message.kind === "line") {
    results.showLine(message);
    setStatus(`Checking… ${message.position + 1} of ${results.rows.length - 1} opponents.`, true);
  }
  if (message.kind === "marks") {
    results.showMarks(message);
    work.addVersion(checked, message.score);
    work.write(lastOfItsKind, results.now);
    finish("Checked.", message.line);
  }
  if (message.kind === "stopped") {
    results.showFault(`It was stopped. ${message.text}`, message.line);
    finish("Stopped.", message.line);
  }
  if (message.kind === "failed") {
    setStatus(`The check could not be done: ${message.text}. Your code is kept. If this goes on, try a newer browser.`, false);
  }
}

function finish(status, faultyLine) {
  setStatus(status, false);
  if (box.value === checked) editor.markLine(faultyLine);
  listVersions();
}

function saveFile() {
  work.addVersion(box.value);
  const address = URL.createObjectURL(new Blob([box.value], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href: address, download: "bot.py" }).click();
  setStatus("bot.py is in your downloads. If you saved one before, this one has a number in its name.", checker.isChecking);
}

async function openFile({ target }) {
  const [file] = target.files;
  const text = file && file.size <= LARGEST_FILE ? await file.text() : "\0";
  target.value = "";
  if (/[\0�]/.test(text) || !/\.(py|txt)$/i.test(file.name)) {
    setStatus("Nothing was changed. Choose a .py file of up to 1 MB, saved as UTF-8.", checker.isChecking);
    return;
  }
  replaceCode(text.replaceAll(/\r\n?/g, "\n"));
  setStatus(`Opened ${file.name}. What it replaced is under Earlier versions.`, checker.isChecking);
}

function forget() {
  if (!confirm("Delete your code and its earlier versions from this browser? Save bot.py first if you need it.")) return;
  editor.setText(starter);
  work.forget();
  location.reload();
}

/** On a narrow screen, only one of the two halves is shown. */
function show(half) {
  document.body.dataset.showing = half;
  for (const button of document.querySelectorAll("[data-show]")) {
    button.setAttribute("aria-pressed", button.dataset.show === half);
  }
}

function offerExamples() {
  for (const code of document.querySelectorAll("#reading .language-python")) {
    const button = Object.assign(document.createElement("button"), { textContent: "Put this in the editor" });
    button.addEventListener("click", () => replaceCode(code.textContent));
    code.parentElement.after(button);
  }
}

box.addEventListener("input", keepCode);
box.addEventListener("replacing", () => work.addVersion(box.value));
work.follow((code) => code !== box.value && editor.setText(code));
element("check").addEventListener("click", () => check(false));
element("check-fully").addEventListener("click", () => check(true));
element("stop").addEventListener("click", () => {
  checker.stop();
  setStatus("Stopped.", false);
});
element("go-to-line").addEventListener("click", ({ target }) => editor.goToLine(Number(target.value)));
element("save").addEventListener("click", saveFile);
element("open").addEventListener("click", () => element("file").click());
element("file").addEventListener("change", openFile);
element("starter").addEventListener("click", () => replaceCode(starter));
element("forget").addEventListener("click", forget);
element("earlier").addEventListener("toggle", listVersions);
for (const button of document.querySelectorAll("[data-show]")) button.addEventListener("click", () => show(button.dataset.show));
addEventListener("click", ({ target }) => target.closest("a[href^='#']") && show("reading"));
addEventListener("beforeunload", (event) => work.works || box.value === starter || event.preventDefault());
addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  event.stopPropagation();
  check(false);
}, { capture: true });

setUpEditingButtons(editor);
offerExamples();
show(box.value === starter ? "reading" : "bot");
keepCode();
// Python's files are at the end of the page, so that the editor needn't wait for them.
if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", () => checker.start());
else checker.start();
