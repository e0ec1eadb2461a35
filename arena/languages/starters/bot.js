// My bot. Try it with: arena check FILE
// Print only your answers with console.log. For anything else, use console.error.
const mine = [], theirs = []; // the moves so far

// Return one of the gestures.
function move(gestures) {
  return gestures[randomBelow(gestures.length)];
}

// For Penney's game: return a call. opponent is their call if they have called first, and otherwise "-".
function choose(symbols, length, opponent) {
  const call = Array.from({ length }, () => symbols[randomBelow(2)]).join("");
  return call === opponent ? choose(symbols, length, opponent) : call;
}

// Math.random takes no seed, so a match that used it would not repeat.
let seed = 1;
function randomBelow(count) {
  seed = (seed * 48271) % 2147483647;
  return Math.floor((seed / 2147483647) * count);
}

require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const [first, ...rest] = line.split(" ");
  if (first === "START") seed = Number(line.split("seed=")[1]);
  if (first === "RESULT") {
    mine.push(rest[1]);
    theirs.push(rest[2]);
  }
  if (first === "MOVE") console.log(move(rest));
  if (first === "CALL") console.log(choose(rest[0], Number(rest[1]), rest[2]));
});
