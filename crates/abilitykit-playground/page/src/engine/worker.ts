// Passes each request to the WebAssembly module as JSON. `src/exports.rs` is the other side.

import { reason } from "../format";
import type { Request } from "./protocol";

interface Exports {
  memory: WebAssembly.Memory;
  playground_reserve(length: number): void;
  playground_buffer(): number;
  playground_call(): number;
}

let engine: Exports | undefined;

addEventListener(
  "message",
  async ({ data }: MessageEvent<{ module: WebAssembly.Module; request: Request }>) => {
    try {
      engine ??= (await WebAssembly.instantiate(data.module)).exports as unknown as Exports;
      postMessage(call(engine, data.request));
    } catch (error) {
      // A module that trapped may be in any state, so the next request gets a new one.
      engine = undefined;
      postMessage({ error: `The engine failed on these files: ${reason(error)}` });
    }
  },
);

function call(exports: Exports, request: Request): unknown {
  // The memory may grow during a call, which detaches every earlier view of it.
  const view = (length: number) => {
    const address = exports.playground_buffer() >>> 0;
    return new Uint8Array(exports.memory.buffer, address, length);
  };
  const bytes = new TextEncoder().encode(JSON.stringify(request));
  exports.playground_reserve(bytes.length);
  view(bytes.length).set(bytes);
  return JSON.parse(new TextDecoder().decode(view(exports.playground_call())));
}
