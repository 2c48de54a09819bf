// Builds elements. Strings only ever become text nodes, so nothing in a module can become markup.

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<Omit<HTMLElementTagNameMap[Tag], "innerHTML" | "outerHTML">> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function find<Found extends HTMLElement = HTMLElement>(id: string): Found {
  return document.getElementById(id) as Found;
}

/** Hides the element if there is no text. */
export function showText(target: HTMLElement, text: string): void {
  target.textContent = text;
  target.hidden = !text;
}

/** More rows than this would make the page slow, and nobody reads them. */
export const MOST_ROWS = 200;

export function table(caption: string, headings: string[], rows: string[][]): HTMLTableElement {
  const row = (tag: "th" | "td", cells: string[]) =>
    element("tr", {}, ...cells.map((cell) => element(tag, {}, cell)));
  const rest = rows.length > MOST_ROWS ? ` (the first ${MOST_ROWS} of ${rows.length})` : "";
  return element(
    "table",
    {},
    element("caption", {}, caption + rest),
    element("thead", {}, row("th", headings)),
    element("tbody", {}, ...rows.slice(0, MOST_ROWS).map((cells) => row("td", cells))),
  );
}

let noticeTimer: number | undefined;

export function notify(text: string): void {
  find("notice").textContent = text;
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => (find("notice").textContent = ""), 2000 + 60 * text.length);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export async function copy(what: string, text: string): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
    notify(`The ${what} is copied.`);
  } catch {
    prompt(`The page may not use the clipboard, so copy the ${what} from here.`, text);
  }
}

export function download(name: string, contents: BlobPart): void {
  const href = URL.createObjectURL(new Blob([contents], { type: "application/octet-stream" }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
