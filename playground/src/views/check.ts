// The verdict of running the input and the result in the interpreter.
import type { CheckReport, Difference } from "spur-spirv";
import { element, table } from "../dom";
import { counted } from "../format";
import type { View, ViewContext } from "./view";

const TITLES = { same: "Same", differs: "Differs", undecided: "Undecided" };

function describe({
  entryPoint,
  what,
  before,
  after,
  placeBefore,
  placeAfter,
  inputs,
}: Difference) {
  const sides = [
    ["Before", before ?? "", placeBefore?.instruction ?? ""],
    ["After", after ?? "", placeAfter?.instruction ?? ""],
  ];
  return [
    element("p", {}, `In '${entryPoint}', ${what}`),
    table("Results", ["Module", "Value", "Instruction"], sides),
    table(
      "Inputs",
      ["Place", "Value"],
      inputs.map(({ place, value }) => [place, value]),
    ),
  ];
}

function detailsOf(report: CheckReport): HTMLElement[] {
  if (report.verdict === "differs") return describe(report.difference);
  if (report.verdict === "undecided") return [element("p", {}, report.reason)];
  const reach = `${report.blocksReached} of the input's ${counted(report.blocks, "block")}`;
  return [
    element(
      "p",
      {},
      `Both modules gave the same results in ${counted(report.runs, "run")}, which reached ${reach}.`,
    ),
    element(
      "p",
      { className: "note" },
      "They ran in an interpreter, on inputs that it chose. That is evidence, not proof.",
    ),
  ];
}

export function checkView({ lane }: ViewContext): View {
  const page = element("div", { className: "report scroll fill", tabIndex: 0 });
  return {
    parts: [page],
    async show({ request: { source, constants, options }, output }) {
      page.replaceChildren("Running both modules…");
      const { env, validation } = options;
      const report = await lane.run("check", source, output, { env, validation, constants });
      const title = element(
        "p",
        { className: `verdict ${report.verdict}` },
        TITLES[report.verdict],
      );
      page.replaceChildren(title, ...detailsOf(report));
    },
  };
}
