import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

export const root = resolve(import.meta.dirname, "../../..");
export const programPath = resolve(root, process.env.SPUR ?? "build/spur");
export const folder = mkdtempSync(join(tmpdir(), "spur-js-"));
process.on("exit", () => rmSync(folder, { recursive: true }));

export function execute(command, args, options) {
  return execFileSync(command, args, { cwd: folder, stdio: "pipe", maxBuffer: 1e9, ...options });
}

/** What the native program prints. */
export function program(...args) {
  return new Uint8Array(execute(programPath, args));
}

export function save(name, contents) {
  writeFileSync(join(folder, name), contents);
  return name;
}

export function load(name) {
  return new Uint8Array(readFileSync(resolve(folder, name)));
}

export function compile(name, source, ...flags) {
  const env = { ...process.env, PATH: `${root}/.deps/conda/bin:${process.env.PATH}` };
  execute("glslangValidator", ["-V", ...flags, save(name, source), "-o", `${name}.spv`], { env });
  return load(`${name}.spv`);
}

export function example(path) {
  return compile(path.split("/").at(-1), load(join(root, "examples", path)));
}

export const DOUBLER = `#version 450
layout(constant_id = 7) const float FACTOR = 2;
layout(binding = 0) buffer Values { float values[]; };
void main() { values[gl_GlobalInvocationID.x] *= FACTOR; }`;

export function computeShader(declarations, body) {
  return `OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 1 1 1
${declarations}
%void = OpTypeVoid
%action = OpTypeFunction %void
%main = OpFunction %void None %action
%entry = OpLabel
${body}
OpFunctionEnd
`;
}
