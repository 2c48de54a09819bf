// Serves the built site, and opens it in Chromium. A test fails if the page asks for anything from
// elsewhere, or has an error.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { after } from "node:test";
import { chromium } from "playwright-core";
import { execute, root } from "../../bindings/js/tests/support.js";

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };
const FOLDERS = { site: "build/playground", package: "bindings/js/dist" };

// The site is not at the root, since it must work at any path.
const server = createServer(async (request, response) => {
  const [, folder, ...parts] = new URL(request.url, origin).pathname.split("/");
  const name = parts.join("/") || "index.html";
  try {
    const contents = await readFile(join(root, FOLDERS[folder], name));
    response.writeHead(200, { "content-type": TYPES[extname(name)] ?? "application/octet-stream" });
    response.end(contents);
  } catch {
    response.writeHead(404).end();
  }
});
await once(server.listen(0, "127.0.0.1"), "listening");
export const origin = `http://127.0.0.1:${server.address().port}`;

const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? String(execute("which", ["chromium"])).trim(),
  args: ["--disable-gpu", "--disable-quic", "--disable-background-networking"],
});
after(async () => {
  await browser.close();
  server.close();
});

export async function openPage(t, { address = `${origin}/site/`, ...options } = {}) {
  const permissions = ["clipboard-read", "clipboard-write"];
  const context = await browser.newContext({ permissions, ...options });
  context.setDefaultTimeout(120_000);
  const faults = [];
  const isForeign = (url) => url.origin !== origin;
  await context.route(isForeign, (route) => {
    faults.push(`asked for ${route.request().url()}`);
    return route.abort();
  });
  context.on("weberror", (it) => faults.push(it.error().message));
  context.on("console", (it) => it.type() === "error" && faults.push(it.text()));
  t.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  const page = await context.newPage();
  await page.goto(address);
  await settled(page);
  return page;
}

export async function settled(page) {
  await page.locator("footer:has(#cancel[hidden])", { hasNotText: "…" }).waitFor();
}

export async function click(page, name, role = "button") {
  await page.getByRole(role, { name, exact: true }).click();
}

export async function view(page, name) {
  await click(page, name, "tab");
  await settled(page);
  return page.getByRole("tabpanel", { name });
}

export async function pick(page, name, contents) {
  const buffer = Buffer.from(contents);
  await page.locator("#file").setInputFiles({ name, buffer, mimeType: "" });
  await page.getByRole("heading", { name, exact: true }).waitFor();
}

export async function downloaded(page, button) {
  const [file] = await Promise.all([page.waitForEvent("download"), click(page, button)]);
  return {
    name: file.suggestedFilename(),
    bytes: new Uint8Array(await readFile(await file.path())),
  };
}

export async function copied(page, button) {
  await page.evaluate("navigator.clipboard.writeText('')");
  await click(page, button);
  let text;
  while (!(text = await page.evaluate("navigator.clipboard.readText()")));
  return text;
}
