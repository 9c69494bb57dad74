// The book's own cells: what each is handed, and the edits that a reader has stored.
import { button, Cell, make } from "./cell.js";
import { say } from "./words.js";

const VERSION = 1; // of what is kept in localStorage
const cells = new Map();
const downloads = new Map();

function download(address) {
  if (!downloads.has(address)) {
    const text = fetch(address).then((response) => (response.ok ? response.text() : Promise.reject(response.status)));
    text.catch(() => downloads.delete(address));
    downloads.set(address, text);
  }
  return downloads.get(address);
}

const nameOf = ({ dataset }) => dataset.cell ?? dataset.rCell;

// Earlier cells run as they now stand in the page, and those that it does not show as in the book.
async function rJob(element, code) {
  const { cells: script, data, shown } = JSON.parse(await download("example.R.inputs.json"));
  const local = (text) => Object.entries(shown).reduce((all, [url, name]) => all.replaceAll(url, name), text);
  const before = script.slice(0, script.findIndex(([name]) => name === nameOf(element)));
  const edits = before.map(([name]) => [...cells.values()].find((cell) => cell.element.dataset.rCell === name && cell.edited));
  const earlier = before.map(([, source], i) => local(edits[i]?.code ?? source));
  const names = Object.keys(data).filter((name) => [...earlier, code].some((text) => text.includes(name)));
  const files = await Promise.all(names.map(async (name) => [name, (await download(data[name])).normalize()]));
  return { code: local(code), earlier, edited: edits.map(Boolean), files: Object.fromEntries(files) };
}

const JOBS = {
  python: async (element, code) => ({ code, inputs: await download(element.dataset.inputs) }),
  r: rJob,
};

// One entry for each cell, so that two tabs do not undo each other. `prefix` is the page's.
const keyOf = (element, prefix) => `${prefix}${element.dataset.run}:${nameOf(element)}`;

function stored(key) {
  try {
    const edit = JSON.parse(localStorage.getItem(key));
    return edit.version === VERSION && typeof edit.code === "string" ? edit : undefined;
  } catch {
    return undefined;
  }
}

function store(cell, key) {
  try {
    localStorage.removeItem(key); // if the new edit does not fit, the old must not pass for it
    if (cell.edited) localStorage.setItem(key, JSON.stringify({ version: VERSION, revision: cell.element.dataset.revision, code: cell.code }));
    return undefined;
  } catch {
    return cell.edited ? say("unsaved") : undefined;
  }
}

export function cellOf(element, prefix) {
  if (!cells.has(element)) {
    const job = (code) => JOBS[element.dataset.run](element, code);
    const onChange = () => {
      element.querySelector(".outdated")?.remove();
      return store(cell, keyOf(element, prefix));
    };
    const cell = new Cell(element, { job, onChange });
    cells.set(element, cell);
  }
  return cells.get(element);
}

// An edit of code that the book has since changed is offered, and not put in its place.
export function restore(prefix) {
  for (const element of document.querySelectorAll(".cell[data-revision]")) {
    const edit = stored(keyOf(element, prefix));
    if (!edit && !cells.get(element)?.edited) continue;
    const cell = cellOf(element, prefix);
    const show = () => {
      cell.setCode(edit.code);
      cell.open();
    };
    if (!edit) cell.reset(); // in the other language, while this page waited behind Back
    else if (edit.revision === element.dataset.revision) edit.code === cell.code || show();
    else if (!element.querySelector(".outdated")) {
      cell.status.parentNode.after(make("p", { className: "outdated" }, say("outdated"), " ", button("recover", show)));
    }
  }
}
