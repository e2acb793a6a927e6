// The library, in a worker that can be stopped at any moment.

import type { Film } from "../../crates/treewise/src/picture/player.js";

declare const WORKER_SOURCE: string;

export type Values = Record<string, string>;

export type Request =
  | { want: "film" | "svg" | "html" | "tiles" | "scramble"; verb: string; fields: Values }
  | { want: "text"; bytes: number[] }
  | { want: "colours" };

/** These three mirror the types in src/form.rs and src/lib.rs. */
export interface Facts {
  names: string[];
  arrangement: string[];
  weights: [string, string][];
  tiles: number[][];
  reading: string;
}

export interface Failure {
  field: string;
  message: string;
  line: number | null;
  remedies: [purpose: string, field: string, value: string | null][];
}

export interface Reply {
  film: Film | null;
  text: string | null;
  facts: Facts;
  failure: Failure | null;
}

export const NO_FACTS: Facts = { names: [], arrangement: [], weights: [], tiles: [], reading: "" };

export function failureAt(field: string, message: string): Failure {
  return { field, message, line: null, remedies: [] };
}

export function gunzip(packed: Blob): Promise<ArrayBuffer> {
  return new Response(packed.stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}

export async function compile(base64: string): Promise<WebAssembly.Module> {
  const packed = await (await fetch(`data:application/gzip;base64,${base64}`)).blob();
  return WebAssembly.compile(await gunzip(packed));
}

const WORKER_URL = URL.createObjectURL(new Blob([WORKER_SOURCE], { type: "text/javascript" }));

export class Engine {
  #module: WebAssembly.Module;
  #worker: Worker | null = null;
  /** Ends the call under way. */
  #settle: ((reply: Reply | null) => void) | null = null;

  constructor(module: WebAssembly.Module) {
    this.#module = module;
  }

  /** The reply, or null if the call was stopped. A new call stops the one before it. */
  call(request: Request): Promise<Reply | null> {
    this.stop();
    this.#worker ??= this.#start();
    this.#worker.postMessage(JSON.stringify(request, (_, value) => value?.toWellFormed?.() ?? value));
    return new Promise((resolve) => {
      this.#settle = resolve;
    });
  }

  stop(): void {
    if (this.#settle) this.#abandon(null);
  }

  #start(): Worker {
    const worker = new Worker(WORKER_URL);
    worker.postMessage(this.#module);
    worker.onmessage = ({ data }: MessageEvent<string>) => this.#finish(JSON.parse(data));
    worker.onerror = () => {
      const failure = failureAt("", "This job broke off, most likely for lack of memory. Try the command.");
      this.#abandon({ film: null, text: null, facts: NO_FACTS, failure });
    };
    return worker;
  }

  #abandon(reply: Reply | null): void {
    this.#worker?.terminate();
    this.#worker = null;
    this.#finish(reply);
  }

  #finish(reply: Reply | null): void {
    this.#settle?.(reply);
    this.#settle = null;
  }
}
