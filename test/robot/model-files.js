/** Small models and their files, as tools save them. */
import { deflateSync } from "node:zlib";
import { crc32 } from "#lib/core/hash.js";

/** A reader over `{ path: text or bytes }`. */
export const readerOf = (files) => async (path) => {
  if (!Object.hasOwn(files, path)) throw new Error("there is no such file");
  return Buffer.from(files[path]);
};

/** [triangle][corner][x, y, z] of a box about the origin, cut into `slices` along x. */
export function box(size, slices = 1) {
  const triangles = [];
  for (const axis of [0, 1, 2]) {
    const strips = axis === 0 ? 1 : slices;
    for (let strip = 0; strip < strips; strip++) {
      for (const side of [0, 1]) {
        const [a, b, c, d] = ["00", "10", "11", "01"].map(([u, v]) => {
          const unit = [0, 0, 0]
            .with(axis, side)
            .with((axis + 1) % 3, +u)
            .with((axis + 2) % 3, +v);
          return unit.with(0, (unit[0] + strip) / strips).map((x, at) => (x - 0.5) * size[at]);
        });
        triangles.push(side ? [a, b, c] : [c, b, a], side ? [a, c, d] : [d, c, a]);
      }
    }
  }
  return triangles;
}

export function binaryStl(triangles, header = "") {
  const bytes = Buffer.alloc(84 + 50 * triangles.length);
  bytes.write(header);
  bytes.writeUInt32LE(triangles.length, 80);
  for (const [index, triangle] of triangles.entries()) {
    for (const [at, x] of triangle.flat().entries())
      bytes.writeFloatLE(x, 96 + 50 * index + 4 * at);
  }
  return bytes;
}

export function asciiStl(triangles) {
  const facets = triangles.map((corners) => {
    const lines = corners.map((corner) => `  vertex ${corner.join(" ")}\n`);
    return `facet normal 0 0 0\n outer loop\n${lines.join("")} endloop\nendfacet\n`;
  });
  return `solid box\n${facets.join("")}endsolid box\n`;
}

/** With `isSplit`, each triangle is an object of its own. */
export function obj(triangles, isSplit = false) {
  const face = (corners, index) =>
    `${isSplit ? `o part${index}\n` : ""}${corners.map((at) => `v ${at.join(" ")}\n`).join("")}f -3 -2 -1\n`;
  return triangles.map(face).join("");
}

/** COLLADA with a normal for each corner. `node` holds the transforms of the node that shows it. */
export function collada(triangles, { metres = 1, node = "" } = {}) {
  const corners = triangles.flat();
  return `<COLLADA><asset><unit meter="${metres}"/><up_axis>Y_UP</up_axis></asset>
  <library_geometries><geometry id="g"><mesh>
    <source id="p"><float_array>${corners.flat().join(" ")}</float_array></source>
    <vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
    <triangles>
      <input semantic="NORMAL" source="#n" offset="0"/><input semantic="VERTEX" source="#v" offset="1"/>
      <p>${corners.map((_, at) => `0 ${at}`).join(" ")}</p>
    </triangles>
  </mesh></geometry></library_geometries>
  <library_nodes><node id="part"><instance_geometry url="#g"/></node></library_nodes>
  <library_visual_scenes><visual_scene id="s">
    <node id="top">${node}<instance_node url="#part"/></node>
  </visual_scene></library_visual_scenes>
  <scene><instance_visual_scene url="#s"/></scene></COLLADA>`;
}

/** Black. With `rows`, it holds fewer than its header says. */
export function png(width, height, rows = height) {
  const word = (value) => Buffer.from(Uint32Array.of(value).buffer).reverse();
  const chunk = (type, ...parts) => {
    const body = Buffer.concat([Buffer.from(type), ...parts]);
    return Buffer.concat([word(body.length - 4), body, word(crc32(body))]);
  };
  return Buffer.concat([
    Buffer.from("89504e470d0a1a0a", "hex"),
    chunk("IHDR", word(width), word(height), Buffer.of(8, 0, 0, 0, 0)),
    chunk("IDAT", deflateSync(Buffer.alloc(rows * (width + 1)))),
    chunk("IEND"),
  ]);
}

export const mesh = (filename, more = "") => `<mesh filename="${filename}" ${more}/>`;

export const inertial = (mass, moment, at = "0 0 0") =>
  `<inertial><origin xyz="${at}"/><mass value="${mass}"/>
    <inertia ixx="${moment}" iyy="${moment}" izz="${moment}" ixy="0" ixz="0" iyz="0"/></inertial>`;

export const shape = (tag, geometry, at = "0 0 0") =>
  `<${tag}><origin xyz="${at}"/><geometry>${geometry}</geometry></${tag}>`;

export const joint = (name, type, parent, child, inner = "") =>
  `<joint name="${name}" type="${type}"><parent link="${parent}"/><child link="${child}"/>${inner}</joint>`;

/** One link on a hinge. It has no `<inertial>`, so it weighs what its collision shape does in water. */
export const urdf = ({ collision = '<box size="0.1 0.1 0.1"/>', visual, more = "" } = {}) =>
  `<?xml version="1.0"?>
<robot name="arm">
  <link name="base"/>
  <link name="link">
    ${shape("collision", collision, "0.2 0 0")}
    ${visual ? shape("visual", visual) : ""}
  </link>
  ${joint("hinge", "revolute", "base", "link", '<axis xyz="0 1 0"/><limit lower="-1" upper="2" effort="50"/>')}
  ${more}
</robot>`;

/** It includes `ARM_PART` as parts/arm.xml, attaches `TOOL` as tool.xml, and reads assets/a.stl and a.png. */
export const EVERY_ASSET = `<mujoco model="cell">
  <compiler assetdir="assets"/>
  <option timestep="0.004"/>
  <size memory="1M"/>
  <default><default class="visual"><geom contype="0" conaffinity="0" mass="0"/></default></default>
  <asset>
    <mesh file="a.stl" scale="1 1 1"/>
    <texture type="2d" file="a.png"/>
    <texture name="sky" type="cube" fileup="a.png" filedown="a.png"/>
    <material name="paint" texture="a"/>
    <hfield name="ground" file="a.png" size="1 1 0.1 0.1"/>
    <model name="tool" file="tool.xml"/>
  </asset>
  <worldbody>
    <geom type="hfield" hfield="ground" material="paint" pos="0 0 -1"/>
    <replicate count="2" offset="0 1 0"><geom size="0.1" pos="2 0 0"/></replicate>
    <include file="parts/arm.xml"/>
  </worldbody>
  <actuator><motor joint="hinge" ctrlrange="-1 1"/></actuator>
</mujoco>`;

export const ARM_PART = `<mujocoinclude>
  <body name="link">
    <joint name="hinge" axis="0 1 0"/>
    <geom type="mesh" mesh="a" pos="0.2 0 0"/>
    <geom class="visual" type="mesh" mesh="a"/>
    <attach model="tool" body="tip" prefix="tool/"/>
  </body>
</mujocoinclude>`;

export const TOOL = `<mujoco>
  <worldbody><body name="tip" pos="0.3 0 0"><geom size="0.02"/></body></worldbody>
</mujoco>`;
