// Small comforts on every page. The heavy features load only when a reader asks for them.
import { connectSearch } from "./search.js";

const words = JSON.parse(document.getElementById("words").textContent);
const all = (selector) => [...document.querySelectorAll(selector)];

connectSearch(words);
if (document.querySelector(".problem")) import("./problems.js").then(({ connectProblems }) => connectProblems(words));
for (const root of all(".try-it")) import("./try-it/start.js").then(({ connectTryIt }) => connectTryIt(root, words));

document.querySelector(".scheme").addEventListener("click", () => {
  const { dataset } = document.body;
  dataset.mdColorScheme = dataset.mdColorScheme === "slate" ? "default" : "slate";
  try {
    localStorage.setItem("scheme", dataset.mdColorScheme);
  } catch {} // storage is full: the choice holds for this page
});

const drawer = document.getElementById("__drawer");
const menu = document.querySelector(".md-header [for=__drawer]");
const contents = document.querySelector(".md-nav--primary > ul");
const closeDrawer = () => drawer.checked && drawer.click();
drawer.addEventListener("change", () => {
  menu.ariaExpanded = drawer.checked;
  if (drawer.checked) contents.scrollTop = (contents.querySelector("[aria-current]")?.offsetTop ?? 0) - innerHeight / 3;
});
// The menu is a label, which works with no script. Material gives it Enter but not Space.
menu.addEventListener("keydown", (event) => {
  if (event.key !== " ") return;
  event.preventDefault();
  if (!event.repeat) drawer.click();
});
contents.addEventListener("click", ({ target }) => target.closest("a") && closeDrawer());
addEventListener("keydown", ({ key }) => key === "Escape" && closeDrawer());

for (const link of all('.headerlink, a.label, a.number[href^="#"]')) {
  link.addEventListener("click", async () => {
    const copied = await navigator.clipboard?.writeText(link.href).then(() => true, () => false);
    if (copied) window.alert$.next(words.copied);
  });
}

// Material opens every fold for printing. Capturing comes before that, and keeps closed solutions off the paper.
const markUnopened = () => all("details.solution").forEach((solution) => solution.classList.toggle("unopened", !solution.open));
addEventListener("beforeprint", markUnopened, { capture: true });
addEventListener("afterprint", () => all(".unopened").forEach((solution) => solution.classList.remove("unopened")));

// A box that scrolls has to show it and be reachable by keyboard; one that fits should not be a stop.
function markOverflow(entries) {
  const widths = entries.map(({ target: box }) => [box, box.scrollWidth > box.clientWidth]);
  for (const [box, overflows] of widths) {
    box.classList.toggle("overflows", overflows);
    if (!overflows) box.removeAttribute("tabindex");
    else if (!box.hasAttribute("tabindex")) box.tabIndex = 0;
  }
}
const resized = new ResizeObserver(markOverflow);
const changed = new MutationObserver(markOverflow); // on a touch screen Material takes the stop away
function watchOverflow(root) {
  for (const box of root.querySelectorAll(".formula, .scrolls, .output, pre > code")) {
    resized.observe(box);
    changed.observe(box, { attributeFilter: ["tabindex"] });
  }
}
watchOverflow(document);
addEventListener("replaced", ({ target }) => watchOverflow(target));

for (const figure of all("figure[data-chart]")) {
  let started;
  const start = () => {
    started ??= import("./chart.js")
      .then(({ animate }) => animate(figure))
      .catch(() => {
        started = undefined;
        figure.querySelector("button").textContent = words.failed;
      });
  };
  const near = new IntersectionObserver(
    (entries) => entries.some((entry) => entry.isIntersecting) && start(),
    { rootMargin: "200px" },
  );
  addEventListener("scroll", () => near.observe(figure), { once: true });
  figure.addEventListener("click", start);
}

// Stored edits belong to a page of one edition, in either language.
const [here, there] = [location.href, document.querySelector(".language").href].map((url) => new URL(".", url).pathname);
const edits = `edit:${document.documentElement.lang === "ko" ? here : there}:`;
let cells;
const loadCells = async () => (cells = await import("./run/page.js"));
for (const cell of all(".cell[data-revision]")) {
  cell.addEventListener("click", ({ target }) => {
    if (!target.closest("code, .toolbar")) return;
    const failed = () => (cell.querySelector("[role=status]").textContent = words.failed);
    loadCells().then(({ cellOf }) => cellOf(cell, edits).clicked(target), failed);
  });
}
addEventListener("pageshow", async () => {
  if (cells || Object.keys(localStorage).some((key) => key.startsWith(edits))) (await loadCells()).restore(edits);
});
