// The analysis as a script for base R, in the page or beside the file on a desktop.
import { anyOf, isRagged, lines, literal, paragraphs, respellings, wrapped } from "./source.js";
import { say } from "./words.js";

const vector = (opening, texts, closing) => wrapped(`${opening}c(`, texts.map(literal), `)${closing}`);

export function readingInR(format) {
  return wrapped("sheet <- read.csv(", [
    literal(format.name),
    `fileEncoding = "${format.encoding.r}"`,
    format.separator !== "," && `sep = ${literal(format.separator)}`,
    !format.quoted && 'quote = ""',
    "header = FALSE",
    isRagged(format) && `col.names = 1:${format.width}`,
    format.emptyLines && "blank.lines.skip = FALSE",
    'colClasses = "character"',
    'na.strings = c("", "NA")',
  ].filter(Boolean), ")");
}

function choosing({ table, totals, variables }) {
  const skipped = [table.headingRow > 1 ? `1:${table.headingRow}` : table.headingRow, ...totals.map((row) => row + 1)].filter(Boolean);
  return lines(
    `# ${say("codeChoose")}`,
    skipped.length && `sheet <- sheet[-${skipped.join() === "1" ? 1 : `c(${skipped.join(", ")})`}, ]`,
    table.blankRows && "sheet <- sheet[rowSums(!is.na(sheet)) > 0, ]",
    wrapped("data <- sheet[c(", variables.map(({ column }) => String(column.place)), ")]"),
    vector("names(data) <- ", variables.map(({ name }) => name), ""),
  );
}

function converting({ name, missing, levels, mend }) {
  const steps = lines(
    missing.length && vector("x[x %in% ", missing, "] <- NA"),
    ...respellings(levels ?? []).map(([label, others]) => vector("x[x %in% ", others, `] <- ${literal(label)}`)),
    mend?.marks.length && `x <- gsub(${anyOf(mend.marks)}, "", x, perl = TRUE)`,
    mend?.decimal === "," && 'x <- sub(",", ".", x)',
    mend?.minus && 'x <- sub("\\u2212", "-", x)',
  );
  const x = steps ? "x" : `data$${name}`;
  const last = levels ? vector(`data$${name} <- factor(${x},\n  `, levels.map(({ label }) => label), ")") : `data$${name} <- as.numeric(${x})`;
  return lines(steps && `x <- data$${name}`, steps, last);
}

// As far as the data frame `data`.
export function preparingInR(plan) {
  return paragraphs(
    lines(`# ${say("codeRead")}`, readingInR(plan.table.format)),
    choosing(plan),
    ...plan.variables.map((variable, j) => lines(variable.levels && `# ${say(j ? "codeReference" : "codeEvent")}`, converting(variable))),
  );
}

// Its labels stay in English, as R's own do: a desktop's default device may have no Hangul.
const binnedResiduals = ({ used }) => `# ${say("codeBinned")}
p <- fitted(fit)
bin <- ceiling(${Math.min(Math.round(Math.sqrt(used.length)), 40)} * ecdf(p)(p))
r <- tapply(fit$y - p, bin, mean)
m <- tapply(p, bin, mean)
band <- 2 * sqrt(m * (1 - m) / c(table(bin)))
plot(m, r, ylim = range(r, band, -band),
  xlab = "Fitted probability",
  ylab = "Mean residual")
matlines(m, cbind(band, -band),
  lty = 2, col = "grey50")
plot(fit, which = 4, sub.caption = "")`;

export function analysisInR(plan) {
  const [response, ...predictors] = plan.variables.map(({ name }) => name);
  const model = (name, closing) => wrapped(`fit <- ${name}(${response} ~ `, predictors, closing, { comma: " +" });
  if (!plan.event) return paragraphs(preparingInR(plan), lines(model("lm", ", data)"), "summary(fit)", "confint(fit)", 'plot(fit, sub.caption = "")'));
  const fitting = lines(model("glm", ",\n  family = binomial, data = data)"), "summary(fit)");
  if (plan.separated) return paragraphs(preparingInR(plan), lines(`# ${say("codeSeparated")}`, fitting));
  const intervals = lines(
    `# ${say(plan.wald ? "codeWald" : "codeProfile")}`,
    `limits <- ${plan.wald ? "confint.default" : "confint"}(fit)`,
    "exp(cbind(odds_ratio = coef(fit), limits))",
  );
  return paragraphs(preparingInR(plan), fitting, intervals, binnedResiduals(plan));
}
