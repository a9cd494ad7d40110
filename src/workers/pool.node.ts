/** The script of a pool worker. */
import { parentPort } from "node:worker_threads";
import { createReceiver } from "../threads/worker.js";
import { loadProgram } from "./program.js";

parentPort?.on(
  "message",
  createReceiver(loadProgram, (reply) => parentPort?.postMessage(reply)),
);
