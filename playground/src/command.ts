// Between the settings and the words of a command line.
import { inputName, outputName, type Settings, type State } from "./state";

export function flagsOf({ recipe, passes }: Settings): string[] {
  // A quote that is not closed stays in its word, which then is refused by name.
  const words = passes.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? [];
  const flags = words.map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, "$1$2"));
  return recipe ? [recipe, ...flags] : flags;
}

function quoted(word: string): string {
  return /^[\w./=:,+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

function asPath(name: string): string {
  return /^[-@]/.test(name) ? `./${name}` : name;
}

/** For a POSIX shell. */
export function commandFor(state: State, constants: Settings["constants"]): string {
  return [
    "spur",
    "opt",
    ...(state.env ? [`--target-env=${state.env}`] : []),
    ...(state.strictFloat ? ["--strict-float"] : []),
    ...Object.entries(constants).map(([id, value]) => `--specialize=${id}=${value}`),
    ...flagsOf(state),
    asPath(inputName(state)),
    "-o",
    asPath(outputName(state)),
  ]
    .map(quoted)
    .join(" ");
}
