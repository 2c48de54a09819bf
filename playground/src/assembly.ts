// What every editor of SPIR-V assembly has, whether it can be typed in or not.
import { defaultKeymap } from "@codemirror/commands";
import { StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { searchKeymap } from "@codemirror/search";
import { EditorState, type Extension } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";

const language = StreamLanguage.define({
  startState: () => ({ isInString: false }),
  token(stream, state) {
    if (state.isInString || stream.eat('"')) {
      // A string may go on over several lines.
      stream.match(/^(?:[^"\\]|\\.?)*/);
      state.isInString = !stream.eat('"');
      return "string";
    }
    if (stream.match(/^;.*/)) return "comment";
    if (stream.match(/^%[^\s;"]*/) || stream.eatSpace()) return null;
    if (stream.match(/^Op[A-Z]\w*/)) return "typeName";
    if (stream.match(/^[-+!]?\d[\w.+-]*/)) return "number";
    if (stream.match(/^\w+/)) return "keyword";
    stream.next();
    return null;
  },
  languageData: { commentTokens: { line: ";" } },
});

export function assembly(label: string): Extension {
  return [
    language,
    syntaxHighlighting(classHighlighter),
    highlightSpecialChars(),
    // A carriage return inside a string is part of the module.
    EditorState.lineSeparator.of("\n"),
    keymap.of([...defaultKeymap, ...searchKeymap]),
    EditorView.contentAttributes.of({ "aria-label": label }),
  ];
}

export function listing(label: string, doc: string, more: Extension): EditorState {
  return EditorState.create({
    doc,
    extensions: [assembly(label), EditorState.readOnly.of(true), more],
  });
}
