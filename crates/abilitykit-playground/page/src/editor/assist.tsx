// Completions, hover and errors, from the engine's answers.

import {
  type Completion,
  type CompletionSource,
  autocompletion,
  pickedCompletion,
} from "@codemirror/autocomplete";
import type { Diagnostic } from "@codemirror/lint";
import type { EditorState, Extension } from "@codemirror/state";
import { hoverTooltip } from "@codemirror/view";
import { type ComponentChild, render } from "preact";
import type { Engine } from "../engine/client";
import type { Problem, Suggestion } from "../engine/protocol";
import type { TextFile } from "../project/project";
import { Prose } from "../views/Prose";

/** Completions and hover for one file of the project that `project` gives. */
export function assist(engine: Engine, file: string, project: () => TextFile[]): Extension {
  const at = (state: EditorState, offset: number) => {
    const text = state.doc.toString();
    const files = project().map((other) => (other.name === file ? { name: file, text } : other));
    return { files, file, offset };
  };

  const complete: CompletionSource = async (context) => {
    // Unasked, it opens only within a name, and not while a number is being changed.
    if (!context.explicit && !context.matchBefore(/([\p{L}_][\p{L}\p{N}_.]*|")$/u)) return null;
    const reply = await engine.ask({ call: "complete", ...at(context.state, context.pos) });
    if (!reply || !("ok" in reply) || !reply.ok) return null;
    const { from, to, items } = reply.ok;
    return { from, options: items.map((item) => option(item, to - context.pos)) };
  };

  const hover = hoverTooltip(async (view, offset) => {
    const reply = await engine.ask({ call: "hover", ...at(view.state, offset) });
    if (!reply || !("ok" in reply) || !reply.ok) return null;
    const { from, to, code, doc } = reply.ok;
    return { pos: from, end: to, above: true, create: () => ({ dom: card(doc, code) }) };
  });

  return [autocompletion({ override: [complete], icons: false }), hover];
}

/** `rest` is how much of the word to replace stands after the cursor. */
function option({ label, detail, doc, text, caret }: Suggestion, rest: number): Completion {
  return {
    label,
    detail,
    info: doc ? () => card(doc) : undefined,
    apply: (view, completion, from, to) =>
      view.dispatch({
        changes: { from, to: Math.min(to + rest, view.state.doc.length), insert: text },
        selection: { anchor: from + caret },
        annotations: pickedCompletion.of(completion),
        userEvent: "input.complete",
      }),
  };
}

/** `doc` is Markdown with nothing but code spans and paragraphs. */
function card(doc: string, code = ""): HTMLElement {
  const paragraphs = doc.split("\n\n").filter(Boolean);
  return element(
    <div class="doc">
      {code && <pre>{code}</pre>}
      {paragraphs.map((text) => (
        <Prose key={text} text={text} />
      ))}
    </div>,
  );
}

function element(content: ComponentChild): HTMLElement {
  const made = document.createElement("div");
  render(content, made);
  return made;
}

export function diagnostic({ from, to, severity, message, fix }: Problem): Diagnostic {
  const actions = (fix ? [fix] : []).map<NonNullable<Diagnostic["actions"]>[number]>((edit) => ({
    name: `Change to ${edit.text}`,
    // The editor keeps `start` right through later edits.
    apply: (view, start) =>
      view.dispatch({
        changes: { from: start + edit.from - from, to: start + edit.to - from, insert: edit.text },
      }),
  }));
  const renderMessage = () => element(<Prose text={message} />);
  return { from, to, severity, message, renderMessage, actions };
}
