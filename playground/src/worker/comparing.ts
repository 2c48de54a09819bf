// Lays a diff out as two columns with the same number of rows.
import { diff, type Module } from "spur-spirv";
import { sizeOf, type Size } from "./building";

/** A row is kept, removed, added, absent on this side, or stands for skipped ones. */
export type Mark = " " | "-" | "+" | "_" | "~";

export interface Column {
  text: string;
  /** A character for each row. */
  marks: string;
  size: Size;
}

const CONTEXT = 3;

class Rows {
  readonly lines: string[] = [];
  readonly marks: Mark[] = [];

  add(mark: Mark, line: string): void {
    this.marks.push(mark);
    this.lines.push(line);
  }

  padTo(other: Rows): void {
    while (this.lines.length < other.lines.length) this.add("_", "");
  }

  column(size: Size): Column {
    return { text: this.lines.join("\n"), marks: this.marks.join(""), size };
  }
}

export async function compare(before: Module, after: Module): Promise<[Column, Column]> {
  const left = new Rows();
  const right = new Rows();
  let kept: string[] = [];
  const addKept = () => {
    left.padTo(right);
    right.padTo(left);
    const skipped = kept.length - 2 * CONTEXT;
    for (const rows of [left, right]) {
      for (const [i, line] of kept.entries()) {
        if (skipped < 2 || i < CONTEXT || i >= CONTEXT + skipped) rows.add(" ", line);
        else if (i === CONTEXT) rows.add("~", `; ${skipped} lines are the same`);
      }
    }
    kept = [];
  };

  const text = await diff(before, after, { header: false, indent: false });
  for (const line of text.split("\n").slice(0, -1)) {
    const mark = line[0] as Mark;
    if (mark === " ") {
      kept.push(line.slice(1));
      continue;
    }
    if (kept.length) addKept();
    (mark === "-" ? left : right).add(mark, line.slice(1));
  }
  addKept();
  return [left.column(await sizeOf(before)), right.column(await sizeOf(after))];
}
