// Files from the user's disk, and back to it.

import { unzipSync, zipSync } from "fflate";
import { MAX_BYTES, type Project, TOO_LARGE, type TextFile } from "./project";

export const ACCEPTED = ".ron,.csv,.tsv,.zip";

/** The text of the picked files, and of the rules and tables in a zip among them. */
export async function read(picked: File[]): Promise<TextFile[]> {
  let room = MAX_BYTES;
  const take = (size: number) => {
    room -= size;
    if (room < 0) throw new Error(TOO_LARGE);
    return true;
  };
  const files: TextFile[] = [];
  for (const file of picked) {
    take(file.size);
    const bytes = new Uint8Array(await file.arrayBuffer());
    const entries = /\.zip$/i.test(file.name)
      ? unzipSync(bytes, { filter: (entry) => isOurs(entry.name) && take(entry.originalSize) })
      : { [file.name]: bytes };
    for (const [name, data] of Object.entries(entries)) files.push(decode(name, data));
  }
  return files;
}

/** `files` with those from the disk. Each takes the place of its namesake, if the user agrees. */
export function merge(files: TextFile[], more: TextFile[]): TextFile[] {
  const byName = new Map(files.map((file) => [file.name, file]));
  for (const file of more) {
    const name = file.name.normalize();
    if (!byName.has(name) || confirm(`Replace “${name}”?`)) byName.set(name, file);
  }
  return [...byName.values()];
}

/** Leaves out hidden files too, such as those that macOS adds to a zip. */
function isOurs(name: string): boolean {
  return /\.(ron|csv|tsv)$/i.test(name) && !/(^|\/)\./.test(name);
}

function decode(name: string, bytes: Uint8Array): TextFile {
  try {
    return { name, text: new TextDecoder("utf-8", { fatal: true }).decode(bytes) };
  } catch (cause) {
    throw new Error(`“${name}” is not UTF-8 text; save it as UTF-8`, { cause });
  }
}

/** Downloads a project's only file, or a zip of several. */
export function download({ title, files }: Project): void {
  const only = files.length === 1 ? files[0] : undefined;
  const entries = files.map(({ name, text }) => [name, new TextEncoder().encode(text)] as const);
  const content = only ? only.text : new Uint8Array(zipSync(Object.fromEntries(entries)));
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  link.download = only ? only.name : `${title}.zip`;
  link.click();
  URL.revokeObjectURL(link.href);
}
