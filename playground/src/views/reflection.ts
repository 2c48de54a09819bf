// What the result takes from its host.
import type { Declaration, Reflection, ResourceUse } from "spur-spirv";
import { element, table } from "../dom";
import type { View, ViewContext } from "./view";

const MOST_TABLES = 40;

function typeOf({ types }: Reflection, { type, array = [], array_size_is_literal }: Declaration) {
  const lengths = array.map((it, i) => `[${array_size_is_literal?.[i] ? it || "" : `%${it}`}]`);
  return (types?.[type]?.name ?? type) + lengths.reverse().join("");
}

function placeOf({ set = 0, binding, location }: ResourceUse): string {
  if (binding !== undefined) return `set ${set}, binding ${binding}`;
  return location === undefined ? "" : `location ${location}`;
}

function accessOf({ reads, writes }: ResourceUse): string {
  return [reads && "read", writes && "write"].filter(Boolean).join(", ") || "size";
}

function byPlace(a: ResourceUse, b: ResourceUse): number {
  const key = (it: ResourceUse) => `${it.binding === undefined ? it.kind : ""} ${placeOf(it)}`;
  return key(a).localeCompare(key(b), "en", { numeric: true });
}

function* tablesOf(reflection: Reflection): Generator<HTMLElement> {
  const structs = new Set<string>();
  for (const { mode, name, resources = [] } of reflection.usage ?? []) {
    const rows = resources
      .sort(byPlace)
      .map((it) => [
        it.name,
        it.kind,
        placeOf(it),
        accessOf(it),
        typeOf(reflection, it),
        String(it.block_size ?? ""),
      ]);
    yield table(
      `Used by ${mode} ${name}`,
      ["Name", "Kind", "Place", "Access", "Type", "Bytes"],
      rows,
    );
    for (const { type } of resources) structs.add(type);
  }
  const constants = reflection.specialization_constants?.map((it) =>
    [it.name, it.id, it.type, it.default_value].map(String),
  );
  if (constants)
    yield table("Specialization constants", ["Name", "SpecId", "Type", "Default"], constants);
  // The set grows as it is read.
  for (const key of structs) {
    const { name, members } = reflection.types?.[key] ?? {};
    if (!members) continue;
    const rows = members.map((it) => [
      it.name,
      typeOf(reflection, it),
      String(it.offset ?? ""),
      String(it.array_stride ?? it.matrix_stride ?? ""),
    ]);
    yield table(`struct ${name}`, ["Member", "Type", "Offset", "Stride"], rows);
    for (const { type } of members) structs.add(type);
  }
}

export function reflectionView({ lane }: ViewContext): View {
  const page = element("div", { className: "scroll fill", tabIndex: 0 });
  return {
    parts: [page],
    async show({ output }) {
      const reflection = await lane.run("reflect", output);
      page.replaceChildren(reflection.usage?.length ? "" : "The module has no entry point.");
      for (const made of tablesOf(reflection)) {
        if (page.childElementCount === MOST_TABLES)
          return page.append("spur reflect lists the rest.");
        page.append(made);
      }
    },
  };
}
