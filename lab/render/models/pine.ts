import type { Triple } from "../framing.js";
import type { Finish } from "../theme.js";
import type { Modeller } from "./modeller.js";

const BARK: Finish = { color: 0x4a362c };

/** A pine that fills the cone of radius 1 and height 1 on z = 0. `needles` has the finish of a tier, from 0 at the foot to 1. */
export function pine(m: Modeller, needles: (height: number) => Finish): void {
  const [tiers, sides] = m.detailed ? [6, 14] : [3, 6];
  m.box(BARK, [0.2, 0.2, 0.2], { at: [0, 0, 0.1] });
  for (let tier = 0; tier < tiers; tier++) {
    const foot = 0.07 + (0.85 * tier) / tiers;
    const tip: Triple = [0, 0, Math.min(1, foot + 2 / tiers)];
    const bough = (i: number): Triple => {
      const angle = (2 * Math.PI * i) / sides + tier;
      const notch = m.detailed ? i % 2 : 0;
      const reach = (1.1 - foot) * (1 - 0.26 * notch);
      return [reach * Math.cos(angle), reach * Math.sin(angle), foot + 0.03 * notch];
    };
    for (let i = 0; i < sides; i++)
      m.face(needles(tier / (tiers - 1)), [bough(i), bough(i + 1), tip]);
  }
}
