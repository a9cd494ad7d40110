import { runCases } from "../cases.js";

runCases(3, location.origin).then(postMessage, (error) => postMessage({ error: error.message }));
