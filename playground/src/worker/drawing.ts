import { controlFlowGraph, statistics, type Module } from "spur-spirv";

// Graphviz takes minutes beyond this, and the page would stall on the picture.
const MOST_DOT_BYTES = 300_000;

/** Draws one of the module's functions, or else all. There is no picture if it would be too large. */
export async function draw(module: Module, wanted: string, instructions: boolean) {
  const functions = (await statistics(module)).functions.map(({ name }) => name);
  const chosen = functions.includes(wanted) ? wanted : "";
  // A name that is missing, or not unique, ends with the id.
  const selector = /%\d+$/.exec(chosen)?.[0] ?? chosen;
  const dot = await controlFlowGraph(module, { function: selector, instructions });
  if (dot.length > MOST_DOT_BYTES) return { functions, chosen };

  const address = new URL("graphviz.js", import.meta.url).href;
  const graphviz = await ((await import(address)) as typeof import("./graphviz")).instance();
  // With no fonts at hand, Graphviz knows the widths of only a few.
  const measurable = dot.replace(/^( *\w+ \[fontname=)monospace/gm, "$1Courier");
  const svg = graphviz.renderString(measurable, {
    format: "svg",
    graphAttributes: { bgcolor: "transparent" },
  });
  return { functions, chosen, svg };
}
