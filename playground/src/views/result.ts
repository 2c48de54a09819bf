import { EditorView, lineNumbers } from "@codemirror/view";
import { listing } from "../assembly";
import { element } from "../dom";
import type { View, ViewContext } from "./view";

export function resultView({ lane }: ViewContext): View {
  const parent = element("div", { className: "fill" });
  const editor = new EditorView({ parent, state: listing("Result", "", []) });
  return {
    parts: [parent],
    async show({ output }) {
      editor.setState(
        listing("Result assembly", await lane.run("disassemble", output), lineNumbers()),
      );
    },
  };
}
