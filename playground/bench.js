// node playground/bench.js, after playground/build: how soon the page is usable, and how soon an edit is redrawn.

import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { chromium } from "playwright-core";

const FILE = new URL("dist/treewise.html", import.meta.url);
const RUNS = 5;

/** A tree with further edges, which close cycles. @param {number} nodes @param {number} edges */
function graph(nodes, edges) {
  const pair = (/** @type {number} */ edge) =>
    edge < nodes - 1 ? `m${edge >> 1} m${edge + 1}` : `m${(edge * 7) % nodes} m${(edge * 11 + 3) % nodes}`;
  return Array.from({ length: edges }, (_, edge) => pair(edge)).join("\n");
}

const SENTENCE = "The quick brown fox jumps over the lazy dog, 12345 times! ";

/** A name, the address, the field, what is typed there, and what the answer must hold. @type {string[][]} */
const EDITS = [
  ["Huffman tree, 36 symbols", "huffman", "text", SENTENCE, "z="],
  ["encoding, 290 symbols", "encode", "text", SENTENCE.repeat(5), "0101"],
  ["depth-first, 20 nodes", "dfs", "graph", graph(20, 34), "m19"],
  ["depth-first, 100 nodes", "dfs", "graph", graph(100, 150), "m99"],
  ["cut, 60 nodes and 145 edges", "cut", "graph", graph(60, 145), "Cost: "],
  ["postman, 30 nodes", "postman?graph=a+b&undirected=on", "graph", graph(30, 50), "m29"],
  ["subsets of 6", "subsets", "items", "a,b,c,d,e,f", "a c e"],
  [
    "rank among 12",
    "ranks?verb=unrank&rank=1000&items=a,b,c,d,e,f,g",
    "items",
    [..."abcdefghijkl"].join(),
    "a b c d e",
  ],
  ["first of 8 queens", "queens", "n", "8", "1 5 8 6 3 7 2 4"],
  ["all of 8 queens", "queens?n=4", "n", "8", "8 4 1 3 6 2 7 5"],
  ["hardest 8-puzzle", "puzzle", "start", "867254301", "31 moves"],
];

/** @param {number[]} times */
const median = (times) => `${times.toSorted((a, b) => a - b)[times.length >> 1]?.toFixed(0)} ms`;

const executablePath = process.env.CHROMIUM ?? "/usr/bin/chromium";
const browser = await chromium.launch({ executablePath, args: ["--disable-quic"] });
console.log(`size: ${(statSync(FILE).size / 1e6).toFixed(2)} MB (target 3)`);

const starts = [];
for (let run = 0; run < RUNS; run++) {
  const tab = await browser.newPage();
  await tab.goto(FILE.href, { waitUntil: "commit" });
  const drawn = () => document.querySelector(".tw-slots text") && performance.now();
  starts.push(Number(await (await tab.waitForFunction(drawn)).jsonValue()));
  await tab.close();
}
console.log(`from opening to the first picture: ${median(starts)} (target 1000)`);

for (const [name, address, field, value = "", expected = ""] of EDITS) {
  const tab = await browser.newPage();
  await tab.goto(`${FILE}#${address}`);
  await tab.waitForSelector("[data-state=done]");
  const times = [];
  for (let run = 0; run < RUNS; run++) {
    const edit = async (/** @type {HTMLInputElement} */ input, /** @type {string} */ typed) => {
      const start = performance.now();
      input.value = typed;
      input.dispatchEvent(new Event("input", { bubbles: true }));
      const show = /** @type {HTMLElement} */ (document.getElementById("show"));
      while (show.dataset.state === "working") {
        await new Promise((done) => new MutationObserver(done).observe(show, { attributeFilter: ["data-state"] }));
      }
      // A task queued from an animation frame runs once that frame is painted.
      await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
      return performance.now() - start;
    };
    times.push(await tab.locator(`[name=${field}]`).evaluate(edit, value));
  }
  assert.ok((await tab.textContent(".tw-answer"))?.includes(expected), name);
  console.log(`edit, ${name}: ${median(times)} (target 100)`);
  await tab.close();
}
await browser.close();
