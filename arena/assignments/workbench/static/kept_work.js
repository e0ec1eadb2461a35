// A student's code and its earlier versions, kept in this browser.

const MOST_VERSIONS = 60;

export class KeptWork {
  /** Pages opened from disk may share their storage, so each assignment has keys of its own. */
  constructor(assignment) {
    this.prefix = `arena workbench, ${assignment}: `;
    /** Whether the last change was kept. The browser's storage may be switched off or full. */
    this.works = true;
    this.unkept = new Map();
  }

  read(name, otherwise) {
    if (this.unkept.has(name)) return this.unkept.get(name);
    try {
      return JSON.parse(localStorage.getItem(this.prefix + name)) ?? otherwise;
    } catch {
      return otherwise;
    }
  }

  write(name, value) {
    try {
      localStorage.setItem(this.prefix + name, JSON.stringify(value));
      this.unkept.delete(name);
    } catch {
      this.unkept.set(name, value);
    }
    this.works = !this.unkept.has("code");
  }

  /** Newest first. Each has `code`, `time` and, if it was checked, `marks`. */
  get versions() {
    return this.read("versions", []);
  }

  /** The same code is listed once. The version with the most marks is never the one to go. */
  addVersion(code, marks) {
    if (!code.trim()) return;
    const same = this.versions.find((version) => version.code === code);
    const others = this.versions.filter((version) => version.code !== code);
    const versions = [{ code, time: Date.now(), marks: marks ?? same?.marks }, ...others];
    const best = versions.reduce((one, other) => ((other.marks ?? 0) > (one.marks ?? 0) ? other : one));
    this.write("versions", versions.filter((version, at) => at < MOST_VERSIONS || version === best));
  }

  forget() {
    this.unkept.clear();
    for (const key of Object.keys(localStorage).filter((each) => each.startsWith(this.prefix))) localStorage.removeItem(key);
  }

  /** `listener` gets the code whenever another tab changes it. */
  follow(listener) {
    addEventListener("storage", ({ key, newValue }) => {
      if (key === `${this.prefix}code` && newValue !== null) listener(JSON.parse(newValue));
    });
  }
}
