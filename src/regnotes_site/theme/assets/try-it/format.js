// How a file is written: what R and pandas have to be told in order to read it.
import { Refusal } from "./words.js";

const ENCODINGS = {
  utf8: { name: "UTF-8", web: "utf-8", r: "UTF-8", python: "utf-8" },
  marked: { name: "UTF-8", web: "utf-8", r: "UTF-8-BOM", python: "utf-8-sig" },
  utf16: { name: "UTF-16", web: "utf-16le", r: "UTF-16LE", python: "utf-16" }, // Excel's "Unicode Text"
  korean: { name: "CP949", web: "euc-kr", r: "CP949", python: "cp949" },
  western: { name: "Windows-1252", web: "windows-1252", r: "CP1252", python: "cp1252" },
};
const SEPARATORS = ["\t", ";", ","]; // a comma comes last, since it may be a decimal mark
const LINE_END = /\r\r\n|\r\n?|\n/; // the first is from a program that has doubled the CR

const startsWith = (bytes, ...signature) => signature.every((byte, i) => bytes[i] === byte);
const count = (text, sign) => text.split(sign).length - 1;

function* likelyEncodings(bytes) {
  if (startsWith(bytes, 0xef, 0xbb, 0xbf)) return yield ENCODINGS.marked;
  if (startsWith(bytes, 0xff, 0xfe)) return yield ENCODINGS.utf16;
  yield ENCODINGS.utf8;
  // "°C" in Windows-1252 is valid CP949 too, but not one of its usual letters or signs.
  const korean = bytes.some((byte, i) => byte > 0xa0 && byte < 0xc9 && bytes[i + 1] > 0xa0);
  yield korean ? ENCODINGS.korean : ENCODINGS.western;
}

function decode(bytes) {
  for (const encoding of likelyEncodings(bytes)) {
    try {
      const text = new TextDecoder(encoding.web, { fatal: true }).decode(bytes);
      if (!/[\0\x80-\x9f]/.test(text) || (encoding.web === "utf-8" && !text.includes("\0"))) return { encoding, text };
    } catch {} // not this one
  }
  throw new Refusal("notText");
}

// The sign that the most lines hold equally often.
function findSeparator(text) {
  const lines = text.slice(0, 500_000).replace(/"[^"]*"/g, "").split(LINE_END, 50);
  const agreement = (sign) => {
    const counts = lines.map((line) => count(line, sign)).filter(Boolean);
    return Math.max(0, ...counts.map((one) => counts.filter((other) => other === one).length));
  };
  const best = SEPARATORS.reduce((a, b) => (agreement(b) > agreement(a) ? b : a));
  if (!agreement(best)) throw new Refusal("oneColumn");
  return best;
}

// Each row with its quoted fields taken out. A quote in mid-field would make R swallow rows.
function bareRows(text, separator) {
  const field = new RegExp(`(^|[${separator}\r\n])"([^"]*(?:""[^"]*)*)"(?=[${separator}\r\n]|$)`, "g");
  const bare = text.replace(field, (_, before, inside) => (inside ? `${before}q` : `${before} `));
  const rows = bare.split(LINE_END);
  const stray = rows.findIndex((row) => row.includes('"'));
  if (stray < 0) return { rows, quoted: true };
  // Google Sheets quotes nothing between tabs.
  if (separator === "\t" || bare === text) return { rows: text.split(LINE_END), quoted: false };
  throw new Refusal("strayQuote", stray + 1);
}

export async function findFormat(file, limits) {
  const tooLarge = new Refusal("tooLarge", limits.megabytes, limits.rows, limits.columns);
  if (file.size > limits.megabytes * 2 ** 20) throw tooLarge;
  const bytes = new Uint8Array(await file.arrayBuffer());
  if (startsWith(bytes, 0x50, 0x4b, 3, 4) || startsWith(bytes, 0xd0, 0xcf, 0x11, 0xe0)) throw new Refusal("workbook");
  const { encoding, text } = decode(bytes);
  if (!text.trim()) throw new Refusal("noRows");
  const separator = findSeparator(text);
  const { rows, quoted } = bareRows(text, separator);
  if (!rows.at(-1)) rows.pop();
  const filled = new RegExp(`[^${separator}\\s]`);
  if (rows.filter((row) => filled.test(row)).length > limits.rows + 1) throw tooLarge;
  const widths = rows.map((row) => count(row, separator) + 1);
  const width = widths.reduce((a, b) => Math.max(a, b));
  if (width > limits.columns || width * rows.length > limits.megabytes * 2 ** 20) throw tooLarge;
  const emptyLines = rows.some((row) => /^ *$/.test(row));
  return { name: file.name, files: { [file.name]: bytes }, encoding, separator, quoted, widths, width, emptyLines };
}
