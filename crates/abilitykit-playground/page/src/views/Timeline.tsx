// One run: its plot, its actors at the chosen moment, its log, and the reason for a number.

import { useEffect, useMemo, useState } from "preact/hooks";
import type { Call, Place, StatOf } from "../engine/protocol";
import { useAnswer } from "../engine/useAnswer";
import type { Played } from "../engine/useRun";
import { seconds } from "../format";
import { Actors } from "./Actors";
import { Button, Tabs } from "./controls";
import { Breakdown, HitTree } from "./Explanation";
import { Events, Expectations, Hits } from "./Log";
import { Plot } from "./Plot";

/** A run that is longer than this many seconds is shown faster. */
const LONGEST_SHOWING = 30;

interface Props {
  now: Played;
  before: Played | undefined;
  onShow: (place: Place) => void;
}

export function Timeline({ now: { setup, run }, before, onShow }: Props) {
  const { time, isPlaying, seek, toggle } = useClock(run.seconds);
  const [stat, setStat] = useState("");
  const [list, setList] = useState("hits");
  const [picked, setPicked] = useState<{ hit?: number; stat?: StatOf }>({});
  const [isEnlarged, setEnlarged] = useState(false);

  const plot = run.plots.find((one) => one.stat === stat) ?? run.plots[0];
  const ghost = before?.setup.seed === setup.seed ? before?.run : undefined;
  const end = Math.max(run.seconds, ghost?.seconds ?? 0) || 1;
  const hits = run.hits.first;
  const hit = hits[picked.hit ?? -1] ?? hits.findLast((one) => one.time <= time);

  // Until something is picked, a run in which no hit moves a stat explains the plotted one.
  const plotted = useMemo(() => {
    if (!plot || hits.some(({ moves }) => moves.length > 0)) return undefined;
    return { actor: plot.lines.findIndex((line) => line.length > 1), stat: plot.stat };
  }, [plot, hits]);
  const explain = picked.stat ?? (picked.hit === undefined ? plotted : undefined);
  const moment = useAnswer(
    useMemo<Call<"moment">>(
      () => ({ ...setup, call: "moment", time, explain }),
      [setup, time, explain],
    ),
  ).last;

  const failed = run.expectations.filter(({ failure }) => failure !== null).length;
  const verdict = `${run.expectations.length - failed}/${run.expectations.length}`;
  const lists = [
    { id: "hits", content: "Combat log" },
    { id: "events", content: "Events" },
    {
      id: "expectations",
      content: (
        <>
          Expectations
          {run.expectations.length > 0 && (
            <b class={failed ? "chip bad" : "chip good"}>{verdict}</b>
          )}
        </>
      ),
    },
  ];
  const scrub = (to: number) => {
    seek(to);
    setPicked({ stat: picked.stat });
  };

  return (
    <div class={isEnlarged ? "timeline enlarged" : "timeline"}>
      <div class="panel chart">
        <header>
          {" "}
          <Tabs
            label="Stat to plot"
            tabs={run.plots.map((one) => ({ id: one.stat, content: one.stat }))}
            chosen={plot?.stat ?? ""}
            onChoose={setStat}
          />
          {plot && ghost && <span class="legend muted">before your edit</span>}
          <span class="clock">
            {time.toFixed(2)} <span class="muted">/ {seconds(run.seconds)}</span>
          </span>
        </header>
        <Plot run={run} plot={plot} ghost={ghost} end={end} time={time} onSeek={scrub} />
        <div class="transport">
          <Button
            icon={isPlaying ? "pause" : "play"}
            label={isPlaying ? "Pause" : "Play"}
            onClick={() => {
              toggle();
              setPicked({ stat: picked.stat });
            }}
          />
          <input
            type="range"
            aria-label="Moment"
            aria-valuetext={seconds(time)}
            max={end}
            style={{ "--full": `${(100 * time) / end}%` }}
            step="any"
            value={time}
            onInput={({ currentTarget }) => scrub(currentTarget.valueAsNumber)}
          />
        </div>
      </div>

      <Actors
        names={run.actors}
        states={moment?.answer.actors ?? []}
        picked={picked.stat}
        onPick={(chosen) => setPicked({ stat: chosen })}
      />

      <div class="panel log">
        <Tabs label="List" tabs={lists} chosen={list} onChoose={setList} />
        {list === "hits" && (
          <Hits
            run={run}
            time={time}
            picked={picked.hit}
            onPick={(index, at) => {
              seek(at);
              setPicked({ hit: index });
            }}
          />
        )}
        {list === "events" && <Events run={run} time={time} onSeek={scrub} />}
        {list === "expectations" && <Expectations run={run} onShow={onShow} />}
      </div>

      <section class="panel why" aria-label="Explanation">
        <Button
          icon={isEnlarged ? "shrink" : "enlarge"}
          label={isEnlarged ? "Show the plot again" : "Enlarge"}
          onClick={() => setEnlarged(!isEnlarged)}
        />
        {explain && moment?.request.explain ? (
          <Breakdown
            actor={run.actors[moment.request.explain.actor] ?? ""}
            stat={moment.request.explain.stat}
            time={moment.request.time}
            text={moment.answer.breakdown}
          />
        ) : (
          <HitTree hit={hit} />
        )}
      </section>
    </div>
  );
}

/** A time from 0 to `end` that runs by itself at first. Once at the end, it keeps to the end. */
function useClock(end: number) {
  const [{ at, isRunning }, setClock] = useState(() =>
    matchMedia("(prefers-reduced-motion: reduce)").matches
      ? { at: Infinity, isRunning: false }
      : { at: 0, isRunning: true },
  );
  useEffect(() => {
    if (!isRunning) return undefined;
    let last = performance.now();
    const timer = setInterval(() => {
      const passed = (performance.now() - last) / 1000;
      last = performance.now();
      setClock((clock) => {
        if (!clock.isRunning) return clock;
        const next = clock.at + passed * Math.max(1, end / LONGEST_SHOWING);
        return next < end ? { at: next, isRunning } : { at: Infinity, isRunning: false };
      });
    }, 40);
    return () => clearInterval(timer);
  }, [isRunning, end]);

  return {
    time: Math.min(at, end),
    isPlaying: isRunning,
    seek: (to: number) => setClock({ at: to < end ? to : Infinity, isRunning: false }),
    toggle: () => setClock({ at: at < end ? at : 0, isRunning: !isRunning }),
  };
}
