/** A message of the engine's, with what stands between backticks set as code. */
export function Prose({ text }: { text: string }) {
  const parts = text.split(/`([^`]+)`/);
  return <span>{parts.map((part, n) => (n % 2 ? <code key={n}>{part}</code> : part))}</span>;
}
