// The fitted model: its rows, its R code and output, and its Python code.
import { Cell, make } from "../run/cell.js";
import { Talk, tellFaults } from "./plan.js";
import { analysisInPython } from "./python-code.js";
import { analysisInR } from "./r-code.js";
import { findFaults } from "./r-tasks.js";
import { button, heading, itemView, rowsView, toolbar } from "./views.js";
import { quoted, say } from "./words.js";

// Buttons that copy and save `code()`. On a desktop the script belongs beside the data.
function takeAway(code, name) {
  const status = make("span", { role: "status" });
  const copy = async () => {
    const copied = await navigator.clipboard?.writeText(code()).then(() => true, () => false);
    status.textContent = say(copied ? "copied" : "notCopied");
  };
  const save = () => {
    const href = URL.createObjectURL(new Blob([`${code()}\n`], { type: "application/octet-stream" }));
    make("a", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  };
  return toolbar(button(say("copy"), copy), button(say("save", name), save), status);
}

export function showResults(parent, plan, link) {
  const { format } = plan.table;
  const [response] = plan.variables;
  const title = heading("result");
  const model = plan.event ? say("logisticOf", response.name, quoted(plan.event), quoted(response.levels[0].label)) : say("linearOf", response.name);
  const warning = plan.separated ? [make("p", { className: "finding open" }, say("separatedOutput"))] : [];
  parent.replaceChildren(title, make("p", {}, model), rowsView(plan), ...warning);

  // An edit can bring in the faults that the form has kept out.
  const afterEdit = make("div", { className: "findings", ariaLive: "polite" });
  async function checkEdit(code) {
    afterEdit.replaceChildren();
    const outcome = await cell.running;
    if (code === cell.original || outcome.state !== "finished" || !cell.element.isConnected) return;
    const talk = new Talk();
    talk.note(say("edited"));
    await findFaults(format, code, 'get0("fit")').then(
      (faults) => tellFaults(faults, talk, { fitted: true }),
      () => talk.note(say("unchecked")),
    );
    if (code === cell.code) afterEdit.replaceChildren(...talk.items.map((item) => itemView(item, { link, removable: () => false })));
  }
  const job = (code) => (checkEdit(code), { code, files: format.files });
  const cell = Cell.create(parent, { code: analysisInR(plan), language: "r", job, onChange: () => afterEdit.replaceChildren() });
  cell.element.querySelector(".result").before(afterEdit);

  const python = analysisInPython(plan);
  const listing = make("div", { className: "cell python" }, make("div", { className: "highlight" }, make("pre", {}, make("code", { tabIndex: 0 }, python))));
  const guide = make("p", {}, say("guide"), " ", link("output"));
  parent.append(takeAway(() => cell.code, "analysis.R"), guide, heading("inPython"), make("p", {}, say("pythonHow"), " ", link("install")), listing, takeAway(() => python, "analysis.py"));
  parent.dispatchEvent(new Event("replaced", { bubbles: true }));
  title.focus();
  cell.open();
  cell.run();
}
