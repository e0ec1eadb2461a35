// A student's one working copy. The server holds it. This script saves the editor there, follows a change that was
// made elsewhere, and keeps the page naming exactly what "Try it" and "Submit" will send.

import { openEditor, setUpEditingButtons } from "./editor.js";

const SECONDS_BETWEEN_SAVES = 2;

const form = document.getElementById("bot");
const { source, file, filename, begun_from: begunFrom, kept_file: keptFile } = form.elements;
const UNSENT = form.dataset.unsent;
const UNSENT_FROM = `${UNSENT}-begun-from`;
const EDITING = `${UNSENT}-editing`;
const editor = openEditor(source, source.parentElement.dataset.nonce);

let wasReplaced = false;
let onTheServer = source.dataset.saved.replaceAll(/\r\n?/g, "\n");
let place = Number(form.dataset.place);
let keptName = document.getElementById("named").textContent;
let timer = null;
let saves = Promise.resolve();

const element = (id) => document.getElementById(id);
const isUnsaved = () => source.value !== onTheServer && source.value.trim() !== "";

// Until the server has the code, the browser holds it, so that a reload or a lost connection loses nothing.
function holdUnsent() {
  try {
    if (isUnsaved()) {
      localStorage.setItem(UNSENT, source.value);
      localStorage.setItem(UNSENT_FROM, begunFrom.value);
    } else {
      dropUnsent();
    }
  } catch {
    // Storage is switched off or full. The status beside the editor still says whether the code is saved.
  }
}

function dropUnsent() {
  for (const key of [UNSENT, UNSENT_FROM]) localStorage.removeItem(key);
}

async function post(fields) {
  const body = new FormData();
  for (const [name, value] of Object.entries({ begun_from: begunFrom.value, ...fields })) body.set(name, value);
  try {
    const answer = await fetch(form.dataset.saveTo, { method: "POST", body, headers: { Accept: "application/json" } });
    return await answer.json();
  } catch {
    return {};
  }
}

function noteSaved(kept) {
  place = kept.place;
  element("saving").textContent = kept.is_submitted ? "Saved" : "Saved, and not entered until you press Submit";
  if (kept.displaced) element("displaced").hidden = false;
}

async function saveNow(text, fileInUse, isReplacement) {
  if (text.trim() === "") return;
  const kept = await post({ source: text, filename: filename.value, kept_file: fileInUse, is_replacement: isReplacement });
  if (!kept.id) {
    wasReplaced ||= isReplacement;
    element("saving").textContent = `Not saved yet. ${kept.error ?? "The server isn’t answering."}`;
    if (!kept.error) saveSoon();
    return;
  }
  onTheServer = text;
  begunFrom.value = kept.id;
  noteSaved(kept);
  if (isUnsaved()) element("saving").textContent = "Saving…";
  holdUnsent();
}

// Each save waits for the one before, since it names the draft that one made.
function save() {
  clearTimeout(timer);
  timer = null;
  const [text, fileInUse, isReplacement] = [source.value, keptFile.value, wasReplaced];
  wasReplaced = false;
  saves = saves.then(() => saveNow(text, fileInUse, isReplacement));
}

// If the server isn't answering, the file stays in the form, which will send it.
async function saveFile(chosen) {
  const kept = await post({ file: chosen, kept_file: keptFile.value });
  element("refused").textContent = kept.error ?? "";
  element("refused").hidden = !kept.error;
  if (kept.id) {
    keptFile.value = kept.id;
    keptName = kept.filename;
    noteSaved(kept);
  }
  if (!(kept.id || kept.error)) return;
  file.value = "";
  showBot(keptFile.value === "0" ? null : keptName);
}

function saveSoon() {
  timer ??= setTimeout(save, 1000 * SECONDS_BETWEEN_SAVES);
}

function showBot(chosenFile) {
  element("writing").hidden = Boolean(chosenFile);
  element("use-editor").hidden = !chosenFile;
  element("where").textContent = chosenFile ? "the file" : "the code in the editor,";
  element("named").textContent = chosenFile ?? filename.value;
}

function useEditor() {
  file.value = "";
  if (keptFile.value !== "0") save();
  keptFile.value = "0";
  showBot(null);
}

source.addEventListener("input", () => {
  element("saving").textContent = source.value.trim() === "" ? "" : "Saving…";
  holdUnsent();
  saveSoon();
});

// What is about to be pasted over, or replaced by the starter, becomes a draft of its own first.
function saveIfUnsaved() {
  if (isUnsaved()) save();
}
source.addEventListener("replacing", () => {
  saveIfUnsaved();
  wasReplaced = true;
});
element("starter").addEventListener("click", ({ target }) => {
  const question = "Replace what is in the editor with the starter? Your code will be kept under Earlier code.";
  if (confirm(question)) editor.setText(target.dataset.code);
});

// The next press may leave the page before the timer saves. "Try it" and "Submit" carry the code themselves.
source.addEventListener("blur", ({ relatedTarget }) => {
  if (!relatedTarget?.matches("#actions button")) saveIfUnsaved();
});

file.addEventListener("change", () => {
  const [chosen] = file.files;
  if (!chosen) return;
  saveIfUnsaved();
  showBot(chosen.name);
  saves = saves.then(() => saveFile(chosen));
});
element("use-editor").addEventListener("click", useEditor);

// The form carries the editor's code itself, and a later save would take the place of a file that it sends.
form.addEventListener("submit", () => {
  clearTimeout(timer);
  timer = null;
  form.elements.is_replacement.value = wasReplaced;
  try {
    sessionStorage.setItem(EDITING, editor.snapshot());
  } catch {
    // Storage is switched off or full, so the next page starts with nothing to undo.
  }
});

function markTheFault() {
  const button = document.querySelector("[data-faulty-line]");
  if (!isUnsaved()) editor.markLine(button && Number(button.dataset.faultyLine));
}

element("news").addEventListener("click", ({ target }) => {
  if (target.dataset.faultyLine) editor.goToLine(Number(target.dataset.faultyLine));
});

element("news").addEventListener("refreshed", () => {
  markTheFault();
  const newest = Number(document.querySelector("[data-working-copy]").dataset.workingCopy);
  saves = saves.then(() => {
    if (newest > place && !isUnsaved() && !file.files.length) location.reload();
  });
});

function recoverUnsent() {
  const unsent = localStorage.getItem(UNSENT);
  if (unsent === null || source.value !== onTheServer) return;
  if (unsent === onTheServer) {
    dropUnsent();
    return;
  }
  begunFrom.value = localStorage.getItem(UNSENT_FROM) ?? begunFrom.value;
  editor.setText(unsent);
  keptFile.value = "0";
  showBot(null);
}

try {
  editor.restore(sessionStorage.getItem(EDITING) ?? "{}");
  recoverUnsent();
} catch {
  // Storage is switched off, so it holds nothing.
}
// A browser may fill a form in again after Back or a reload.
if (file.files.length) showBot(file.files[0].name);
setUpEditingButtons(editor);
markTheFault();
