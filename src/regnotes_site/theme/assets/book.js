// Small comforts on every page. The heavy features load only when a reader asks for them.
import { run, stop } from "./run.js";
import { connectSearch } from "./search.js";

const words = JSON.parse(document.getElementById("words").textContent);
const all = (selector) => [...document.querySelectorAll(selector)];

connectSearch(words);
if (document.querySelector(".problem")) import("./problems.js").then(({ connectProblems }) => connectProblems(words));

document.querySelector(".scheme").addEventListener("click", () => {
  const { dataset } = document.body;
  dataset.mdColorScheme = dataset.mdColorScheme === "slate" ? "default" : "slate";
  localStorage.setItem("scheme", dataset.mdColorScheme);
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

// Tab has to leave the editor, so a new line brings its own indentation.
function breakLine(code) {
  const before = getSelection().getRangeAt(0).cloneRange();
  before.setStart(code, 0);
  const line = before.toString().split("\n").at(-1);
  const indent = line.match(/^ */)[0] + (line.trimEnd().endsWith(":") ? "    " : "");
  document.execCommand("insertLineBreak"); // unlike a change to the DOM, it can be undone
  if (indent) document.execCommand("insertText", false, indent);
}

for (const cell of all(".cell[data-inputs]")) {
  const code = cell.querySelector("code");
  const output = cell.querySelector("samp");
  const original = [code.innerHTML, output.innerHTML];
  Object.assign(code, {
    contentEditable: "plaintext-only",
    spellcheck: false,
    autocapitalize: "off",
    role: "textbox",
    ariaMultiLine: "true",
    ariaLabel: words.editable,
  });
  code.setAttribute("autocorrect", "off");
  code.addEventListener("input", () => cell.classList.add("edited"));
  code.addEventListener("keydown", (event) => {
    event.stopPropagation(); // Material has shortcuts
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    if (event.ctrlKey || event.metaKey) cell.querySelector(".run").click();
    else breakLine(code);
  });
  cell.querySelector(".run").addEventListener("click", () => run(cell, words));
  cell.querySelector(".stop").addEventListener("click", () => stop(cell));
  cell.querySelector(".reset").addEventListener("click", () => {
    stop(cell);
    [code.innerHTML, output.innerHTML] = original;
    cell.classList.remove("edited");
    cell.querySelector("[role=status]").textContent = words.editable;
  });
}
