// From a table and the reader's choices to a model, or to what stands in its way.
import { isBlank, yesOf } from "./labels.js";
import { cellAt, tally } from "./table.js";
import { makeVariable } from "./variable.js";
import { listing, quoted, say } from "./words.js";

const ROWS_PER_COEFFICIENT = 10;
const MOST_CELLS_TO_PROFILE = 30_000; // a profile interval refits the model some ten times

// Collects questions, stops and notes. Each may name a `topic` to read, and columns to `remove`.
export class Talk {
  items = [];

  constructor(answers = new Map()) {
    this.answers = answers;
  }

  ask(id, words, options, { preset, ...more } = {}) {
    const given = this.answers.get(id);
    const answer = options.some(([value]) => value === given) ? given : preset;
    this.items.push({ id, words, options, answer, open: answer === undefined, ...more });
    return answer;
  }

  stop(words, more) {
    this.items.push({ words, open: true, ...more });
  }

  note(words, more) {
    this.items.push({ words, ...more });
  }

  get open() {
    return this.items.some((item) => item.open);
  }
}

const withFirst = (levels, label) => [...levels].sort((a, b) => (b.label === label) - (a.label === label));
const optionsOf = (levels) => levels.map(({ label }) => [label, quoted(label)]);

function settleResponse(response, yesNo, talk) {
  const { name, levels } = response;
  if (!levels) return response.counting && talk.note(say("counts", name), { topic: "counts" });
  if (levels.length > 2) return talk.stop(say("severalLevels", name, listing(levels.map(({ label }) => label))), { topic: "categories" });
  if (levels.length < 2) return undefined; // named below, as any constant is
  const preset = yesOf(levels.map(({ label }) => label), yesNo);
  const event = talk.ask(`event:${name}`, say(preset ? "event" : "doubtfulEvent", name), optionsOf(levels), { preset, topic: "event" });
  response.levels = withFirst(levels, event).reverse();
}

function settleReference(predictor, yesNo, talk) {
  const labels = predictor.levels.map(({ label }) => label);
  const yes = labels.length === 2 ? yesOf(labels, yesNo) : undefined;
  const preset = labels.find((label) => label !== yes);
  const reference = talk.ask(`reference:${predictor.name}`, say("reference", predictor.name), optionsOf(predictor.levels), { preset, menu: true });
  predictor.levels = withFirst(predictor.levels, reference);
}

// The rows with every variable present, and for each variable those that it lacks.
function dropMissing(variables, rows) {
  const gaps = variables.map(({ name, column, missing }) => {
    const lost = new Set(missing);
    const absent = column.values.map((text) => isBlank(text) || lost.has(text));
    const lacking = rows.filter((row) => absent[column.codes[row]]);
    return { name, rows: lacking, texts: [...new Set(lacking.map((row) => cellAt(column, row)))] };
  });
  const dropped = new Set(gaps.flatMap((gap) => gap.rows));
  return { used: rows.filter((row) => !dropped.has(row)), gaps: gaps.filter((gap) => gap.rows.length) };
}

// How many of the rows have each value or level that occurs in them.
function sizesOf({ column, levels, number }, rows) {
  const { counts, texts } = tally(column, rows);
  if (!levels) return [...new Set(texts.map(number))].map(() => 1);
  return levels.map((level) => level.texts.reduce((sum, text) => sum + (counts.get(text) ?? 0), 0)).filter(Boolean);
}

// Gives the number of coefficients.
function checkSize(variables, used, limit, talk) {
  const sizes = variables.map((variable) => sizesOf(variable, used));
  const coefficients = variables.reduce((sum, { levels }, j) => sum + (j && levels ? Math.max(sizes[j].length - 1, 1) : 1), 0);
  if (coefficients > limit) return talk.stop(say("tooManyCoefficients", coefficients, limit));
  if (used.length <= coefficients) return talk.stop(say("tooFewRows", used.length, coefficients));
  variables.forEach(({ name, levels }, j) => {
    if (sizes[j].length < 2) talk.stop(say("constant", name), { remove: [name] });
    else if (j && levels && sizes[j].includes(1)) talk.note(say("loneLevel", name));
  });
  const binary = variables[0].levels;
  const informative = binary ? Math.min(...sizes[0]) : used.length;
  if (informative < ROWS_PER_COEFFICIENT * (coefficients - 1)) talk.note(say(binary ? "fewEvents" : "fewRows", informative, coefficients));
  return coefficients;
}

// Level 2 of Q1 and the column Q12 would share a name, and R's confint would mix them up.
function keepNamesApart(variables) {
  const namesOf = ({ name, levels = [] }) => [name, ...levels.map(({ label }) => name + label)];
  for (const variable of variables.slice(1).filter(({ levels }) => levels)) {
    const taken = new Set(variables.filter((other) => other !== variable).flatMap(namesOf));
    while (namesOf(variable).some((name) => taken.has(name))) variable.name += "_";
  }
}

// `choices` is { response, predictors, answers }. The plan is whole only if `talk` is not open.
export function makePlan(table, choices, { yesNo, limits }) {
  const talk = new Talk(choices.answers);
  const names = [choices.response, ...choices.predictors];
  const askTotals = () => talk.ask("totals", say("totals", table.totals.map((row) => row + 1).join(", ")), [["drop", say("leaveOut")], ["keep", say("useAnyway")]]);
  const totals = table.totals.length && askTotals() !== "keep" ? table.totals : [];
  const rows = table.rows.filter((row) => !totals.includes(row));
  const variables = names.map((name, j) => {
    const whole = table.columns.find((column) => column.name === name);
    const column = totals.length ? { ...whole, ...tally(whole, rows) } : whole;
    const variable = makeVariable(column, { rows, separator: table.format.separator, isResponse: !j }, talk);
    if (variable && !j) settleResponse(variable, yesNo, talk);
    else if (variable?.levels?.length > 1) settleReference(variable, yesNo, talk);
    return variable;
  });
  if (talk.open) return { talk };
  const { used, gaps } = dropMissing(variables, rows);
  const coefficients = checkSize(variables, used, limits.coefficients, talk);
  keepNamesApart(variables);
  const formula = `${names[0]} ~ ${variables.slice(1).map(({ name }) => name).join(" + ")}`;
  const event = variables[0].levels?.[1]?.label;
  return { talk, table, totals, rows, used, gaps, variables, formula, event, wald: used.length * coefficients > MOST_CELLS_TO_PROFILE };
}

// Puts what R found (see tasks.R) to the reader. Says whether the outcomes are separated.
export function tellFaults(faults, talk, { fitted = false } = {}) {
  let separated = false;
  for (const [kind, ...terms] of faults) {
    const [first, ...others] = terms;
    if (kind === "aliased") talk.stop(others.length ? say("aliased", first, others.join(", ")) : say("nearlyConstant", first), { remove: fitted ? [] : terms, topic: "collinearity" });
    else if (kind === "collinear") talk.note(say(kind, terms.join(", ")), { topic: "collinearity" });
    else if (kind === "exact") talk.note(say(kind));
    else {
      separated = true;
      const words = `${say(kind)} ${terms.length ? say("separates", terms.join(", ")) : say("separateTogether")}`;
      if (fitted) talk.stop(words, { topic: "separation" });
      else talk.ask("separation", words, [["fit", say("fitSeparated")]], { remove: terms, topic: "separation" });
    }
  }
  return separated;
}
