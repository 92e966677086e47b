// CodeMirror, set up for short Python on any screen. `practice.css` has the colours.
import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab, isolateHistory } from "@codemirror/commands";
import { python } from "@codemirror/lang-python";
import { bracketMatching, indentOnInput, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { Annotation } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";

const notTyped = Annotation.define();
// With text selected, another binding would take Escape, and the next Tab would indent.
const letTabLeave = { key: "Escape", run: (view) => view.setTabFocusMode(2000) };

/** `keys` maps shortcuts to actions. `onEdit` is called for what the student changes. */
export function createEditor(parent, { code, label, keys, onEdit }) {
  const shortcuts = Object.entries(keys).map(([key, action]) => ({
    key,
    run() {
      action();
      return true;
    },
  }));
  const view = new EditorView({
    parent,
    doc: code,
    extensions: [
      keymap.of([letTabLeave, ...shortcuts, ...closeBracketsKeymap, ...defaultKeymap, ...historyKeymap, indentWithTab]),
      [lineNumbers(), history(), closeBrackets(), bracketMatching(), EditorView.lineWrapping],
      [python(), indentUnit.of("    "), indentOnInput(), syntaxHighlighting(classHighlighter)],
      EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
      EditorView.updateListener.of(({ docChanged, transactions }) => {
        if (docChanged && !transactions.some((each) => each.annotation(notTyped))) onEdit();
      }),
    ],
  });
  // The page has shortcuts of its own, and would take a typed "/" for a wish to search.
  view.dom.addEventListener("keydown", (event) => event.stopPropagation());
  return {
    get value() {
      return view.state.doc.toString();
    },
    set value(insert) {
      if (insert === this.value) return;
      const changes = { from: 0, to: view.state.doc.length, insert };
      view.dispatch({ changes, annotations: [notTyped.of(true), isolateHistory.of("full")] });
    },
  };
}
