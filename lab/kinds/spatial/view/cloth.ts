import { Box3, type Color, DoubleSide, Vector3 } from "three";
import type { SpatialLooks } from "worldfork";
import { ClothMesh } from "worldfork/three";
import type { Materials } from "../../../render/materials.js";
import { fill, grey, type Pen, patternTexture } from "../../../render/patterns.js";
import { cssColor } from "../../../render/theme.js";

type Weave = SpatialLooks["things"]["cloth"][number]["looks"];

/** Chevrons that point away from its left edge. */
function flag(pen: Pen): void {
  for (const [light, opacity, x] of [
    [1, 0.92, 0.3],
    [0, 0.6, 0.16],
  ]) {
    pen.fillStyle = grey(light, opacity);
    pen.fill(new Path2D(`M${x},0 l0.26,0.5 l-0.26,0.5 h-0.13 l0.26,-0.5 l-0.26,-0.5 z`));
  }
}

function gingham(pen: Pen): void {
  for (let band = 1; band < 13; band += 2) {
    fill(pen, grey(1, 0.42), band / 13, 0, 1 / 13, 1);
    fill(pen, grey(1, 0.42), 0, band / 13, 1, 1 / 13);
  }
}

/** A pattern shows how a cloth folds: chevrons on one that starts upright, and checks on any other. */
export function clothMesh(weave: Weave, color: Color, materials: Materials): ClothMesh {
  const { x, y, z } = new Box3().setFromArray(weave.vertices.flat()).getSize(new Vector3());
  const texture = patternTexture({
    metres: 1,
    texels: 256,
    color: color.getHex(),
    paint(pen) {
      fill(pen, cssColor(this.color));
      (y > Math.min(x, z) ? flag : gingham)(pen);
    },
  });
  const material = materials.plain({ color: 0xffffff, roughness: 0.9 }, texture);
  const mesh = new ClothMesh(weave, Object.assign(material, { side: DoubleSide }));
  // A sheet with no thickness would shade itself in stripes.
  mesh.receiveShadow = false;
  return mesh;
}
