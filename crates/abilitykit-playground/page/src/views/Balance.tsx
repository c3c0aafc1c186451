// Many runs: who wins, how long it takes, what each ability does, and what the last edit changed.

import { useState } from "preact/hooks";
import type { Figure, Report, Run } from "../engine/protocol";
import { useBalance } from "../engine/useBalance";
import type { Played } from "../engine/useRun";
import { colour, count, number, signed } from "../format";
import { Button } from "./controls";
import { Prose } from "./Prose";

const RUN_COUNTS = [100, 1000, 10_000, 100_000];

export function Balance({ now, before }: { now: Played; before: Played | undefined }) {
  const [chosen, setRuns] = useState<number>();
  const usual = now.run.runs ?? 1000;
  const runs = chosen ?? usual;
  const choices = [...new Set([...RUN_COUNTS, usual, runs])].toSorted((a, b) => a - b);
  const { report, error, isRunning, toggle } = useBalance(now.setup, before?.setup.files, runs);
  return (
    <div class="balance">
      <div class="panel study">
        <Button
          icon={isRunning ? "pause" : "play"}
          look="primary"
          label={isRunning ? "Stop" : "Run"}
          onClick={toggle}
        />
        <select
          aria-label="Runs"
          value={runs}
          onChange={({ currentTarget }) => setRuns(Number(currentTarget.value))}
        >
          {choices.map((choice) => (
            <option key={choice} value={choice}>
              {count(choice, "run")}
            </option>
          ))}
        </select>
        <progress aria-label="Runs played" max={runs} value={report?.runs ?? 0} />
        <span class="muted">{(report?.runs ?? 0).toLocaleString("en")} played</span>
      </div>
      {error && (
        <p class="notice" role="alert">
          <Prose text={error} />
        </p>
      )}
      {report && <Figures report={report} run={now.run} />}
    </div>
  );
}

function Figures({ report: { figures, limits }, run }: { report: Report; run: Run }) {
  const { actors, teams } = run;
  // A team has the colour of its first actor.
  const own = ({ measure, actor }: Figure) =>
    measure === "draws" ? "var(--muted)" : colour(teams.indexOf(actor));
  const of = (...measures: string[]) => figures.filter(({ measure }) => measures.includes(measure));
  const outcomes = [...of("wins"), ...of("draws").filter(({ mean }) => mean > 0)];
  const [length] = of("seconds");
  return (
    <>
      <section class="panel" aria-label="Wins">
        <h3>Wins</h3>
        {outcomes.length === 0 && (
          <p class="muted">
            Only a <code>Fight</code> between teams has a winner.
          </p>
        )}
        {outcomes.map((figure) => (
          <div
            key={figure.measure + figure.actor}
            class="share"
            style={{ "--own": own(figure), "--full": `${100 * figure.mean}%` }}
          >
            <span class="name">{figure.measure === "draws" ? "nobody" : figure.actor}</span>
            <Estimate figure={figure} scale={100} unit="%" />
            <Change figure={figure} scale={100} unit=" points" />
          </div>
        ))}
        {limits.failures.map((failure) => (
          <p key={failure} class="bad">
            <Prose text={failure} />
          </p>
        ))}
        {limits.total > 0 && limits.failures.length === 0 && (
          <p class="good">Within the file’s {count(limits.total, "limit")}</p>
        )}
      </section>

      {length && (
        <section class="panel" aria-label="Time">
          <h3>Time</h3>
          <div class="length">
            <Estimate figure={length} unit=" s" />
            <Change figure={length} unit=" s" />
          </div>
          {length.histogram && <Histogram {...length.histogram} />}
        </section>
      )}

      {actors.map((actor, position) => (
        <Abilities
          key={actor}
          actor={actor}
          position={position}
          figures={figures.filter((figure) => figure.actor === actor)}
        />
      ))}
      <p class="muted method">
        Each figure is a mean for one run, ± its standard error. After an edit, the old and the new
        files are played on the same seeds, and ▲ or ▼ marks a change that is more than noise.
      </p>
    </>
  );
}

interface AbilitiesProps {
  actor: string;
  position: number;
  figures: Figure[];
}

/** A table for each pool that an actor drains or restores, by ability. */
function Abilities({ actor, position, figures }: AbilitiesProps) {
  const moves = figures.filter(
    ({ measure, mean, change }) => /^(drained|restored)\./.test(measure) && (mean || change?.mean),
  );
  const totals = moves.filter(({ effect }) => effect === "");
  if (totals.length === 0) return null;
  const most = Math.max(...totals.map(({ mean }) => mean)) || 1;
  const uses = (effect: string) =>
    figures.find((figure) => figure.measure === "uses" && figure.effect === effect)?.mean;

  const row = (figure: Figure) => {
    const [verb, pool] = figure.measure.split(".");
    const used = figure.effect ? uses(figure.effect) : undefined;
    return (
      <tr key={figure.effect} class={figure.effect ? undefined : "total"}>
        <th scope="row" style={{ "--full": `${(100 * figure.mean) / most}%` }}>
          {figure.effect || `${pool} ${verb}`}
          {used ? <span class="muted"> ×{number(used)}</span> : null}
        </th>
        <td>
          <Estimate figure={figure} />
        </td>
        <td>
          <Change figure={figure} />
        </td>
      </tr>
    );
  };
  return (
    <section class="panel abilities" aria-label={actor} style={{ "--own": colour(position) }}>
      <h3 class="name">{actor}</h3>
      <table>
        {totals.map(({ measure }) => (
          <tbody key={measure}>
            {moves
              .filter((figure) => figure.measure === measure)
              .toSorted((a, b) => Number(!b.effect) - Number(!a.effect) || b.mean - a.mean)
              .map(row)}
          </tbody>
        ))}
      </table>
    </section>
  );
}

interface FigureProps {
  figure: Figure;
  scale?: number;
  unit?: string;
}

function Estimate({ figure: { mean, error }, scale = 1, unit = "" }: FigureProps) {
  return (
    <span class="estimate">
      <b>
        {number(mean * scale)}
        {unit}
      </b>{" "}
      <span class="muted">± {number(Number((error * scale).toPrecision(2)))}</span>
    </span>
  );
}

function Change({ figure: { change }, scale = 1, unit = "" }: FigureProps) {
  if (!change) return null;
  if (change.mean === 0) return <span class="change muted">same</span>;
  const amount = signed(change.mean * scale) + unit;
  if (change.isNoise) return <span class="change muted">{amount}, noise</span>;
  return (
    <span class="change chip">
      {change.mean > 0 ? "▲" : "▼"} {amount}
    </span>
  );
}

function Histogram({ start, width, counts }: NonNullable<Figure["histogram"]>) {
  const most = Math.max(...counts);
  const edge = (bar: number) => `${number(start + bar * width)} s`;
  return (
    <>
      <div class="histogram" role="img" aria-label="How many runs took how long">
        {counts.map((runs, bar) => (
          <div
            key={bar}
            title={`${count(runs, "run")} from ${edge(bar)} to ${edge(bar + 1)}`}
            style={{ height: `${(100 * runs) / most}%` }}
          />
        ))}
      </div>
      <div class="axis muted">
        <span>{edge(0)}</span>
        <span>{edge(counts.length)}</span>
      </div>
    </>
  );
}
