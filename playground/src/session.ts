// Holds the state, and brings the page up to date with it after each change.
import type { Binary } from "spur-spirv";
import { commandFor, flagsOf } from "./command";
import { Controls } from "./controls";
import { find, messageOf, MOST_ROWS, showText } from "./dom";
import { Editor } from "./editor";
import { describeChange, describeSize } from "./format";
import { Cancelled, Lane } from "./lane";
import { defaultSettings, inputName, type Source, type State } from "./state";
import { keep } from "./storage";
import { Tabs } from "./tabs";
import { checkView } from "./views/check";
import { diffView } from "./views/diff";
import { graphView } from "./views/graph";
import { reflectionView } from "./views/reflection";
import { resultView } from "./views/result";
import { stepsView } from "./views/steps";
import type { Request } from "./worker/building";

const VIEWS = {
  Result: resultView,
  Diff: diffView,
  Steps: stepsView,
  Graph: graphView,
  Reflection: reflectionView,
  Check: checkView,
};
const TYPING_PAUSE_MS = 200;

export class Session {
  /** Absent while the result is not that of the state. */
  output?: Binary;

  private readonly settings = defaultSettings();
  // Absent after an edit, until it is asked for: a long text takes a while to join.
  private source?: Source = "";
  private isListed = true;
  private hasChoices = false;
  private isCancelled = false;
  private timer?: number;

  private readonly buildLane = new Lane(() => this.showActivity());
  private readonly viewLane = new Lane(() => this.showActivity());
  private readonly controls = new Controls(this.settings, () => this.change());
  private readonly editor = new Editor(() => {
    this.source = undefined;
    this.isListed = true;
    this.change();
  });
  private readonly tabs = new Tabs(VIEWS, this.viewLane, (tab) => {
    this.settings.tab = tab;
    keep(() => this.state);
  });

  get state(): State {
    return { ...this.settings, source: (this.source ??= this.editor.text) };
  }

  load({ source, ...settings }: State): void {
    Object.assign(this.settings, settings);
    this.source = source;
    this.isListed = typeof source === "string";
    this.editor.load(typeof source === "string" ? source : "");
    this.controls.show();
    this.change(0);
    this.tabs.select(settings.tab);
  }

  cancelOrResume(): void {
    if (this.isCancelled) return this.change(0);
    this.isCancelled = true;
    this.buildLane.cancel();
    this.viewLane.cancel();
    if (!this.output) find("status").textContent = "Cancelled";
  }

  private change(delay = TYPING_PAUSE_MS): void {
    keep(() => this.state);
    this.isCancelled = false;
    this.output = undefined;
    find<HTMLButtonElement>("download").disabled = true;
    find("status").textContent = "Working…";
    this.tabs.show(undefined);
    this.buildLane.cancel();
    this.viewLane.cancel();
    clearTimeout(this.timer);
    this.timer = setTimeout(() => void this.update().catch((error) => this.fail(error)), delay);
  }

  private async update(): Promise<void> {
    const { state, buildLane: lane } = this;
    find("name").textContent = inputName(state);
    if (!this.hasChoices) {
      const { environments, passes } = await lane.run("choices");
      this.controls.offer(environments, passes);
      this.hasChoices = true;
    }

    const flags = flagsOf(state);
    const validation = { beforeHlslLegalization: flags.includes("--legalize-hlsl") };
    const options = { env: state.env || undefined, strictFloat: state.strictFloat, validation };
    const request: Request = { source: state.source, flags, constants: {}, options };
    const input = await lane.run("examine", request);
    if (!this.isListed && input.size) {
      this.editor.load(await lane.run("disassemble", state.source));
      this.isListed = true;
    }
    this.editor.mark(input.problems);
    find("input-size").textContent = input.size ? describeSize(input.size) : "";
    if (input.constants) this.controls.showConstants(input.constants);
    for (const { specId } of input.constants ?? []) {
      if (state.constants[specId]) request.constants[specId] = state.constants[specId];
    }
    find("command").textContent = commandFor(state, request.constants);

    const { output, size, warnings, milliseconds } = await lane.run("build", request);
    this.output = output;
    find<HTMLButtonElement>("download").disabled = false;
    showText(find("failure"), "");
    showText(find("warnings"), warnings.slice(0, MOST_ROWS).join("\n"));
    find("status").textContent =
      `${describeChange(input.size ?? size, size)} in ${Math.ceil(milliseconds)} ms`;
    this.tabs.show({ request, output });
  }

  private fail(error: unknown): void {
    if (error instanceof Cancelled) return;
    showText(find("failure"), messageOf(error));
    showText(find("warnings"), "");
    find("status").textContent = "No result";
  }

  private showActivity(): void {
    const isBusy = this.buildLane.isBusy || this.viewLane.isBusy;
    if (isBusy) this.isCancelled = false;
    showText(find("cancel"), isBusy ? "Cancel" : this.isCancelled ? "Run again" : "");
  }
}
