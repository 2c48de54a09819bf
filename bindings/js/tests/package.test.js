// Installs the packed archive outside the checkout, and uses it as the manual says.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { environments, version } from "spur-spirv";
import { compile, DOUBLER, example, execute, load, program, root, save } from "./support.js";

const archive = join(root, `build/packages/spur-spirv-${await version()}.tgz`);
save("package.json", '{ "type": "module" }');
execute("npm", ["install", "--offline", "--no-audit", archive]);
save("shader.spv", example("lighting.frag"));
save("double.spv", compile("double.comp", DOUBLER));

test("the archive is under 1.5 MB", () => {
  assert.ok(load(archive).length < 1_500_000);
});

test("the manual's examples run", () => {
  for (const page of ["README.md", "docs/javascript.md"]) {
    const blocks = [...readFileSync(join(root, page), "utf8").matchAll(/^```js\n(.*?)^```/gms)];
    assert.ok(blocks.length > 0);
    for (const [, code] of blocks) execute("node", [save("example.mjs", code)]);
  }
  assert.deepEqual(load("shader.opt.spv"), program("opt", "-O", "shader.spv", "-o", "-"));
});

test("it works in a worker", () => {
  save(
    "worker.js",
    'import { passes } from "spur-spirv"; console.log((await passes()).at(-1).flag);',
  );
  const main = 'import { Worker } from "node:worker_threads"; new Worker("./worker.js");';
  assert.equal(String(execute("node", [save("main.js", main)])), "-Os\n");
});

test("its types take what is right and refuse what is wrong", async () => {
  save(
    "typed.ts",
    `import { optimize, type TargetEnv } from "spur-spirv";
    export const all: TargetEnv[] = ${JSON.stringify(await environments())};
    export const bytes: Uint8Array = await optimize("", ["-O"], { env: "vulkan1.3" });
    // @ts-expect-error
    await optimize(bytes, ["-O"], { env: "vulkan9" });`,
  );
  const flags = ["--strict", "--noEmit", "--module", "nodenext", "--lib", "es2022"];
  assert.equal(String(execute(join(root, "node_modules/.bin/tsc"), [...flags, "typed.ts"])), "");
});
