const SUFFIX = "?entry";

/**
 * A Vite plugin: `import url from "./file.ts?entry"` makes that file an entry of the page's own
 * build. Vite would bundle a worker apart, and the library would then be downloaded twice.
 */
export function workerEntry() {
  return {
    name: "worker-entry",
    enforce: "pre",
    load(id) {
      if (!id.endsWith(SUFFIX)) return undefined;
      const chunk = this.emitFile({
        type: "chunk",
        name: "worker",
        id: id.slice(0, -SUFFIX.length),
      });
      return `export default import.meta.ROLLUP_FILE_URL_${chunk};`;
    },
  };
}
