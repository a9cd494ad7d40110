/** "force_x" becomes "Force x", "wallFrames" "Wall frames", and "car.crate1" "Car crate 1". */
export function words(name: string): string {
  const spaced = name
    .replace(/(?<=[a-z])[A-Z](?=[a-z])/g, (capital) => ` ${capital.toLowerCase()}`)
    .replace(/(?<=[a-z]{3})(?=\d)|_+|(?<!\d)\.(?=\w)|\.(?=[a-z])/gi, " ")
    .trim();
  return spaced.charAt(0).toUpperCase() + spaced.slice(1) || name;
}

const SIDES: Record<string, string> = { l: "left", r: "right" };

/** As `words`, for a part of a body: "hand_r" and "r_hand" both become "Right hand". */
export function limbWords(name: string): string {
  return words(
    name.replace(/^(.+)_([lr])$/, "$2_$1").replace(/^([lr])(?=_)/, (side) => SIDES[side]),
  );
}

const formats = new Map<number, Intl.NumberFormat>();

/** With a fixed number of decimals, so that a changing figure keeps its width. */
export function figure(value: number, decimals = 0): string {
  const format =
    formats.get(decimals) ??
    new Intl.NumberFormat("en-US", {
      minimumFractionDigits: decimals,
      maximumFractionDigits: decimals,
      signDisplay: "negative",
    });
  formats.set(decimals, format);
  return format.format(value).replace("-", "−");
}

export const percent = (share: number): string => `${figure(100 * share)}%`;

/** Stands for a value that has not been measured. */
export const NONE = "–";

/** Simulated seconds per second, and their labels. */
export const SPEEDS = new Map([
  [0.25, "¼×"],
  [0.5, "½×"],
  [1, "1×"],
  [2, "2×"],
  [4, "4×"],
]);

export function sentence(text: string): string {
  return `${text.charAt(0).toUpperCase()}${text.slice(1)}.`;
}
