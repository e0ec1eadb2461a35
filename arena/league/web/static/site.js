// What every page shares: parts that keep themselves fresh, forms that act once, and saving a file.

const SECONDS_TO_SEND_AGAIN = 10;
const offline = document.getElementById("offline");
const silence = offline.textContent;
const edited = new Set();
const typedIn = new Set();

const withoutOnce = (markup) => markup.replaceAll(/name="once" value="\w+"/g, "");

// The part's markup, or null after saying what is wrong.
async function fetchPart(address) {
  const answer = await fetch(address, { headers: { Accept: "text/html, application/json" } }).catch(() => null);
  if (answer?.redirected) location.replace(answer.url);
  const markup = answer?.ok && !answer.redirected ? await answer.text().catch(() => null) : null;
  const refused = [403, 404].includes(answer?.status) && (await answer.json().catch(() => null));
  offline.textContent = refused?.error ?? silence;
  offline.hidden = markup !== null;
  return markup;
}

const marked = (part, name) => part.querySelector(`[data-${name}]`)?.getAttribute(`data-${name}`);

// The answer may be a whole page, which then has the same part in it.
function ownPart(markup, part) {
  if (!markup.startsWith("<!doctype")) return markup;
  const same = new DOMParser().parseFromString(markup, "text/html").getElementById(part.id);
  if (!same) reloadUnlessEdited();
  return same?.innerHTML ?? null;
}

const CONTROLS = "a, button, input, select, summary";
const identity = (control) => [control.tagName, control.closest("details")?.id, control.form?.getAttribute("action"), control.name, control.getAttribute("href") ?? control.value].join(" ");

// Whoever is using the keyboard stays on the same control or, if that has gone, at the start of the part.
function refocus(part, focused) {
  if (!focused) return;
  const same = [...part.querySelectorAll(CONTROLS)].find((control) => identity(control) === focused);
  if (!same) part.tabIndex = -1;
  (same ?? part).focus({ preventScroll: true });
}

function reloadUnlessEdited() {
  if (typedIn.size) document.getElementById("outdated").hidden = false;
  else location.reload();
}

// A hidden page asks nothing, and asks at once when it is shown again.
function nextTurn(seconds) {
  return new Promise((wake) => {
    const listening = new AbortController();
    const done = () => (listening.abort(), wake());
    document.addEventListener("visibilitychange", done, { signal: listening.signal });
    setTimeout(done, 1000 * seconds);
  });
}

// A part's own markup says how often to ask (data-every), and when the whole page is stale (data-reload-on).
async function keepFresh(part) {
  let shown = null;
  let pressed = false;
  part.addEventListener("pointerdown", () => (pressed = true));
  for (const ending of ["pointerup", "pointercancel"]) addEventListener(ending, () => (pressed = false));
  for (;;) {
    await nextTurn(marked(part, "every") ?? 5);
    if (document.hidden) continue;
    const answer = await fetchPart(part.dataset.live);
    const markup = answer && ownPart(answer, part);
    // Replacing a button in the middle of a click would lose the click, and a reload would lose a form's answer.
    if (markup === null || withoutOnce(markup) === shown || pressed || document.querySelector("form[aria-busy]")) continue;
    const before = marked(part, "reload-on");
    const opened = [...part.querySelectorAll("details[id]")].map((details) => [details.id, details.open]);
    const ticked = [...part.querySelectorAll("input:checked")].map((box) => box.name);
    const focused = part.contains(document.activeElement) && identity(document.activeElement);
    part.innerHTML = markup;
    shown = withoutOnce(markup);
    for (const [id, open] of opened) document.getElementById(id)?.toggleAttribute("open", open);
    for (const box of part.querySelectorAll("[type=checkbox]")) box.checked = ticked.includes(box.name);
    refocus(part, focused);
    if (marked(part, "reload-on") !== before) reloadUnlessEdited();
    part.dispatchEvent(new Event("refreshed"));
  }
}

function save({ save: hex, filename }) {
  const bytes = Uint8Array.from(hex.match(/../g), (pair) => parseInt(pair, 16));
  const address = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href: address, download: filename }).click();
}

document.querySelectorAll("[data-live]").forEach(keepFresh);

// The answer to a form may stand in for another page, whose address is then the one to bookmark or reload.
const address = document.querySelector("h1")?.dataset.address;
if (address && address !== location.pathname) history.replaceState(null, "", address);

addEventListener("input", ({ target }) => {
  if (target.form?.dataset.name) edited.add(target.form);
  // A live part keeps its own ticks, and the editor and the table of marks save themselves.
  if (target.form && !target.closest("[data-live], .editor, [data-saves-itself]")) typedIn.add(target.form);
});

addEventListener("submit", (event) => {
  const form = event.target;
  if (form.hasAttribute("aria-busy")) return event.preventDefault();
  const unsaved = [...edited].filter((other) => other !== form).map((other) => `Your changes under “${other.dataset.name}” are not saved.`);
  const warning = [...unsaved, form.dataset.confirm ?? ""].join(" ").trim();
  if (warning && !confirm(`${warning} Go on?`)) return event.preventDefault();
  form.setAttribute("aria-busy", "true");
  setTimeout(() => form.removeAttribute("aria-busy"), 1000 * SECONDS_TO_SEND_AGAIN);
  if ("forget" in form.dataset) [localStorage, sessionStorage].forEach((storage) => storage.clear());
});

// Back may show a page from the browser's memory, which could be out of date or a forgotten student's.
addEventListener("pageshow", ({ persisted }) => {
  document.querySelectorAll("[aria-busy]").forEach((form) => form.removeAttribute("aria-busy"));
  if (persisted) reloadUnlessEdited();
});

addEventListener("click", (event) => {
  if (event.target.dataset?.save) save(event.target.dataset);
  if (event.target.dataset?.back !== undefined && history.length > 1) {
    event.preventDefault();
    history.back();
  }
});
