import { characters, platforms } from "../../characters/component.js";
import { cloths as cloth } from "../../cloth/component.js";
import { destructibles } from "../../destruction/component.js";
import { ragdolls } from "../../ragdolls/component.js";
import { ropes } from "../../ropes/component.js";
import { vehicles } from "../../vehicles/component.js";
import { roads } from "../../vehicles/roads.js";
import type { Component } from "../component.js";
import { bodies } from "./bodies.js";
import { joints } from "./joints.js";

/** By their keys in a scene file, in the order of building: an entry can name only earlier ones. */
export const COMPONENTS = {
  bodies,
  ragdolls,
  roads,
  platforms,
  characters,
  vehicles,
  destructibles,
  ropes,
  joints,
  cloth,
};

export type ComponentKey = keyof typeof COMPONENTS;

export const componentList = Object.entries(COMPONENTS) as [ComponentKey, Component][];
