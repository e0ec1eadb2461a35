"use strict";
// Everything that came from a bot is set with textContent, so none of it can become markup.

const dataOf = (element) => JSON.parse(element.querySelector("script").textContent);

function dealPart([before, call, owner], names) {
  const holding = (tag, text) => Object.assign(document.createElement(tag), { textContent: text });
  const part = Object.assign(holding("span", before), { className: `owner-${owner}` });
  part.append(holding("u", call), holding("small", names[owner] ?? "not taken"));
  return part;
}

function setUpPlayer(player) {
  const { rounds, deals } = dataOf(player);
  const names = [...player.querySelectorAll(".side bdi")].map((name) => name.textContent);
  const slider = player.querySelector("input");
  const last = rounds.length - 1;
  const wins = [[0, 0]];
  for (const [, , outcome] of rounds) {
    const [a, b] = wins[wins.length - 1];
    wins.push([a + (outcome > 0), b + (outcome < 0)]);
  }
  let score = 0;
  const leads = rounds.map(([, , outcome]) => (score += outcome));
  const top = Math.max(1, ...leads);
  const bottom = Math.min(-1, ...leads);
  const x = (round) => (1000 * round) / Math.max(last, 1);
  const y = (lead) => (100 * (top - lead)) / (top - bottom);
  player.querySelector("polyline").setAttribute("points", leads.map((lead, at) => `${x(at)},${y(lead)}`).join(" "));
  player.querySelector(".zero").setAttribute("d", `M0 ${y(0)}H1000`);

  function show(wanted) {
    const round = Math.max(0, Math.min(last, wanted));
    const [a, b, outcome, story] = rounds[round];
    slider.value = round;
    player.querySelectorAll(".side").forEach((side, seat) => {
      const won = wins[round + 1][seat];
      side.classList.toggle("won", Math.sign(outcome) === [1, -1][seat]);
      side.querySelector(".move").textContent = [a, b][seat];
      side.querySelector(".tally").textContent = `${won} ${won === 1 ? "round" : "rounds"} won`;
    });
    player.querySelector(".round").textContent = `Round ${round}`;
    player.querySelector(".story").textContent = story.replace(/,? in [.HTRB]+$/, "");
    player.querySelector(".deal").replaceChildren(...(deals[round] ?? []).map((part) => dealPart(part, names)));
    player.querySelector(".now").setAttribute("d", `M${x(round)} 0V100`);
  }

  const steps = { first: -Infinity, back: -1, next: 1, last: Infinity };
  const keys = { Home: -Infinity, PageUp: -10, ArrowLeft: -1, ArrowRight: 1, PageDown: 10, End: Infinity };
  slider.addEventListener("input", () => show(slider.valueAsNumber));
  for (const button of player.querySelectorAll("button")) {
    button.addEventListener("click", () => show(slider.valueAsNumber + steps[button.dataset.step]));
  }
  player.parentElement.addEventListener("keydown", (event) => {
    if (event.key in keys && player.parentElement.open && !event.altKey && !event.ctrlKey && !event.metaKey) {
      event.preventDefault();
      show(slider.valueAsNumber + keys[event.key]);
    }
  });
  show(0);
}

function setUpLookup(lookup) {
  const { means, forfeited } = dataOf(lookup);
  const menus = [...lookup.querySelectorAll("select")];

  function show() {
    const [row, column] = menus.map((menu) => menu.selectedIndex);
    const mean = means[row][column];
    const mark = forfeited[row].includes(column) ? " †" : "";
    lookup.querySelector("output").textContent =
      mean === null ? "They have not met." : `${mean < 0 ? "−" : "+"}${Math.abs(mean).toFixed(1)} a match${mark}`;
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
