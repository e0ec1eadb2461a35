// On a projector nobody scrolls, so a page that is too tall shows each screenful in turn.

const EVERY_MS = 8000;
const WAIT_AFTER_A_PERSON_MS = 15000;
let touched = -Infinity;

for (const kind of ["wheel", "touchmove", "keydown"]) addEventListener(kind, () => (touched = performance.now()));

setInterval(() => {
  const replaying = !document.getElementById("replay").hidden;
  if (replaying || innerWidth < 960 || performance.now() - touched < WAIT_AFTER_A_PERSON_MS) return;
  const hidden = [...document.querySelectorAll(".standings li, .bout")].find((row) => row.getBoundingClientRect().bottom > innerHeight + 1);
  const block = hidden?.closest(".standings") ?? hidden;
  const next = block && Math.min(block.getBoundingClientRect().top - 8, innerHeight);
  scrollTo({ top: block ? scrollY + (next > 8 ? next : 0.8 * innerHeight) : 0, behavior: "smooth" });
}, EVERY_MS);
