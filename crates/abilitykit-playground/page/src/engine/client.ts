// The page's side of the engine, which runs in workers so that no rule can freeze the page.

import { reason } from "../format";
import type { Answer, Reply, Request } from "./protocol";

/** The longest that one request may take. */
const LIMIT_MS = 10_000;
/** How long a request about files that have since changed may hold up the next. */
const PATIENCE_MS = 500;

const compiled = fetch("engine.wasm").then(async (response) => {
  if (!response.ok) throw new Error(`engine.wasm gave status ${response.status}`);
  return WebAssembly.compile(await response.arrayBuffer());
});

interface Job {
  request: Request;
  /** Takes `undefined` if the request was dropped. */
  settle: (reply: Reply<unknown> | undefined) => void;
}

/** One worker. It runs one request at a time, and only the newest waits its turn. */
export class Engine {
  #worker: Worker | undefined;
  #running: Job | undefined;
  #waiting: Job | undefined;
  #timers: number[] = [];

  /** Gives `undefined` if a newer request, or `stop`, took this one's place. */
  ask<R extends Request>(request: R): Promise<Reply<Answer<R>> | undefined> {
    return new Promise((resolve) => {
      this.#waiting?.settle(undefined);
      this.#waiting = { request, settle: resolve as Job["settle"] };
      if (!this.#running) this.#next();
      else if (this.#running.request.files !== request.files) this.#abandonIn(PATIENCE_MS);
    });
  }

  /** Drops every request, and the worker with what it remembers. */
  stop(): void {
    this.#waiting?.settle(undefined);
    this.#waiting = undefined;
    this.#abandon();
  }

  #next(): void {
    const job = (this.#running = this.#waiting);
    this.#waiting = undefined;
    if (!job) return;
    const worker = (this.#worker ??= this.#start());
    compiled.then(
      (module) => {
        if (this.#running !== job) return;
        worker.postMessage({ module, request: job.request });
        this.#abandonIn(LIMIT_MS, {
          error: `This was stopped after ${LIMIT_MS / 1000} seconds. Look for a very short period, or a very long wait.`,
        });
      },
      (error) => this.#abandon({ error: `The engine did not load: ${reason(error)}` }),
    );
  }

  #start(): Worker {
    const worker = new Worker("worker.js", { type: "module" });
    worker.addEventListener("message", ({ data }: MessageEvent<Reply<unknown>>) => {
      if (this.#worker === worker) this.#finish(data);
    });
    worker.addEventListener("error", () => {
      if (this.#worker === worker) this.#abandon({ error: "The engine did not start." });
    });
    return worker;
  }

  #abandonIn(delay: number, reply?: Reply<unknown>): void {
    this.#timers.push(setTimeout(() => this.#abandon(reply), delay));
  }

  #abandon(reply?: Reply<unknown>): void {
    this.#worker?.terminate();
    this.#worker = undefined;
    this.#finish(reply);
  }

  #finish(reply: Reply<unknown> | undefined): void {
    this.#timers.splice(0).forEach(clearTimeout);
    this.#running?.settle(reply);
    this.#next();
  }
}
