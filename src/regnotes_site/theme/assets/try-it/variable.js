// How one column enters the model. Whatever is doubtful is put to the reader, through `talk`.
//
// A variable is { name, column, missing }, where `missing` lists the texts that count as blank, and
// either `number(text)`, with the `mend` that it needs if any, or `levels`: [{ label, texts }].
import { grouped, inOrder, isBlank, loosely, meansNoAnswer, tidy } from "./labels.js";
import { isPlain, missingCode, mixedUnits, reading } from "./numbers.js";
import { cellAt } from "./table.js";
import { listing, quoted, say } from "./words.js";

const MOST_LEVELS = 50;
const FEW_CODES = 20;
const ID_HEADING = /(^|_)(id|no|index)$|번호|^(학번|사번|순번|연번|아이디)$/i;

const rowsWith = (column, texts) => texts.reduce((sum, text) => sum + column.counts.get(text), 0);

// The readings that make sense of the most rows. Two remain only if they disagree, as on "1,200".
function bestReadings(column, separator) {
  const { texts } = column;
  const tried = [".", ","].map((decimal) => reading(texts, decimal));
  const all = tried.map((way) => ({ ...way, unread: texts.filter((text) => Number.isNaN(way.number(text))) }));
  const [point, comma] = all.map(({ unread }) => rowsWith(column, unread));
  if (point !== comma) return [point < comma ? all[0] : all[1]];
  const disagree = texts.some((text) => !Object.is(all[0].number(text), all[1].number(text)));
  return disagree && separator !== "," ? all : [all[0]];
}

// A reading, "labels", or nothing while the question is open.
function askHowToRead(column, separator, talk) {
  const { name, texts } = column;
  const odd = texts.filter((text) => !isPlain(text));
  const units = mixedUnits(texts);
  const ways = units.length ? [] : bestReadings(column, separator);
  // Entries such as "<5" or "10-20" hold information, so only a few may be given up.
  const clear = ways.filter(({ unread }) => rowsWith(column, unread.filter((text) => /\d/.test(text))) <= column.filled / 20);
  const options = clear.map((way) => {
    const example = [...odd, ...texts].find((text) => /[.,]/.test(text) && way.number(text)) ?? odd.find((text) => way.number(text));
    const changed = example && String(way.number(example)) !== example ? say("becomes", quoted(example), String(way.number(example))) : "";
    const lost = way.unread.length ? say("becomeMissing", listing(way.unread), rowsWith(column, way.unread)) : "";
    return [way.decimal, [say("asNumbers"), changed, lost].filter(Boolean).join(" ")];
  });
  if (texts.length <= MOST_LEVELS) options.push(["labels", say("asLabels")]);
  const why = units.length ? say("mixedUnits", name, listing(units)) : say("textNumbers", name, listing(odd.length ? odd : texts));
  const words = clear.length ? why : `${why} ${say("mendInFile")}`;
  if (!options.length) return talk.stop(words, { remove: [name] });
  const answer = talk.ask(`read:${name}`, words, options);
  return answer === "labels" ? answer : clear.find((way) => way.decimal === answer);
}

function looksLikeId(column, numbers, rows) {
  if (numbers.length < 10 || numbers.length < column.filled || !numbers.every(Number.isInteger)) return false;
  const inRows = rows.map((row) => cellAt(column, row)).filter(isPlain).map(Number);
  const steps = inRows.filter((value, i) => value === inRows[i - 1] + 1).length;
  return ID_HEADING.test(column.name) || steps >= 0.9 * (numbers.length - 1);
}

// Whole numbers that recur: a few, or more if they are numbered from 1.
function mayBeCodes(numbers, rows) {
  const most = numbers.includes(1) ? MOST_LEVELS : FEW_CODES;
  return numbers.length > 2 && numbers.length <= Math.min(most, 0.75 * rows) && numbers.every(Number.isInteger);
}

