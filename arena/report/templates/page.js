// Everything that came from a bot is set with textContent, so none of it can become markup.

const dataOf = (element) => JSON.parse(element.querySelector("script").textContent);

// html_page.py puts static/player.js, which defines ReplayPlayer and WholeCurve, before this script.
async function setUpPlayer(root) {
  const packed = Uint8Array.from(atob(root.dataset.replay), (letter) => letter.charCodeAt(0));
  const match = await new Response(new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
  const player = new ReplayPlayer(root, {
    ...plainOptions,
    Curve: WholeCurve,
    // If the page grew shorter while scrolled to its end, the buttons would slide down the screen.
    beforeStep: () => (root.style.minHeight = `${root.getBoundingClientRect().height}px`),
  });
  const bots = [...root.querySelectorAll(".side bdi")].map((name) => name.textContent);
  player.load({ ...match, bots });
  const details = root.parentElement;
  details.addEventListener("keydown", (event) => {
    if (details.open) player.stepByKey(event);
  });
}

const toOneDecimal = (score) => `${score < 0 ? "−" : "+"}${Math.abs(score).toFixed(1)}`;

function setUpLookup(lookup) {
  const { means, lows, forfeited } = dataOf(lookup);
  const menus = [...lookup.querySelectorAll("select")];

  function show() {
    const [row, column] = menus.map((menu) => menu.selectedIndex);
    const mean = means[row][column];
    const mark = forfeited[row].includes(column) ? " †" : "";
    const low = lows[row][column];
    const range = low === null ? "" : ` (95% interval ${toOneDecimal(low)} to ${toOneDecimal(-lows[column][row])})`;
    lookup.querySelector("output").textContent = mean === null ? "They have not met." : `${toOneDecimal(mean)} a match${mark}${range}`;
  }

  lookup.addEventListener("change", show);
  show();
}

function setUpSearch(box) {
  box.addEventListener("input", () => {
    for (const profile of box.closest(".profiles").querySelectorAll(".profile")) {
      profile.hidden = !profile.querySelector("bdi").textContent.toLowerCase().includes(box.value.toLowerCase());
    }
  });
}

function openProfile(address) {
  const profile = document.getElementById(address.slice(1));
  if (profile?.matches(".profile")) {
    profile.hidden = false;
    profile.open = true;
  }
}

document.querySelectorAll(".player").forEach(setUpPlayer);
document.querySelectorAll(".lookup").forEach(setUpLookup);
document.querySelectorAll(".find input").forEach(setUpSearch);
document.addEventListener("click", (event) => openProfile(event.target.closest("a")?.hash ?? ""));
openProfile(location.hash);
