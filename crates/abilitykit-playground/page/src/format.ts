// How numbers, times and errors read on the page.

const large = new Intl.NumberFormat("en", { maximumFractionDigits: 1 });
const small = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });

/** A number with three digits at least, and a real minus sign. */
export function number(value: number): string {
  const size = Math.abs(value);
  const isExtreme = size >= 1e12 || (size > 0 && size < 1e-6);
  const text = isExtreme ? size.toExponential(2) : (size >= 100 ? large : small).format(size);
  return value < 0 ? `−${text}` : text;
}

export function signed(value: number): string {
  return value > 0 ? `+${number(value)}` : number(value);
}

export function seconds(time: number): string {
  return `${time.toFixed(2)} s`;
}

export function count(amount: number, noun: string): string {
  return `${amount.toLocaleString("en")} ${noun}${amount === 1 ? "" : "s"}`;
}

export function reason(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The colour of the actor at this position, the same in every view. */
export function colour(position: number): string {
  return `var(--actor-${Math.max(position, 0) % 6})`;
}
