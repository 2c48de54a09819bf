// Keeps each tab's state in IndexedDB, which unlike the other stores has room for a large module.
import { createStore, delMany, get, keys, promisifyRequest } from "idb-keyval";
import { notify } from "./dom";
import type { State } from "./state";

const DELAY_MS = 300;
const LIFETIME_MS = 30 * 24 * 3600 * 1000;

const store = createStore("spur-playground", "tabs");

// A tab's entry in the history outlives a reload, and holds its key, which begins with its time.
const key = typeof history.state === "string" ? history.state : `${Date.now()} ${Math.random()}`;
let pending: (() => State) | undefined;
let timer: number | undefined;
let hasFailed = false;

async function write(state: State): Promise<void> {
  try {
    await store("readwrite", (tabs) => {
      tabs.put(state, key);
      // Otherwise the write would wait for a page that may be closing.
      tabs.transaction.commit();
      return promisifyRequest(tabs.transaction);
    });
    hasFailed = false;
  } catch {
    if (!hasFailed) notify("This browser does not let the page keep your work. Save it.");
    hasFailed = true;
  }
}

function flush(): void {
  if (pending) void write(pending());
  pending = undefined;
}

export function keep(current: () => State): void {
  // This also drops a link's fragment, which would undo the changes at a reload.
  if (history.state !== key || location.hash)
    history.replaceState(key, "", location.pathname + location.search);
  pending = current;
  clearTimeout(timer);
  timer = setTimeout(flush, DELAY_MS);
}

export async function restore(): Promise<State | undefined> {
  try {
    const isOld = (it: string) => it !== key && parseInt(it) < Date.now() - LIFETIME_MS;
    await delMany((await keys<string>(store)).filter(isOld), store);
    return await get<State>(key, store);
  } catch {
    // The first write will say so.
    return undefined;
  }
}

document.addEventListener("visibilitychange", flush);
addEventListener("beforeunload", (event) => {
  flush();
  if (hasFailed) event.preventDefault();
});
