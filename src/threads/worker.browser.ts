import { createReceiver } from "./worker.js";

const receive = createReceiver((reply) => postMessage(reply));
addEventListener("message", (event) => receive((event as MessageEvent).data));
