// Usage: node smoke_test.mjs SITE_DIRECTORY, in a directory with Pyodide's files and requests.json.
// Sends each request to the site's own bundle, as a page's worker does, and writes replies.json.
import { readFileSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { CORE_ARCHIVES, installCourse, unpackArchives } from "./static/live/interpreter.js";

const readArchive = (name) => new Uint8Array(readFileSync(resolve(process.argv[2], name)));
const replies = [];
try {
  const { loadPyodide } = await import(pathToFileURL("pyodide.mjs"));
  const pyodide = await loadPyodide({ indexURL: process.cwd() });
  const handle = installCourse(pyodide, CORE_ARCHIVES.map(readArchive));
  for (const { needs, request } of JSON.parse(readFileSync("requests.json", "utf8"))) {
    unpackArchives(pyodide, needs.map(readArchive));
    replies.push(JSON.parse(handle(JSON.stringify(request))));
  }
} catch (error) {
  replies.push({ error: error.message }); // after an exception Pyodide may be unusable, so stop
}
writeFileSync("replies.json", JSON.stringify(replies));
