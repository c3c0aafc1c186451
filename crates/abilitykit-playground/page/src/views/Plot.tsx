import { useMemo } from "preact/hooks";
import type { Plot as Lines, Run } from "../engine/protocol";
import { colour, number } from "../format";
import { useSize } from "./controls";

const MARGIN = { left: 48, right: 22, top: 10, bottom: 22 };

interface Props {
  run: Run;
  plot: Lines | undefined;
  /** The run before the last edit, which is drawn dashed. */
  ghost: Run | undefined;
  /** Where the axis of time ends. */
  end: number;
  time: number;
  onSeek: (time: number) => void;
}

/** One stat of every actor, over time. */
export function Plot({ run, plot, ghost, end, time, onSeek }: Props) {
  const [ref, { width, height }] = useSize<HTMLDivElement>();
  const span = Math.max(width - MARGIN.left - MARGIN.right, 1);

  const { x, y, drawing } = useMemo(() => {
    const old = ghost?.plots.find(({ stat }) => stat === plot?.stat)?.lines ?? [];
    const lines = plot?.lines ?? [];
    const values = [...lines, ...old].flat().map(([, value]) => value);
    const low = values.reduce((a, b) => Math.min(a, b), 0);
    const high = values.reduce((a, b) => Math.max(a, b), 0) || Number(low === 0);
    const floor = height - MARGIN.bottom;
    const toX = (at: number) => MARGIN.left + (at / end) * span;
    const toY = (value: number) => floor - ((value - low) / (high - low)) * (floor - MARGIN.top);
    const steps = (points: Lines["lines"][number], until: number) => {
      const moves = points.map(
        ([at, value], n) => `${n ? "H" : "M"}${toX(at)}${n ? "V" : ","}${toY(value)}`,
      );
      return moves.length > 0 ? `${moves.join("")}H${toX(until)}` : "";
    };
    const made = (
      <>
        {ticks(low, high, height / 45).map((value) => (
          <g key={value} transform={`translate(0 ${toY(value)})`}>
            <line class="grid" x1={MARGIN.left} x2={MARGIN.left + span} />
            <text x={MARGIN.left - 8} y={4} text-anchor="end">
              {number(value)}
            </text>
          </g>
        ))}
        {ticks(0, end, span / 80).map((at) => (
          <text key={`${at} s`} x={toX(at)} y={height - 5} text-anchor="middle">
            {number(at)} s
          </text>
        ))}
        {old.map((points, actor) => (
          <path
            key={`old ${actor}`}
            class="line ghost"
            d={steps(points, ghost?.seconds ?? 0)}
            style={{ color: colour(actor) }}
          />
        ))}
        {lines.map((points, actor) => (
          <path
            key={`new ${actor}`}
            class="line"
            d={steps(points, run.seconds)}
            style={{ color: colour(actor) }}
          />
        ))}
      </>
    );
    return { x: toX, y: toY, drawing: made };
  }, [run, plot, ghost, end, span, height]);

  const seek = (event: PointerEvent & { currentTarget: Element }) => {
    if (event.buttons !== 1) return;
    const left = event.currentTarget.getBoundingClientRect().left + MARGIN.left;
    onSeek(Math.max(0, ((event.clientX - left) / span) * end));
  };

  return (
    <div class="plot" ref={ref} onPointerDown={seek} onPointerMove={seek}>
      {!plot && <p class="empty">No stat changes in this run.</p>}
      {plot && width > 0 && (
        <svg width={width} height={height} role="img" aria-label={`${plot.stat} over time`}>
          {drawing}
          <line class="playhead" x1={x(time)} x2={x(time)} y1={0} y2={height - MARGIN.bottom} />
          {plot.lines.map((points, actor) => {
            const point = points.findLast(([at]) => at <= time);
            const style = { color: colour(actor) };
            return (
              point && <circle key={actor} cx={x(time)} cy={y(point[1])} r={4} style={style} />
            );
          })}
        </svg>
      )}
    </div>
  );
}

/** About `wanted` round values from `low` to `high`. */
function ticks(low: number, high: number, wanted: number): number[] {
  const rough = (high - low) / Math.max(wanted, 2);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough * 0.8) ?? 10);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, n) => (first + n) * step);
}
