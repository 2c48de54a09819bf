// What Emscripten makes of native/.
import type { Diagnostic, ErrorKind } from "./error.js";

export type Outcome = { value: unknown } | { kind: ErrorKind; diagnostic: Diagnostic };
export type Native = Record<string, (...args: unknown[]) => Outcome>;

export default function create(settings: {
  instantiateWasm(imports: WebAssembly.Imports, done: (it: WebAssembly.Instance) => void): void;
}): Promise<Native>;
