import { effect, type Signal, signal } from "@preact/signals";

/**
 * A signal that this device remembers and that its tabs share. Where storage is barred or holds
 * something else, it is a plain signal.
 */
export function preference<T extends string | number | boolean>(
  name: string,
  fallback: T,
): Signal<T> {
  const key = `worldfork.${name}`;
  const read = (): T => {
    try {
      const stored = JSON.parse(localStorage.getItem(key) ?? "null");
      return typeof stored === typeof fallback ? stored : fallback;
    } catch {
      return fallback;
    }
  };
  const value = signal(read());
  effect(() => {
    try {
      if (value.value !== read()) localStorage.setItem(key, JSON.stringify(value.value));
    } catch {
      // The choice then lasts for this visit.
    }
  });
  addEventListener("storage", (event) => {
    if (event.key === key) value.value = read();
  });
  return value;
}

export function mediaQuery(query: string): Signal<boolean> {
  const media = matchMedia(query);
  const matches = signal(media.matches);
  media.addEventListener("change", () => (matches.value = media.matches));
  return matches;
}
