// The ways into the page and out of it: examples, files, links and downloads.
import { copy, download, find, messageOf, notify } from "./dom";
import { fromFragment, toFragment } from "./link";
import { Session } from "./session";
import { inputName, outputName, sourceOf } from "./state";
import { restore } from "./storage";

// Its assembly must fit in a string, and in the editor.
const MOST_FILE_BYTES = 32_000_000;

const session = new Session();
const report = (error: unknown) => notify(messageOf(error));

async function open(name: string, file: Blob): Promise<void> {
  if (file.size > MOST_FILE_BYTES)
    throw new Error(`'${name}' is larger than ${MOST_FILE_BYTES / 1e6} MB; use the spur program.`);
  const source = sourceOf(new Uint8Array(await file.arrayBuffer()));
  session.load({ ...session.state, name, source, constants: {} });
}

async function openExample(name: string): Promise<void> {
  const response = await fetch(`examples/${name}`);
  if (!response.ok) throw new Error(`'${name}' could not be loaded.`);
  await open(name, await response.blob());
}

function openFiles(files: FileList): void {
  const [file] = files;
  if (files.length > 1) notify("Drop one file at a time.");
  else if (file) open(file.name, file).catch(report);
}

async function start(): Promise<void> {
  const kept = await restore();
  const linked = location.hash
    ? await fromFragment(location.hash.slice(1)).catch(report)
    : undefined;
  const state = linked ?? kept;
  if (state) session.load(state);
  else await openExample("lighting.frag.spv");
}

const examples = find<HTMLSelectElement>("example");
examples.onchange = () => {
  if (examples.value) openExample(examples.value).catch(report);
};
examples.onblur = () => (examples.value = "");

const picker = find<HTMLInputElement>("file");
find("open").onclick = () => picker.click();
picker.onchange = () => {
  if (picker.files) openFiles(picker.files);
  // Otherwise picking the same file again would do nothing.
  picker.value = "";
};
document.ondragover = (event) => {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  document.body.classList.add("dropping");
};
document.ondragleave = () => document.body.classList.remove("dropping");
document.ondrop = (event) => {
  document.body.classList.remove("dropping");
  if (!event.dataTransfer?.files.length) return;
  event.preventDefault();
  openFiles(event.dataTransfer.files);
};
onhashchange = () => {
  if (location.hash) fromFragment(location.hash.slice(1)).then((it) => session.load(it), report);
};

find("cancel").onclick = () => session.cancelOrResume();
find("save-input").onclick = () => download(inputName(session.state), session.state.source);
find("download").onclick = () =>
  session.output && download(outputName(session.state), session.output);
find("copy-command").onclick = () => copy("command", find("command").textContent);
find("share").onclick = () =>
  toFragment(session.state).then(
    (it) => copy("link", new URL(`#${it}`, location.href).href),
    report,
  );

start().catch(report);
