import assert from "node:assert/strict";
import { test } from "node:test";
import { assemble } from "spur-spirv";
import {
  compile,
  computeShader,
  example,
  execute,
  load,
  program,
  programPath,
  save,
} from "../../bindings/js/tests/support.js";
import { click, copied, downloaded, openPage, origin, pick, settled, view } from "./browser.js";

const lighting = example("lighting.frag");
const surface = example("permutations/surface.frag");
const inputOf = (page) => page.getByRole("textbox", { name: "Input assembly" });

test("it opens on an optimized example, with every view", async (t) => {
  const page = await openPage(t);
  assert.match(await page.locator("#status").innerText(), /→ [\d,]+ bytes \(−\d+%\)/);
  const { bytes } = await downloaded(page, "Download");
  assert.deepEqual(bytes, program("opt", "-O", "lighting.frag.spv", "-o", "-"));
  assert.ok(await (await view(page, "Result")).locator(".tok-typeName").count());
  assert.match(await (await view(page, "Diff")).locator(".removed").first().innerText(), /OpName/);
  const picture = (await view(page, "Graph")).getByRole("img");
  assert.ok(await picture.evaluate((it) => it.decode().then(() => it.naturalHeight > 200)));
  const table = await (await view(page, "Reflection")).innerText();
  assert.match(table, /albedoMap\s+combined_image_sampler\s+set 1, binding 0\s+read/);
  assert.match(table, /lights\s+Light\[16\]\s+32\s+32/);
  assert.match(await (await view(page, "Check")).innerText(), /^Same/);
});

test("the steps lead from the input to the result", async (t) => {
  const page = await openPage(t);
  const panel = await view(page, "Steps");
  const sizes = async () =>
    (await panel.getByRole("heading").allInnerTexts()).map((it) => it.match(/[\d,]+/)[0]);
  const [input, result] = (await page.locator("#status").innerText()).match(/[\d,]+/g);
  let [before, after] = await sizes();
  assert.equal(before, input);
  while (await panel.getByRole("button", { name: "Next" }).isEnabled()) {
    const last = after;
    await click(page, "Next");
    await settled(page);
    [before, after] = await sizes();
    if (before !== last) assert.equal(after, result);
  }
  assert.equal(after, result);
  assert.match(await panel.getByRole("combobox").innerText(), /inline, on the whole module/);
});

test("the command gives the bytes of the download, whatever the file is called", async (t) => {
  const page = await openPage(t);
  await pick(page, "-it's $(a) file.spv", surface);
  await page.getByLabel("Environment").selectOption("vulkan1.2");
  await page.getByLabel("Recipe").selectOption("-Os");
  await page
    .getByLabel("Then")
    .fill('--set-spec-const-default-value="0:false 1:true" --compact-ids');
  await page.getByLabel("FOG").selectOption("true");
  await settled(page);
  const input = await downloaded(page, "Save");
  assert.deepEqual(input.bytes, surface);
  save(input.name, input.bytes);
  const command = await copied(page, "Copy the command");
  assert.match(command, /--specialize=2=true -Os/);
  execute("sh", ["-c", command.replace("spur", '"$0"'), programPath]);
  const output = await downloaded(page, "Download");
  assert.deepEqual(output.bytes, load(output.name));
  assert.match(await (await view(page, "Check")).innerText(), /^Differs/);
});

test("errors are marked as they are typed, and a reload loses nothing", async (t) => {
  const page = await openPage(t);
  await inputOf(page).fill(computeShader("", "OpReturn"));
  await page.keyboard.type("OpNope");
  await settled(page);
  assert.equal(await page.locator(".cm-lintRange-error").innerText(), "OpNope");
  assert.match(await page.locator("#problems").innerText(), /^Line 12: .*OpNope/);
  assert.ok(await page.getByRole("button", { name: "Download" }).isDisabled());

  await page.keyboard.press("Home");
  await page.keyboard.type("; é ");
  await page.reload();
  await settled(page);
  assert.match(await inputOf(page).innerText(), /; é OpNope$/);
  assert.ok(await page.locator("#problems").isHidden());
  assert.equal((await downloaded(page, "Save")).name, "lighting.frag.spvasm");
});

test("a dropped file is opened, a bad one explained, and undo goes back", async (t) => {
  const page = await openPage(t);
  await inputOf(page).fill("; mine");
  const dataTransfer = await page.evaluateHandle(
    (bytes) => {
      const transfer = new globalThis.DataTransfer();
      transfer.items.add(new globalThis.File([Uint8Array.from(bytes)], "cut.spv"));
      return transfer;
    },
    [...lighting.slice(0, 1001)],
  );
  await inputOf(page).dispatchEvent("drop", { dataTransfer });
  await page.getByRole("alert").getByText("truncated").waitFor();
  await inputOf(page).press("ControlOrMeta+z");
  assert.equal(await inputOf(page).innerText(), "; mine");

  await pick(
    page,
    "windows.spvasm",
    `\ufeff${computeShader("", "OpReturn").replaceAll("\n", "\r\n")}`,
  );
  await settled(page);
  assert.match(await page.locator("#status").innerText(), /→/);
  assert.equal(await page.locator(".cm-specialChar").count(), 0);
});

