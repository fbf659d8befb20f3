// Puts a report's problems and the selected thread's values at their lines. A report counts the lines of the text that
// was run, so they are followed through what has been typed since.

import {type Diagnostic, setDiagnostics} from "@codemirror/lint";
import {ChangeSet, type ChangeDesc, type EditorState, StateEffect, StateField, type Text} from "@codemirror/state";
import {Decoration, type DecorationSet, EditorView} from "@codemirror/view";
import type {Problem, ThreadLine} from "./page.ts";

export const wasSaved = StateEffect.define();
const setThreadLines = StateEffect.define<DecorationSet>();

const asItIs = (text: Text) => ({text, since: ChangeSet.empty(text.length).desc});
const saved = StateField.define<{text: Text; since: ChangeDesc}>({
  create: (state) => asItIs(state.doc),
  update(before, change) {
    if (change.effects.some((effect) => effect.is(wasSaved))) return asItIs(change.newDoc);
    return change.docChanged ? {text: before.text, since: before.since.composeDesc(change.changes.desc)} : before;
  },
});

const threadLines = StateField.define({
  create: () => Decoration.none,
  update: (lines, change) => change.effects.find((effect) => effect.is(setThreadLines))?.value ?? lines.map(change.changes),
  provide: (field) => EditorView.decorations.from(field),
});

export const marks = [saved, threadLines];

// The line as it is now, without its indent.
export function lineNow(state: EditorState, number: number) {
  const {text, since} = state.field(saved);
  const line = state.doc.lineAt(since.mapPos(text.line(Math.min(Math.max(number, 1), text.lines)).from, 1));
  return {start: line.from, from: line.to - line.text.trimStart().length, to: line.to};
}

export function markProblems(state: EditorState, file: string, problems: Problem[], show: (number: number) => void) {
  const diagnostics = problems.flatMap(({severity, title, detail, places}, number) =>
    places.filter((place) => place.file === file && place.line > 0).map((place): Diagnostic => ({
      ...lineNow(state, place.line),
      severity: severity === "fault" ? "error" : severity === "hint" ? "info" : severity,
      message: title,
      renderMessage: () => Object.assign(document.createElement("span"), {
        textContent: detail ? `${title}\n${detail}` : title,
        onclick: () => show(number),
      }),
    })));
  return setDiagnostics(state, diagnostics);
}

export function markThreadLines(state: EditorState, file: string, lines: ThreadLine[]) {
  const decorations = lines.filter((line) => line.file === file).map(({line, values, isCurrent}) =>
    Decoration.line({class: isCurrent ? "thread current" : "thread", attributes: {"data-values": values}})
        .range(lineNow(state, line).start));
  return {effects: setThreadLines.of(Decoration.set(decorations, true))};
}
