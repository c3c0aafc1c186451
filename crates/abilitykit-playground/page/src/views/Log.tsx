// The lists of a run: its hits, its events and its expectations.

import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useState } from "preact/hooks";
import type { Hit, Listed, Place, Run } from "../engine/protocol";
import { colour, count, signed } from "../format";
import { Icon, useSize } from "./controls";
import { Prose } from "./Prose";

/** A row's height in pixels. */
const ROW = 28;

interface HitsProps {
  run: Run;
  time: number;
  picked: number | undefined;
  onPick: (index: number, time: number) => void;
}

export function Hits({ run, ...rest }: HitsProps) {
  const move = (hit: Hit, { actor, stat, by }: Hit["moves"][number], index: number) => (
    <span key={index} class={by < 0 ? "bad" : "good"}>
      {signed(by)}{" "}
      <span class="muted">
        {actor !== hit.target && `${actor} `}
        {stat}
      </span>
    </span>
  );
  const row = (hit: Hit) => (
    <>
      {hit.source !== null && hit.source !== hit.target && <Actor run={run} name={hit.source} />}
      <b>{hit.effect}</b>
      <span class="muted">on</span>
      <Actor run={run} name={hit.target} />
      {hit.isRefused && <span class="refused">refused</span>}
      {hit.moves.map((one, index) => move(hit, one, index))}
    </>
  );
  return <Rows label="Combat log" list={run.hits} row={row} {...rest} />;
}

interface EventsProps {
  run: Run;
  time: number;
  onSeek: (time: number) => void;
}

export function Events({ run, time, onSeek }: EventsProps) {
  const [picked, setPicked] = useState(-1);
  return (
    <Rows
      label="Events"
      list={run.events}
      time={time}
      picked={run.events.first[picked]?.time === time ? picked : undefined}
      onPick={(index, at) => {
        setPicked(index);
        onSeek(at);
      }}
      row={({ actor, event, subject, details }) => (
        <>
          <Actor run={run} name={actor} />
          <b>{subject}</b>
          <span>{event}</span>
          <span class="muted">
            <Prose text={details} />
          </span>
        </>
      )}
    />
  );
}

export function Expectations({ run, onShow }: { run: Run; onShow: (place: Place) => void }) {
  if (run.expectations.length === 0) {
    return (
      <p class="empty">
        Add a step such as <code>Expect(target: "hero", attribute: "health", value: 80)</code>, and
        it is checked as you type.
      </p>
    );
  }
  return (
    <ul class="expectations">
      {run.expectations.map((expectation) => (
        <li key={expectation.from} class={expectation.failure === null ? "good" : "bad"}>
          <button onClick={() => onShow(expectation)}>
            <Icon name={expectation.failure === null ? "check" : "close"} />
            <code>{expectation.text}</code>
          </button>
          {expectation.failure !== null && (
            <p>
              <Prose text={expectation.failure} />
            </p>
          )}
        </li>
      ))}
    </ul>
  );
}

function Actor({ run, name }: { run: Run; name: string }) {
  return <span style={{ color: colour(run.actors.indexOf(name)) }}>{name}</span>;
}

interface RowsProps<T> extends Omit<HitsProps, "run"> {
  label: string;
  list: Listed<T>;
  row: (item: T) => ComponentChildren;
}

/** A list that follows the clock, and draws only the rows in view. The arrow keys pick a row. */
function Rows<T extends { time: number }>({
  label,
  list,
  time,
  picked,
  row,
  onPick,
}: RowsProps<T>) {
  const { first: items, total } = list;
  const id = useId();
  const [ref, { height }] = useSize<HTMLDivElement>();
  const [top, setTop] = useState(0);
  const current = picked ?? items.findLastIndex((item) => item.time <= time);

  useLayoutEffect(() => {
    const box = ref.current;
    if (!box) return;
    const [least, most] = [(current + 2) * ROW - height, (current - 1) * ROW];
    box.scrollTop = Math.min(Math.max(box.scrollTop, least), most);
  }, [ref, current, height]);

  const press = (event: KeyboardEvent) => {
    const page = Math.floor(height / ROW);
    const steps = { ArrowUp: -1, ArrowDown: 1, PageUp: -page, PageDown: page, Enter: 0 };
    const step = { ...steps, Home: -total, End: total }[event.key];
    if (step === undefined) return;
    event.preventDefault();
    const index = Math.max(0, Math.min(current + step, items.length - 1));
    if (items[index]) onPick(index, items[index].time);
  };

  const start = Math.floor(top / ROW);
  return (
    <>
      <div
        class="rows"
        ref={ref}
        role="listbox"
        aria-label={label}
        aria-activedescendant={`${id}-${current}`}
        tabIndex={0}
        onKeyDown={press}
        onScroll={({ currentTarget }) => setTop(currentTarget.scrollTop)}
      >
        <div style={{ height: `${items.length * ROW}px`, paddingTop: `${start * ROW}px` }}>
          {items.slice(start, start + height / ROW + 2).map((item, offset) => (
            <div
              key={start + offset}
              id={`${id}-${start + offset}`}
              role="option"
              class={item.time > time ? "later" : undefined}
              style={{ height: `${ROW}px` }}
              aria-selected={start + offset === current}
              onClick={() => onPick(start + offset, item.time)}
            >
              <span class="when muted">{item.time.toFixed(2)}</span>
              {row(item)}
            </div>
          ))}
        </div>
      </div>
      {total > items.length && (
        <p class="more muted">{count(total - items.length, "later line")} left out</p>
      )}
    </>
  );
}
