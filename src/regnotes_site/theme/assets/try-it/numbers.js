// Numbers, and numbers stored as text.
const PLAIN = /^ *[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)? *$/;
const MARKED = /^\s*([-+−]?)(\p{Sc}|\\)?\s*([-+−]?)([.,]?\d(?:[\d.,' \u00a0\u202f]*\d)?)\s*([\p{L}\p{Sc}\p{So}%][\p{L}\p{M}\p{So}/²³]{0,9})?\s*$/u;
const DIGITS = {
  ".": /^(\d*|[1-9]\d{0,2}([,'\s]\d{3})+)(\.\d+)?$/,
  ",": /^(\d*|[1-9]\d{0,2}([.'\s]\d{3})+)(,\d+)?$/,
};
const MULTIPLIER = /^(%|[kKMB]|[천만억].*)$/; // beside these, a bare number may be on another scale

export const isPlain = (text) => PLAIN.test(text) && Number.isFinite(Number(text));
export const looksNumeric = (text) => isPlain(text) || MARKED.test(text);

// The units that stand in the way of reading all the texts on one scale, if any.
export function mixedUnits(texts) {
  const found = texts.filter(looksNumeric).map((text) => MARKED.exec(text) ?? []);
  const units = new Set(found.map((parts) => `${parts[2] ?? ""}${parts[5] ?? ""}`.normalize()));
  const named = [...units].filter(Boolean);
  return named.length > 1 || (units.size > 1 && MULTIPLIER.test(named[0])) ? [...units] : [];
}

// One way to read the texts: delete the characters in `marks`, and take `decimal` as the point.
// `number(text)` is NaN for a text that cannot be read so.
export function reading(texts, decimal) {
  const fits = (text) => DIGITS[decimal].test(MARKED.exec(text)?.[4] ?? "no");
  const kept = new RegExp(`[-+−\\d${decimal}]`, "g");
  const marks = new Set(texts.filter(fits).flatMap((text) => [...text.replace(kept, "")]));
  const number = (text) => {
    const bare = [...text].filter((sign) => !marks.has(sign)).join("").replace(decimal, ".").replace("−", "-");
    const exponent = /^[^.,]*[.,]?\d*e[-+]?\d+$/i.test(text) && bare === text.replace(decimal, ".");
    return (fits(text) || exponent) && isPlain(bare) ? Number(bare) : NaN;
  };
  return { decimal, marks: [...marks], minus: texts.some((text) => text.includes("−")), number };
}

// A code such as 999 or -1 that lies far outside all other values.
export function missingCode(numbers) {
  const sorted = Float64Array.from(new Set(numbers)).sort();
  if (sorted.length < 3) return undefined;
  const [least, second, penultimate, most] = [0, 1, -2, -1].map((i) => sorted.at(i));
  const afterScale = most === 9 && penultimate <= 7 && least >= 0 && sorted.every(Number.isInteger); // 1 to 5, then 9
  if (afterScale || (/^9+$/.test(most) && most - penultimate > penultimate - least)) return most;
  if (/^-(9+|1)$/.test(least) && (second > 0 || second - least > most - second)) return least;
  return undefined;
}
