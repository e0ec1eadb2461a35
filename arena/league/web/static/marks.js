// The table of marks. Each cell is saved as it is entered, and the marks then catch up.

const SECONDS_BEFORE_TRYING_AGAIN = 3;
const form = document.getElementById("table-of-marks").closest("form");
const status = document.getElementById("saving");
const saved = JSON.parse(form.elements.shown.value);
const sending = new Set();
const refused = new Set();
let isRefreshing = false;
let isOutOfDate = false;

const cells = () => Object.keys(saved).map((name) => form.elements[name]);
const isChanged = (cell) => cell.value !== saved[cell.name];

function showStatus() {
  const unsaved = cells().filter((cell) => refused.has(cell) || cell.dataset.unsent).length;
  if (unsaved) status.textContent = `${unsaved} ${unsaved === 1 ? "cell is" : "cells are"} not saved.`;
  else status.textContent = sending.size ? "Saving…" : "Everything is saved.";
  status.classList.toggle("flag", unsaved > 0);
}

function showProblem(cell, problem) {
  cell.setAttribute("aria-invalid", Boolean(problem));
  cell.dataset.problem = problem;
  const row = cell.closest("tr");
  const problems = [...row.querySelectorAll("[data-problem]")].map((each) => each.dataset.problem);
  row.querySelector("[role=alert]").textContent = problems.join(" ").trim();
}

// The server's refusal, or "" if it saved the cell. It throws if the server did not answer.
async function send(cell, value) {
  const shown = JSON.stringify({ [cell.name]: saved[cell.name] });
  const body = new URLSearchParams({ key: form.elements.key.value, shown, [cell.name]: value });
  // With keepalive, a cell is saved even if the click that left it also leaves the page.
  const answer = await fetch(form.action, { method: "POST", body, keepalive: true, headers: { Accept: "application/json" } });
  return (await answer.json()).error ?? "";
}

async function save(cell) {
  if (sending.has(cell)) return;
  const value = cell.value;
  let problem = "";
  refused.delete(cell);
  if (isChanged(cell)) {
    sending.add(cell);
    showStatus();
    try {
      problem = await send(cell, value);
    } catch {
      sending.delete(cell);
      return tryAgainLater(cell);
    }
    sending.delete(cell);
  }
  delete cell.dataset.unsent;
  showProblem(cell, problem && `Not saved. ${problem}`);
  if (problem) refused.add(cell);
  else afterSaving(cell, value);
  if (cell.value !== value && cell !== document.activeElement) save(cell);
  showStatus();
}

function tryAgainLater(cell) {
  cell.dataset.unsent = "true";
  showProblem(cell, "Not saved yet, since the server isn’t answering. Keep this page open.");
  showStatus();
  setTimeout(() => save(cell), 1000 * SECONDS_BEFORE_TRYING_AGAIN);
}

// Emptying an adjustment makes way for a final mark that was refused beside it.
function afterSaving(cell, value) {
  saved[cell.name] = value;
  for (const other of [...refused]) {
    if (other.closest("tr") === cell.closest("tr")) save(other);
  }
  refreshMarks();
}

async function refreshMarks() {
  isOutOfDate = true;
  if (isRefreshing) return;
  isRefreshing = true;
  form.classList.add("catching-up");
  while (isOutOfDate) {
    isOutOfDate = false;
    const page = await freshPage();
    if (page?.getElementById("table-of-marks")) {
      copyMarksFrom(page);
    } else {
      await new Promise((wake) => setTimeout(wake, 1000 * SECONDS_BEFORE_TRYING_AGAIN));
      isOutOfDate = true;
    }
  }
  form.classList.remove("catching-up");
  isRefreshing = false;
}

async function freshPage() {
  try {
    const answer = await fetch(form.action);
    return new DOMParser().parseFromString(await answer.text(), "text/html");
  } catch {
    return null;
  }
}

function copyMarksFrom(page) {
  for (const part of document.querySelectorAll("[data-worked-out]")) {
    part.innerHTML = page.getElementById(part.id)?.innerHTML ?? "";
  }
}

function saveWhatIsTyped() {
  cells().filter((cell) => isChanged(cell) && !refused.has(cell)).forEach(save);
}

form.addEventListener("change", ({ target }) => save(target));
form.addEventListener("submit", (event) => {
  event.preventDefault();
  event.stopPropagation();
  saveWhatIsTyped();
});
addEventListener("pagehide", saveWhatIsTyped);
addEventListener("beforeunload", (event) => {
  saveWhatIsTyped();
  if (refused.size || cells().some((cell) => cell.dataset.unsent)) event.preventDefault();
});
showStatus();
