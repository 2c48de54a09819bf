// Shows one view of the result at a time, and works out only that one.
import { element, find, messageOf, showText } from "./dom";
import { Cancelled, type Lane } from "./lane";
import type { Built, View, ViewContext } from "./views/view";

class Tab implements ViewContext {
  readonly button: HTMLButtonElement;
  readonly panel: HTMLElement;
  private readonly failure = element("p", {
    className: "banner error",
    role: "alert",
    hidden: true,
  });
  private readonly view: View;
  private shown?: Built;

  constructor(
    readonly name: string,
    makeView: (context: ViewContext) => View,
    readonly lane: Lane,
  ) {
    this.view = makeView(this);
    this.button = element("button", { role: "tab", id: `tab-${name}` }, name);
    this.panel = element(
      "div",
      { role: "tabpanel", ariaLabel: name },
      this.failure,
      ...this.view.parts,
    );
  }

  attempt(work: () => Promise<void>): void {
    showText(this.failure, "");
    work().then(
      () => this.panel.classList.remove("outdated"),
      (error) => {
        if (error instanceof Cancelled) this.shown = undefined;
        else showText(this.failure, messageOf(error));
      },
    );
  }

  show(built: Built): void {
    if (this.shown === built) return;
    this.shown = built;
    this.panel.classList.add("outdated");
    this.attempt(() => this.view.show(built));
  }
}

export class Tabs {
  private readonly tabs: Tab[];
  private selected!: Tab;
  private built?: Built;

  constructor(
    views: Record<string, (context: ViewContext) => View>,
    lane: Lane,
    onSelect: (name: string) => void,
  ) {
    this.tabs = Object.entries(views).map(([name, makeView]) => new Tab(name, makeView, lane));
    for (const [index, { name, button, panel }] of this.tabs.entries()) {
      button.onclick = () => {
        this.select(name);
        onSelect(name);
      };
      button.onkeydown = ({ key }) => {
        const to = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: -1 }[key];
        const next = to === undefined ? undefined : this.tabs.at(to % this.tabs.length)?.button;
        next?.focus();
        next?.click();
      };
      find("tabs").append(button);
      find("panels").append(panel);
    }
    this.select("");
  }

  select(name: string): void {
    this.selected = this.tabs.find((tab) => tab.name === name) ?? this.tabs[0]!;
    for (const tab of this.tabs) {
      tab.panel.hidden = tab !== this.selected;
      tab.button.ariaSelected = String(tab === this.selected);
      tab.button.tabIndex = tab === this.selected ? 0 : -1;
    }
    if (this.built) this.selected.show(this.built);
  }

  /** Without a result, the last one is dimmed. */
  show(built: Built | undefined): void {
    this.built = built;
    find("panels").inert = !built;
    if (built) this.selected.show(built);
  }
}
