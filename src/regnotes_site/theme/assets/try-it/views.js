// The parts of the page, as elements. A reader's text enters them only as text nodes.
import { make } from "../run/cell.js";
import { isPlain } from "./numbers.js";
import { tidy } from "./labels.js";
import { listing, say } from "./words.js";

export const button = (words, onclick, className = "") => make("button", { type: "button", className, onclick }, words);
export const toolbar = (...buttons) => make("p", { className: "toolbar" }, ...buttons);
export const heading = (key) => make("h3", { tabIndex: -1 }, say(key));

export function menu(words, name, options, chosen, onchange) {
  const select = make("select", { name, onchange: () => onchange(select.value) }, ...options.map(([value, text]) => new Option(text, value, false, value === chosen)));
  return make("label", { className: "menu" }, make("span", {}, words), select);
}

export const tick = (words, properties) => make("label", { className: "option" }, make("input", properties), make("span", {}, words));

function contents({ kind, texts }) {
  if (kind === "marked") return say("holdsMarked", listing(texts.filter((text) => !isPlain(text)), 2));
  if (kind === "labels") {
    const labels = [...new Set(texts.map(tidy))];
    return say("holdsLabels", labels.length, listing(labels, 3));
  }
  const numbers = texts.map(Number);
  return say("holdsNumbers", ...[Math.min, Math.max].map((pick) => String(numbers.reduce((a, b) => pick(a, b)))));
}

export function columnsView({ columns, rows }) {
  const header = make("tr", {}, ...["column", "holds", "blanks"].map((key) => make("th", { scope: "col" }, say(key))));
  const body = columns.map((column) => {
    const renamed = column.heading === column.name ? [] : [make("small", {}, column.heading.slice(0, 200) || say("noHeading"))];
    const name = make("th", { scope: "row" }, column.name, ...renamed);
    return make("tr", {}, name, make("td", {}, contents(column)), make("td", {}, String(rows.length - column.filled)));
  });
  const table = make("table", { className: "written" }, make("thead", {}, header), make("tbody", {}, ...body));
  return make("div", { className: "scrolls columns", tabIndex: 0, role: "region", ariaLabel: say("columns") }, table);
}

// One of a Talk's items. `act` has answer(id, value), remove(name), removable(name) and link(topic).
export function itemView({ id, words, options, answer, open, topic, remove = [], menu: compact }, act) {
  if (compact) return menu(words, id, options, answer, (value) => act.answer(id, value));
  const removals = remove.filter(act.removable).map((name) => button(say("remove", name), () => act.remove(name)));
  const after = [...(removals.length ? [toolbar(...removals)] : []), ...(topic ? [make("p", {}, say("more"), " ", act.link(topic))] : [])];
  const properties = { className: open ? "finding open" : "finding", tabIndex: -1 };
  if (!options) return make("div", properties, make("p", {}, words), ...after);
  const radios = options.map(([value, text]) => tick(text, { type: "radio", name: id, value, checked: value === answer, onchange: () => act.answer(id, value) }));
  return make("fieldset", properties, make("legend", {}, words), ...radios, ...after);
}

// How many rows the model uses, and why it does not use the others.
export function rowsView({ table, totals, rows, used, gaps }) {
  const reasons = gaps.map((gap) => {
    const texts = gap.texts.filter((text) => text.trim());
    const what = [texts.length < gap.texts.length && say("blank"), listing(texts)].filter(Boolean).join(", ");
    const where = gap.rows.slice(0, 5).map((row) => row + 1).join(", ") + (gap.rows.length > 5 ? ", …" : "");
    return say("gap", gap.name, gap.rows.length, what, where);
  });
  if (gaps.reduce((sum, gap) => sum + gap.rows.length, 0) > rows.length - used.length) reasons.push(say("gapsOverlap"));
  if (totals.length) reasons.push(say("totalsLeft", totals.length));
  if (table.blankRows) reasons.push(say("blankRows", table.blankRows));
  const count = gaps.length ? say("dropped", used.length, rows.length, rows.length - used.length) : say("allUsed", used.length);
  return make("div", { className: "rows" }, make("p", {}, count), make("ul", { hidden: !reasons.length }, ...reasons.map((words) => make("li", {}, words))));
}
