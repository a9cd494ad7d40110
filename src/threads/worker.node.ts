import { parentPort } from "node:worker_threads";
import { createReceiver } from "./worker.js";

parentPort?.on(
  "message",
  createReceiver((reply) => parentPort?.postMessage(reply)),
);
