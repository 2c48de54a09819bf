// For javascript.py: prints the CPU seconds of -O on each module that the standard input names.
import { readFileSync } from "node:fs";
import { optimize, SpurError } from "spur-spirv";

async function cpuSeconds(module) {
  const start = process.cpuUsage();
  try {
    await optimize(module, ["-O"], { validateOutput: false, onWarning() {} });
  } catch (error) {
    if (error instanceof SpurError) return Infinity;
    throw error;
  }
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1e6;
}

const modules = JSON.parse(readFileSync(0, "utf8")).map((path) => readFileSync(path));
const best = modules.map(() => Infinity);
// The engine compiles the hot code again during the first rounds.
for (let round = 0; round < Number(process.argv[2]); ++round) {
  for (const [i, module] of modules.entries())
    best[i] = Math.min(best[i], await cpuSeconds(module));
}
console.log(JSON.stringify(best));
