// The page's end of the worker. After anything but a check that ends by itself, it starts a new one.

export class Checker {
  /** `listener` gets each of the worker's messages. A bot could have written them, so they only ever become text. */
  constructor(settings, listener) {
    this.settings = settings;
    this.listener = listener;
    this.waiting = null;
    this.isReady = false;
    this.isChecking = false;
  }

  start() {
    const files = {};
    for (const element of document.querySelectorAll("[data-file]")) files[element.dataset.file] = element.textContent;
    this.isReady = false;
    // From a page opened from disk, Chromium starts a module worker from a data: address, but not from a blob.
    this.worker = new Worker(`data:text/javascript,${encodeURIComponent(this.settings.worker)}`, { type: "module" });
    this.worker.onmessage = ({ data }) => this.receive(JSON.parse(data));
    this.worker.onerror = ({ message }) => this.receive({ kind: "failed", text: message ?? "Python could not start" });
    this.worker.postMessage({ files, secondsBetweenTicks: this.settings.secondsBetweenTicks });
  }

  /** If Python is still starting, the check waits for it. */
  check(source, isFull) {
    this.stop();
    this.waiting = { source, isFull };
    if (this.isReady) this.begin();
  }

  stop() {
    this.waiting = null;
    if (!this.isChecking) return;
    this.end();
    this.worker.onmessage = null;
    this.worker.terminate();
    this.start();
  }

  begin() {
    this.worker.postMessage(this.waiting);
    this.waiting = null;
    this.isChecking = true;
    this.silentSeconds = 0;
    // Counting seconds as they pass charges nothing for a laptop that was shut.
    this.watch = setInterval(() => this.noteSilence(), 1000);
  }

  end() {
    this.isChecking = false;
    clearInterval(this.watch);
  }

  noteSilence() {
    this.silentSeconds += 1;
    if (this.silentSeconds < this.settings.secondsOfSilence) return;
    const text = `bot.py: one step took more than ${this.silentSeconds} s. Look for a huge number, a huge range or a sleep.`;
    this.receive({ kind: "stopped", text, line: null });
  }

  receive(message) {
    this.silentSeconds = 0;
    if (message.kind === "ready") this.isReady = true;
    if (message.kind === "marks") this.end();
    if (["stopped", "failed"].includes(message.kind)) this.stop();
    this.listener(message);
    if (message.kind === "ready" && this.waiting) this.begin();
  }
}
