// Finds the passes that change the module, by stopping the optimizer after more and more of them.
import type { Binary } from "spur-spirv";
import { transform, type Request } from "./building";
import { compare } from "./comparing";

export interface Step {
  /** As for --bisect-limit. Step 0 fixes the specialization constants. */
  limit: number;
  title: string;
}

interface Stop extends Step {
  module: Binary;
  isEnd: boolean;
}

const HEADER_BYTES = 20;
const BUDGET_MS = 1000;

async function stopAt(request: Request, limit: number): Promise<Stop> {
  let title: string | undefined;
  const module = await transform(request, {
    bisectLimit: limit,
    validateOutput: false,
    onWarning() {},
    onBisectStop: (pass, place) => (title = `${pass}, on ${place}`),
  });
  // Where nothing is left out, no pass is named.
  return {
    limit,
    module,
    isEnd: !title,
    title: title ?? `the end of ${request.flags.at(-1) ?? "-O"}`,
  };
}

function isSame({ module: a }: Stop, { module: b }: Stop): boolean {
  return a.length === b.length && a.every((byte, i) => i < HEADER_BYTES || byte === b[i]);
}

// Most passes change nothing, so it strides ahead and then bisects.
async function nextChange(request: Request, from: Stop): Promise<Stop | undefined> {
  let low = from;
  let high = from;
  for (let stride = 1; isSame(from, high); stride *= 2) {
    if (high.isEnd) return undefined;
    low = high;
    high = await stopAt(request, low.limit + stride);
  }
  while (high.limit - low.limit > 1) {
    const middle = await stopAt(request, (low.limit + high.limit) >> 1);
    if (isSame(from, middle)) low = middle;
    else high = middle;
  }
  return high;
}

/** The steps after `last`: as many as it finds in a moment, and at least one if there is any. */
export async function findSteps(request: Request, last?: Step) {
  const steps: Step[] = [];
  if (!last && Object.keys(request.constants).length)
    steps.push({ limit: 0, title: "specialization constants" });
  const deadline = performance.now() + BUDGET_MS;
  let stop: Stop | undefined = await stopAt(request, last?.limit ?? 0);
  while ((stop = await nextChange(request, stop))) {
    steps.push({ limit: stop.limit, title: stop.title });
    if (performance.now() > deadline) break;
  }
  return { steps, isComplete: stop?.isEnd ?? true };
}

export async function compareStep(request: Request, { limit }: Step) {
  const before = limit === 0 ? request.source : (await stopAt(request, limit - 1)).module;
  return compare(before, (await stopAt(request, limit)).module);
}
