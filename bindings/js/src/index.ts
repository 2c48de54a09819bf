// Spur's functions. Each works on the calling thread, and rejects with a SpurError.
import { call } from "./engine.js";
import type { Diagnostic } from "./error.js";
import type * as In from "./options.js";
import type { Reflection } from "./reflection.js";
import type * as Out from "./reports.js";

export * from "./error.js";
export type * from "./options.js";
export type * from "./reflection.js";
export type * from "./reports.js";

/** Validates the module, runs passes such as "-O" and "--strip-debug", and validates the result. */
export function optimize(
  module: In.Module,
  passes: readonly string[],
  options?: In.OptimizeOptions,
): Promise<Out.Binary> {
  return call("optimize", module, passes, options);
}

export function assemble(
  text: string | In.Bytes,
  options?: In.AssembleOptions,
): Promise<Out.Binary> {
  return call("assemble", text, options);
}

/** The module need not be valid. */
export function disassemble(module: In.Module, options?: In.DisassembleOptions): Promise<string> {
  return call("disassemble", module, options);
}

/** Gives the errors, of which a valid module has none. */
export function validate(module: In.Module, options?: In.ValidateOptions): Promise<Diagnostic[]> {
  return call("validate", module, options);
}

export function link(modules: readonly In.Module[], options?: In.LinkOptions): Promise<Out.Binary> {
  return call("link", modules, options);
}

/** Fixes those constants and runs the passes, after "-O" if they hold no recipe. */
export function specialize(
  module: In.Module,
  constants: In.Constants,
  passes: readonly string[] = [],
  options?: In.OptimizeOptions,
): Promise<Out.Binary> {
  return call("specialize", module, constants, passes, options);
}

/** Optimizes the stages of a graphics pipeline together, and gives them in the order they came. */
export async function pipeline(
  stages: readonly In.Module[],
  passes: readonly string[] = [],
  options: In.PipelineOptions = {},
): Promise<Out.OptimizedStage[]> {
  const { constants, entryPoints, dropOtherStages, ...others } = options;
  return call("pipeline", stages, passes, constants, { entryPoints, dropOtherStages }, others);
}

/** Lists what the module takes from its host, with the resources of one entry point or the first. */
export function reflect(module: In.Module, options?: { entryPoint?: string }): Promise<Reflection> {
  return call("reflect", module, options);
}

/** Runs both modules on the same inputs, and compares what they do. "same" is evidence, not proof. */
export function check(
  before: In.Module,
  after: In.Module,
  options?: In.CheckOptions,
): Promise<Out.CheckReport> {
  return call("check", before, after, options);
}

/** Runs a module with no GPU. A fault of the shader is in the report. */
export function run(module: In.Module, options?: In.RunOptions): Promise<Out.RunReport> {
  return call("run", module, options);
}

/** Those that have a SpecId, in its order. */
export function specConstants(module: In.Module): Promise<Out.SpecConstant[]> {
  return call("specConstants", module);
}

/** Gives the assembly of both with matching ids. Each line begins with a space, "-" or "+". */
export function diff(
  before: In.Module,
  after: In.Module,
  options?: In.DiffOptions,
): Promise<string> {
  return call("diff", before, after, options);
}

/** In Graphviz's DOT language. */
export function controlFlowGraph(module: In.Module, options?: In.GraphOptions): Promise<string> {
  return call("controlFlowGraph", module, options);
}

export function statistics(module: In.Module): Promise<Out.Statistics> {
  return call("statistics", module);
}

/** Every pass and recipe. */
export function passes(): Promise<Out.PassDescription[]> {
  return call("passes");
}

export function environments(): Promise<In.TargetEnv[]> {
  return call("environments");
}

export function version(): Promise<string> {
  return call("version");
}
