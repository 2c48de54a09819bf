// The input: an editor, and the list of its errors.
import { history, historyKeymap, isolateHistory } from "@codemirror/commands";
import { lintGutter, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { Annotation, type Text } from "@codemirror/state";
import { EditorView, keymap, lineNumbers, placeholder } from "@codemirror/view";
import type { Diagnostic } from "spur-spirv";
import { assembly } from "./assembly";
import { element, find } from "./dom";

const loading = Annotation.define<boolean>();

// From the column, or the start of the instruction, to the end of the line.
function rangeOf(doc: Text, { line = 1, column }: Diagnostic) {
  const { from, to, text } = doc.line(Math.min(line, doc.lines));
  const before = new TextEncoder().encode(text).subarray(0, (column ?? 1) - 1);
  const offset = Math.max(new TextDecoder().decode(before).length, text.search(/\S/));
  return { from: Math.min(from + offset, to), to };
}

export class Editor {
  private readonly view: EditorView;

  constructor(onEdit: () => void) {
    this.view = new EditorView({
      parent: find("editor"),
      extensions: [
        assembly("Input assembly"),
        lintGutter(),
        lineNumbers(),
        history(),
        keymap.of([...historyKeymap, ...lintKeymap]),
        placeholder("Type SPIR-V assembly, or drop a file here."),
        EditorView.clipboardInputFilter.of((text) => text.replaceAll("\r\n", "\n")),
        // The page opens a dropped file; the editor would insert it.
        EditorView.domEventHandlers({ drop: (event) => !!event.dataTransfer?.files.length }),
        EditorView.updateListener.of(({ transactions }) => {
          if (transactions.some((it) => it.docChanged && !it.annotation(loading))) onEdit();
        }),
      ],
    });
  }

  get text(): string {
    return this.view.state.doc.toString();
  }

  /** Undo brings back what it replaces. */
  load(text: string): void {
    const isFromWindows = /^[^\n]*\r\n/.test(text);
    const insert = isFromWindows ? text.replaceAll("\r\n", "\n") : text;
    this.view.dispatch({
      changes: { from: 0, to: this.view.state.doc.length, insert },
      selection: { anchor: 0 },
      scrollIntoView: true,
      annotations: [loading.of(true), isolateHistory.of("full")],
    });
  }

  mark(problems: Diagnostic[]): void {
    const { state } = this.view;
    const marks = problems
      .filter(({ line }) => line)
      .map((it) => ({
        ...rangeOf(state.doc, it),
        severity: "error" as const,
        message: it.message,
      }));
    this.view.dispatch(setDiagnostics(state, marks));
    find("problems").hidden = !problems.length;
    find("problems").replaceChildren(...problems.map((it) => element("li", {}, this.jumpTo(it))));
  }

  private jumpTo(problem: Diagnostic): HTMLButtonElement {
    const onclick = () => {
      const anchor = rangeOf(this.view.state.doc, problem).from;
      this.view.dispatch({ selection: { anchor }, scrollIntoView: true });
      this.view.focus();
    };
    const place = problem.line ? `Line ${problem.line}: ` : "";
    return element("button", { onclick }, place + problem.message);
  }
}
