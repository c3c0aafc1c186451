// The user's projects, each under a key of its own in the browser's storage.

import { type Project, project } from "./project";

const PREFIX = "abilitykit.project.";

/** One version of a project. */
export interface Saved extends Project {
  id: string;
  /** When it was saved, in milliseconds. */
  changed: number;
}

/** What the browser refused to store. It lasts until the page is closed. */
const refused = new Map<string, Saved>();

export function hasUnsavedWork(): boolean {
  return refused.size > 0;
}

/**
 * Saves the next version of `base`, or a new project. If another tab has changed `base` meanwhile,
 * this becomes a new project too, so that neither tab's work is lost.
 */
export function save({ title, files }: Project, base?: Saved): Saved {
  const isNext = base && load(base.id)?.changed === base.changed;
  const id = isNext ? base.id : crypto.getRandomValues(new Uint32Array(2)).join("-");
  const saved = { title, files, id, changed: Math.max(Date.now(), (base?.changed ?? 0) + 1) };
  try {
    // What `load` would refuse does not count as saved.
    project(saved);
    localStorage.setItem(PREFIX + id, JSON.stringify(saved));
    refused.delete(id);
  } catch {
    refused.set(id, saved);
  }
  return saved;
}

export function load(id: string): Saved | undefined {
  if (refused.has(id)) return refused.get(id);
  try {
    const stored = JSON.parse(localStorage.getItem(PREFIX + id) ?? "") as Saved;
    return { ...project(stored), id, changed: Number(stored.changed) };
  } catch {
    return undefined;
  }
}

export function remove(id: string): void {
  refused.delete(id);
  if (storedIds().includes(id)) localStorage.removeItem(PREFIX + id);
}

/** Every project, the last changed first. */
export function list(): Saved[] {
  const ids = new Set([...storedIds(), ...refused.keys()]);
  return [...ids].flatMap((id) => load(id) ?? []).toSorted((a, b) => b.changed - a.changed);
}

function storedIds(): string[] {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
    return keys.map((key) => key.slice(PREFIX.length));
  } catch {
    return [];
  }
}
