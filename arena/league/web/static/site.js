// What every page shares: parts that keep themselves fresh, forms that act once, and saving a file.

const SECONDS_TO_SEND_AGAIN = 10;
const offline = document.getElementById("offline");
const silence = offline.textContent;
const edited = new Set();

const withoutOnce = (markup) => markup.replaceAll(/name="once" value="\w+"/g, "");

// The part's markup, or null after saying what is wrong.
async function fetchPart(address) {
  const answer = await fetch(address, { headers: { Accept: "text/html, application/json" } }).catch(() => null);
  const markup = answer?.ok ? await answer.text().catch(() => null) : null;
  const refused = [403, 404].includes(answer?.status) && (await answer.json().catch(() => null));
  offline.textContent = refused?.error ?? silence;
  offline.hidden = markup !== null;
  return markup;
}

const marked = (part, name) => part.querySelector(`[data-${name}]`)?.getAttribute(`data-${name}`);

// A part's own markup says how often to ask (data-every), and when the whole page is stale (data-reload-on).
async function keepFresh(part) {
  let shown = null;
  let pressed = false;
  part.addEventListener("pointerdown", () => (pressed = true));
  for (const ending of ["pointerup", "pointercancel"]) addEventListener(ending, () => (pressed = false));
  for (;;) {
    await new Promise((wake) => setTimeout(wake, 1000 * (marked(part, "every") ?? 5)));
    if (document.hidden) continue;
    const markup = await fetchPart(part.dataset.live);
    // Replacing a button in the middle of a click would lose the click.
    if (markup === null || withoutOnce(markup) === shown || pressed || part.querySelector("[aria-busy]")) continue;
    const before = marked(part, "reload-on");
    const opened = [...part.querySelectorAll("details[id]")].map((details) => [details.id, details.open]);
    const ticked = [...part.querySelectorAll("input:checked")].map((box) => box.name);
    part.innerHTML = markup;
    shown = withoutOnce(markup);
    for (const [id, open] of opened) document.getElementById(id)?.toggleAttribute("open", open);
    for (const box of part.querySelectorAll("[type=checkbox]")) box.checked = ticked.includes(box.name);
    if (marked(part, "reload-on") !== before) location.reload();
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

addEventListener("input", ({ target }) => target.form?.dataset.name && edited.add(target.form));

addEventListener("submit", (event) => {
  const form = event.target;
  if (form.hasAttribute("aria-busy")) return event.preventDefault();
  const unsaved = [...edited].filter((other) => other !== form).map((other) => `Your changes under “${other.dataset.name}” are not saved.`);
  const warning = [...unsaved, form.dataset.confirm ?? ""].join(" ").trim();
  if (warning && !confirm(`${warning} Go on?`)) return event.preventDefault();
  form.setAttribute("aria-busy", "true");
  setTimeout(() => form.removeAttribute("aria-busy"), 1000 * SECONDS_TO_SEND_AGAIN);
  if ("forget" in form.dataset) localStorage.clear();
});

addEventListener("pageshow", () => document.querySelectorAll("[aria-busy]").forEach((form) => form.removeAttribute("aria-busy")));

addEventListener("click", (event) => {
  if (event.target.dataset?.save) save(event.target.dataset);
  if (event.target.dataset?.back !== undefined && history.length > 1) {
    event.preventDefault();
    history.back();
  }
});
