// A project as text for a link: JSON, then gzip, whose checksum shows damage, then base64url.

import { MAX_BYTES, type Project, TOO_LARGE, project } from "./project";

export async function pack({ title, files }: Project): Promise<string> {
  const json = new Blob([JSON.stringify({ title, files })]).stream();
  const packed = await new Response(json.pipeThrough(new CompressionStream("gzip"))).arrayBuffer();
  const binary = Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join("");
  return btoa(binary).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

export async function unpack(text: string): Promise<Project> {
  // JSON's escapes can double the size of the files.
  let room = 2 * MAX_BYTES;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, output) {
      room -= chunk.length;
      if (room < 0) output.error();
      else output.enqueue(chunk);
    },
  });
  let value: unknown;
  try {
    const binary = atob(text.replaceAll("-", "+").replaceAll("_", "/"));
    const packed = new Blob([Uint8Array.from(binary, (byte) => byte.charCodeAt(0))]).stream();
    const json = packed.pipeThrough(new DecompressionStream("gzip")).pipeThrough(limit);
    value = await new Response(json).json();
  } catch (cause) {
    throw new Error(room < 0 ? TOO_LARGE : "it is damaged or cut short", { cause });
  }
  return project(value);
}
