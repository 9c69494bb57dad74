// Reading a number as people type it, and judging it against a question's answer.
const DECIMAL = String.raw`[+-]?(?:(?:[1-9]\d{0,2}(?:,\d{3})+|\d+)(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?`;
const PERCENT = "%(?:p|포인트)?|퍼센트(?:포인트)?|프로|percent(?:agepoints?)?";
// Only known units, as they are once normalised and closed up. Another word may change the number: 3만, 2k, 2pi.
const UNIT = [
  "[대명개건곳배번회점원년세살주일분초도채잔장평톤]|개월|시간|달러|마리|가구|(?:제곱)?(?:밀리|센티|킬로)?(?:미터|그램|리터)",
  "[mck]m[23]?|m[23]|[mk]?g|m?[lL]|°[CF]?|[kM]Pa|[MG]B|mmHg|min|h|s|won|times",
  "(?:second|minute|hour|day|week|month|year|degree|point|dollar|gram|unit)s?",
].join("|");
const TYPED = new RegExp(`^(${DECIMAL})(?:/(${DECIMAL}))?(?:(${PERCENT})|(?:${UNIT})(?:/(?:${UNIT}))?)?$`);

// Each number that the text may mean: 35% may answer a question for a percentage or a proportion.
export function readNumber(text) {
  const plain = text
    .replace(/(\d)(?=[¼-¾⅐-⅞²³¹⁰-⁹])/g, "$1?") // or 1½ would be read as 11/2, and 3² as 32
    .normalize("NFKC")
    .replace(/[−‐-―\u1173]/g, "-") // the last is the Korean keyboard's ㅡ, once normalised
    .replace(/^\s*[=≈≒약]/, "")
    .replace("⁄", "/")
    .replace(/(?<![\d\s])\s+|\s+(?![\d\s])|^\s+/g, "")
    .replace(/^\((.*)\)$/, "$1");
  const [, top, bottom = "1", percent] = TYPED.exec(plain) ?? [];
  const value = top?.replaceAll(",", "") / bottom.replaceAll(",", "");
  if (!Number.isFinite(value)) return [];
  return percent ? [value, value / 100] : [value];
}

// The verdict, and the places of the slips that would explain a wrong answer.
export function judge(text, answer, digits, slips) {
  const meant = readNumber(text);
  if (!meant.length) return { verdict: "not_a_number" };
  const unit = 10 ** -digits;
  const within = (target, margin) => meant.some((typed) => Math.abs(typed - target) < margin);
  const exact = digits === 0 && Number.isInteger(answer);
  const key = Math.round(answer / unit) * unit;
  const fits = (target) => within(target, unit / 2 + 1e-12);
  if (exact ? within(answer, 1e-9) : fits(answer) || within(key, unit / 2 - 1e-12)) return { verdict: "right" };
  const slipsThat = (test) => slips.flatMap((value, index) => (test(value) ? [index] : []));
  if (slips.some(fits)) return { verdict: "wrong", slips: slipsThat(fits) };
  if (answer && fits(-answer)) return { verdict: "sign" };
  if (answer && within(answer * 100, 50 * unit + 1e-12) || (Math.abs(answer) >= 1 && within(answer / 100, unit / 100))) return { verdict: "hundredfold" };
  // A slip that was also rounded early is still that slip, if it is nearer than the answer.
  const nearly = (value) => within(value, Math.min(Math.abs(value) / 100, Math.abs(value - answer) / 2));
  if (slips.some(nearly)) return { verdict: "wrong", slips: slipsThat(nearly) };
  const near = !exact && within(answer, Math.min(Math.max(5 * unit, Math.abs(answer) / 100), Math.abs(answer) / 4));
  return { verdict: near ? "near" : "wrong" };
}