test("a link holds the state, and a damaged one says so", async (t) => {
  const page = await openPage(t);
  await pick(page, "surface.spv", surface);
  await page.getByLabel("SHINY").selectOption("true");
  await view(page, "Reflection");
  const address = await copied(page, "Copy a link");

  const other = await openPage(t, { address });
  assert.deepEqual(await downloaded(other, "Download"), await downloaded(page, "Download"));
  assert.equal(await other.getByRole("tab", { selected: true }).innerText(), "Reflection");
  await other.getByLabel("SHINY").selectOption("false");
  await other.reload();
  assert.equal(await other.getByLabel("SHINY").inputValue(), "false");

  await other.goto(address.slice(0, -40));
  await other.getByText("The link is damaged").waitFor();
  assert.equal(await other.getByLabel("SHINY").inputValue(), "false");
});

test("names from a module stay text", async (t) => {
  const name = "<img src=x id=injected>&amp;";
  const declarations = `OpName %main "${name}"\nOpName %c "${name}"\nOpDecorate %c SpecId 0
    %bool = OpTypeBool\n%c = OpSpecConstantTrue %bool`;
  const page = await openPage(t);
  await pick(
    page,
    `${name}.spv`,
    await assemble(computeShader(declarations, "OpReturn").replace('"main"', `"${name}"`)),
  );
  await page.getByLabel("Recipe").selectOption("");
  await page.getByLabel(name).waitFor();
  for (const tab of ["Result", "Diff", "Graph", "Reflection"]) {
    const panel = await view(page, tab);
    if (tab !== "Diff") assert.ok((await panel.innerText()).includes(name), tab);
  }
  assert.equal(await page.locator("#injected").count(), 0);
});

test("an endless loop can be cancelled, and the page goes on", async (t) => {
  const page = await openPage(t);
  const endless =
    "layout(binding = 0) buffer B { uint n; }; void main() { while (n != 1) n = n * 2 + 2; }";
  await pick(page, "endless.spv", compile("endless.comp", `#version 450\n${endless}`));
  await settled(page);
  // Both clicks are in one task, so that the check cannot finish between them.
  await page.evaluate(
    `for (const id of ["tab-Check", "cancel"]) document.getElementById(id).click()`,
  );
  await page.getByRole("button", { name: "Run again" }).waitFor();
  assert.match(await (await view(page, "Reflection")).innerText(), /storage_buffer/);
  assert.match(await (await view(page, "Check")).innerText(), /^(Same|Undecided)/);
});

test("a module of 5 MB is optimized, compared and kept", async (t) => {
  const sums = Array.from({ length: 250_000 }, (_, i) => `%s${i + 1} = OpIAdd %int %s${i} %s0`);
  const declarations = "%int = OpTypeInt 32 0\n%s0 = OpConstant %int 1";
  const module = await assemble(computeShader(declarations, `${sums.join("\n")}\nOpReturn`));
  const page = await openPage(t);
  await pick(page, "large.spv", module);
  await settled(page);
  assert.match(await (await view(page, "Diff")).innerText(), /Before: 5,000,\d+ bytes/);
  await page.reload();
  await settled(page);
  assert.equal(Buffer.compare((await downloaded(page, "Save")).bytes, module), 0);
});

test("the keyboard reaches everything, and a narrow window needs no sideways scrolling", async (t) => {
  const page = await openPage(t, { viewport: { width: 360, height: 700 }, colorScheme: "dark" });
  const reached = new Set();
  for (let i = 0; i < 20; ++i) {
    await page.keyboard.press("Tab");
    reached.add(
      await page.evaluate("document.activeElement.id || document.activeElement.ariaLabel"),
    );
  }
  for (const id of ["open", "share", "env", "passes", "Input assembly", "download", "copy-command"])
    assert.ok(reached.has(id), id);

  await page.getByRole("tab", { selected: true }).focus();
  const names = new Set();
  for (let i = 0; i < 6; ++i) {
    await page.keyboard.press("ArrowRight");
    await settled(page);
    names.add(await page.getByRole("tabpanel").getAttribute("aria-label"));
    assert.equal(await page.evaluate("document.documentElement.scrollWidth"), 360);
  }
  assert.equal(names.size, 6);
});

test("the package works in a page, with no bundler", async (t) => {
  const page = await openPage(t);
  const result = await page.evaluate(
    async ([address, bytes]) => {
      const { optimize } = await import(address);
      return [...(await optimize(Uint8Array.from(bytes), ["-Os"]))];
    },
    [`${origin}/package/index.js`, [...lighting]],
  );
  assert.deepEqual(Uint8Array.from(result), program("opt", "-Os", "lighting.frag.spv", "-o", "-"));
});
