// The worker: does the job that a message names, and replies.
import { check, disassemble, environments, passes, reflect } from "spur-spirv";
import { build, examine } from "./building";
import { compare } from "./comparing";
import { draw } from "./drawing";
import { compareStep, findSteps } from "./stepping";

const jobs = {
  choices: async () => ({ environments: await environments(), passes: await passes() }),
  build,
  check,
  compare,
  compareStep,
  disassemble,
  draw,
  examine,
  findSteps,
  reflect,
};

export type Jobs = typeof jobs;
export type Reply = { value: unknown } | { error: string };

onmessage = async ({ data }: MessageEvent<{ name: keyof Jobs; args: never[] }>) => {
  try {
    const job: (...args: never[]) => unknown = jobs[data.name];
    postMessage({ value: await job(...data.args) });
  } catch (error) {
    postMessage({ error: error instanceof Error ? error.message : String(error) });
  }
};
