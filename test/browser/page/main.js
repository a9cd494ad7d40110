// Runs the cases where the address says, and posts what came out, so that any browser will do.
import { runCases } from "../cases.js";

function inWorker() {
  const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
  return new Promise((resolve, reject) => {
    worker.onmessage = ({ data }) => resolve(data);
    worker.onerror = reject;
  });
}

const work = location.search.includes("worker") ? inWorker() : runCases(3, location.origin);
const result = await work.catch((error) => ({ error: error.message }));
await fetch("/result", { method: "POST", body: JSON.stringify(result) });
