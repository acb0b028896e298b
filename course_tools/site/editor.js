// The code editor: CodeMirror, set up for Python. The site's build bundles this with esbuild.
import { autocompletion } from "@codemirror/autocomplete";
import { indentWithTab } from "@codemirror/commands";
import { python, pythonLanguage } from "@codemirror/lang-python";
import { indentUnit, syntaxHighlighting } from "@codemirror/language";
import { keymap } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { EditorView, basicSetup } from "codemirror";

export function makeEditor(parent, { text, label, onChange, onRun }) {
  let isOurs = false;
  const view = new EditorView({
    parent,
    doc: text,
    extensions: [
      keymap.of([{ key: "Shift-Enter", run: () => (onRun(), true) }]),
      basicSetup,
      keymap.of([indentWithTab]),
      // As in JupyterLab, a key inserts only its own character. An open completion list would
      // consume Enter and the arrow keys, so it opens only on Ctrl-Space.
      autocompletion({ activateOnTyping: false }),
      pythonLanguage.data.of({ closeBrackets: { brackets: [] } }),
      python(),
      indentUnit.of("    "),
      syntaxHighlighting(classHighlighter),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": label }),
      EditorView.updateListener.of(({ docChanged }) => docChanged && !isOurs && onChange()),
    ],
  });
  return {
    get value() {
      return view.state.doc.toString();
    },
    set value(insert) {
      isOurs = true;
      view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert } });
      isOurs = false;
    },
  };
}
