// CodeMirror, set up for short Python on any screen. `practice.css` has the colours.
import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { python } from "@codemirror/lang-python";
import { bracketMatching, indentOnInput, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { Annotation, Transaction } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";

const notTyped = Annotation.define();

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
      keymap.of([...shortcuts, ...closeBracketsKeymap, ...defaultKeymap, ...historyKeymap, indentWithTab]),
      [lineNumbers(), history(), closeBrackets(), bracketMatching(), EditorView.lineWrapping],
      [python(), indentUnit.of("    "), indentOnInput(), syntaxHighlighting(classHighlighter)],
      EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
      EditorView.updateListener.of(({ docChanged, transactions }) => {
        if (docChanged && !transactions.some((each) => each.annotation(notTyped))) onEdit();
      }),
    ],
  });
  return {
    get value() {
      return view.state.doc.toString();
    },
    set value(insert) {
      if (insert === this.value) return;
      const changes = { from: 0, to: view.state.doc.length, insert };
      view.dispatch({ changes, annotations: [notTyped.of(true), Transaction.addToHistory.of(false)] });
    },
  };
}
