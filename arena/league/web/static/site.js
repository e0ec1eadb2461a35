// What every page shares: parts that keep themselves fresh, confirmations, and saving a file.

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
    const markup = await fetch(part.dataset.live).then((answer) => (answer.ok ? answer.text() : null)).catch(() => null);
    document.getElementById("offline").hidden = markup !== null;
    // Replacing a button in the middle of a click would lose the click.
    if (markup === null || markup === shown || pressed) continue;
    const before = marked(part, "reload-on");
    const opened = [...part.querySelectorAll("details[id]")].map((details) => [details.id, details.open]);
    const ticked = [...part.querySelectorAll("input:checked")].map((box) => box.name);
    part.innerHTML = shown = markup;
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

addEventListener("submit", (event) => {
  const warning = event.target.dataset.confirm;
  if (warning && !confirm(`${warning} Go on?`)) event.preventDefault();
});

addEventListener("click", (event) => {
  if (event.target.dataset?.save) save(event.target.dataset);
  if (event.target.dataset?.back !== undefined && history.length > 1) {
    event.preventDefault();
    history.back();
  }
});
