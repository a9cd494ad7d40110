/** What the workshop shows. Each exhibit has a small scene, which gives a vehicle its actuator. */
import { loadScene } from "worldfork";
import { type ArenaScene, agentCatalogue, layCircuit } from "worldfork/arena";
import type { ModelBuilder } from "../../../render/models/modeller.js";
import { pluginAddresses } from "../../../state/plugins.js";
import { words } from "../../../ui/format.js";
import { block, drop, hook, link, rock } from "../models/props/cargo.js";
import * as scenery from "../models/props/scenery.js";
import { dock, gate, refinery, well } from "../models/props/stations.js";
import { buildEnvironment, modelFor } from "../view/registry.js";

export interface Exhibit {
  id: string;
  title: string;
  group: string;
  scene: ArenaScene;
  builder: ModelBuilder;
  /** The radius of the circle that the physics sees, for what is neither vehicle nor scenery. */
  radius?: number;
}

const PROPS: [group: string, title: string, builder: ModelBuilder, radius?: number][] = [
  ["Cargo", "Rock", rock, 1],
  ["Cargo", "Drop", drop, 1],
  ["Cargo", "Loose body", block, 1],
  ["Cargo", "Hook", hook, 1],
  ["Cargo", "Tether", link],
  ["Stations", "Dock", dock, 1],
  ["Stations", "Gate", gate, 1],
  ["Stations", "Gravity well", well],
  ["Stations", "Refinery", refinery, 1],
  ["Scenery", "Start gantry", scenery.gantry],
  ["Scenery", "Grandstand", (m) => m.group({ turn: [0, 0, Math.PI] }, () => scenery.grandstand(m))],
  ["Scenery", "Lamp post", scenery.lampPost],
  ["Scenery", "Tree", scenery.tree],
  ["Scenery", "Outcrop", scenery.outcrop],
  ["Scenery", "Emblem", scenery.emblem],
];

const oval = (width: number, height: number, corners: number) =>
  Array.from({ length: corners }, (_, i): [number, number] => {
    const angle = (2 * Math.PI * (i - 2.5)) / corners;
    return [32 + width * Math.cos(angle), 22 + height * Math.sin(angle)];
  });

const idOf = (title: string): string => title.toLowerCase().replaceAll(" ", "-");

export async function loadExhibits(): Promise<Exhibit[]> {
  const plugins = await pluginAddresses();
  const types = agentCatalogue();
  const load = (name: string, type: string, more: object = {}, visual?: object) => {
    const bodies = [{ agent_type: type, position: [32, 10], visual }];
    const source = { name, agent_types: types, bodies, environment: { flight: false }, ...more };
    return loadScene(source, { plugins, kind: "arena" });
  };
  async function vehicle(group: string, title: string, type: string, visual?: object) {
    const scene = await load(title, type, {}, visual);
    const builder = modelFor(scene, scene.looks.bodies[0].visual);
    return { id: idOf(title), title, group, scene, builder };
  }
  async function setting(title: string, layout: object): Promise<Exhibit> {
    const scene = await load(title, "kart", { size: [64, 44], ...layout });
    const builder: ModelBuilder = (m) => void buildEnvironment(m, scene);
    return { id: idOf(title), title, group: "Scenery", scene, builder };
  }

  const vehicles = await Promise.all(
    Object.entries(types).map(([type, { label = type }]) => vehicle("Vehicles", label, type)),
  );
  const added = vehicles[0].scene.plugins.flatMap(({ models = {} }) => Object.keys(models));
  return [
    ...vehicles,
    ...(await Promise.all(
      added.map((model) => vehicle("Plugins", words(model), "kart", { model })),
    )),
    ...(await Promise.all(
      PROPS.map(async ([group, title, builder, radius]) => {
        return { id: idOf(title), title, group, builder, radius, scene: await load(title, "kart") };
      }),
    )),
    await setting("Arena walls", { boundary: oval(24, 16, 11), holes: [oval(5, 3, 6)] }),
    await setting("Circuit", layCircuit({ corners: oval(24, 14, 6), width: 7, size: [64, 44] })),
  ];
}
