/** The script of a pool worker. */
import { createReceiver } from "../threads/worker.js";
import { loadProgram } from "./program.js";

const receive = createReceiver(loadProgram, (reply) => postMessage(reply));
addEventListener("message", (event) => receive((event as MessageEvent).data));
