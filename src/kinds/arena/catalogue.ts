/** Ready-made vehicles. A scene embeds the ones that it uses, so its file stands alone. */
import type * as z from "zod";
import type { agentType } from "./schema/body.js";

export type AgentType = z.input<typeof agentType>;

/** Entries for a scene's `agent_types`, by name. Each call gives a fresh copy. */
export function agentCatalogue(): Record<string, AgentType> {
  const flier = { controlled: true, flight_capable: true, radius: 0.65, angular_drag: 3 };
  return {
    rocket: {
      label: "Rocket",
      physics: {
        ...flier,
        mass: 1,
        thrust: 24,
        torque: 3,
        drag: 0.2,
        actuator: { kind: "vector" },
      },
      visual: { model: "rocket", color: "#ff7a59" },
    },
    drone: {
      label: "Drone",
      physics: {
        ...flier,
        mass: 0.7,
        thrust: 18,
        torque: 2,
        drag: 0.35,
        actuator: { kind: "holonomic" },
      },
      visual: { model: "drone", color: "#5ad1e6" },
    },
    kart: {
      label: "Kart",
      physics: {
        controlled: true,
        radius: 0.85,
        mass: 1,
        thrust: 12,
        drag: 0.65,
        angular_drag: 5,
        restitution: 0.05,
        actuator: {
          kind: "kart",
          wheelbase: 1.1,
          steering_limit: 0.55,
          lateral_grip: 18,
          brake_deceleration: 22,
        },
      },
      visual: { model: "kart", color: "#ff4d6d" },
    },
    harvester: {
      label: "Harvester",
      physics: {
        controlled: true,
        radius: 1.3,
        mass: 8,
        thrust: 44,
        drag: 0.8,
        angular_drag: 5,
        actuator: {
          kind: "kart",
          wheelbase: 1.7,
          steering_limit: 0.6,
          lateral_grip: 10,
          brake_deceleration: 12,
        },
      },
      visual: { model: "harvester", color: "#f2b134" },
    },
    thruster_tug: {
      label: "Tug",
      physics: {
        ...flier,
        mass: 1,
        drag: 0.2,
        actuator: {
          kind: "thrusters",
          thrusters: [
            { position: [-0.3, -0.35], direction: [1, 0], force: 12 },
            { position: [-0.3, 0.35], direction: [1, 0], force: 12 },
            { position: [0, 0], direction: [0, 1], force: 6, reversible: true },
          ],
        },
      },
      visual: { model: "rocket", color: "#8bd450" },
    },
  };
}
