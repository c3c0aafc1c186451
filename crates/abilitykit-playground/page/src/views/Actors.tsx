import type { ActorState, StatOf } from "../engine/protocol";
import { colour, number } from "../format";

interface Props {
  names: string[];
  states: (ActorState | null)[];
  picked: StatOf | undefined;
  onPick: (stat: StatOf | undefined) => void;
}

/** A card for each actor at one moment. Each stat is a button that asks for its breakdown. */
export function Actors({ names, states, picked, onPick }: Props) {
  return (
    <div class="actors">
      {names.map((name, actor) => {
        const state = states[actor];
        const stat = ({ name: id, value, max }: ActorState["stats"][number]) => {
          const isPicked = picked?.actor === actor && picked.stat === id;
          return (
            <button
              key={id}
              class={max === null ? "stat" : "stat pool"}
              style={{ "--full": `${max ? (100 * Number(value)) / max : 0}%` }}
              aria-pressed={isPicked}
              onClick={() => onPick(isPicked ? undefined : { actor, stat: id })}
            >
              <span class="muted">{id}</span>{" "}
              <span>
                {typeof value === "number" ? number(value) : value}
                {max !== null && <span class="muted"> / {number(max)}</span>}
              </span>
            </button>
          );
        };
        return (
          <section
            key={name}
            class="panel actor"
            aria-label={name}
            style={{ "--own": colour(actor) }}
          >
            <h3>
              <span class="name">{name}</span>
              <span class="muted">
                {state === null && "despawned"}
                {state?.cast && `${state.cast.effect} · ${state.cast.phase}`}
              </span>
            </h3>
            <div class="stats">{state?.stats.filter(({ max }) => max !== null).map(stat)}</div>
            <div class="stats">{state?.stats.filter(({ max }) => max === null).map(stat)}</div>
            <ul class="chips" aria-label="Effects">
              {state?.effects.map(({ name: effect, stacks, left, suspended }, index) => (
                <li key={index} class="chip">
                  {effect}
                  {stacks > 1 && <b> ×{stacks}</b>}
                  {left !== null && <span class="muted"> {left.toFixed(1)} s</span>}
                  {suspended && <i> suspended</i>}
                </li>
              ))}
            </ul>
          </section>
        );
      })}
    </div>
  );
}
