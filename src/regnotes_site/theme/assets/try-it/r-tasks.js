// What the page asks of R out of the reader's sight. The R side is tasks.R.
import { session } from "../run/r.js";
import { readingInR } from "./r-code.js";
import { Refusal } from "./words.js";

const ANSWER = "/tmp/answer";
let source;

// Runs `before`, then one function of tasks.R, and gives the bytes that it wrote.
async function ask(format, before, task, argument, listener) {
  const response = source ? undefined : await fetch(new URL("tasks.R", import.meta.url)).catch(Response.error);
  if (response && !response.ok) throw new Refusal("failed");
  source ??= await response.text();
  const code = `tasks <- ${source}\ntasks$${task}(${argument}, "${ANSWER}")`;
  const outcome = await session.run({ code, earlier: [before], files: format.files, fetch: ANSWER }, listener);
  if (outcome.state !== "finished") throw new Refusal(outcome.state);
  if (outcome.error) throw new Refusal("rError", outcome.causes[0] ?? outcome.error);
  return outcome.fetched;
}

// Each column as its distinct `values`, and for each row the place of its value among them.
// The reading is the very code that the reader is shown, so the two cannot disagree.
export async function readSheet(format, listener) {
  const bytes = await ask(format, readingInR(format), "send_sheet", "sheet", listener);
  const integers = (start, length) => new Int32Array(bytes.slice(4 * start, 4 * (start + length)).buffer);
  const [height, width] = integers(0, 2);
  // At a letter that it cannot decode, R stops reading with no more than a warning.
  if (height !== format.widths.length) throw new Refusal("notText");
  const texts = new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes.subarray(4 * (2 + width + width * height))).split("\0");
  let next = 0;
  return [...integers(2, width)].map((distinct, j) => ({
    values: texts.slice(next, (next += distinct)),
    codes: integers(2 + width + j * height, height),
  }));
}

// What is wrong with a model, as [kind, ...terms]. `argument` is R code for it, after `before`.
export async function findFaults(format, before, argument) {
  const text = new TextDecoder().decode(await ask(format, before, "send_faults", argument));
  return text.split("\n").filter(Boolean).map((line) => line.split("\t"));
}
