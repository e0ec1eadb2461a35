// A student's one working copy. The server holds it. This script saves the editor there, follows a change that was
// made elsewhere, and keeps the page naming exactly what "Try it" and "Submit" will send.

const SECONDS_BETWEEN_SAVES = 2;

const form = document.getElementById("bot");
const { source, file, filename, begun_from: begunFrom, kept_file: keptFile } = form.elements;
const UNSENT = form.dataset.unsent;
const UNSENT_FROM = `${UNSENT}-begun-from`;

let onTheServer = source.dataset.saved.replaceAll(/\r\n?/g, "\n");
let place = Number(form.dataset.place);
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

async function send(text, fileInUse) {
  const body = new FormData();
  body.set("source", text);
  body.set("filename", filename.value);
  body.set("begun_from", begunFrom.value);
  body.set("kept_file", fileInUse);
  const answer = await fetch(form.dataset.saveTo, { method: "POST", body, headers: { Accept: "application/json" } });
  return answer.json();
}

async function saveNow(text, fileInUse) {
  if (text.trim() === "") return;
  const kept = await send(text, fileInUse).catch(() => ({}));
  if (!kept.id) {
    element("saving").textContent = `Not saved yet. ${kept.error ?? "The server isn’t answering."}`;
    if (!kept.error) saveSoon();
    return;
  }
  onTheServer = text;
  place = kept.place;
  begunFrom.value = kept.id;
  element("saving").textContent = isUnsaved() ? "Saving…" : "Saved";
  if (kept.displaced) element("displaced").hidden = false;
  holdUnsent();
}

// Each save waits for the one before, since it names the draft that one made.
function save() {
  clearTimeout(timer);
  timer = null;
  const text = source.value;
  const fileInUse = keptFile.value;
  saves = saves.then(() => saveNow(text, fileInUse));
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
source.addEventListener("beforeinput", () => {
  const replaced = source.value.slice(source.selectionStart, source.selectionEnd);
  if (replaced.includes("\n")) saveIfUnsaved();
});
element("starter").addEventListener("click", saveIfUnsaved, { capture: true });

// The next press may leave the page before the timer saves. "Try it" and "Submit" carry the code themselves.
source.addEventListener("blur", ({ relatedTarget }) => {
  if (!relatedTarget?.matches("#actions button")) saveIfUnsaved();
});

file.addEventListener("change", () => (file.files.length ? showBot(file.files[0].name) : useEditor()));
element("use-editor").addEventListener("click", useEditor);

// The form carries the editor's code itself, and a later save would take the place of a file that it sends.
form.addEventListener("submit", () => {
  clearTimeout(timer);
  timer = null;
});

element("news").addEventListener("refreshed", () => {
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
  source.value = unsent;
  source.dispatchEvent(new Event("input"));
  keptFile.value = "0";
  showBot(null);
}

try {
  recoverUnsent();
} catch {
  // Storage is switched off, so it holds nothing.
}
// A browser may fill a form in again after Back or a reload.
if (file.files.length) showBot(file.files[0].name);
