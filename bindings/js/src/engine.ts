// Loads the WebAssembly on first use, and replaces an instance whose call did not return.
import { SpurError } from "./error.js";
import create, { type Native } from "./spur.js";

let compiled: WebAssembly.Module | undefined;
let starting: Promise<void> | undefined;
let native: Native | undefined;

async function readCode(): Promise<BufferSource> {
  const url = new URL("./spur.wasm", import.meta.url);
  // Unlike an import, this does not make a bundler look for Node's modules.
  if (url.protocol === "file:" && typeof process === "object")
    return new Uint8Array(await process.getBuiltinModule("node:fs/promises").readFile(url));
  const response = await fetch(url);
  if (!response.ok) throw new Error(`cannot load ${url.href}: status ${response.status}`);
  return response.arrayBuffer();
}

async function start(): Promise<void> {
  const code = (compiled ??= await WebAssembly.compile(await readCode()));
  native = await new Promise((resolve, reject) => {
    create({
      instantiateWasm: (imports, done) =>
        void WebAssembly.instantiate(code, imports).then(done).catch(reject),
    }).then(resolve, reject);
  });
}

function explain(thrown: unknown): unknown {
  if (thrown instanceof Error && /call stack size|too much recursion/.test(thrown.message)) {
    const message = "the module is nested too deeply for this engine's stack";
    return new SpurError("limit-exceeded", [{ message }], { cause: thrown });
  }
  if (thrown instanceof WebAssembly.RuntimeError) {
    const message = `internal error: ${thrown.message}`;
    return new SpurError("internal", [{ message }], { cause: thrown });
  }
  return thrown;
}

export async function call<Value>(name: string, ...args: unknown[]): Promise<Value> {
  while (!native) await (starting ??= start().finally(() => (starting = undefined)));
  // While it works, a call from a callback gets an instance of its own.
  const instance = native;
  native = undefined;
  let outcome;
  try {
    outcome = instance[name]!(...args);
  } catch (thrown) {
    // A trap, or a callback that threw, has left its memory in an unknown state.
    throw explain(thrown);
  }
  native = instance;
  if ("value" in outcome) return outcome.value as Value;
  throw new SpurError(outcome.kind, [outcome.diagnostic]);
}
