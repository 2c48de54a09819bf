import * as spur from "spur-spirv";
import type { Source } from "../state";

export interface Request {
  source: Source;
  flags: string[];
  constants: Record<string, string>;
  options: { env?: spur.TargetEnv; strictFloat: boolean; validation: spur.ValidationRules };
}

export interface Size {
  bytes: number;
  instructions: number;
}

export async function sizeOf(module: spur.Module): Promise<Size> {
  const { sections } = await spur.statistics(module);
  const sum = (key: keyof Size) => sections.reduce((total, it) => total + it[key], 0);
  return { bytes: sum("bytes"), instructions: sum("instructions") };
}

/** What can be said of the input alone. The size and the constants need it to decode. */
export async function examine({ source, options: { env, validation } }: Request) {
  let problems = await spur.validate(source, { env, validation });
  if (problems.length && typeof source !== "string") {
    // Only the assembly, which the editor shows, has lines.
    const located = await spur.disassemble(source).then(
      (text) => spur.validate(text, { env, validation }),
      () => [],
    );
    if (located.length) problems = located;
  }
  const size = await sizeOf(source).catch(() => undefined);
  return { problems, size, constants: await spur.specConstants(source).catch(() => undefined) };
}

export function transform(
  { source, flags, constants, options }: Request,
  more: spur.OptimizeOptions,
) {
  return Object.keys(constants).length
    ? spur.specialize(source, constants, flags, { ...options, ...more })
    : spur.optimize(source, flags, { ...options, ...more });
}

export async function build(request: Request) {
  const warnings: string[] = [];
  const start = performance.now();
  const output = await transform(request, { onWarning: (message) => warnings.push(message) });
  const milliseconds = performance.now() - start;
  return { output, warnings, milliseconds, size: await sizeOf(output) };
}
