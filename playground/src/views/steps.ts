// What each pass changed. The list grows as the user walks to its end.
import { element } from "../dom";
import type { Request } from "../worker/building";
import type { Step } from "../worker/stepping";
import { Sides } from "./sides";
import type { View, ViewContext } from "./view";

export function stepsView(context: ViewContext): View {
  const previous = element("button", {}, "Previous");
  const next = element("button", {}, "Next");
  const list = element("select", { ariaLabel: "Step", className: "fill" });
  const position = element("span", { className: "note" });
  const sides = new Sides();
  let request: Request;
  let steps: Step[] = [];
  let isComplete = false;

  async function goTo(wanted: number): Promise<void> {
    if (wanted >= steps.length && !isComplete) {
      const found = await context.lane.run("findSteps", request, steps.at(-1));
      isComplete = found.isComplete;
      for (const step of found.steps) list.add(new Option(`${steps.push(step)}. ${step.title}`));
    }
    const index = (list.selectedIndex = Math.max(0, Math.min(wanted, steps.length - 1)));
    const step = steps[index];
    // Disabling a button would drop the keyboard's focus.
    previous.ariaDisabled = String(index === 0);
    next.ariaDisabled = String(isComplete && index >= steps.length - 1);
    position.textContent = step
      ? `${index + 1} of ${steps.length}${isComplete ? "" : " or more"}`
      : "No pass changes this module.";
    sides.element.hidden = !step;
    if (step) sides.show(await context.lane.run("compareStep", request, step));
  }

  const moveBy = (distance: number) => () =>
    context.attempt(() => goTo(list.selectedIndex + distance));
  previous.onclick = moveBy(-1);
  next.onclick = moveBy(1);
  list.onchange = moveBy(0);
  return {
    parts: [
      element("div", { className: "bar heading" }, previous, next, list, position),
      sides.element,
    ],
    show(built) {
      ({ request } = built);
      steps = [];
      isComplete = false;
      list.replaceChildren();
      return goTo(0);
    },
  };
}
