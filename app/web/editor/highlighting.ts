import {cpp} from "@codemirror/lang-cpp";
import {HighlightStyle, syntaxHighlighting} from "@codemirror/language";
import {Decoration, type EditorView, MatchDecorator, ViewPlugin, type ViewUpdate} from "@codemirror/view";
import {tags} from "@lezer/highlight";

const kStyle = HighlightStyle.define([
  {tag: [tags.keyword, tags.standard(tags.typeName), tags.processingInstruction, tags.meta], class: "keyword"},
  {tag: tags.comment, class: "comment"},
  {tag: [tags.string, tags.character, tags.number, tags.bool, tags.null], class: "literal"},
]);

// C++'s grammar does not know CUDA's words. The indices have the colours that the views give them.
const kCudaWords = new MatchDecorator({
  regexp: /\b(blockIdx|blockDim|threadIdx)(\.[xyz])?\b|\b__(global|device|host|shared|constant|managed|restrict)__\b/g,
  decoration: (match) => Decoration.mark({class: `cuda ${match[1] ?? "keyword"}`}),
});

const cudaWords = ViewPlugin.define((view: EditorView) => ({
  marks: kCudaWords.createDeco(view),
  update(update: ViewUpdate) {
    this.marks = kCudaWords.updateDeco(update, this.marks);
  },
}), {decorations: (plugin) => plugin.marks});

export const highlighting = [cpp(), syntaxHighlighting(kStyle), cudaWords];
