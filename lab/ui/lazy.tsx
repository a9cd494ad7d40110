import { signal } from "@preact/signals";
import type { ComponentType } from "preact";
import { report } from "./notices.js";

/** A component whose code is fetched when it is first shown, to keep the first load small. */
export function lazy<Props extends object>(
  load: () => Promise<ComponentType<Props>>,
): ComponentType<Props> {
  const loaded = signal<ComponentType<Props> | undefined>(undefined);
  let asked = false;
  return (props) => {
    if (!asked) {
      load().then(
        (component) => (loaded.value = component),
        (error) => report("A part of the Lab failed to load", error),
      );
    }
    asked = true;
    const Loaded = loaded.value;
    return Loaded ? <Loaded {...props} /> : null;
  };
}
