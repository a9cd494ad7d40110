import { sentence } from "../../state/fields.js";

/** "running_wide" as "Running wide". */
export const titleOf = (name: string): string => sentence(name.replaceAll("_", " ")).slice(0, -1);
