/** Has the browser ask before the page is left with work that is nowhere else. */
const checks: (() => boolean)[] = [];

export function warnBeforeLeaving(hasUnsaved: () => boolean): void {
  checks.push(hasUnsaved);
}

addEventListener("beforeunload", (event) => {
  if (checks.some((check) => check())) event.preventDefault();
});
