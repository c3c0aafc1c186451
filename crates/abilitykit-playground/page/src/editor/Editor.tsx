import { acceptCompletion, closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, indentUnit } from "@codemirror/language";
import { lintKeymap, setDiagnostics } from "@codemirror/lint";
import { highlightSelectionMatches, searchKeymap } from "@codemirror/search";
import { EditorState } from "@codemirror/state";
import {
  EditorView,
  highlightActiveLine,
  highlightActiveLineGutter,
  highlightSpecialChars,
  keymap,
  lineNumbers,
} from "@codemirror/view";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Place, Problem } from "../engine/protocol";
import { useEngine } from "../engine/useAnswer";
import type { TextFile } from "../project/project";
import { assist, diagnostic } from "./assist";
import { language } from "./language";
import { wrapping } from "./wrapping";

interface Props {
  files: TextFile[];
  file: TextFile;
  /** Absent while the engine has yet to check these files. */
  problems: Problem[] | undefined;
  /** The cursor goes there whenever this is another object. */
  reveal: Place | undefined;
  onChange: (file: TextFile) => void;
}

const basics = [
  lineNumbers(),
  highlightActiveLine(),
  highlightActiveLineGutter(),
  highlightSpecialChars(),
  highlightSelectionMatches(),
  history(),
  bracketMatching(),
  closeBrackets(),
  indentUnit.of("    "),
  wrapping,
  // Tab indents nothing, so that it always leads out of the editor.
  keymap.of([
    { key: "Tab", run: acceptCompletion },
    ...closeBracketsKeymap,
    ...defaultKeymap,
    ...historyKeymap,
    ...searchKeymap,
    ...lintKeymap,
  ]),
];

/** Edits one file at a time. Each keeps its cursor and its undo history while another is shown. */
export function Editor(props: Props) {
  const { file, problems, reveal } = props;
  const engine = useEngine();
  const parent = useRef<HTMLDivElement>(null);
  const newestRef = useRef(props);
  const [view] = useState(() => new EditorView());
  const [states] = useState(() => new Map<string, EditorState>());

  useLayoutEffect(() => {
    newestRef.current = props;
  });

  useLayoutEffect(() => {
    parent.current?.append(view.dom);
    return () => view.destroy();
  }, [view]);

  useLayoutEffect(() => {
    const name = file.name;
    const { text } = newestRef.current.file;
    const kept = states.get(name);
    const extensions = [
      basics,
      language(name),
      assist(engine, name, () => newestRef.current.files),
      EditorView.contentAttributes.of({ "aria-label": name }),
      EditorView.updateListener.of(({ docChanged, state }) => {
        if (docChanged) newestRef.current.onChange({ name, text: state.doc.toString() });
      }),
    ];
    const isCurrent = kept?.doc.toString() === text;
    view.setState(isCurrent ? kept : EditorState.create({ doc: text, extensions }));
    view.dispatch({ scrollIntoView: true });
    return () => void states.set(name, view.state);
  }, [view, states, engine, file.name]);

  // A file from the disk has taken this one's place. Undo brings the old text back.
  useLayoutEffect(() => {
    const { doc } = view.state;
    if (doc.toString() === file.text) return;
    view.dispatch({ changes: { from: 0, to: doc.length, insert: file.text } });
  }, [view, file]);

  useLayoutEffect(() => {
    if (!problems) return;
    const here = problems.filter((problem) => problem.file === file.name);
    view.dispatch(setDiagnostics(view.state, here.map(diagnostic)));
  }, [view, problems, file.name]);

  useLayoutEffect(() => {
    if (!reveal) return;
    const anchor = Math.min(reveal.from, view.state.doc.length);
    const effects = EditorView.scrollIntoView(anchor, { y: "center" });
    view.dispatch({ selection: { anchor }, effects });
    view.focus();
  }, [view, reveal]);

  return <div class="editor" ref={parent} />;
}
