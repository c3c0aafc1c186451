// What the page asks of the engine. The crate's `Request` is the other side.
// Times are seconds, offsets count UTF-16 units, and an actor is its position in `Run.actors`.

import type { TextFile } from "../project/project";

/** What fixes one run. */
export interface Setup {
  files: TextFile[];
  /** The file to play. If it is no scenario, the first that is one is played. */
  scenario: string;
  /** In place of the file's own. */
  seed?: number;
}

interface Cursor {
  files: TextFile[];
  file: string;
  offset: number;
}

/** Each call's arguments and answer. */
interface Calls {
  check: [{ files: TextFile[] }, Problem[]];
  complete: [Cursor, (Span & { items: Suggestion[] }) | null];
  hover: [Cursor, (Span & { code: string; doc: string }) | null];
  /** Gives `null` if the files have errors. */
  play: [Setup, Run | null];
  moment: [Setup & { time: number; explain?: StatOf }, Moment];
  /** Plays some more batches of runs: those from `from`, where 0 starts again. */
  balance: [Setup & { before?: TextFile[]; runs: number; from: number; batches: number }, Report];
}

export type Call<Name extends keyof Calls> = { call: Name } & Calls[Name][0];
export type Request = { [Name in keyof Calls]: Call<Name> }[keyof Calls];
export type Answer<R extends Request> = Calls[R["call"]][1];
export type Reply<T> = { ok: T } | { error: string };

export interface Span {
  from: number;
  to: number;
}

export interface Place extends Span {
  file: string;
}

export interface Problem extends Place {
  line: number | null;
  severity: "error" | "warning";
  message: string;
  fix: (Span & { text: string }) | null;
}

export interface Suggestion {
  label: string;
  detail: string;
  doc: string;
  text: string;
  /** Where in `text` the cursor goes. */
  caret: number;
}

export interface Run {
  scenario: string;
  scenarios: string[];
  seconds: number;
  actors: string[];
  /** By actor. */
  teams: string[];
  /** How many runs the file asks of a balance study. */
  runs: number | null;
  /** Each numeric stat that changes, pools first. */
  plots: Plot[];
  hits: Listed<Hit>;
  events: Listed<LoggedEvent>;
  expectations: Expectation[];
}

/** The start of a list that may be longer. */
export interface Listed<T> {
  first: T[];
  total: number;
}

export interface Plot {
  stat: string;
  /** By actor. Each value holds until the next. */
  lines: [time: number, value: number][][];
}

export interface Hit {
  time: number;
  effect: string;
  source: string | null;
  target: string;
  isRefused: boolean;
  moves: { actor: string; stat: string; by: number }[];
  lines: { depth: number; kind: string; text: string }[];
}

export interface LoggedEvent {
  time: number;
  actor: string;
  event: string;
  subject: string;
  details: string;
}

export interface Expectation extends Place {
  text: string;
  failure: string | null;
}

export interface StatOf {
  actor: number;
  stat: string;
}

export interface Moment {
  /** `null` for one that is despawned. */
  actors: (ActorState | null)[];
  breakdown: string | null;
}

export interface ActorState {
  /** Only a pool has a `max`. */
  stats: { name: string; value: number | string; max: number | null }[];
  effects: { name: string; stacks: number; left: number | null; suspended: boolean }[];
  cast: { effect: string; phase: string } | null;
}

export interface Report {
  runs: number;
  /** The batch to go on from, unless all are played. */
  next: number | null;
  figures: Figure[];
  /** How many limits the file sets, and which of them fail. */
  limits: { total: number; failures: string[] };
}

export interface Figure {
  actor: string;
  measure: string;
  effect: string;
  mean: number;
  error: number;
  /** Since `before`, on the same seeds. */
  change: { mean: number; isNoise: boolean } | null;
  histogram: { start: number; width: number; counts: number[] } | null;
}
