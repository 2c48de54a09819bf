import { element, MOST_ROWS } from "../dom";
import type { Built, View, ViewContext } from "./view";

const TOO_LARGE =
  "This graph is too large to draw. Choose a smaller function, or leave the instructions out.";

export function graphView(context: ViewContext): View {
  const side = element(
    "select",
    { ariaLabel: "Module" },
    new Option("After"),
    new Option("Before"),
  );
  const list = element("select", { ariaLabel: "Function", className: "fill" });
  const instructions = element("input", { type: "checkbox" });
  const fit = element("input", { type: "checkbox", checked: true });
  // As an image, the SVG can run no script and load nothing.
  const picture = element("img", { alt: "The control-flow graph" });
  const canvas = element("div", { className: "graph fitted scroll fill", tabIndex: 0 });
  let built: Built;

  async function draw(): Promise<void> {
    const module = side.value === "After" ? built.output : built.request.source;
    const { functions, chosen, svg } = await context.lane.run(
      "draw",
      module,
      list.value,
      instructions.checked,
    );
    const options = functions.slice(0, MOST_ROWS).map((name) => new Option(name, name));
    list.replaceChildren(new Option("All functions", ""), ...options);
    list.value = chosen;
    URL.revokeObjectURL(picture.src);
    if (svg) picture.src = URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" }));
    canvas.replaceChildren(svg ? picture : TOO_LARGE);
  }

  side.onchange = list.onchange = instructions.onchange = () => context.attempt(draw);
  fit.onchange = () => canvas.classList.toggle("fitted", fit.checked);
  const labels = [
    element("label", {}, instructions, "Instructions"),
    element("label", {}, fit, "Fit"),
  ];
  return {
    parts: [element("div", { className: "bar heading" }, side, list, ...labels), canvas],
    show(latest) {
      built = latest;
      return draw();
    },
  };
}
