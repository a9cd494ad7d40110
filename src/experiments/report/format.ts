/** Numbers and text for tables and plots, the same in every locale. */

export interface TableCell {
  text: string;
  /** An interval, or another aside. */
  detail?: string;
  isStrong?: boolean;
}

export interface Table {
  title: string;
  columns: string[];
  rows: TableCell[][];
}

export const MISSING = "–";

/** Three digits, or all of the whole part: "0.0123", "45.7", "−12,346". */
export function number(value: number | null): string {
  if (value === null) return MISSING;
  const size = Math.abs(value);
  const rounded = size >= 100 ? Math.round(size) : Number(size.toPrecision(3));
  const digits = size >= 100 ? String(rounded).replace(/\B(?=(\d{3})+$)/g, ",") : String(rounded);
  return value < 0 ? `−${digits}` : digits;
}

export const signed = (value: number): string => (value > 0 ? "+" : "") + number(value);

export const percent = (share: number | null): string =>
  share === null ? MISSING : `${number(Math.round(share * 1000) / 10)}%`;

export const counted = (amount: number, noun: string): string =>
  `${number(amount)} ${noun}${amount === 1 ? "" : "s"}`;

/** Users' text as HTML or SVG. XML has no way to write control characters or half a surrogate pair. */
export function escapeMarkup(text: string): string {
  return text
    .replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`)
    .replace(/\s/g, " ")
    .replace(/[\p{Cc}\p{Cs}\u202a-\u202e\u2066-\u2069\ufffe\uffff]/gu, "\ufffd");
}
