import { ragdolls } from "../../ragdolls/component.js";
import { ropes } from "../../ropes/component.js";
import type { Component } from "../component.js";
import { bodies } from "./bodies.js";
import { joints } from "./joints.js";

/** By their keys in a scene file, in the order of building: an entry can name only earlier ones. */
export const COMPONENTS = { bodies, ragdolls, ropes, joints };

export type ComponentKey = keyof typeof COMPONENTS;

export const componentList = Object.entries(COMPONENTS) as [ComponentKey, Component][];
