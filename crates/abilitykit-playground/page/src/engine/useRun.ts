import { useMemo, useRef } from "preact/hooks";
import type { Call, Run, Setup } from "./protocol";
import { useAnswer } from "./useAnswer";

/** Changes that come closer together than this are one edit. */
const EDIT_MS = 1500;

export interface Played {
  setup: Setup;
  run: Run;
}

export interface Runs {
  /** The last run that worked. It stays while the files have errors. */
  now?: Played;
  /** The same scenario before the last edit. */
  before?: Played;
  /** Whether the files have changed to something that cannot be played. */
  isStale: boolean;
  error?: string;
}

/** Plays the scenario whenever its files change. */
export function useRun({ files, scenario, seed }: Setup): Runs {
  const request = useMemo<Call<"play">>(
    () => ({ call: "play", files, scenario, seed }),
    [files, scenario, seed],
  );
  const { last, error } = useAnswer(request);
  const keptRef = useRef<{ now?: Played; before?: Played; editedAt: number }>({
    editedAt: -Infinity,
  });

  const { now, before } = useMemo(() => {
    const old = keptRef.current;
    if (!last?.answer) return old;
    const played = { setup: { ...last.request, scenario: last.answer.scenario }, run: last.answer };
    const next = { ...old, now: played };
    if (old.now?.run.scenario !== played.run.scenario) {
      next.before = undefined;
    } else if (old.now.setup.files !== played.setup.files) {
      next.editedAt = performance.now();
      if (next.editedAt - old.editedAt > EDIT_MS) next.before = old.now;
    }
    return (keptRef.current = next);
  }, [last]);

  return { now, before, error, isStale: error !== undefined || last?.answer === null };
}
