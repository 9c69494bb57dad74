// The form in which the reader chooses a model and answers the questions that it raises.
import { make } from "../run/cell.js";
import { makePlan, tellFaults } from "./plan.js";
import { button, heading, itemView, menu, rowsView, tick, toolbar } from "./views.js";
import { say } from "./words.js";

export class ModelForm {
  #findings = make("div", { className: "findings" });
  #status = make("p", { role: "status" });
  #faults = []; // what R has found in the model as it now stands

  // `settings` is { yesNo, limits, link, onChange, onFit }.
  constructor(table, [response = "", ...predictors], settings) {
    Object.assign(this, { table, settings, response, answers: new Map() });
    const names = table.columns.map(({ name }) => name);
    const options = [["", say("chooseOne")], ...names.map((name) => [name, name])];
    const responses = menu(say("response"), "response", options, response, (name) => this.#change(() => (this.response = name)));
    const ticks = names.map((value) => tick(value, { type: "checkbox", value, checked: predictors.includes(value), onchange: () => this.#change() }));
    this.boxes = ticks.map((label) => label.firstChild);
    const group = make("fieldset", {}, make("legend", {}, say("predictors")), make("div", { className: "predictors" }, ...ticks));
    this.fitButton = button(say("fit"), () => settings.onFit(), "run fit");
    this.element = make("div", {}, heading("model"), responses, group, this.#findings, toolbar(this.fitButton), this.#status);
    this.#update();
  }

  get predictors() {
    return this.boxes.filter((box) => box.checked && !box.disabled).map((box) => box.value);
  }

  set status(words) {
    if (this.#status.textContent !== words) this.#status.textContent = words;
  }

  set faults(faults) {
    this.#faults = faults;
    this.#update();
  }

  // Whether the model can be fitted. If not, the focus goes to the reason.
  demandAnswers() {
    if (this.plan && !this.plan.talk.open) return true;
    const empty = this.response ? this.boxes.find((box) => !box.disabled) : this.element.querySelector("select");
    (this.plan ? this.#findings.querySelector(".open") : empty)?.focus();
    return false;
  }

  #change(act, { sameModel = false } = {}) {
    act?.();
    if (!sameModel) {
      this.#faults = [];
      this.answers.delete("separation");
    }
    this.settings.onChange();
    this.#update();
  }

  #update() {
    for (const box of this.boxes) box.disabled = box.value === this.response;
    const { response, predictors, answers } = this;
    this.plan = response && predictors.length ? makePlan(this.table, { response, predictors, answers }, this.settings) : undefined;
    if (this.plan) this.plan.separated = tellFaults(this.#faults, this.plan.talk);
    const items = this.plan?.talk.items ?? [];
    const open = items.filter((item) => item.open).length;
    const rows = open && this.plan.gaps?.length ? [rowsView(this.plan)] : [];
    this.#show([...items.map((item) => itemView(item, this.#actions)), ...rows]);
    if (!this.plan) this.status = say("chooseBoth");
    else this.status = open ? say("waiting", open) : say(this.plan.event ? "readyLogistic" : "readyLinear");
  }

  // The control that had the focus is replaced, and hands it to its successor.
  #show(elements) {
    const focused = this.#findings.contains(document.activeElement) && document.activeElement;
    this.#findings.replaceChildren(...elements);
    if (!focused) return;
    const same = [...this.#findings.querySelectorAll("input, select")].find(({ name, value }) => name === focused.name && value === focused.value);
    (same ?? this.#findings.querySelector(".open") ?? this.fitButton).focus();
  }

  #actions = {
    answer: (id, value) => this.#change(() => this.answers.set(id, value), { sameModel: id === "separation" }),
    remove: (name) => this.#change(() => (this.boxes.find((box) => box.value === name).checked = false)),
    removable: (name) => this.predictors.includes(name),
    link: (topic) => this.settings.link(topic),
  };
}
