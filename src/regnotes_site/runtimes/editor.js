// The editor of both languages. The build bundles this with CodeMirror as assets/run/editor.js.
import { defaultKeymap, history, historyKeymap, isolateHistory } from "@codemirror/commands";
import { pythonLanguage } from "@codemirror/lang-python";
import { bracketMatching, HighlightStyle, indentUnit, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { r } from "@codemirror/legacy-modes/mode/r";
import { EditorView, keymap } from "@codemirror/view";
import { tags } from "@lezer/highlight";

const LANGUAGES = {
  python: [pythonLanguage, indentUnit.of("    ")],
  r: [StreamLanguage.define(r), indentUnit.of("  ")],
};
const colour = (name) => `var(--md-code-hl-${name}-color)`;
const COLOURS = HighlightStyle.define([
  { tag: [tags.keyword, tags.bool, tags.null, tags.atom], color: colour("keyword") },
  { tag: tags.number, color: colour("number") },
  { tag: tags.string, color: colour("string") },
  { tag: tags.comment, color: colour("comment") },
]);

// Tab is left unbound, so it moves on to the next control. Ctrl+] and Ctrl+[ indent.
export function createEditor(parent, { code, language, label, onChange, onRun }) {
  const view = new EditorView({
    parent,
    doc: code,
    extensions: [
      LANGUAGES[language],
      syntaxHighlighting(COLOURS),
      bracketMatching(),
      history(),
      keymap.of([{ key: "Mod-Enter", run: () => (onRun(), true) }, ...defaultKeymap, ...historyKeymap]),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": label }),
      EditorView.scrollMargins.of(() => ({ top: document.querySelector(".md-header")?.offsetHeight ?? 0 })),
      EditorView.updateListener.of(({ docChanged, state }) => docChanged && onChange(state.doc.toString())),
    ],
  });
  view.dom.addEventListener("keydown", (event) => event.stopPropagation()); // the page has shortcuts
  return {
    // One step of its own in the history, so Ctrl+Z brings back just what it replaced.
    replace(text) {
      const changes = { from: 0, to: view.state.doc.length, insert: text };
      view.dispatch({ changes, annotations: isolateHistory.of("full") });
    },
    focus(position = view.state.doc.length) {
      view.dispatch({ selection: { anchor: Math.min(position, view.state.doc.length) } });
      view.focus();
    },
  };
}
