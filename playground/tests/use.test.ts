// The playground as a reader uses it.

import assert from "node:assert/strict";
import { statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import type { Page } from "playwright-core";
import { PAGES } from "../web/pages";
import { DESKTOP, FILE, folder, newTab, PHONE, saved, settled, shell, text, visit } from "./browser";

/** What is out of view or too small to read, at steps from all through the film. */
function faultsInView(tab: Page): Promise<string[]> {
  return tab.evaluate(() => {
    const faults = new Set<string>();
    const slider = document.querySelector(".tw-controls input") as HTMLInputElement;
    const last = Number(slider.max);
    for (const share of [0, 0.13, 0.4, 0.9, 0.62, 1]) {
      slider.value = String(Math.round(share * last));
      slider.dispatchEvent(new Event("input"));
      const wanted = ".tw-focus, .tw-caption, .tw-controls:not([hidden]) > *, .tw-code [aria-current]";
      for (const element of document.querySelectorAll(wanted)) {
        const box = element.getBoundingClientRect();
        const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
        const frame = element.closest(".tw-view, .tw-side") ?? element;
        const seen = document.elementsFromPoint(x, y).some((found) => frame.contains(found));
        if (!seen) faults.add(`step ${slider.value}: ${element.outerHTML.slice(0, 80)}`);
      }
      for (const label of document.querySelectorAll<SVGTextElement>("[data-legible='0.75'] .tw-slots text")) {
        const size = Number(label.getAttribute("font-size")) * (label.getScreenCTM()?.a ?? 0);
        if (size < 8.2 && Number(slider.value) < last) faults.add(`text of ${size.toFixed(1)} pixels`);
      }
    }
    const { scrollWidth, scrollHeight } = document.documentElement;
    if (scrollWidth > innerWidth || scrollHeight > innerHeight) faults.add("the page scrolls");
    return [...faults];
  });
}

for (const size of [DESKTOP, PHONE]) {
  test(`at ${size.width} pixels, the current item and the controls are in view on every page`, async () => {
    const tab = await newTab(size);
    for (const page of PAGES) {
      for (const [name, example] of Object.entries(page.examples).slice(0, 3)) {
        await visit(tab, page.id, example);
        assert.deepEqual(await faultsInView(tab), [], `${page.id}: ${name}`);
      }
    }
    shell("treewise subsets list -n 6 --order gray --picture steps.html");
    await tab.goto(pathToFileURL(join(folder, "steps.html")).href);
    assert.deepEqual(await faultsInView(tab), []);
    await tab.close();
  });
}

const tab = await newTab();
const answer = () => text(tab, ".tw-answer");

test("it is one file of under 3 MB", () => {
  assert.ok(statSync(FILE).size < 3e6);
});

test("the result follows an edit, and a reload keeps input and step", async () => {
  await visit(tab, "huffman");
  await tab.fill("[name=text]", "aab</script>&");
  await settled(tab);
  assert.match(await answer(), /<=[01]+ /);
  await tab.click("[name=first]");
  await tab.click("[name=next]");
  await tab.waitForURL(/step=2$/);
  await tab.reload();
  await settled(tab);
  assert.match(await text(tab, ".tw-place"), /^Step 2 of/);
  assert.equal(await tab.inputValue("[name=text]"), "aab</script>&");
  assert.equal(await saved(tab, "svg"), shell(`${await text(tab, "#command")} --picture a.svg > /dev/null; cat a.svg`));
});

test("in a saved page, space after Next plays, and a reload keeps the step", async () => {
  const page = await newTab();
  shell("treewise queens count 6 --picture queens.html");
  await page.goto(pathToFileURL(join(folder, "queens.html")).href);
  await page.click("[name=next]");
  await page.keyboard.press("Space");
  assert.match((await page.getAttribute("[name=play]", "title")) ?? "", /^Pause/);
  await page.keyboard.press("Space");
  const place = await text(page, ".tw-place");
  await page.waitForURL(new RegExp(`step=${place.split(" ")[1]}$`));
  await page.reload();
  assert.equal(await text(page, ".tw-place"), place);
  await page.close();
});

test("a mistake is shown at its line, keeps what was typed, and offers its remedy", async () => {
  const graph = "digraph {\n  a -> b\n  b -> [\n}";
  await visit(tab, "dfs", { graph }, "mistake");
  assert.match(await text(tab, "#mistake"), /^Line 3/);
  assert.equal(await tab.inputValue("[aria-invalid]"), graph);

  await visit(tab, "path", { graph: "from,to,toll,delay\na,b,1,7\n", from: "a", to: "b" }, "mistake");
  await tab.click("#mistake button:has-text('Ignore weights')");
  await settled(tab);
  assert.equal(await answer(), "Length 1: a → b");
  await tab.fill("[name=to]", "nowhere");
  await settled(tab, "mistake");
  assert.equal(await tab.getAttribute("[aria-invalid]", "name"), "to");
});

test("a dropped file is read as the command reads it, and follows to the next page", async () => {
  const content = Buffer.from("\ufeffsource;target\r\nété;b\r\nb;c\r\nc;été\r\n", "utf16le");
  writeFileSync(join(folder, "edges.csv"), content);
  await visit(tab, "cycles");
  await tab.evaluate(
    (bytes) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([new Uint8Array(bytes)], "edges.csv.gz"));
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
    },
    [...gzipSync(content)],
  );
  await tab.waitForSelector(".tw-answer:has-text('été → b → c → été')");
  assert.match(shell(await text(tab, "#command")), /été -> b -> c -> été/);
  await tab.click("#tabs a:has-text('Cuts')");
  await tab.waitForSelector(".tw-answer:has-text('Cost: 1')");
});

test("queens are clicked onto the board, and tiles slide, also by keyboard", async () => {
  await visit(tab, "complete", { n: "4" });
  await tab.click("[aria-label='Row 1, column 3: open']");
  await settled(tab);
  assert.equal(await answer(), "3 1 4 2");
  await tab.keyboard.press("ArrowDown");
  await tab.keyboard.press("Enter");
  await settled(tab);
  assert.match(await answer(), /^Impossible/);

  await visit(tab, "puzzle", { start: "123456780" });
  await tab.click("[aria-label='Tile 7']");
  await settled(tab);
  assert.match(await answer(), /\bRR\b/);
});

test("a long search leaves the page alive, and can be stopped or replaced", async () => {
  const start = "14 5 9 2 18/8 23 19 12 17/15 0 10 20 4/6 11 21 1 7/24 3 16 22 13";
  await visit(tab, "puzzle", { start, method: "optimal" }, "working");
  await tab.click("#stop");
  await settled(tab, "stopped");
  await visit(tab, "queens", { n: "30" }, "working");
  await tab.waitForSelector("#stop");
  await tab.fill("[name=n]", "4");
  await settled(tab);
  assert.equal(await answer(), "2 4 1 3\n3 1 4 2");
});

test("every control has a name", async () => {
  for (const { id, examples } of PAGES) {
    await visit(tab, id, Object.values(examples)[0]);
    const snapshot = await tab.locator("body").ariaSnapshot();
    assert.doesNotMatch(snapshot, /- (button|textbox|combobox|slider|spinbutton|checkbox|radio|link|img)(?! ")/, id);
  }
});
