// Before and after, row by row, scrolling together.
import { Decoration, EditorView, ViewPlugin } from "@codemirror/view";
import { listing } from "../assembly";
import { element } from "../dom";
import { describeSize } from "../format";
import type { Column, Mark } from "../worker/comparing";

const DECORATIONS: Partial<Record<Mark, Decoration>> = {
  "-": Decoration.line({ class: "removed" }),
  "+": Decoration.line({ class: "added" }),
  _: Decoration.line({ class: "absent" }),
  "~": Decoration.line({ class: "skipped" }),
};

// Decorates only the rows in sight, of which a diff may have a million.
function marker(marks: string) {
  const decorate = ({ state, viewportLineBlocks }: EditorView) =>
    Decoration.set(
      viewportLineBlocks.flatMap(({ from }) => {
        const mark = marks[state.doc.lineAt(from).number - 1] as Mark;
        return DECORATIONS[mark]?.range(from) ?? [];
      }),
    );
  return ViewPlugin.define(
    (view) => ({
      decorations: decorate(view),
      update() {
        this.decorations = decorate(view);
      },
    }),
    { decorations: (plugin) => plugin.decorations },
  );
}

class Side {
  private readonly heading = element("h3");
  private readonly holder = element("div", { className: "fill" });
  readonly element = element("div", { className: "side" }, this.heading, this.holder);
  readonly editor = new EditorView({ parent: this.holder, state: listing("Diff", "", []) });

  constructor(private readonly title: string) {}

  show({ text, marks, size }: Column): void {
    this.heading.textContent = `${this.title}: ${describeSize(size)}`;
    this.editor.setState(listing(this.title, text, marker(marks)));
    this.editor.scrollDOM.scrollTop = 0;
  }

  lead({ editor: { scrollDOM: follower } }: Side): void {
    const leader = this.editor.scrollDOM;
    leader.addEventListener("scroll", () => {
      if (follower.scrollTop !== leader.scrollTop) follower.scrollTop = leader.scrollTop;
    });
  }
}

export class Sides {
  private readonly before = new Side("Before");
  private readonly after = new Side("After");
  readonly element = element(
    "div",
    { className: "sides fill" },
    this.before.element,
    this.after.element,
  );

  constructor() {
    this.before.lead(this.after);
    this.after.lead(this.before);
  }

  show([before, after]: [Column, Column]): void {
    this.before.show(before);
    this.after.show(after);
  }
}
