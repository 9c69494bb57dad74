// Problems with fresh numbers: marking answers, changing the numbers and keeping progress.
import { judge } from "./marking.js";

// Format 1: one entry for each problem, {variant, answers, typed, peeked, solved}. `answers` are
// those of the variant, so that what was typed is dropped if the book changes the problem.
const PREFIX = "regnotes.problem.1/";

// A browser may refuse storage. The problems then work, and forget.
function stored(use) {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}

// A verdict that appeared during a click would move its target from under the pointer.
let released;
addEventListener("mousedown", () => {
  released = new Promise((resolve) => addEventListener("mouseup", () => setTimeout(resolve), { once: true }));
});

export function connectProblems(words) {
  const forms = [...document.querySelectorAll("form.problem")];
  const problems = forms.map((form) => connect(form, words));
  const book = `${PREFIX}${forms[0].dataset.book}/`;
  const bar = document.createElement("p");
  const status = Object.assign(document.createElement("span"), { role: "status" });
  for (const [label, prefix] of [[words.clear_page, `${book}${forms[0].dataset.key.split("#")[0]}#`], [words.clear_book, book]]) {
    const button = Object.assign(document.createElement("button"), { type: "button", textContent: label });
    button.addEventListener("click", async () => {
      if (prefix === book && !confirm(words.clear_sure)) return;
      stored((storage) => Object.keys(storage).forEach((key) => key.startsWith(prefix) && storage.removeItem(key)));
      await Promise.all(problems.map((restore) => restore()));
      status.textContent = words.cleared;
    });
    bar.append(button);
  }
  bar.className = "toolbar progress";
  bar.append(status);
  forms.at(-1).after(bar);
  // Another tab, or the other language before the Back button, may have moved on.
  const restoreAll = () => problems.forEach((restore) => restore());
  addEventListener("storage", ({ key }) => (key ?? book).startsWith(book) && restoreAll());
  addEventListener("pageshow", ({ persisted }) => persisted && restoreAll());
  restoreAll();
}

function connect(form, words) {
  const key = `${PREFIX}${form.dataset.book}/${form.dataset.key}`;
  const box = form.querySelector(".variant");
  const questions = () => [...box.querySelectorAll(".question")];
  const answers = () => questions().map((question) => question.dataset.answer).join();
  const field = (question) => form.elements[question.querySelector("input").name];
  const say = (text) => (box.querySelector(".toolbar [role=status]").textContent = text);
  const blank = () => ({ variant: 0, typed: [], peeked: false, solved: [] });
  let state = blank();
  let shown = 0;
  let file;

  async function show(variant) {
    file ??= await fetch(`${form.id}.json`).then((response) => response.json());
    shown = variant % file.variants.length;
    box.innerHTML = file.variants[shown].map((index) => file.pieces[index]).join("");
    box.dispatchEvent(new Event("replaced", { bubbles: true }));
  }

  function mark(question, insist) {
    const typed = field(question).value.trim();
    const hints = [...question.querySelectorAll(":scope > [data-slip]")];
    const slips = hints.map((hint) => hint.dataset.slip);
    const { answer, digits } = question.dataset;
    let result = { verdict: insist ? "blank" : "" };
    if (typed && digits) result = judge(typed, +answer, +digits, slips.map(Number));
    else if (typed) result = typed === answer ? { verdict: "right" } : { verdict: "wrong", slips: [slips.indexOf(typed)] };
    question.classList.toggle("right", result.verdict === "right");
    if (digits) field(question).ariaInvalid = Boolean(typed) && result.verdict !== "right";
    const sign = result.verdict === "right" ? "✓ " : "";
    const advice = (result.slips ?? []).map((index) => hints[index]?.innerHTML ?? "");
    question.querySelector(".verdict").innerHTML = [sign, words[result.verdict], ...advice].join("");
  }

  function count() {
    say(state.solved.length ? words.solved.replace("{}", state.solved.length) : "");
  }

  function save() {
    const right = questions().every((question) => question.matches(".right"));
    if (right && !state.peeked && !state.solved.includes(answers())) state.solved.push(answers());
    Object.assign(state, { variant: shown, answers: answers(), typed: questions().map((question) => field(question).value) });
    stored((storage) => storage.setItem(key, JSON.stringify(state)));
    count();
  }

  async function restore() {
    const saved = stored((storage) => JSON.parse(storage.getItem(key)));
    const whole = Number.isInteger(saved?.variant) && Array.isArray(saved.typed) && Array.isArray(saved.solved);
    state = whole ? saved : blank();
    if (state.variant !== shown) await show(state.variant).catch(() => {});
    if (state.answers !== answers()) state = { ...blank(), solved: state.solved };
    form.reset();
    box.querySelector(".solution").open &&= state.peeked;
    for (const [index, question] of questions().entries()) {
      if (state.typed[index]) field(question).value = state.typed[index];
      mark(question);
    }
    count();
  }

  form.addEventListener("input", ({ target }) => {
    const question = target.closest(".question");
    question.classList.remove("right");
    question.querySelector(".verdict").textContent = "";
    if (target.type === "radio") mark(question);
    save();
  });
  form.addEventListener("focusout", async ({ target }) => {
    if (!target.matches(".answer input")) return;
    await released;
    if (!target.isConnected) return;
    if (target.value.trim()) mark(target.closest(".question"));
    save();
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const typing = document.activeElement.closest(".question");
    for (const question of questions()) mark(question, !typing || question === typing);
    save();
  });
  form.addEventListener("keydown", (event) => event.stopPropagation()); // Material has shortcuts
  form.addEventListener("toggle", ({ target }) => {
    if (!target.matches(".solution[open]:not(.unopened)")) return;
    state.peeked = true;
    save();
  }, true);
  form.addEventListener("click", async ({ target }) => {
    if (!target.matches(".fresh")) return;
    try {
      await show(shown + 1);
    } catch {
      return say(words.failed);
    }
    state.peeked = false;
    save();
    const title = form.querySelector(".problem-title");
    title.focus({ preventScroll: true });
    title.scrollIntoView({ block: "nearest" });
  });
  return restore;
}
