// node bundle.js MODULE.wasm OUT.html: puts the page, its styles, its scripts and the module in one file.

import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { buildSync } from "esbuild";

const [module, output] = process.argv.slice(2);
if (!module || !output) throw new Error("usage: node bundle.js MODULE.wasm OUT.html");

/** @param {string} name */
const source = (name) => fileURLToPath(new URL(`web/${name}`, import.meta.url));

/** @param {string} entry @param {Record<string, string>} define */
function bundled(entry, define = {}) {
  const built = buildSync({ entryPoints: [source(entry)], bundle: true, minify: true, write: false, define });
  return built.outputFiles[0]?.text ?? "";
}

/** @type {Record<string, string>} */
const parts = {
  style: `<style>${bundled("style.css")}</style>`,
  module: `<script type="application/gzip" id="module">${gzipSync(readFileSync(module), { level: 9 }).toString("base64")}</script>`,
  script: `<script>${bundled("main.ts", { WORKER_SOURCE: JSON.stringify(bundled("worker.ts")) })}</script>`,
};
const page = readFileSync(source("index.html"), "utf8").replace(/<!-- (\w+) -->/g, (_, name) => parts[name] ?? "");
mkdirSync(dirname(output), { recursive: true });
writeFileSync(output, page);
console.log(`${output}: ${(Buffer.byteLength(page) / 1e6).toFixed(2)} MB`);
