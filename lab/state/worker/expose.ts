import { expose, transferHandlers } from "comlink";
import { describeError } from "../../ui/errors.js";

/** Comlink sends only an error's message across, so the hint has to travel in it. */
export function exposeWithHints(api: object): void {
  const errors = transferHandlers.get("throw");
  if (errors) {
    transferHandlers.set("throw", {
      ...errors,
      serialize: (thrown) =>
        errors.serialize({ value: new Error(describeError((thrown as { value: unknown }).value)) }),
    });
  }
  expose(api);
}
