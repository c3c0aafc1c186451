import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { Engine } from "./client";
import type { Answer, Request } from "./protocol";

export interface Answered<R extends Request> {
  /** The last answer that was not an error, and what it answers. */
  last?: { request: R; answer: Answer<R> };
  /** Why the newest request has no answer. */
  error?: string;
}

/** A worker for as long as the component is shown. */
export function useEngine(): Engine {
  const [engine] = useState(() => new Engine());
  useEffect(() => () => engine.stop(), [engine]);
  return engine;
}

/** Asks a worker of its own whenever `request` is another object. */
export function useAnswer<R extends Request>(request: R | undefined): Answered<R> {
  const engine = useEngine();
  const [answered, setAnswered] = useState<Answered<R>>({});
  // Not `useEffect`, which would wait for the next frame.
  useLayoutEffect(() => {
    if (!request) return;
    void engine.ask(request).then((reply) => {
      if (!reply) return;
      if ("ok" in reply) setAnswered({ last: { request, answer: reply.ok } });
      else setAnswered(({ last }) => ({ last, error: reply.error }));
    });
  }, [engine, request]);
  return answered;
}
