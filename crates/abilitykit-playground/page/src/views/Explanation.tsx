// Why a number is what it is: a hit's tree, or a stat's breakdown.

import type { Hit } from "../engine/protocol";
import { seconds } from "../format";
import { Prose } from "./Prose";

export function HitTree({ hit }: { hit: Hit | undefined }) {
  if (!hit) return <p class="empty">Pick a hit in the log, or a stat, to see how it came about.</p>;
  return (
    <>
      <h3>
        {hit.effect} <span class="muted">at {seconds(hit.time)}, step by step</span>
      </h3>
      <ol class="tree" tabIndex={0}>
        {hit.lines.map(({ depth, kind, text }, index) => (
          <li key={index} class={kind} aria-level={depth + 1} style={{ "--depth": depth }}>
            {kind === "amount" ? <Working text={text} /> : <Prose text={text} />}
          </li>
        ))}
      </ol>
    </>
  );
}

/** A formula that ends in `= result`, with the result set off. */
function Working({ text }: { text: string }) {
  const result = text.lastIndexOf("= ") + 2;
  return (
    <>
      {text.slice(0, result)}
      <b>{text.slice(result)}</b>
    </>
  );
}

interface BreakdownProps {
  actor: string;
  stat: string;
  time: number;
  text: string | null;
}

export function Breakdown({ actor, stat, time, text }: BreakdownProps) {
  return (
    <>
      <h3>
        {stat}{" "}
        <span class="muted">
          of {actor} at {seconds(time)}
        </span>
      </h3>
      {text === null && <p class="empty">It is not there at this moment.</p>}
      <ol class="tree breakdown" tabIndex={0}>
        {text
          ?.trimEnd()
          .split("\n")
          .map((line, index) => (
            <li key={index} style={{ "--depth": line.search(/\S|$/) / 2 }}>
              {line.trim()}
            </li>
          ))}
      </ol>
    </>
  );
}
