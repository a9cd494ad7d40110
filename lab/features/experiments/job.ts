import { Job } from "../../state/job.js";
import type { Tasks } from "./worker.js";
import workerUrl from "./worker.ts?entry";

export const createJob = (failure: string) => new Job<Tasks>(workerUrl, failure);
