// One page at work: its input goes to the library, and the steps go to the player.

import { type Player, replaceHash } from "../../crates/treewise/src/picture/player.js";
import { QueensBoard, TilesBoard } from "./boards";
import { button, byId, copy, download, make, toast } from "./dom";
import { type Engine, failureAt, gunzip, NO_FACTS, type Reply, type Values } from "./engine";
import { Form, sentence } from "./form";
import { linesFor } from "./lines";
import { queryFor, RESULT } from "./navigation";
import { completed, inForce } from "./pages";
import type { Page } from "./pages/page";

/** Work that ends sooner than this shows no stop button. */
const PATIENCE_MS = 200;
/** A text area of more than this freezes the page. */
const LARGEST_FILE = 16 << 20;

export interface Services {
  player: Player;
  /** For the steps, and for short jobs that must not stop those. */
  engine: Engine;
  sideEngine: Engine;
}

type State = "working" | "done" | "mistake" | "stopped";

export class Lesson {
  readonly page: Page;
  values: Values;
  #services: Services;
  #form: Form;
  #queens = new QueensBoard();
  #tiles = new TilesBoard();
  #query: string | null = null;
  /** Tells the latest run from those that it replaced. */
  #run = 0;

  constructor(page: Page, values: Values, services: Services) {
    this.page = page;
    this.values = completed(page, values);
    this.#services = services;
    const shuffle = make(
      "p",
      { className: "under-board" },
      button("Shuffle", () => this.#shuffle()),
    );
    const board = page.board && { queens: [this.#queens.element], tiles: [this.#tiles.element, shuffle] }[page.board];
    const listener = { edit: this.edit, open: (field: string, file: File) => this.#open(field, file) };
    this.#form = new Form(byId("form"), page.fields, board ?? [], listener);
    document.title = `${page.title} · treewise`;
    byId("heading").textContent = page.title;
    byId("idea").textContent = page.idea;
    const examples = Object.entries(page.examples);
    byId("examples").replaceChildren(
      ...examples.map(([name, one]) => button(name, () => this.edit(completed(page, one)))),
    );
    byId("show").classList.add("blank");
    services.player.onstep = (step) => this.#writeAddress(step);
  }

  edit = (changes: Values): void => {
    this.values = completed(this.page, { ...this.values, ...changes });
    this.run(RESULT);
  };

  /** Leaves the page. What is still under way has no further effect. */
  close(): void {
    this.#run += 1;
    this.#services.sideEngine.stop();
    this.#services.player.pause();
  }

  async run(step: number): Promise<void> {
    const { engine, player } = this.#services;
    const run = ++this.#run;
    player.pause();
    this.#showInput(step);
    showState("working", "");
    const timer = setTimeout(() => run === this.#run && showState("working", "Working…"), PATIENCE_MS);
    let reply: Reply | null = null;
    if (this.page.board === "tiles") {
      reply = await engine.call(this.#request("tiles"));
      if (reply && !reply.failure) this.#tiles.show(reply.facts.tiles, this.edit);
    }
    if (run === this.#run) reply = await engine.call(this.#request("film"));
    clearTimeout(timer);
    if (run !== this.#run) return;
    if (!reply) return showState("stopped", "Stopped. There is no answer for this input yet.");
    this.#form.showOutcome(reply.facts, reply.failure);
    if (!reply.film) return showState("mistake", sentence(reply.failure?.message ?? ""));
    byId("lines").replaceChildren(...linesFor(this.page, inForce(this.page, this.values), reply.facts));
    byId("show").classList.remove("blank");
    player.load(reply.film, step);
    showState("done", "");
  }

  copyLink(): void {
    const { player } = this.#services;
    if (this.#query === null) toast("This input is too long for a link. Save it as a page.");
    else copy(new URL(this.#hash(player.step), location.href).href, "Link");
  }

  async save(format: "svg" | "html"): Promise<void> {
    if (byId("show").dataset.state !== "done") return toast("There is no answer to save yet");
    const reply = await this.#services.sideEngine.call(this.#request(format));
    if (reply?.text) download(`${this.page.id}.${format}`, reply.text);
    else if (reply?.failure) toast(reply.failure.message);
  }

  drop(file: File): void {
    const field = this.#form.dropTarget();
    if (field) this.#open(field, file);
    else toast("This page takes no file");
  }

  #request<Want>(want: Want, more: Values = {}) {
    const fields = inForce(this.page, this.values);
    return { want, verb: this.page.verb(fields), fields: { ...fields, ...more } };
  }

  #showInput(step: number): void {
    const { page, values } = this;
    this.#form.show(values);
    if (page.board === "queens") this.#queens.show(values, this.edit);
    this.#query = queryFor(inForce(page, values));
    this.#writeAddress(step);
    const isExample = Object.values(page.examples).map(
      (one) => queryFor(inForce(page, completed(page, one))) === this.#query,
    );
    for (const [index, example] of [...byId("examples").children].entries()) {
      example.ariaPressed = String(isExample[index]);
    }
    byId("drawer-hint").textContent = Object.keys(page.examples)[isExample.indexOf(true)] ?? "";
  }

  #hash(step: number): string {
    const isStep = step !== RESULT && step !== this.#services.player.last;
    return `#${this.page.id}${this.#query === null ? "" : `?${this.#query}${isStep ? `&step=${step + 1}` : ""}`}`;
  }

  #writeAddress(step: number): void {
    replaceHash(this.#hash(step));
  }

  async #shuffle(): Promise<void> {
    const seed = String(Math.floor(Math.random() * 2 ** 32));
    const reply = await this.#services.sideEngine.call(this.#request("scramble" as const, { seed }));
    if (reply?.text) this.edit({ start: reply.text });
  }

  async #open(field: string, file: File): Promise<void> {
    const refuse = (message: string) => this.#form.showOutcome(NO_FACTS, failureAt(field, `${file.name}: ${message}`));
    const name = file.name.replace(/\.gz$/i, "");
    const isTooLarge = (size: number) => size > LARGEST_FILE;
    const read = isTooLarge(file.size) ? null : name === file.name ? file.arrayBuffer() : gunzip(file);
    const content = await read?.catch(() => "this file cannot be read");
    if (typeof content === "string") return refuse(content);
    if (!content || isTooLarge(content.byteLength)) return refuse("the limit here is 16 MiB; the command takes more");
    const reply = await this.#services.sideEngine.call({ want: "text", bytes: [...new Uint8Array(content)] });
    if (reply?.failure) refuse(reply.failure.message);
    else if (reply)
      this.edit({ ...this.#form.readingDefaults(), from: "", to: "", file: name, [field]: reply.text ?? "" });
  }
}

function showState(state: State, message: string): void {
  byId("show").dataset.state = state;
  byId("status").hidden = !message;
  byId("status-text").textContent = message;
  byId("player").inert = byId("lines").inert = message !== "";
}
