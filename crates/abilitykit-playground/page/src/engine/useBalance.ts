import { useEffect, useState } from "preact/hooks";
import type { TextFile } from "../project/project";
import type { Report, Setup } from "./protocol";
import { useEngine } from "./useAnswer";

/** About how long the worker plays between two reports. */
const SLICE_MS = 100;
/** A study waits for a pause in the typing. */
const PAUSE_MS = 250;

interface Progress {
  report?: Report;
  error?: string;
  isRunning: boolean;
}

/** Plays a scenario `runs` times, and again whenever an argument changes. */
export function useBalance(setup: Setup, before: TextFile[] | undefined, runs: number) {
  const { files, scenario, seed } = setup;
  const engine = useEngine();
  const [progress, setProgress] = useState<Progress>({ isRunning: true });
  // Differs after each press of Stop or Run. A stop holds until the study is another one.
  const [order, setOrder] = useState<{ stopped?: { files: TextFile[]; runs: number } }>({});
  const isStopped = order.stopped?.files === files && order.stopped.runs === runs;

  useEffect(() => {
    setProgress(({ report }) => ({ report, isRunning: !isStopped }));
    if (isStopped) return undefined;
    const study = { call: "balance", files, scenario, seed, before, runs } as const;
    const play = async (from: number, batches: number) => {
      const start = performance.now();
      const reply = await engine.ask({ ...study, from, batches });
      if (!reply) return;
      if ("error" in reply) return setProgress({ error: reply.error, isRunning: false });
      const { next } = reply.ok;
      setProgress({ report: reply.ok, isRunning: next !== null });
      const isQuick = performance.now() - start < SLICE_MS / 2;
      if (next !== null) void play(next, isQuick ? 2 * batches : batches);
    };
    const timer = setTimeout(() => play(0, 1), PAUSE_MS);
    return () => {
      clearTimeout(timer);
      engine.stop();
    };
  }, [engine, files, scenario, seed, before, runs, order, isStopped]);

  return {
    ...progress,
    toggle: () => setOrder(progress.isRunning ? { stopped: { files, runs } } : {}),
  };
}
