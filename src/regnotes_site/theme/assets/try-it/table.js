// The table within a sheet: its headings, its rows, and what each column seems to hold.
import { isBlank, meansNoAnswer, tidy } from "./labels.js";
import { isPlain, looksNumeric } from "./numbers.js";
import { Refusal } from "./words.js";

const RESERVED = /^(if|else|repeat|while|function|for|in|next|break|TRUE|FALSE|NULL|Inf|NaN|NA(_\w+)?)$/;
const TOTAL = /^(합\s*계|총\s*[계합]|계|평\s*균|(grand )?total|sum|average|mean):?$/i;

export const cellAt = ({ values, codes }, row) => values[codes[row]];
const filledIn = (sheet, row) => sheet.filter((column) => !isBlank(cellAt(column, row))).length;

// The first row, counted from 1, that is not a title.
export function guessHeadingRow(sheet) {
  const filled = Array.from(sheet[0].codes.subarray(0, 20), (_, row) => filledIn(sheet, row));
  const most = Math.max(...filled);
  const row = filled.findIndex((count) => count > 1 && count >= most / 3);
  if (row < 0) return 1;
  const unheaded = sheet.every((column) => {
    const [first, second] = [row, row + 1].map((place) => cellAt(column, place) ?? "");
    return isBlank(first) || isPlain(first) || first === second;
  });
  return unheaded && !row ? 0 : row + 1;
}

// A name that needs no quoting in R or in a regnotes formula, so that no heading becomes code.
function nameFor(heading, place, taken) {
  let stem = [...heading.normalize("NFKC").replace(/[^\p{L}0-9]+/gu, "_")].slice(0, 30).join("").replace(/^_|_$/g, "");
  if (!stem) stem = `V${place}`;
  else if (/^\d/.test(stem) || RESERVED.test(stem)) stem = `X${stem}`;
  let name = stem;
  for (let copy = 2; taken.has(name); copy++) name = `${stem}_${copy}`;
  taken.add(name);
  return name;
}

// `counts` says how many of the rows hold each text. `texts` leaves out the blanks.
export function tally(column, rows) {
  const times = new Int32Array(column.values.length);
  for (const row of rows) times[column.codes[row]]++;
  const counts = new Map();
  column.values.forEach((text, i) => times[i] && counts.set(text, (counts.get(text) ?? 0) + times[i]));
  const texts = [...counts.keys()].filter((text) => !isBlank(text));
  const answers = texts.filter((text) => !meansNoAnswer(text));
  let kind = "labels";
  if (texts.every(isPlain)) kind = "numbers";
  else if (answers.length && 2 * answers.filter(looksNumeric).length >= answers.length) kind = "marked";
  return { counts, texts, kind, filled: texts.reduce((sum, text) => sum + counts.get(text), 0) };
}

export function findTable(sheet, format, headingRow) {
  const below = [...sheet[0].codes.keys()].slice(headingRow);
  const rows = below.filter((row) => sheet.some((column) => cellAt(column, row)));
  if (!rows.length) throw new Refusal("noRows");
  const beyond = sheet.slice(format.widths[Math.max(headingRow - 1, 0)]);
  const long = rows.find((row) => filledIn(beyond, row));
  if (long !== undefined) throw new Refusal("longRow", long + 1);
  const taken = new Set();
  const columns = sheet.flatMap((column, j) => {
    const heading = headingRow ? tidy(cellAt(column, headingRow - 1)) : "";
    const tallied = tally(column, rows);
    return tallied.filled ? [{ ...column, ...tallied, heading, place: j + 1, name: nameFor(heading, j + 1, taken) }] : [];
  });
  const isTotal = (column, text) => TOTAL.test(tidy(text)) && column.counts.get(text) === 1;
  const ends = new Set([rows[0], ...rows.slice(-3)]);
  const totals = [...ends].filter((row) => columns.some((column) => isTotal(column, cellAt(column, row))));
  return { format, headingRow, rows, columns, totals, blankRows: below.length - rows.length };
}
