// Reads [[tex, display], ...] as JSON and writes each formula's HTML or error, and their CSS.
import { mathjax } from "@mathjax/src/js/mathjax.js";
import { TeX } from "@mathjax/src/js/input/tex.js";
import { CHTML } from "@mathjax/src/js/output/chtml.js";
import { liteAdaptor } from "@mathjax/src/js/adaptors/liteAdaptor.js";
import { RegisterHTMLHandler } from "@mathjax/src/js/handlers/html.js";
import { AssistiveMmlHandler } from "@mathjax/src/js/a11y/assistive-mml.js";
import { MathJaxTexFont } from "@mathjax/mathjax-tex-font/js/chtml.js";
import "@mathjax/src/js/input/tex/base/BaseConfiguration.js";
import "@mathjax/src/js/input/tex/ams/AmsConfiguration.js";
import "@mathjax/src/js/input/tex/begingroup/BegingroupConfiguration.js";
import "@mathjax/src/js/input/tex/cancel/CancelConfiguration.js";
import "@mathjax/src/js/input/tex/color/ColorConfiguration.js";
import "@mathjax/src/js/input/tex/newcommand/NewcommandConfiguration.js";
import "@mathjax/src/js/input/tex/boldsymbol/BoldsymbolConfiguration.js";
import "@mathjax/src/js/input/tex/textmacros/TextMacrosConfiguration.js";
import { Configuration } from "@mathjax/src/js/input/tex/Configuration.js";
import { CommandMap, MacroMap } from "@mathjax/src/js/input/tex/TokenMap.js";

// In \text, TeX refuses the characters of names such as log_income and takes ~ for a space.
// Here they print, except for a ~ that ties two words: "y ~ x", "1~3" and code keep theirs.
const print = (parser, name, text = name) => void (parser.text += text);
function tilde(parser) {
  const around = parser.string.charAt(parser.i - 2) + parser.string.charAt(parser.i);
  const ties = /^(?!\d\d)\S\S/.test(around) && parser.stack.env.mathvariant !== "monospace";
  print(parser, ties ? "\u00a0" : "~");
}
new MacroMap("plain-characters", { _: print, "^": print, "&": print, "#": print, "~": tilde });
const signs = { textbackslash: "\\", textasciitilde: "~", textasciicircum: "^", textless: "<", textgreater: ">", textdegree: "°", dots: "…" };
new CommandMap("plain-signs", Object.fromEntries(Object.entries(signs).map(([name, sign]) => [name, [print, sign]])));
Configuration.create("plain-text", { parser: "text", priority: 0, handler: { character: ["plain-characters"], macro: ["plain-signs"] } });

// By default MathJax draws an error in red and carries on.
const fail = (...details) => {
  throw details.at(-1);
};
const adaptor = liteAdaptor();
AssistiveMmlHandler(RegisterHTMLHandler(adaptor));
const output = new CHTML({
  fontData: MathJaxTexFont,
  fontURL: "math",
  mtextInheritFont: true,
  linebreaks: { inline: false },
});
const page = mathjax.document("", {
  InputJax: new TeX({
    packages: ["base", "ams", "begingroup", "boldsymbol", "cancel", "color", "newcommand", "textmacros"],
    textmacros: { packages: ["text-base", "plain-text"] },
    formatError: fail,
  }),
  OutputJax: output,
  compileError: fail,
  typesetError: fail,
});

const formulas = (await new Response(Deno.stdin.readable).json()).map(([tex, display]) => {
  try {
    // Formulas are cached one by one, so none may see what another has defined.
    const html = adaptor.outerHTML(page.convert(`\\begingroupSandbox ${tex}`, { display }));
    return { html: html.replace(/ (data-(latex|semantic|mjx)[\w-]*|texclass|unselectable)="[^"]*"/g, "") };
  } catch (error) {
    return { error: error.message };
  }
});
// TeX leaves a thin space between a fraction and \log or \sum; MathJax leaves none.
const thinSpace = "mjx-mfrac + :is(mjx-mi, mjx-munder, mjx-munderover):not([space]) {margin-left: .167em}";
console.log(JSON.stringify({ formulas, css: `${adaptor.cssText(output.styleSheet(page))}\n${thinSpace}` }));
