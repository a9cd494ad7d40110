import { describeWorlds } from "./worlds.js";

describeWorlds().then(postMessage, (error) => postMessage(String(error)));
