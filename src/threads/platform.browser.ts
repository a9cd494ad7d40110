import type { Platform } from "./platform.js";

export const platform: Platform = {
  // A page's main thread may not wait, and only an isolated page can share memory.
  canUseWorkers: () => "DedicatedWorkerGlobalScope" in globalThis && globalThis.crossOriginIsolated,
  cores: () => navigator.hardwareConcurrency,

  spawn({ onReply, onDeath }) {
    // Bundlers find the worker by this exact form.
    const worker = new Worker(new URL("../workers/pool.browser.js", import.meta.url), {
      type: "module",
    });
    worker.onmessage = ({ data }) => onReply(data);
    worker.onerror = (event) => onDeath(event.message ?? "its script failed to load");
    return {
      post: (message) => worker.postMessage(message),
      keepAlive: () => {},
      terminate: () => worker.terminate(),
    };
  },

  moduleUrl: (location) => new URL(location, globalThis.location.href).href,
  readModule: async (url) => (await fetch(url)).text(),
};
