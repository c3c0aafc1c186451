import type { Extension } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, ViewPlugin } from "@codemirror/view";

/** Wraps long lines, and starts the rest of a line a little further in than its first part. */
export const wrapping: Extension = [
  EditorView.lineWrapping,
  ViewPlugin.define(
    (view) => ({
      hanging: hanging(view),
      update({ docChanged, viewportChanged }) {
        if (docChanged || viewportChanged) this.hanging = hanging(view);
      },
    }),
    { decorations: (plugin) => plugin.hanging },
  ),
];

function hanging({ state: { doc }, viewport }: EditorView): DecorationSet {
  const lines = [];
  for (let at = viewport.from; at <= viewport.to; at = doc.lineAt(at).to + 1) {
    const { from, text } = doc.lineAt(at);
    const style = `--hang: ${Math.min(text.search(/[^ ]|$/) + 2, 22)}ch`;
    lines.push(Decoration.line({ attributes: { style } }).range(from));
  }
  return Decoration.set(lines);
}
