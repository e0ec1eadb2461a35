// Pictures of moves. Whatever a move is called, it only ever becomes text.

const DRAWN = new Set(["rock", "paper", "scissors", "lizard", "spock"]);
const SVG = "http://www.w3.org/2000/svg";

export function element(tag, className = "", text = "") {
  return Object.assign(document.createElement(tag), { className, textContent: text });
}

// A hand game's gesture: its drawing, or a disc with its name.
export function gesturePicture(name) {
  if (!DRAWN.has(name)) return element("span", "gesture disc", name);
  const picture = document.createElementNS(SVG, "svg");
  const drawing = document.createElementNS(SVG, "use");
  drawing.setAttribute("href", `/static/gestures.svg#${name}`);
  for (const [key, value] of Object.entries({ class: "gesture", viewBox: "0 0 100 100", role: "img", "aria-label": name })) {
    picture.setAttribute(key, value);
  }
  picture.append(drawing);
  return picture;
}

// A Penney call or deal, such as "HHT" or "RBB", as coins or cards.
export function callPicture(symbols) {
  const row = element("span", "call");
  row.append(...[...symbols].map((symbol) => element("span", `symbol-${symbol}`, symbol)));
  return row;
}

// A deal in its parts, each marked with the name of whoever took it.
export function dealPicture(parts, names) {
  return parts.map(([before, call, owner]) => {
    const part = element("span", `deal-part owner-${owner}`);
    const symbols = callPicture(before + call);
    for (const symbol of [...symbols.children].slice(before.length)) symbol.classList.add("called");
    part.append(symbols, element("bdi", "", names[owner] ?? "not taken"));
    return part;
  });
}
