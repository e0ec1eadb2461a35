// The lists that say who each row of a roster, a download or a gradebook is.

function addEveryone({ target }) {
  if (!target.matches?.("select[data-lacks-everyone]")) return;
  const listed = new Set([...target.options].map((option) => option.value));
  const everyone = document.getElementById("everyone").content.cloneNode(true);
  target.append(...[...everyone.children].filter((option) => !listed.has(option.value)));
  target.removeAttribute("data-lacks-everyone");
}

function chooseNamesakes() {
  for (const list of document.querySelectorAll("select[data-namesake]")) {
    if (!list.value) list.value = list.dataset.namesake;
  }
}

addEventListener("focusin", addEveryone);
addEventListener("pointerdown", addEveryone);
document.getElementById("choose-namesakes")?.addEventListener("click", chooseNamesakes);
