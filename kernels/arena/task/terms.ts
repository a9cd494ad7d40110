// The reward terms, in the order of REWARD_TERMS in src/kinds/arena/spec.ts. Extensions follow them.
export const PROGRESS = 0;
export const DISTANCE_SQUARED = 1;
export const CATCH = 2;
export const HOOKED_ROCK_DISTANCE = 3;
export const WALL_COLLISION = 4;
export const COLLISION = 5;
export const PICKUP = 6;
export const DELIVERY = 7;
export const GATE = 8;
export const FORMATION = 9;
export const FULL_REWARD = 10;
