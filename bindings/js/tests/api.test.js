import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import * as spur from "spur-spirv";
import { compile, computeShader, DOUBLER, example, load, root } from "./support.js";

const lighting = example("lighting.frag");
const doubler = compile("double.comp", DOUBLER);
const mistakes = load(join(root, "examples/mistakes.spvasm"));

test("calls may overlap the loading, and take any form of a module", async () => {
  const padded = new Uint8Array(lighting.length + 3);
  padded.set(lighting, 1);
  const forms = [
    lighting.buffer,
    new Uint32Array(lighting.buffer),
    new DataView(padded.buffer, 1, lighting.length),
    Buffer.from(lighting).swap32(),
  ];
  const [expected, ...results] = await Promise.all(
    [lighting, ...forms].map((it) => spur.optimize(it, ["-O"])),
  );
  assert.ok(expected.length < lighting.length / 2);
  assert.equal(expected.buffer.byteLength, expected.length);
  for (const result of results) assert.deepEqual(result, expected);
});

test("bad input is rejected with its cause, and the next call works", async () => {
  const cases = [
    [() => spur.optimize(lighting.slice(0, 1001), ["-O"]), "invalid-binary", /truncated/],
    [() => spur.optimize(new Uint8Array(), ["-O"]), "invalid-binary", /empty/],
    [() => spur.optimize(mistakes, ["-O"]), "invalid-module", /^line 16: .*Float64/],
    [() => spur.assemble("OpNop\n  OpNope"), "invalid-text", /^line 2: .*OpNope/],
    [() => spur.link([lighting, "OpNop\nOpNope"]), "invalid-text", /^modules\[1\]: line 2/],
    [() => spur.optimize(lighting, ["--fast"]), "invalid-argument", /--fast/],
    [() => spur.optimize(lighting, "-O"), "invalid-argument", /passes must be an array/],
    [() => spur.optimize([1, 2], []), "invalid-argument", /module must be a typed array/],
    [() => spur.optimize(null, []), "invalid-argument", /module must be/],
    [() => spur.optimize(lighting, [], null), "invalid-argument", /options must be an object/],
    [() => spur.optimize(lighting, [], { evn: "" }), "invalid-argument", /unknown key 'evn'/],
    [() => spur.optimize(lighting, [], { env: "dx12" }), "invalid-argument", /one of spv1.0/],
    [() => spur.optimize(lighting, [], { strictFloat: "no" }), "invalid-argument", /true or false/],
    [() => spur.optimize(lighting, [], { bisectLimit: -1 }), "invalid-argument", /an integer/],
    [() => spur.optimize(lighting, [], { maxIdBound: 2 ** 32 }), "invalid-argument", /an integer/],
    [() => spur.specialize(doubler, { FACTR: 1 }), "invalid-argument", /FACTOR/],
    [() => spur.specialize(doubler, new Map()), "invalid-argument", /must be an object/],
    [() => spur.run(mistakes, { constants: { 0: 1 } }), "invalid-module", /Float64/],
  ];
  for (const [call, kind, message] of cases) {
    await assert.rejects(call, { name: "SpurError", kind, message });
    assert.deepEqual(await spur.validate(lighting), []);
  }
});

test("validate gives every error with its place", async () => {
  const errors = await spur.validate(mistakes);
  assert.deepEqual(
    errors.map(({ line }) => line),
    [16, 23],
  );
  assert.equal(errors[1].source.text.trim(), "float sum = 1.0 + 1u;");
  const [{ line, column }] = await spur.validate("OpNop\n  OpNope");
  assert.deepEqual([line, column], [2, 3]);
  const [tooMany] = await spur.validate(lighting, { validation: { limits: { structMembers: 2 } } });
  assert.match(tooMany.instruction, /OpTypeStruct/);
});

test("strings keep their characters", async () => {
  const name = 'é "😀" <b>';
  const module = computeShader("", "OpReturn").replace('"main"', JSON.stringify(name));
  assert.equal((await spur.statistics(await spur.assemble(module))).functions[0].name, name);
});

test("a callback may throw, or call the package", async () => {
  const fail = () => assert.fail("from the callback");
  await assert.rejects(spur.optimize(lighting, ["-O"], { onSnapshot: fail }), /from the callback/);
  const texts = [];
  const onSnapshot = (flag, module) => texts.push(spur.disassemble(module));
  const result = await spur.optimize(lighting, ["-O"], { onSnapshot });
  assert.equal(await texts[1], await spur.disassemble(result));
});

test("warnings go to the callback, or else to the console", async (t) => {
  const idle = ["--set-spec-const-default-value=9:1"];
  const warn = t.mock.method(console, "warn", () => {});
  const warnings = [];
  await spur.optimize(lighting, idle, { onWarning: (message) => warnings.push(message) });
  assert.match(warnings[0], /has no/);
  await spur.optimize(lighting, idle);
  assert.deepEqual(
    warn.mock.calls.map((it) => it.arguments.at(-1)),
    warnings,
  );
});

test("run writes into the view that it is given, and nowhere else", async () => {
  const all = new Float32Array([1, 2, 3, 4]);
  const buffers = [{ binding: 0, data: all.subarray(1, 3) }];
  const report = await spur.run(doubler, { workgroups: [2], buffers, constants: { FACTOR: -0 } });
  assert.equal(report.fault, undefined);
  assert.deepEqual([...all], [1, -0, -0, 4]);
  const { fault } = await spur.run(doubler, { workgroups: [3], buffers });
  assert.equal(fault.kind, "undefined-behaviour");
});

test("two bindings of one array see each other's writes", async () => {
  const shader = compile(
    "alias.comp",
    `#version 450
    layout(binding = 0) coherent buffer A { int a[2]; };
    layout(binding = 1) coherent buffer B { int b[2]; };
    layout(push_constant) uniform P { int given; };
    void main() { a[0] = given; b[1] = b[0] + 1; }`,
  );
  const data = new Int32Array(2);
  const buffers = [0, 1].map((binding) => ({ binding, data }));
  await spur.run(shader, { buffers, pushConstants: Int32Array.of(5) });
  assert.deepEqual([...data], [5, 6]);
});

test("check finds a difference, and knows of fixed constants", async () => {
  const tripler = await spur.specialize(doubler, { 7: 3 });
  const { verdict, difference } = await spur.check(doubler, tripler);
  assert.equal(verdict, "differs");
  assert.notEqual(difference.before, difference.after);
  const options = { constants: { 7: 3 }, maxSteps: 100_000n };
  assert.equal((await spur.check(doubler, tripler, options)).verdict, "same");
});

test("control flow may nest as deeply as SPIR-V allows", async () => {
  const levels = [...Array(1000).keys()];
  const opening = levels.map(
    (i) => `OpSelectionMerge %m${i} None\nOpBranchConditional %c %t${i} %m${i}\n%t${i} = OpLabel`,
  );
  const closing = levels.toReversed().map((i) => `OpBranch %m${i}\n%m${i} = OpLabel`);
  const module = computeShader(
    "%bool = OpTypeBool\n%c = OpSpecConstantTrue %bool",
    [...opening, ...closing, "OpReturn"].join("\n"),
  );
  const result = await spur.optimize(module, ["-O"]);
  assert.equal((await spur.check(module, result, { maxSteps: 1e5 })).verdict, "same");
});
