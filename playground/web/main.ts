// Starts the library, and opens the page that the address names.

import { Player } from "../../crates/treewise/src/picture/player.js";
import { byId, make } from "./dom";
import { compile, Engine, type Values } from "./engine";
import { Lesson, type Services } from "./lesson";
import { RESULT, readAddress, showNavigation } from "./navigation";
import { GRAPH_FIELDS } from "./pages/graphs";
import type { Page } from "./pages/page";

/** What was last typed on each page. */
const typed = new Map<Page, Values>();

/** The input for a bare link to `page`. A graph of the reader's own comes along from the page before. */
function inputFor(page: Page, before?: Lesson): Values {
  const kept = typed.get(page) ?? Object.values(page.examples)[0] ?? {};
  const graph = before?.values.graph;
  const isOwn = graph && !Object.values(before.page.examples).some((example) => example.graph === graph);
  if (!isOwn || kept.graph === undefined || kept.graph === graph) return kept;
  return Object.fromEntries([...GRAPH_FIELDS, "from", "to"].map((name) => [name, before.values[name] ?? ""]));
}

function open(services: Services, before?: Lesson): Lesson {
  if (before) typed.set(before.page, before.values);
  before?.close();
  const { page, values, step } = readAddress();
  showNavigation(page);
  const lesson = new Lesson(page, values ?? inputFor(page, before), services);
  byId("lesson").scrollTop = 0;
  lesson.run(step);
  return lesson;
}

function switchTheme(): void {
  const { style } = document.documentElement;
  const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
}

async function start(): Promise<void> {
  const module = await compile(byId("module").textContent ?? "");
  const player = new Player(byId("player"), document);
  const services = { player, engine: new Engine(module), sideEngine: new Engine(module) };
  const colours = await services.engine.call({ want: "colours" });
  document.head.append(make("style", {}, colours?.text ?? ""));
  let lesson = open(services);
  addEventListener("hashchange", () => {
    lesson = open(services, lesson);
  });

  byId("stop").onclick = () => services.engine.stop();
  byId("again").onclick = () => lesson.run(RESULT);
  byId("copy-link").onclick = () => lesson.copyLink();
  byId("save-svg").onclick = () => lesson.save("svg");
  byId("save-html").onclick = () => lesson.save("html");
  byId("share").onclick = () => byId("share").hidePopover();
  byId("theme").onclick = switchTheme;
  byId("drawer").onclick = () => {
    byId("drawer").ariaExpanded = String(byId("drawer").ariaExpanded !== "true");
  };
  document.ondragover = (event) => {
    if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
  };
  document.ondrop = (event) => {
    const file = event.dataTransfer?.files[0];
    if (!file) return;
    event.preventDefault();
    lesson.drop(file);
  };
}

start().catch((error) => {
  byId("idea").textContent = `This browser cannot run the playground: ${error}`;
  byId("drawer").ariaExpanded = "true";
});
