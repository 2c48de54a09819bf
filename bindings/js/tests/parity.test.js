// The package must give what the native program gives.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import * as spur from "spur-spirv";
import { compile, example, load, program, root } from "./support.js";

const text = (...args) => Buffer.from(program(...args)).toString();
const lighting = example("lighting.frag");
const vertex = example("permutations/surface.vert");
const fragment = example("permutations/surface.frag");

test("optimize gives the same bytes, or fails too, on every text-file test", async () => {
  const files = readdirSync(join(root, "tests/files"), { recursive: true });
  let compared = 0;
  for (const [i, name] of files.filter((it) => it.endsWith(".spvasm")).entries()) {
    const path = join(root, "tests/files", name);
    const recipe = ["-O", "-Os", "--legalize-hlsl"][i % 3];
    const actual = await spur.optimize(load(path), [recipe], { onWarning() {} }).catch((it) => it);
    if (actual instanceof spur.SpurError) {
      assert.notEqual(actual.kind, "internal", name);
      assert.throws(() => program("opt", recipe, path, "-o", "-"), name);
    } else {
      assert.deepEqual(actual, program("opt", recipe, path, "-o", "-"), `${name} ${recipe}`);
      ++compared;
    }
  }
  assert.ok(compared > 100);
});

test("options mean what their flags do", async () => {
  const options = { env: "vulkan1.2", strictFloat: true, preserveBindings: true, bisectLimit: 50 };
  const flags = [
    "--target-env=vulkan1.2",
    "--strict-float",
    "--preserve-bindings",
    "--bisect-limit=50",
  ];
  assert.deepEqual(
    await spur.optimize(lighting, ["-O"], options),
    program("opt", "-O", ...flags, "lighting.frag.spv", "-o", "-"),
  );
});

test("assemble and disassemble", async () => {
  assert.equal(await spur.disassemble(lighting), text("dis", "lighting.frag.spv"));
  assert.equal(
    await spur.disassemble(lighting, { friendlyNames: false, comments: true }),
    text("dis", "--raw-id", "--comment", "lighting.frag.spv"),
  );
  const path = join(root, "examples/mistakes.spvasm");
  assert.deepEqual(
    await spur.assemble(load(path), { env: "vulkan1.1" }),
    program("as", "--target-env=vulkan1.1", path, "-o", "-"),
  );
});

test("specialize", async () => {
  assert.deepEqual(
    await spur.specialize(fragment, { FOG: true, 0: false }),
    program("opt", "--specialize=FOG=true", "--specialize=0=false", "surface.frag.spv", "-o", "-"),
  );
});

test("pipeline gives the stages in the order they came", async () => {
  program(
    "pipeline",
    "surface.vert.spv",
    "surface.frag.spv",
    "--specialize=LIT=false",
    "--out-dir=linked",
  );
  const stages = await spur.pipeline([fragment, vertex], [], { constants: { LIT: false } });
  assert.deepEqual(
    stages.map(({ kind, module }) => [kind, module]),
    [
      ["fragment", load("linked/surface.frag.spv")],
      ["vertex", load("linked/surface.vert.spv")],
    ],
  );
});

test("pipeline chooses among the entry points of a module", async () => {
  const other = (await spur.disassemble(fragment)).replace('"main"', '"other"');
  const module = await spur.link([vertex, fragment, await spur.assemble(other)]);
  const options = { entryPoints: ["main"], dropOtherStages: true };
  const stages = await spur.pipeline([module], [], options);
  assert.deepEqual(
    stages.map(({ kind }) => kind),
    ["vertex", "fragment"],
  );
  assert.doesNotMatch(await spur.disassemble(stages[0].module), /"other"/);
});

test("link", async () => {
  const caller = join(root, "tests/link/caller.spvasm");
  const flags = ["--target-env", "vulkan1.2", "--no-link", "--glsl-version", "450"];
  const library = compile("library.comp", load(join(root, "tests/link/library.glsl")), ...flags);
  assert.deepEqual(
    await spur.link([load(caller), library]),
    program("link", caller, "library.comp.spv", "-o", "-"),
  );
});

test("reflect, the graph and check", async () => {
  assert.deepEqual(await spur.reflect(lighting), JSON.parse(text("reflect", "lighting.frag.spv")));
  assert.equal(await spur.controlFlowGraph(lighting), text("cfg", "lighting.frag.spv", "-o", "-"));
  program("opt", "-O", "lighting.frag.spv", "-o", "fast.spv");
  const { verdict, runs, blocks_reached, blocks } = JSON.parse(
    text("check", "--format=json", "--effort=1", "lighting.frag.spv", "fast.spv"),
  );
  assert.deepEqual(await spur.check(lighting, load("fast.spv"), { maxSteps: 1e6 }), {
    verdict,
    runs,
    blocksReached: blocks_reached,
    blocks,
  });
});
