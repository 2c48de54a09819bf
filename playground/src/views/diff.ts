import { Sides } from "./sides";
import type { View, ViewContext } from "./view";

export function diffView({ lane }: ViewContext): View {
  const sides = new Sides();
  return {
    parts: [sides.element],
    async show({ request, output }) {
      sides.show(await lane.run("compare", request.source, output));
    },
  };
}
