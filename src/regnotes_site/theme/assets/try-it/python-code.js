// The same analysis as a script for regnotes.
import { anyOf, isRagged, lines, literal, paragraphs, respellings, wrapped } from "./source.js";
import { language, say } from "./words.js";

const call = (opening, items, closing) => wrapped(opening, items.filter(Boolean), closing, { indent: "    " });

function reading({ format }) {
  return call("sheet = pd.read_csv(", [
    literal(format.name),
    `encoding="${format.encoding.python}"`,
    format.separator !== "," && `sep=${literal(format.separator)}`,
    !format.quoted && "quoting=3",
    "header=None",
    isRagged(format) && `names=range(${format.width})`,
    format.emptyLines && "skip_blank_lines=False",
    "dtype=str",
    'na_values=["", "NA"]',
    "keep_default_na=False",
  ], ")");
}

function choosing({ table, totals, variables }) {
  return lines(
    `# ${say("codeChoose")}`,
    table.headingRow && `sheet = sheet.iloc[${table.headingRow}:]`,
    totals.length && `sheet = sheet.drop([${totals.join(", ")}])`,
    table.blankRows && 'sheet = sheet.dropna(how="all")',
    call("data = sheet[[", variables.map(({ column }) => String(column.place - 1)), "]].copy()"),
    call("data.columns = [", variables.map(({ name }) => literal(name)), "]"),
  );
}

function converting({ name, column, missing, levels, mend }) {
  const pairs = respellings(levels ?? []).flatMap(([label, others]) => others.map((text) => `${literal(text)}: ${literal(label)}`));
  const steps = lines(
    // R reads every line break within a cell as \n.
    [...column.counts.keys()].some((text) => text.includes("\n")) && 'x = x.str.replace("\\r\\n?", "\\n", regex=True)',
    missing.length && call("x = x.mask(x.isin([", missing.map(literal), "]))"),
    pairs.length && call("x = x.replace({", pairs, "})"),
    mend?.marks.length && `x = x.str.replace(${anyOf(mend.marks)}, "", regex=True)`,
    mend?.decimal === "," && 'x = x.str.replace(",", ".")',
    mend?.minus && 'x = x.str.replace("\\u2212", "-")',
  );
  const target = `data[${literal(name)}]`;
  const x = steps ? "x" : target;
  const last = levels
    ? call(`${target} = pd.Categorical(${steps ? "x," : `\n    ${x},`}\n    [`, levels.map(({ label }) => literal(label)), "])")
    : `${target} = ${x}.astype(float)`;
  return lines(steps && `x = ${target}`, steps, last);
}

function fitting({ formula, event, separated, wald }) {
  if (!event) {
    return lines(call("fit = rn.lm(", [literal(formula), "data"], ")"), "print(fit.summary())", "print(fit.confint())", "rn.plots.diagnostics(fit)", "plt.show()");
  }
  return lines(
    separated && `# ${say("codeFirth")}`,
    call("fit = rn.glm(", [literal(formula), "data", 'family="binomial"', `event=${literal(event)}`, separated && 'method="firth"'], ")"),
    "print(fit.summary())",
    `print(fit.odds_ratios(${wald && !separated ? 'method="wald"' : ""}))`,
    !separated && "rn.plots.binned_residuals(fit)\nplt.show()",
  );
}

export function analysisInPython(plan) {
  return paragraphs(
    lines(!plan.separated && "import matplotlib.pyplot as plt", "import pandas as pd", "import regnotes as rn"),
    language === "ko" && 'rn.set_language("ko")',
    lines(`# ${say("codeRead")}`, reading(plan.table)),
    choosing(plan),
    ...plan.variables.map(converting),
    fitting(plan),
  );
}
