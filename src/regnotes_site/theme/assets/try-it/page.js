// The steps in order: read a file, describe it, choose a model, check it, fit it.
import { make } from "../run/cell.js";
import { session } from "../run/r.js";
import { ModelForm } from "./form.js";
import { findFormat } from "./format.js";
import { preparingInR } from "./r-code.js";
import { findFaults, readSheet } from "./r-tasks.js";
import { showResults } from "./results.js";
import { findTable, guessHeadingRow } from "./table.js";
import { columnsView, heading, menu } from "./views.js";
import { explain, say } from "./words.js";

document.head.append(make("link", { rel: "stylesheet", href: new URL("try-it.css", import.meta.url) }));
let latest; // the file that the page is busy with

// The page's Markdown states the limits, the package's yes/no words and the links.
function settingsOf({ dataset }) {
  const link = (topic) => document.querySelector(`[data-topic=${topic}] a`).cloneNode(true);
  return { limits: JSON.parse(dataset.limits), yesNo: JSON.parse(dataset.yesNo), link };
}

function modelView(table, model, settings) {
  const results = make("div", { className: "results" });
  let checking;
  async function fit() {
    const { plan } = form;
    if (!form.demandAnswers() || checking === plan) return;
    checking = plan;
    form.status = say("checking");
    try {
      const faults = await findFaults(table.format, preparingInR(plan), `model.frame(${plan.formula}, data)`);
      if (form.plan !== plan || !results.isConnected) return;
      form.faults = faults;
      if (form.demandAnswers()) showResults(results, form.plan, settings.link);
    } catch (error) {
      if (form.plan === plan) form.status = explain(error);
    } finally {
      if (checking === plan) checking = undefined;
    }
  }
  // Output never stays beside choices that did not give it.
  const form = new ModelForm(table, model, { ...settings, onFit: fit, onChange: () => results.replaceChildren() });
  return [form.element, results];
}

function sheetView(sheet, format, model, settings) {
  const below = make("div");
  function show(headingRow) {
    try {
      const table = findTable(sheet, format, headingRow);
      const size = make("p", {}, say("size", table.rows.length, table.columns.length));
      below.replaceChildren(size, columnsView(table), ...modelView(table, model, settings));
    } catch (error) {
      below.replaceChildren(make("p", { className: "finding open", role: "alert" }, explain(error)));
    }
  }
  const guess = guessHeadingRow(sheet);
  const rows = Array.from(sheet[0].codes.subarray(0, 20), (_, i) => [String(i + 1), String(i + 1)]);
  const choose = (row) => ((model = []), show(Number(row)));
  show(guess);
  return [heading("columns"), menu(say("headingRow"), "headings", [...rows, ["0", say("none")]], String(guess), choose), below];
}

// `model` names a response and predictors to start from.
export async function open(root, file, model = []) {
  const [status, body] = [root.querySelector("[role=status]"), root.querySelector(".sheet")];
  const settings = settingsOf(root);
  const progress = make("progress", { ariaLabel: say("downloading") });
  const tell = (words) => latest === file && status.textContent !== words && (status.textContent = words);
  function listener(event, value) {
    if (event === "downloaded") progress.value = value.loaded / value.total;
    else progress.removeAttribute("value");
    tell(say(event === "downloaded" ? "downloading" : "reading"));
  }
  latest = file;
  if (session.busy) session.end();
  status.classList.remove("refused");
  body.replaceChildren(progress);
  tell(say("reading"));
  // Leaving the page would lose the file.
  for (const link of root.parentNode.querySelectorAll('a[href^="."]')) link.target = "_blank";
  try {
    const format = await findFormat(file, settings.limits);
    const sheet = latest === file && (await readSheet(format, listener));
    if (latest !== file) return;
    body.replaceChildren(...sheetView(sheet, format, model, settings));
    tell(say("read", file.name, format.encoding.name) + (format.encoding.name.startsWith("UTF") ? "" : ` ${say("garbled")}`));
  } catch (error) {
    if (latest !== file) return;
    body.replaceChildren();
    status.classList.add("refused");
    tell(`${file.name}: ${explain(error)}`);
  }
}
