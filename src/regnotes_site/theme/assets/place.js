// Keeps the reader's place and open folds across the language switch, Back and a reload.
const VERSION = 1; // of what is kept in sessionStorage
const all = (selector) => [...document.querySelectorAll(selector)];
const top = (element) => element.getBoundingClientRect().top;
const headerHeight = () => document.querySelector(".md-header").offsetHeight;
const inView = (element) => top(element) >= headerHeight() && top(element) < innerHeight;

// Headings, equations, figures and exercises have the same ids in both languages.
const landmarks = () => all("article [id]:not(input)").filter((each) => !each.closest("details:not([open])"));
const topOfNext = (next) => top(next ?? document.querySelector(".md-footer"));

// The point that is `line` pixels down the screen lies `share` of the way between two landmarks.
function currentPlace() {
  const folds = all("article details").map((fold) => fold.open);
  const marks = landmarks();
  const seen = marks.find(inView);
  const line = seen ? top(seen) : innerHeight / 2;
  const from = seen ?? marks.findLast((mark) => top(mark) <= line);
  if (!from || scrollY === 0) return { folds };
  const to = marks[marks.indexOf(from) + 1];
  return { folds, from: from.id, to: to?.id, line, share: (line - top(from)) / (topOfNext(to) - top(from)) || 0 };
}

function goTo({ folds, from, to, line, share }) {
  const here = all("article details");
  if (here.length === folds.length) here.forEach((fold, i) => (fold.open = folds[i]));
  const [start, end] = [from, to].map((id) => id && document.getElementById(id));
  if (start) scrollBy(0, top(start) + share * (topOfNext(end) - top(start)) - line);
}

function keep(name) {
  try {
    sessionStorage.setItem(`place:${name}`, JSON.stringify({ version: VERSION, ...currentPlace() }));
  } catch {} // storage is full
}

function take(name) {
  const place = JSON.parse(sessionStorage.getItem(`place:${name}`));
  sessionStorage.removeItem(`place:${name}`);
  return place?.version === VERSION ? place : undefined;
}

// One page can stand in the history twice, each time with a place of its own.
function historyEntry() {
  if (!history.state?.entry) history.replaceState({ entry: String(Math.random()) }, "");
  return history.state.entry;
}

document.querySelector(".language").addEventListener("click", (event) => {
  const link = event.currentTarget;
  const target = document.querySelector(":target");
  const headings = all("article :is(h2, h3)[id]").filter((heading) => top(heading) < innerHeight / 2);
  const section = scrollY > 0 && (headings.find(inView) ?? headings.at(-1));
  link.hash = (target && inView(target) ? target : section)?.id ?? "";
  if (!(event.ctrlKey || event.metaKey || event.shiftKey)) keep(link.href); // a new tab has only the hash
});

addEventListener("hashchange", historyEntry);
addEventListener("pagehide", () => keep(historyEntry()));

// Material reads the choice of Python or R only when a page loads, and Back may load nothing.
addEventListener("pageshow", ({ persisted }) => {
  if (!persisted) return;
  const place = currentPlace();
  const [chosen] = __md_get("__tabs") ?? [];
  const labels = all(".tabbed-labels > label").filter((label) => label.textContent === chosen && !label.control.checked);
  for (const { control } of labels) control.click();
  if (labels.length) goTo(place);
});

const arrival = take(historyEntry()) ?? take(location.href);
if (arrival) {
  goTo(arrival);
  // Until the page has loaded, the browser scrolls to the hash or to its own idea of the place.
  const untouched = new AbortController();
  for (const type of ["wheel", "pointerdown", "keydown"]) addEventListener(type, () => untouched.abort(), { once: true });
  addEventListener("load", () => requestAnimationFrame(() => untouched.signal.aborted || goTo(arrival)));
}
