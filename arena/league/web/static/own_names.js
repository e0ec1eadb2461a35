// Names on a student's private pages that no live part refreshes: those of past nights, and all once the link is dead.

const SECONDS_TO_ASK_AGAIN = 5;
const offline = document.getElementById("offline");
const silence = offline.textContent;
const past = document.getElementById("past");
let linkIsDead = false;

const namesIn = (part) => part.querySelector("[data-names]")?.dataset.names;

// Past nights are long, so they are fetched again only when the news says that the names have changed.
async function refreshPast() {
  if (linkIsDead || namesIn(past) === namesIn(document.getElementById("news"))) return;
  const opened = [...past.querySelectorAll("details[open]")].map((details) => details.id);
  const answer = await fetch(past.dataset.source).catch(() => null);
  const markup = answer?.ok && !answer.redirected ? await answer.text().catch(() => "") : "";
  if (linkIsDead) return;
  past.innerHTML = markup;
  for (const id of opened) document.getElementById(id)?.toggleAttribute("open", true);
  if (!markup) setTimeout(refreshPast, 1000 * SECONDS_TO_ASK_AGAIN);
}

// When the server refuses the link, as it does an erased student's, its reason takes the place of the usual text.
// The editor stays, so that its code can still be copied.
function clearIfRefused() {
  if (offline.textContent === silence) return;
  linkIsDead = true;
  for (const part of document.querySelectorAll("main [data-live], #past")) part.replaceChildren();
  document.getElementById("owner")?.replaceChildren("Your bot");
}

if (past) document.getElementById("news").addEventListener("refreshed", refreshPast);
new MutationObserver(clearIfRefused).observe(offline, { childList: true });
