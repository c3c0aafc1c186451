// A project is a title and some text files. Everything that comes from outside passes `project`.

export interface TextFile {
  name: string;
  text: string;
}

export interface Project {
  title: string;
  files: TextFile[];
}

const MAX_FILES = 200;
export const MAX_BYTES = 4_000_000;
export const TOO_LARGE = `a project holds up to ${MAX_FILES} files and ${MAX_BYTES / 1e6} MB`;

/** Checks a value from a link, the disk or storage, and gives its files the editor's line ends. */
export function project(value: unknown): Project {
  const { title, files } = Object(value) as Record<string, unknown>;
  if (typeof title !== "string" || !Array.isArray(files) || !files.every(isFile)) {
    throw new Error("it is not a project");
  }
  if (files.length === 0) throw new Error("it has no files");
  const size = files.reduce((sum, file) => sum + file.text.length, 0);
  if (files.length > MAX_FILES || size > MAX_BYTES) throw new Error(TOO_LARGE);
  files.forEach(({ name }, index) => {
    const fault = nameFault(name, files.slice(0, index));
    if (fault) throw new Error(fault);
  });
  return {
    title,
    files: files.map(({ name, text }) => ({
      name: name.normalize(),
      text: text.replace(/\r\n?/g, "\n"),
    })),
  };
}

export function isTable(name: string): boolean {
  return /\.[ct]sv$/i.test(name);
}

/** Why a file cannot have this name beside `others`, if it cannot. */
function nameFault(name: string, others: TextFile[]): string | undefined {
  if (name.split(/[/\\]/).some((part) => /^\.{0,2}$/.test(part))) {
    return `“${name}” is not a file name, such as items.ron or data/items.csv`;
  }
  const isTaken = others.some((file) => file.name.normalize() === name.normalize());
  return isTaken ? `two files would be called “${name}”` : undefined;
}

function isFile(value: unknown): value is TextFile {
  const { name, text } = Object(value) as Record<string, unknown>;
  return typeof name === "string" && typeof text === "string";
}
