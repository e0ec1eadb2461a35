// The worker in which Python and the student's bot run. It has no origin, so it can't reach the page or what the page
// keeps, and the page's Content-Security-Policy holds here too, so it can't reach the network.

const TICK_SIGNAL = 10;
const LOOKS_BETWEEN_CLOCK_READINGS = 64;
const SITE_PACKAGES = "/lib/python3.14/site-packages";

let workbench;

async function unpack(text) {
  const letters = atob(text);
  const packed = new Uint8Array(letters.length);
  for (let at = 0; at < letters.length; at++) packed[at] = letters.charCodeAt(at);
  return new Response(new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}

async function importModule(text) {
  const source = new TextDecoder().decode(await unpack(text));
  return import(`data:text/javascript,${encodeURIComponent(source)}`);
}

// Python looks at this again and again for a signal. A page opened from disk can't share memory with its worker to
// send one, so the looking itself reads the clock.
function ticking(seconds) {
  let looks = 0;
  let due = 0;
  return {
    get 0() {
      looks += 1;
      if (looks % LOOKS_BETWEEN_CLOCK_READINGS || performance.now() < due) return 0;
      due = performance.now() + 1000 * seconds;
      return TICK_SIGNAL;
    },
    set 0(ignored) {},
  };
}

async function start({ files, secondsBetweenTicks }) {
  // Pyodide asks for its files by address, and is answered from the page's own copies.
  self.fetch = async (address) => {
    const content = await unpack(files[String(address).split("/").pop()]);
    return new Response(content, { headers: { "Content-Type": "application/wasm" } });
  };
  const { loadPyodide } = await importModule(files["pyodide.mjs"]);
  const { default: createPyodideModule } = await importModule(files["pyodide.asm.mjs"]);
  const settings = { indexURL: "https://pyodide.invalid/", jsglobals: {}, env: { PYTHONHASHSEED: "0" } };
  const python = await loadPyodide({ ...settings, createPyodideModule });
  for (const name of ["arena.zip", "numpy.whl"].filter((each) => each in files)) {
    python.unpackArchive(await unpack(files[name]), "zip", { extractDir: SITE_PACKAGES });
  }
  const checks = new Uint8Array(await unpack(files["checks.pickle"]));
  const globals = python.toPy({ checks, send: (message) => postMessage(message), TICK_SIGNAL });
  const code = `
import pickle, signal
from arena.assignments.workbench.in_the_browser import Workbench
workbench = Workbench(pickle.loads(checks), send)
signal.signal(TICK_SIGNAL, workbench.tick)
workbench`;
  workbench = python.runPython(code, { globals });
  python.setInterruptBuffer(ticking(secondsBetweenTicks));
  postMessage(JSON.stringify({ kind: "ready" }));
}

onmessage = async ({ data }) => {
  try {
    if (data.files) await start(data);
    else workbench.check(data.source, data.isFull);
  } catch (error) {
    console.error(String(error));
    const lines = String(error).trim().split("\n");
    postMessage(JSON.stringify({ kind: "failed", text: lines.findLast((line) => /^\w+Error\b/.test(line)) ?? lines[0] }));
  }
};
