// The open project follows the address: `#example=ID`, `#work=ID` or `#share=TEXT`.
// An example or a link is only shown. The first edit saves it as a new project of the user's.

import { useEffect, useRef, useState } from "preact/hooks";
import { reason } from "../format";
import { EXAMPLES, FIRST_EXAMPLE } from "./gallery";
import { unpack } from "./link";
import type { Project } from "./project";
import { type Saved, hasUnsavedWork, list, load, save } from "./storage";

export interface Opened {
  /** Differs each time that a project is opened, and stays through edits. */
  key: symbol;
  project: Project;
  saved?: Saved;
}

export function useProject(say: (message: string | undefined) => void) {
  const [opened, setOpened] = useState<Opened>();
  // Two edits can come before the next render, and the second must follow from the first.
  const newestRef = useRef<Opened | undefined>(undefined);

  useEffect(() => {
    const follow = async () => {
      const { hash } = location;
      try {
        const found = await find(hash);
        if (location.hash !== hash) return;
        newestRef.current = { key: Symbol(), ...found };
        say(undefined);
      } catch (error) {
        say(`This link cannot be opened: ${reason(error)}.`);
        newestRef.current ??= { key: Symbol(), ...latest() };
        replaceAddress(newestRef.current.saved);
      }
      setOpened(newestRef.current);
    };
    void follow();
    addEventListener("hashchange", follow);
    addEventListener("beforeunload", warnOfLoss);
    return () => {
      removeEventListener("hashchange", follow);
      removeEventListener("beforeunload", warnOfLoss);
    };
  }, [say]);

  const edit = (change: (project: Project) => Partial<Project>) => {
    if (!newestRef.current) return;
    const { key, project, saved: base } = newestRef.current;
    const saved = save({ ...project, ...change(project) }, base);
    if (saved.id !== base?.id) replaceAddress(saved);
    newestRef.current = { key, project: saved, saved };
    setOpened(newestRef.current);
  };
  return { opened, edit };
}

/** Saves a new project, and opens it. */
export function create(project: Project): void {
  location.hash = `work=${save(project).id}`;
}

async function find(hash: string): Promise<Omit<Opened, "key">> {
  const [kind, value = ""] = hash.slice(1).split("=");
  if (kind === "share") return { project: await unpack(value) };
  if (kind === "work") {
    const saved = load(value);
    if (!saved)
      throw new Error("its project is not in this browser. Share makes a link for others");
    return { project: saved, saved };
  }
  if (!kind) return latest();
  const example = EXAMPLES.find(({ id }) => kind === "example" && id === value);
  if (!example) throw new Error("it names no example or project");
  return { project: example };
}

function latest(): Omit<Opened, "key"> {
  const [saved] = list();
  return { project: saved ?? FIRST_EXAMPLE, saved };
}

function replaceAddress(saved: Saved | undefined): void {
  history.replaceState(null, "", saved ? `#work=${saved.id}` : location.pathname);
}

function warnOfLoss(event: Event): void {
  if (hasUnsavedWork()) event.preventDefault();
}
