// Labels: which are the same, which stand for no answer, and which of two is the event.
const NO_ANSWER = /^([-–—.?*]+|n\/?a|n\.a\.|nan|null|missing|unknown|#[a-z/0]+[!?]?|모름|무응답|미응답|미상|결측치?|해당 ?없음)$/i;

export const tidy = (text) => text.normalize().trim();
export const isBlank = (text) => ["", "NA"].includes(text.trim());
export const meansNoAnswer = (text) => NO_ANSWER.test(tidy(text));
export const loosely = (text) => text.normalize("NFKC").toLowerCase().replace(/[\s\p{Cf}]/gu, "");
export const inOrder = new Intl.Collator("en", { numeric: true }).compare;

// The texts in lists, one for each `key`.
export function grouped(texts, key) {
  const groups = new Map();
  for (const text of texts) groups.get(key(text))?.push(text) ?? groups.set(key(text), [text]);
  return [...groups.values()];
}

// The yes of a yes/no pair, by the rule and the `words` of regnotes/design/event.py.
export function yesOf(pair, words) {
  if (pair.includes("0") && pair.includes("1")) return "1";
  const word = (label) => label.normalize("NFKC").toLowerCase().replace(/^[^\p{L}\p{N}_]*\d+[\s.):=_-]*|\s|[.!]$/gu, "");
  const joined = (text) => text.replace(/[-_]/g, "");
  const meanYesAndNo = (yes, no) =>
    words.negations.some((prefix) => prefix + joined(yes) === joined(no)) || (words.yes.includes(yes) && words.no.includes(no));
  return pair.find((label, i) => meanYesAndNo(word(label), word(pair[1 - i])));
}
