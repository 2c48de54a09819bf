// All that the user has chosen or typed: what a reload keeps and a link holds.
import type { TargetEnv } from "spur-spirv";

export interface Settings {
  name: string;
  env: TargetEnv | "";
  recipe: string;
  /** Flags, as on a command line. */
  passes: string;
  strictFloat: boolean;
  /** By SpecId. */
  constants: Record<string, string>;
  tab: string;
}

/** A binary stays as it came until its assembly is edited, since assembling changes its ids. */
export type Source = string | Uint8Array<ArrayBuffer>;

export interface State extends Settings {
  source: Source;
}

export function defaultSettings(): Settings {
  return {
    name: "shader.spvasm",
    env: "",
    recipe: "-O",
    passes: "",
    strictFloat: false,
    constants: {},
    tab: "Result",
  };
}

export function sourceOf(file: Uint8Array<ArrayBuffer>): Source {
  // Every module's header has a null, and no assembly does.
  if (file.includes(0)) return file;
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(file);
  } catch {
    return file;
  }
}

export function inputName({ name, source }: State): string {
  return typeof source === "string" ? name.replace(/\.spv$/, ".spvasm") : name;
}

export function outputName({ name }: State): string {
  return `${name.replace(/\.spv(asm)?$/, "")}.opt.spv`;
}
