import type { ModelBuilder } from "../../../../render/models/modeller.js";
import { drone } from "./drone.js";
import { harvester } from "./harvester.js";
import { kart } from "./kart.js";
import { rocket } from "./rocket.js";

/** By the name that a scene's `visual.model` gives. */
export const VEHICLES: Readonly<Record<string, ModelBuilder>> = { rocket, drone, kart, harvester };
