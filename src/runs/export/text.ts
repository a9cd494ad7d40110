/** Transitions as lines of CSV or JSON. */
import type { Transitions } from "./transitions.js";

/** A short decimal that reads back as the same float32. */
export function shortest(value: number): number {
  for (let digits = 7; digits < 9; digits++) {
    const short = Number(value.toPrecision(digits));
    if (Math.fround(short) === value) return short;
  }
  return Number(value.toPrecision(9));
}

/** The prefix also keeps a spreadsheet from taking a name for a formula. */
const headings = (prefix: string, names: readonly string[]): string[] =>
  names.map((name) => {
    const heading = `${prefix}.${name}`;
    return /[^\w.[\]-]/.test(heading) ? `"${heading.replaceAll('"', '""')}"` : heading;
  });

export async function* csvLines({ names, hasIntended, rows }: Transitions): AsyncGenerator<string> {
  yield [
    "frame",
    ...headings("observation", names.observations),
    ...headings("action", names.actions),
    ...["reward", ...headings("term", names.terms), "contacts", "terminal", "truncated"],
    ...headings("next", names.observations),
    ...headings("intended", hasIntended ? names.actions : []),
  ].join(",");
  for await (const row of rows) {
    yield [
      row.frame,
      ...[...row.observation, ...row.action, row.reward, ...row.terms].map(shortest),
      ...[row.contacts, row.terminal, row.truncated].map(Number),
      ...Array.from(row.nextObservation, shortest),
      ...Array.from(row.intended ?? [], shortest),
    ].join(",");
  }
}

export async function* jsonLines({ recording, names, rows }: Transitions): AsyncGenerator<string> {
  let logged = 0;
  for await (const row of rows) {
    const { frame, contacts, terminal, truncated } = row;
    // What was logged on the way to this action; the last row also takes what followed it.
    const until = frame === recording.frames - 1 ? frame : frame - 1;
    const events = (await recording.events(logged, until)).map(({ event }) => event);
    logged = frame;
    yield JSON.stringify({
      frame,
      observation: Array.from(row.observation, shortest),
      action: Array.from(row.action, shortest),
      intended_action: row.intended && Array.from(row.intended, shortest),
      reward: shortest(row.reward),
      terms: Object.fromEntries(names.terms.map((name, at) => [name, shortest(row.terms[at])])),
      ...{ contacts, terminal, truncated },
      next_observation: Array.from(row.nextObservation, shortest),
      commands: row.commands.length > 0 ? row.commands : undefined,
      events: events.length > 0 ? events : undefined,
    });
  }
}
