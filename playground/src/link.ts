// The state in a link's fragment, which a browser sends to no server: a line of JSON and then the
// source, deflated, in base64url.
import { defaultSettings, sourceOf, type Settings, type State } from "./state";

// Browsers refuse addresses of 1 or 2 MiB.
const MOST_PACKED_BYTES = 700_000;
const MOST_UNPACKED_BYTES = 32_000_000;

async function pipe(input: Blob, through: GenericTransformStream, limit: number) {
  let size = 0;
  const guard = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, next) {
      if ((size += chunk.length) > limit) next.terminate();
      else next.enqueue(chunk);
    },
  });
  const output = await new Response(
    input.stream().pipeThrough(through).pipeThrough(guard),
  ).arrayBuffer();
  if (size > limit) throw new Error("This module is too large for a link; save it instead.");
  return new Uint8Array(output);
}

export async function toFragment({ source, ...settings }: State): Promise<string> {
  const whole = new Blob([JSON.stringify(settings), "\n", source]);
  const limit = whole.size > MOST_UNPACKED_BYTES ? 0 : MOST_PACKED_BYTES;
  const packed = await pipe(whole, new CompressionStream("deflate"), limit);
  const base64 = btoa(Array.from(packed, (byte) => String.fromCharCode(byte)).join(""));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

// Anyone may have written the link, so only fields of the right type are taken.
function settingsOf(given: Record<string, unknown>): Settings {
  const settings = defaultSettings();
  for (const [key, value] of Object.entries(settings)) {
    if (typeof given[key] === typeof value) Object.assign(settings, { [key]: given[key] });
  }
  const constants = Object.entries(settings.constants);
  settings.constants = Object.fromEntries(constants.filter(([, it]) => typeof it === "string"));
  return settings;
}

export async function fromFragment(fragment: string): Promise<State> {
  try {
    const base64 = fragment.replaceAll("-", "+").replaceAll("_", "/");
    const packed = new Blob([Uint8Array.from(atob(base64), (it) => it.charCodeAt(0))]);
    const whole = await pipe(packed, new DecompressionStream("deflate"), MOST_UNPACKED_BYTES);
    const end = whole.indexOf("\n".charCodeAt(0));
    const given = JSON.parse(new TextDecoder().decode(whole.subarray(0, end))) as Record<
      string,
      unknown
    >;
    return { ...settingsOf(given), source: sourceOf(whole.slice(end + 1)) };
  } catch (cause) {
    throw new Error("The link is damaged or cut short.", { cause });
  }
}
