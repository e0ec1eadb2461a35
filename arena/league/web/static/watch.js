// The page for one replay, which the address names.

import { fetchMatch, play } from "./replay.js";

fetchMatch(location.pathname.split("/")[2], location.search).then(play, (error) =>
  Object.assign(document.getElementById("trouble"), { hidden: false, textContent: error.message }),
);
