// A cell that a reader edits and runs: its editor, its buttons and what it gives.
import { session as python } from "./python.js";
import { licence, session as r } from "./r.js";
import { say } from "./words.js";

const LANGUAGES = { python: { name: "Python", session: python }, r: { name: "R", session: r } };

export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export const button = (name, onclick) => make("button", { type: "button", className: name, onclick }, say(name));
const megabytes = (bytes) => (bytes / 1e6).toFixed(1);

const styled = new Promise((done) => {
  document.head.append(make("link", { rel: "stylesheet", href: new URL("run.css", import.meta.url), onload: done, onerror: done }));
});

// Hangul takes two columns in a terminal; a browser has to be told so.
function monospaced(text) {
  return text.split(/([가-힣]+)/).map((part, i) => (i % 2 ? make("span", { className: "wide", style: `width:${2 * part.length}ch` }, part) : part));
}

function picture(bitmap, index) {
  const { width, height } = bitmap;
  const canvas = make("canvas", { width, height, role: "img", ariaLabel: say("plot", index + 1) });
  canvas.getContext("2d").drawImage(bitmap, 0, 0);
  bitmap.close();
  return make("div", { className: "picture" }, canvas);
}

export class Cell {
  #editor;
  #busy = false;
  #ranEdit = false;
  #result = make("div", { className: "result" });
  #progress = make("progress", { hidden: true });
  #stop = button("stop", () => this.session.end());
  #reset = button("reset", () => this.reset());

  // A new cell at the end of `parent`. Its page needs data-run="r" (or "python") somewhere in it.
  static create(parent, { code, language, ...options }) {
    const listing = make("div", { className: "highlight" }, make("pre", {}, make("code", {}, code)));
    const toolbar = make("div", { className: "toolbar" }, button("run"), button("edit"), make("span", { role: "status" }));
    const element = parent.appendChild(make("div", { className: "cell" }, listing, toolbar));
    element.dataset.run = language;
    const cell = new Cell(element, options);
    element.addEventListener("click", (event) => (event.stopPropagation(), cell.clicked(event.target)));
    return cell;
  }

