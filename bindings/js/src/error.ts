export type ErrorKind =
  | "invalid-binary"
  | "invalid-text"
  | "invalid-module"
  | "invalid-argument"
  | "limit-exceeded"
  | "internal";

/** A place in the shader's source, from the module's debug information. */
export interface SourceLocation {
  file: string;
  line: number;
  /** 0 if it is unknown. */
  column: number;
  /** That line, if the module embeds its source. */
  text: string;
}

export interface Diagnostic {
  message: string;
  /** Which input it is about, as in "modules[1]", where a function takes several. */
  input?: string;
  /** In assembly, from 1. */
  line?: number;
  /** From 1, in bytes of UTF-8. */
  column?: number;
  /** In the binary, from 0. */
  word?: number;
  /** Only `validate` gives this and the following fields. */
  vuid?: string;
  instruction?: string;
  function?: string;
  source?: SourceLocation;
}

function describe({ input, line, word, message }: Diagnostic): string {
  const place = line ? `line ${line}` : word && `word ${word}`;
  return [input, place, message].filter(Boolean).join(": ");
}

/** What every function rejects with. */
export class SpurError extends Error {
  override name = "SpurError";

  constructor(
    readonly kind: ErrorKind,
    readonly diagnostics: Diagnostic[],
    options?: { cause?: unknown },
  ) {
    super(diagnostics.map(describe).join("\n"), options);
  }
}
