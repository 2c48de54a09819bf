import type { Binary } from "spur-spirv";
import type { Lane } from "../lane";
import type { Request } from "../worker/building";

export interface Built {
  request: Request;
  output: Binary;
}

export interface ViewContext {
  lane: Lane;
  /** Does the work that a control of the view asks for, and shows its failure. */
  attempt(work: () => Promise<void>): void;
}

export interface View {
  parts: HTMLElement[];
  show(built: Built): Promise<void>;
}