  // `job(code)` gives the job for python.js or r.js, or a promise of it. Its `edited`, if it has
  // one, says which of the earlier cells the reader has changed. `onChange(code)` may return words
  // for the status line.
  constructor(element, { job = (code) => ({ code }), onChange = () => {} } = {}) {
    Object.assign(this, { element, job, onChange, ...LANGUAGES[element.dataset.run] });
    this.listing = element.querySelector("code");
    this.status = element.querySelector("[role=status]");
    this.original = this.code;
    this.#stop.hidden = this.#reset.hidden = true;
    // Stop has a place of its own, where the second click of a double click cannot find it.
    this.status.before(this.#reset);
    this.status.after(this.#stop, this.#progress);
    this.#progress.ariaLabel = say("downloading", this.name);
    element.append(this.#result);
  }

  // The hidden listing follows the editor, so the copy button copies what the reader sees.
  get code() {
    return this.listing.textContent;
  }

  get edited() {
    return this.code !== this.original;
  }

  clicked(target) {
    if (target.closest(".run")) this.run();
    else if (target.closest(".edit")) this.edit();
    else if (this.listing.contains(target) && getSelection().isCollapsed) this.edit(this.#caret());
  }

  #caret() {
    const { anchorNode, anchorOffset } = getSelection();
    if (!this.listing.contains(anchorNode)) return undefined;
    const before = new Range();
    before.setStart(this.listing, 0);
    before.setEnd(anchorNode, anchorOffset);
    return before.toString().length;
  }

  async edit(position) {
    (await this.open())?.focus(position);
  }

  // Puts the editor in the listing's place.
  async open() {
    try {
      const [{ createEditor }] = await Promise.all([import("./editor.js"), styled]);
      this.#editor ??= createEditor(this.listing.parentNode, {
        code: this.code,
        language: this.element.dataset.run,
        label: say("editor", this.name),
        onChange: (code) => this.#changed(code),
        onRun: () => this.run(),
      });
    } catch {
      this.status.textContent = say("failed");
      return undefined;
    }
    this.listing.hidden = this.element.querySelector(".edit").hidden = true;
    this.#reset.hidden = false;
    return this.#editor;
  }

  // Changes the code, as the reader might. With `asOriginal`, Reset too comes back to it.
  setCode(code, { asOriginal = false } = {}) {
    if (asOriginal) this.original = code;
    if (this.#editor) this.#editor.replace(code);
    else this.#changed(code);
  }

  #changed(code) {
    this.listing.textContent = code;
    if (this.edited) this.#reset.hidden = false;
    const words = this.onChange(code) ?? (this.edited ? say("edited") : "");
    if (!this.#busy && this.status.textContent !== words) this.status.textContent = words;
  }

  // An edit can break more than variables, so the runtime that ran one is thrown away.
  async reset() {
    if (this.#busy || (this.#ranEdit && !this.session.busy)) this.session.end();
    await this.running;
    this.#ranEdit = false;
    this.setCode(this.original);
    this.#result.replaceChildren();
    this.element.classList.remove("ran");
    this.status.textContent = "";
  }

  // Resolves to the session's outcome, with all that was printed as `output`.
  run() {
    if (!this.#busy) this.running = this.#run();
    return this.running;
  }

  async #run() {
    const samp = make("samp");
    const output = make("pre", { className: "output", tabIndex: 0 }, samp);
    const note = (text, className = "") => this.#result.append(make("p", { className }, text));
    const error = (text) => this.#result.append(make("pre", { className: "output error" }, make("samp", {}, text)));
    let [printed, started] = ["", false];
    const events = {
      downloaded: ({ loaded, total }) => {
        Object.assign(this.#progress, { hidden: false, value: loaded / total });
        const amount = `${megabytes(loaded)} / ${megabytes(total)} MB`;
        this.status.textContent = loaded < total ? `${say("downloading", this.name)} ${amount}` : say("starting", this.name);
      },
      started: () => {
        started = this.#progress.hidden = true;
        this.status.textContent = say("running");
        this.#result.style.minHeight = `${this.#result.offsetHeight}px`; // or the page would jump
        this.#result.replaceChildren(output);
        this.element.classList.add("ran");
      },
      printed: (text) => {
        printed += text;
        samp.append(text);
      },
      cut: () => note(say("cut")),
    };
    this.#showBusy(true);
    this.#ranEdit ||= this.edited;
    this.status.textContent = this.session.started ? say("running") : say("downloading", this.name);
    const job = Promise.resolve(this.code).then(this.job);
    const outcome = await this.session.run(job, (event, value) => events[event](value));

    if (started) {
      const { plots = [], causes = [], earlierErrors = [] } = outcome;
      const { edited = [] } = await job;
      samp.replaceChildren(...monospaced(printed.replace(/^\n+|\n+$/g, "")));
      if (!samp.textContent) output.remove();
      if (outcome.error) error(outcome.error);
      const earlier = new Set([...causes, ...earlierErrors.filter((text, i) => text && edited[i])]);
      if (earlier.size) note(say("earlier"));
      earlier.forEach(error);
      this.#result.append(...plots.map(picture));
      if (outcome.state === "finished" && !this.#result.hasChildNodes()) note(say("silent"));
      if (edited.includes(true)) note(say("follows"));
      if (this.session === r) note(make("a", { href: licence, target: "_blank" }, say("licence")), "licence");
      this.#result.style.minHeight = "";
    }
    this.status.textContent = say(outcome.error ? "erred" : outcome.state);
    this.#showBusy(false);
    return { ...outcome, output: printed };
  }

  #showBusy(busy) {
    const run = this.element.querySelector(".run");
    if (!busy && document.activeElement === this.#stop) run.focus();
    run.ariaDisabled = this.#busy = busy;
    this.#stop.hidden = !busy;
    this.#progress.hidden = true;
  }
}
