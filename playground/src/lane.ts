// Runs jobs in a worker, one at a time. Only ending a worker stops WebAssembly.
import type { Jobs, Reply } from "./worker/main";

export class Cancelled extends Error {}

export class Lane {
  private worker?: Worker;
  private reject?: (reason: Error) => void;

  constructor(private readonly onChange: () => void) {}

  get isBusy(): boolean {
    return this.reject !== undefined;
  }

  /** A job that is still running is cancelled. */
  run<Name extends keyof Jobs>(name: Name, ...args: Parameters<Jobs[Name]>) {
    this.cancel();
    const worker = (this.worker ??= new Worker(new URL("worker.js", import.meta.url), {
      type: "module",
    }));
    return new Promise<Awaited<ReturnType<Jobs[Name]>>>((resolve, reject) => {
      this.reject = reject;
      worker.onerror = () => this.stop(new Error("The worker could not be started, or crashed."));
      worker.onmessage = ({ data }: MessageEvent<Reply>) => {
        this.reject = undefined;
        this.onChange();
        if ("error" in data) reject(new Error(data.error));
        else resolve(data.value as Awaited<ReturnType<Jobs[Name]>>);
      };
      worker.postMessage({ name, args });
      this.onChange();
    });
  }

  cancel(): void {
    if (this.isBusy) this.stop(new Cancelled());
  }

  private stop(reason: Error): void {
    if (this.worker) this.worker.onmessage = this.worker.onerror = null;
    this.worker?.terminate();
    this.reject?.(reason);
    this.worker = this.reject = undefined;
    this.onChange();
  }
}
