/** CodeMirror, set up for kernels. This module is large, and loads only when an editor is shown. */

import {
  acceptCompletion,
  autocompletion,
  closeBrackets,
  closeBracketsKeymap,
  completeAnyWord,
} from "@codemirror/autocomplete";
import {
  defaultKeymap,
  history,
  historyKeymap,
  indentWithTab,
  isolateHistory,
} from "@codemirror/commands";
import {
  bracketMatching,
  indentOnInput,
  indentUnit,
  syntaxHighlighting,
} from "@codemirror/language";
import { highlightSelectionMatches, searchKeymap } from "@codemirror/search";
import { EditorState, Transaction } from "@codemirror/state";
import {
  drawSelection,
  EditorView,
  highlightActiveLine,
  highlightActiveLineGutter,
  highlightSpecialChars,
  keymap,
  lineNumbers,
} from "@codemirror/view";
import { editorPhrases, text } from "../catalogue/workspace";
import { editorMarks, showMarks } from "./editorMarks";
import { editorTheme } from "./editorTheme";
import type { Mark } from "./marks";
import { grammarOf, highlighter } from "./syntax";

export interface EditorHandle {
  /** Replaces the text as one step that the reader can undo. */
  setSource(source: string): void;
  setMarks(marks: Mark[]): void;
  /** Scrolls to a line, and leaves the cursor and the focus where they are. */
  showLine(line: number): void;
  goToLine(line: number): void;
  destroy(): void;
}

function extensionsFor(languageName: string) {
  const { language, words } = grammarOf(languageName);
  return [
    language,
    language.data.of({ autocomplete: words }),
    language.data.of({ autocomplete: completeAnyWord }),
    syntaxHighlighting(highlighter),
    indentUnit.of("    "),
    indentOnInput(),
    lineNumbers(),
    history(),
    drawSelection(),
    bracketMatching(),
    closeBrackets(),
    autocompletion({ icons: false }),
    highlightActiveLine(),
    highlightActiveLineGutter(),
    highlightSelectionMatches(),
    highlightSpecialChars(),
    EditorView.lineWrapping,
    EditorState.allowMultipleSelections.of(true),
    EditorState.phrases.of(editorPhrases),
    EditorView.contentAttributes.of({ "aria-label": text.editor, tabindex: "0" }),
    keymap.of([
      ...closeBracketsKeymap,
      ...defaultKeymap,
      ...searchKeymap,
      ...historyKeymap,
      { key: "Tab", run: acceptCompletion },
      indentWithTab,
    ]),
    editorMarks,
    editorTheme,
  ];
}

/**
 * In a document CodeMirror styles itself with a <style> element, which the content security policy
 * refuses. In a shadow root it adopts a style sheet, which the policy allows.
 */
export function createEditor(
  host: HTMLElement,
  options: { source: string; language: string; onChange: (source: string, shown: string) => void },
): EditorHandle {
  const root = host.shadowRoot ?? host.attachShadow({ mode: "open" });
  const view = new EditorView({
    root,
    parent: root,
    doc: options.source,
    extensions: [
      extensionsFor(options.language),
      EditorView.updateListener.of(({ docChanged, state, startState, transactions }) => {
        const given = transactions.some((each) => each.annotation(Transaction.remote));
        if (docChanged && !given) options.onChange(state.doc.toString(), startState.doc.toString());
      }),
    ],
  });
  const startOf = (line: number) => view.state.doc.line(Math.min(line, view.state.doc.lines)).from;
  const scrollTo = (line: number) => EditorView.scrollIntoView(startOf(line), { y: "center" });
  return {
    setSource(source) {
      const { doc } = view.state;
      if (source === doc.toString()) return;
      view.dispatch({
        changes: { from: 0, to: doc.length, insert: source },
        annotations: [isolateHistory.of("full"), Transaction.remote.of(true)],
      });
    },
    setMarks: (marks) => view.dispatch({ effects: showMarks.of(marks) }),
    showLine: (line) => view.dispatch({ effects: scrollTo(line) }),
    goToLine(line) {
      view.dispatch({ selection: { anchor: startOf(line) }, effects: scrollTo(line) });
      view.focus();
    },
    destroy: () => view.destroy(),
  };
}
