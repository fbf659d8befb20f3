// CodeMirror, showing one file of a program at a time. Each file keeps its own cursor and history.

import {defaultKeymap, history, historyKeymap, indentWithTab} from "@codemirror/commands";
import {bracketMatching, indentOnInput} from "@codemirror/language";
import {lintGutter} from "@codemirror/lint";
import {searchKeymap} from "@codemirror/search";
import {Annotation, Compartment, EditorState, type Extension, Transaction, type TransactionSpec} from "@codemirror/state";
import {EditorView, highlightActiveLineGutter, highlightSpecialChars, keymap, lineNumbers} from "@codemirror/view";
import {highlighting} from "./highlighting.ts";
import {lineNow, markProblems, marks, markThreadLines, wasSaved} from "./marks.ts";
import type {Look, Place, Problem, ThreadLine} from "./page.ts";
import type {CodeFile} from "./programs.ts";

const kFromOutside = Annotation.define<boolean>();

export interface CodeEvents {
  typed(name: string, text: string): void;
  // Whether the file may grow by that many characters.
  hasRoom(more: number): boolean;
  showProblem(number: number): void;
}

// The least that turns one text into the other, so that the cursor stays where it is.
function changeBetween(before: string, after: string) {
  let from = 0;
  let kept = 0;
  const shorter = Math.min(before.length, after.length);
  while (from < shorter && before[from] === after[from]) ++from;
  while (kept < shorter - from && before.at(-1 - kept) === after.at(-1 - kept)) ++kept;
  return {from, to: before.length - kept, insert: after.slice(from, after.length - kept)};
}

// Dictation and a phone's keyboard can type several lines at once. If the browser puts them in, CodeMirror reads them
// back from the page and, in a file that is scrolled, loses a line break above the screen.
const typingOfLines = EditorView.domEventHandlers({
  beforeinput({inputType, data, cancelable}, view) {
    if (inputType !== "insertText" || !cancelable || !data?.includes("\n")) return false;
    view.dispatch(view.state.replaceSelection(data), {scrollIntoView: true, userEvent: "input.type"});
    return true;
  },
});

export class CodeView {
  name = "";
  #view: EditorView;
  #events: CodeEvents;
  #states = new Map<string, EditorState>();
  #look = new Compartment();
  #lookNow: Extension = [];

  constructor(parent: Element, root: ShadowRoot, events: CodeEvents) {
    this.#events = events;
    this.#view = new EditorView({parent, root});
  }

  focus() {
    this.#view.focus();
  }

  forgetFiles() {
    this.#states.clear();
    this.name = "";
  }

  // Takes in files that are new, gone or changed elsewhere.
  setFiles(files: CodeFile[]) {
    for (const name of this.#states.keys()) {
      if (!files.some((file) => file.name === name)) this.#states.delete(name);
    }
    for (const {name, text} of files) {
      if (!this.#states.has(name)) this.#states.set(name, this.#newState(text));
      this.#change(name, (state) => ({
        changes: changeBetween(state.doc.toString(), text.replace(/\r\n?/g, "\n")),
        annotations: [kFromOutside.of(true), Transaction.addToHistory.of(false)],
      }));
    }
    if (!this.#states.has(this.name)) this.show(files[0].name);
  }

  show(name: string) {
    const state = this.#states.get(name);
    if (!state || name === this.name) return;
    this.name = name;
    this.#view.setState(state);
    this.#view.dispatch({effects: EditorView.scrollIntoView(state.selection.main.head, {y: "center"})});
  }

  setLook({dark, words}: Look) {
    this.#lookNow = [EditorView.darkTheme.of(dark), EditorState.phrases.of(words),
                     EditorView.contentAttributes.of({"aria-label": words.code})];
    this.#changeAll(() => ({effects: this.#look.reconfigure(this.#lookNow)}));
  }

  noteSaved() {
    this.#changeAll(() => ({effects: wasSaved.of(null)}));
  }

  setProblems(problems: Problem[]) {
    this.#changeAll((state, name) => markProblems(state, name, problems, this.#events.showProblem));
  }

  setThreadLines(lines: ThreadLine[]) {
    this.#changeAll((state, name) => markThreadLines(state, name, lines));
  }

  reveal({file, line}: Place, movesCursor: boolean) {
    if (!this.#states.has(file) || line < 1) return;
    this.show(file);
    const {start, from} = lineNow(this.#view.state, line);
    this.#view.dispatch({selection: movesCursor ? {anchor: from} : undefined,
                         effects: EditorView.scrollIntoView(start, {yMargin: 80, xMargin: 80})});
  }

  #change(name: string, specOf: (state: EditorState, name: string) => TransactionSpec) {
    const state = this.#states.get(name)!;
    if (name === this.name) this.#view.dispatch(specOf(state, name));
    else this.#states.set(name, state.update(specOf(state, name)).state);
  }

  #changeAll(specOf: (state: EditorState, name: string) => TransactionSpec) {
    for (const name of this.#states.keys()) this.#change(name, specOf);
  }

  #newState(doc: string) {
    const refuseTooMuch = EditorState.transactionFilter.of((change) => {
      const more = change.newDoc.length - change.startState.doc.length;
      return more <= 0 || change.annotation(kFromOutside) || this.#events.hasRoom(more) ? change : [];
    });
    const follow = EditorView.updateListener.of(({state, docChanged, transactions}) => {
      this.#states.set(this.name, state);
      if (docChanged && !transactions[0].annotation(kFromOutside)) this.#events.typed(this.name, state.doc.toString());
    });
    const keys = keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap, indentWithTab]);
    return EditorState.create({doc, extensions: [
      lintGutter(), lineNumbers(), highlightActiveLineGutter(), highlightSpecialChars(), history(), indentOnInput(),
      bracketMatching(), highlighting, marks, keys, typingOfLines, refuseTooMuch, follow, this.#look.of(this.#lookNow),
    ]});
  }
}
