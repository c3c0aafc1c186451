// Colours for RON and CSV. They only paint: what a file means is always the engine's to say.

import {
  HighlightStyle,
  StreamLanguage,
  type StringStream,
  syntaxHighlighting,
} from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { tags } from "@lezer/highlight";
import { isTable } from "../project/project";

interface State {
  brackets: number;
  /** Block comments nest. */
  comments: number;
  inFormula: boolean;
}

const NUMBER = /^-?(\d[\d_]*\.?\d*|\.\d+)(e[+-]?\d+)?/i;
const WORD = /^[\p{L}_$][\p{L}\p{N}\p{M}_.]*/u;

const ron = StreamLanguage.define<State>({
  startState: () => ({ brackets: 0, comments: 0, inFormula: false }),
  token(stream, state) {
    if (stream.sol()) state.inFormula = false;
    if (state.inFormula) return formula(stream, state);
    if (state.comments > 0 || stream.match("/*", false)) return comment(stream, state);
    if (stream.match(/^\/\/.*/)) return "comment";
    if (stream.match(/^"(\\.|[^"\\])*"(?=\s*:)/)) return "labelName";
    // A text with an operator in it reads as a formula, unless it is a file's path.
    if (stream.match(/^"(?![^"]*\.(ron|csv)")(?=[^"]*[-+*/(<>=][^"]*")/)) {
      state.inFormula = true;
      return "string";
    }
    if (stream.match(/^"(\\.|[^"\\])*"?/)) return "string";
    if (stream.match(NUMBER)) return "number";
    if (stream.match(WORD)) return stream.match(/^\s*:/, false) ? "propertyName" : "keyword";
    const mark = stream.next() ?? "";
    if ("([{".includes(mark)) state.brackets += 1;
    if (")]}".includes(mark)) state.brackets = Math.max(0, state.brackets - 1);
    return "punctuation";
  },
  indent: (state, text, { unit }) => (state.brackets - Number(/^[)\]}]/.test(text))) * unit,
  languageData: {
    commentTokens: { line: "//" },
    closeBrackets: { brackets: ["(", "[", "{", '"'], before: ')]}:,"' },
  },
});

function comment(stream: StringStream, state: State): string {
  if (stream.match("/*")) state.comments += 1;
  else if (stream.match("*/")) state.comments -= 1;
  else stream.next();
  return "comment";
}

function formula(stream: StringStream, state: State): string {
  if (stream.match(NUMBER)) return "number";
  if (stream.match(/^(and|or)\b/)) return "keyword";
  if (stream.match(WORD)) return stream.peek() === "(" ? "keyword" : "string";
  state.inFormula = stream.next() !== '"';
  return state.inFormula ? "punctuation" : "string";
}

const csv = StreamLanguage.define({
  token(stream) {
    if (stream.match(/^-?[\d.]+%?(?=\s*([,;\t]|$))/)) return "number";
    if (stream.match(/^[^,;\t]+/)) return "string";
    stream.next();
    return "punctuation";
  },
});

const colours = HighlightStyle.define([
  { tag: tags.comment, class: "code-comment" },
  { tag: tags.labelName, class: "code-name" },
  { tag: tags.string, class: "code-text" },
  { tag: tags.number, class: "code-number" },
  { tag: tags.keyword, class: "code-word" },
  { tag: tags.punctuation, class: "code-mark" },
]);

export function language(fileName: string): Extension {
  return [isTable(fileName) ? csv : ron, syntaxHighlighting(colours)];
}
