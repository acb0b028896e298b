// Runs Python away from the page, so that nothing it does can freeze the page.
import { CORE_ARCHIVES, installCourse, unpackArchives } from "./interpreter.js";

const root = new URL("../../", import.meta.url);

async function bytesOf(file) {
  const response = await fetch(new URL(file, root));
  if (!response.ok) throw new Error(`${file}: ${response.status}`);
  return response.arrayBuffer();
}

// Pyodide has no option for where its WebAssembly comes from. Ours is stored compressed.
const plainFetch = fetch;
self.fetch = async (url, options) => {
  if (!String(url).endsWith(".wasm")) return plainFetch(url, options);
  const body = new Response(await packedWasm).body.pipeThrough(new DecompressionStream("gzip"));
  return new Response(body, { headers: { "Content-Type": "application/wasm" } });
};
const packedWasm = bytesOf("python/pyodide.asm.wasm.packed");

async function start() {
  const indexURL = new URL("python/", root).href;
  const [pyodide, , ...archives] = await Promise.all([
    import(`${indexURL}pyodide.mjs`).then(({ loadPyodide }) => loadPyodide({ indexURL })),
    packedWasm, // if this fails, Pyodide only warns, and waits for ever
    ...CORE_ARCHIVES.map(bytesOf),
  ]);
  return { pyodide, handle: installCourse(pyodide, archives) };
}

const started = start();
// The first request reports a failure. Pyodide's own pending downloads then need no report.
started.catch(() => (onunhandledrejection = (event) => event.preventDefault()));
const unpacked = new Set();

async function answer({ id, needs, request }) {
  try {
    const missing = needs.filter((file) => !unpacked.has(file));
    const [{ pyodide }, ...archives] = await Promise.all([started, ...missing.map(bytesOf)]);
    unpackArchives(pyodide, archives);
    for (const file of missing) unpacked.add(file);
  } catch (error) {
    return postMessage({ id, failure: "loading", detail: String(error) });
  }
  postMessage({ id, running: true });
  try {
    postMessage({ id, reply: request ? (await started).handle(JSON.stringify(request)) : "null" });
  } catch (error) {
    postMessage({ id, failure: "crashed", detail: String(error) });
  }
}

let queue = Promise.resolve();
onmessage = ({ data }) => (queue = queue.then(() => answer(data)));
