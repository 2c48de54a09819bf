// What the functions give.
import type { SourceLocation } from "./error.js";

/** A module in the little-endian order, with a buffer of its own. */
export type Binary = Uint8Array<ArrayBuffer>;

export interface StageSize {
  /** What it hands to the next stage. */
  locations: number;
  components: number;
  instructions: number;
}

export interface OptimizedStage {
  /** As in "vertex" and "tessellation control". */
  kind: string;
  module: Binary;
  before: StageSize;
  after: StageSize;
}

export interface NamedValue {
  /** As in "'lights' (set 0, binding 2), byte 16". */
  place: string;
  value: string;
}

export interface CodePlace {
  instruction: string;
  source?: SourceLocation;
}

export interface Difference {
  entryPoint: string;
  /** The output that differs, or else what the second module does wrong. */
  what: string;
  before?: string;
  after?: string;
  placeBefore?: CodePlace;
  placeAfter?: CodePlace;
  inputs: NamedValue[];
}

export type CheckReport = { runs: number; blocksReached: number; blocks: number } & (
  | { verdict: "same" }
  | { verdict: "differs"; difference: Difference }
  | { verdict: "undecided"; reason: string }
);

export interface RunReport {
  /** What it wrote, other than to the buffers that were given. */
  outputs: NamedValue[];
  /** The places in those buffers where it left an undefined value. */
  undefined: string[];
  /** Why it ended before its time. */
  fault?: {
    kind: "undefined-behaviour" | "out-of-steps" | "unsupported";
    message: string;
    invocation: number;
    place?: CodePlace;
  };
  steps: number;
}

export interface SpecConstant {
  specId: number;
  /** Empty if it has none. */
  name: string;
  /** As in "bool", "uint32" and "float16". */
  type: string;
  defaultValue: string;
}

export interface Share {
  name: string;
  instructions: number;
  bytes: number;
}

export interface Statistics {
  version: string;
  generator: string;
  idBound: number;
  /** They add up to the module. */
  sections: Share[];
  /** Largest first, as are the opcodes. */
  functions: Share[];
  opcodes: Share[];
}

export interface PassDescription {
  flag: string;
  /** As in "<n>", or "[<n>]" if it is optional; empty for none. */
  argument: string;
  summary: string;
}