function fromNumbers(column, mend, rows, isResponse, talk) {
  const { name } = column;
  const number = mend?.number ?? Number;
  const missing = [...(mend?.unread ?? [])];
  let texts = column.texts.filter((text) => !Number.isNaN(number(text)));
  const code = missingCode(texts.map(number));
  if (code !== undefined) {
    const answer = talk.ask(`code:${name}`, say("missingCode", name, code), [["missing", say("asMissing")], ["keep", say("asReal")]]);
    if (!answer) return undefined;
    if (answer === "missing") {
      missing.push(...texts.filter((text) => number(text) === code));
      texts = texts.filter((text) => number(text) !== code);
    }
  }
  const numbers = [...new Set(texts.map(number))];
  if (looksLikeId(column, numbers, rows) && !talk.ask(`id:${name}`, say("idNumbers", name), [["keep", say("useAnyway")]], { remove: [name] })) return undefined;
  const kinds = [["numbers", say("asAmounts")], ["labels", say("asLabels")]];
  const askKind = () => talk.ask(`kind:${name}`, say("codes", name, numbers.length), kinds, { preset: "numbers" });
  if ((isResponse && numbers.length === 2) || (mayBeCodes(numbers, column.filled) && askKind() === "labels")) {
    const levels = grouped(texts, number).sort((a, b) => number(a[0]) - number(b[0]));
    return { missing, levels: levels.map((same) => ({ label: String(number(same[0])), texts: same })) };
  }
  return { missing, number, mend, counting: numbers.every((value) => Number.isInteger(value) && value >= 0) && numbers.some((value) => value <= 1) };
}

function fromLabels(column, talk) {
  const { name, counts } = column;
  let { texts } = column;
  const distinct = new Set(texts.map(loosely)).size;
  if (distinct > MOST_LEVELS || (distinct > 5 && distinct > 0.8 * column.filled)) {
    return talk.stop(say("idLabels", name, distinct, listing(texts, 2)), { remove: [name] });
  }
  let missing = texts.filter(meansNoAnswer);
  if (missing.length) {
    const answer = talk.ask(`blank:${name}`, say("noAnswer", name, listing(missing)), [["missing", say("asMissing")], ["keep", say("asOwnLevel")]]);
    if (!answer) return undefined;
    if (answer === "keep") missing = [];
    texts = texts.filter((text) => !missing.includes(text));
  }
  texts = [...texts].sort((a, b) => counts.get(b) - counts.get(a)); // the usual spelling names a level
  let groups = grouped(texts, loosely);
  const alike = groups.map((group) => [...new Set(group.map((text) => text.normalize()))]).filter((group) => group.length > 1);
  if (alike.length) {
    const trimmed = grouped(texts, tidy);
    const options = [["merge", say("merge")], ...(trimmed.length > groups.length ? [["keep", say("keepApart")]] : [])];
    const answer = talk.ask(`alike:${name}`, say("alike", name, alike.slice(0, 5).map((group) => listing(group)).join("; ")), options);
    if (!answer) return undefined;
    if (answer === "keep") groups = trimmed;
  }
  return { missing, levels: groups.map((same) => ({ label: tidy(same[0]), texts: same })).sort((a, b) => inOrder(a.label, b.label)) };
}

// Gives nothing while a question is open.
export function makeVariable(column, { rows, separator, isResponse }, talk) {
  // Between semicolons, 1.200 may well be twelve hundred.
  const dotted = separator === ";" ? column.texts.filter((text) => text.includes(".")) : [];
  const doubtful = dotted.length && dotted.every((text) => /^-?[1-9]\d{0,2}\.\d{3}$/.test(text));
  let way = column.kind;
  if (way === "marked" || (way === "numbers" && doubtful)) way = askHowToRead(column, separator, talk);
  if (!way) return undefined;
  const made = way === "labels" ? fromLabels(column, talk) : fromNumbers(column, way === "numbers" ? undefined : way, rows, isResponse, talk);
  const spaces = [...column.counts.keys()].filter((text) => text && isBlank(text));
  return made && { ...made, name: column.name, column, missing: [...made.missing, ...spaces] };
}
