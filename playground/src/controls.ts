// The controls of the settings. They change the object that they are given.
import type { PassDescription, SpecConstant, TargetEnv } from "spur-spirv";
import { element, find, MOST_ROWS } from "./dom";
import type { Settings } from "./state";

export class Controls {
  private readonly env = find<HTMLSelectElement>("env");
  private readonly recipe = find<HTMLSelectElement>("recipe");
  private readonly passes = find<HTMLInputElement>("passes");
  private readonly strictFloat = find<HTMLInputElement>("strict-float");
  private knownPasses: PassDescription[] = [];
  private shownConstants = "";

  constructor(
    private readonly settings: Settings,
    private readonly onChange: () => void,
  ) {
    for (const control of [this.env, this.recipe, this.passes, this.strictFloat])
      control.oninput = () => this.read();
  }

  offer(environments: TargetEnv[], passes: PassDescription[]): void {
    this.env.append(...environments.map((name) => new Option(name)));
    this.knownPasses = passes;
    this.show();
  }

  show(): void {
    this.env.value = this.settings.env;
    this.recipe.value = this.settings.recipe;
    this.passes.value = this.settings.passes;
    this.strictFloat.checked = this.settings.strictFloat;
    this.shownConstants = "";
    this.suggestPasses();
  }

  showConstants(constants: SpecConstant[]): void {
    // Making the controls again would take the focus from the one in use.
    const shown = JSON.stringify(constants);
    if (shown === this.shownConstants) return;
    this.shownConstants = shown;
    const labels = constants
      .slice(0, MOST_ROWS)
      .map((it) =>
        element(
          "label",
          { className: "code" },
          it.name || `SpecId ${it.specId}`,
          this.controlFor(it),
        ),
      );
    find("constants").hidden = !constants.length;
    find("constants").replaceChildren(
      element("span", { className: "note" }, "Specialize"),
      ...labels,
    );
  }

  private read(): void {
    this.settings.env = this.env.value as Settings["env"];
    this.settings.recipe = this.recipe.value;
    this.settings.passes = this.passes.value;
    this.settings.strictFloat = this.strictFloat.checked;
    this.suggestPasses();
    this.onChange();
  }

  // A suggestion replaces the whole field, so each begins with the words that are finished.
  private suggestPasses(): void {
    const finished = this.passes.value.replace(/\S*$/, "");
    const options = this.knownPasses.map(({ flag, argument, summary }) => {
      const needsValue = argument && !argument.startsWith("[");
      return new Option(summary, finished + flag + (needsValue ? "=" : ""));
    });
    find("pass-list").replaceChildren(...options);
  }

  private controlFor({ specId, type, defaultValue }: SpecConstant): HTMLElement {
    const control =
      type === "bool"
        ? element(
            "select",
            {},
            new Option("left open", ""),
            new Option("true"),
            new Option("false"),
          )
        : element("input", { className: "code", placeholder: "left open", spellcheck: false });
    control.title = `SpecId ${specId}: ${type}, ${defaultValue} by default`;
    control.value = this.settings.constants[specId] ?? "";
    control.oninput = () => {
      this.settings.constants[specId] = control.value.trim();
      this.onChange();
    };
    return control;
  }
}
