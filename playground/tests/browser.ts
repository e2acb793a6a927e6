// The built page in Chromium, with no network, and the command beside it.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium, type Page } from "playwright-core";

export const FILE = resolve("dist/treewise.html");
export const DESKTOP = { width: 1280, height: 720 };
export const PHONE = { width: 390, height: 844 };
export const folder = mkdtempSync(join(tmpdir(), "treewise-"));

const browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args: ["--disable-quic"] });
const faults: string[] = [];

after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
  assert.deepEqual(faults, []);
});

/** A new tab, in which any script error or request to a network fails the tests. */
export async function newTab(viewport = DESKTOP): Promise<Page> {
  const tab = await browser.newPage({ viewport, offline: true });
  tab.on("pageerror", (error) => faults.push(error.message));
  tab.on("request", (request) => /^(file|data|blob):/.test(request.url()) || faults.push(request.url()));
  return tab;
}

export async function settled(tab: Page, state = "done"): Promise<void> {
  await tab.waitForSelector(`#show[data-state=${state}]`);
}

export async function visit(tab: Page, id: string, values: Record<string, string> = {}, state = "done"): Promise<void> {
  // A change of address reaches the page a moment later.
  await tab.evaluate(() => document.getElementById("show")?.removeAttribute("data-state"));
  await tab.goto(`${pathToFileURL(FILE)}#${id}?${new URLSearchParams(values)}`);
  await settled(tab, state);
}

export async function text(tab: Page, selector: string): Promise<string> {
  return (await tab.textContent(selector)) ?? "";
}

export async function saved(tab: Page, format: "svg" | "html"): Promise<string> {
  const [download] = await Promise.all([tab.waitForEvent("download"), tab.dispatchEvent(`#save-${format}`, "click")]);
  return readFileSync(await download.path(), "utf8");
}

/** What a script prints, in which `treewise` is the command. Status 1 is a proven no. */
export function shell(script: string): string {
  const command = process.env.TREEWISE ?? "treewise";
  const env = { ...process.env, COMMAND: command, TREEWISE_CACHE: folder };
  const defined = `treewise() { command "$COMMAND" "$@"; }\n${script}`;
  const run = spawnSync("bash", ["-c", defined], { cwd: folder, env, encoding: "utf8" });
  assert.ok(run.status === 0 || run.status === 1, `${script}\n${run.stderr}`);
  return run.stdout;
}
