// Writing code. What these give means the same in R and in Python.
const LINE = 44; // what a phone shows
const UNSEEN = /[\p{C}\p{M}\p{Z}\u1100-\u11ff]/gu; // and decomposed Hangul, which an editor may compose
const SHORT = { " ": " ", "\n": "\\n", "\t": "\\t" };

function escape(sign) {
  const hex = sign.codePointAt(0).toString(16);
  return SHORT[sign] ?? (hex.length > 4 ? `\\U${hex.padStart(8, "0")}` : `\\u${hex.padStart(4, "0")}`);
}

// The only way by which a reader's text enters code.
export const literal = (text) => `"${text.replace(/["\\]/g, "\\$&").replace(UNSEEN, escape)}"`;

// A regular expression for any one of a number's marks, of which only the backslash is special.
export const anyOf = (marks) => literal(`[${marks.join("").replace("\\", "\\\\")}]`);

const widthOf = (text) => text.replace(/[가-힣]/g, "  ").length;

// `opening`, the items and `closing`, over as many lines as they need.
export function wrapped(opening, items, closing, { indent = "  ", comma = "," } = {}) {
  const lines = opening.split("\n");
  items.forEach((item, i) => {
    const piece = item + (i < items.length - 1 ? comma : closing);
    const begun = i || lines.length === 1; // an opening that has just broken its line keeps its first item
    if (begun && widthOf(lines.at(-1) + piece) >= LINE) lines.push(indent + piece);
    else lines[lines.length - 1] += (i ? " " : "") + piece;
  });
  return lines.map((line) => line.trimEnd()).join("\n");
}

// Lines make a paragraph, and paragraphs a script. Whatever is not text is left out.
export const lines = (...parts) => parts.filter(Boolean).join("\n");
export const paragraphs = (...parts) => parts.filter(Boolean).join("\n\n");

// For each level, the other spellings that have to become its label.
export const respellings = (levels) => levels.map(({ label, texts }) => [label, texts.filter((text) => text !== label)]).filter(([, others]) => others.length);
export const isRagged = ({ widths, width }) => widths[0] < width;
