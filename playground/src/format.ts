import type { Size } from "./worker/building";

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

export function describeSize({ bytes, instructions }: Size): string {
  return `${counted(bytes, "byte")}, ${counted(instructions, "instruction")}`;
}

export function describeChange(before: Size, after: Size): string {
  const percent = Math.round((after.bytes / before.bytes - 1) * 100);
  const share = `${percent < 0 ? "−" : "+"}${Math.abs(percent)}%`;
  return `${before.bytes.toLocaleString("en")} → ${counted(after.bytes, "byte")} (${share})`;
}
