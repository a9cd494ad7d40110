/** What a viewer needs to draw a model, copied out of MuJoCo's heap so that it outlives the model. */
import type { MjModel } from "@mujoco/mujoco";
import type { Quaternion, Vec3 } from "./inspection.js";
import { namesOf } from "./mujoco/describe.js";

/** In the order of `mjtGeom`. A signed distance field comes with a mesh of its surface. */
const SHAPES = [
  "plane",
  "hfield",
  "sphere",
  "capsule",
  "ellipsoid",
  "cylinder",
  "box",
  "mesh",
  "mesh",
] as const;

/** From `mjtTexture` and `mjtTextureRole`. */
const CUBE_TEXTURE = 1;
const TEXTURE_ROLES = 10;
const COLOR_ROLES = [1, 8];

/** From `mjtJoint`. */
const FREE_JOINT = 0;
const SLIDE_JOINT = 2;

/** What MJCF gives a part that names no colour. Any other overrules the part's material. */
const PLAIN_COLOR = [0.5, 0.5, 0.5, 1];

type Numbers = ArrayLike<number>;

export interface RobotTexture {
  width: number;
  height: number;
  /** A cube is one square for all its faces, or six from the top down: +x, −x, +y, −y, +z, −z. */
  isCube: boolean;
  /** [row][column][channel], with 1, 3 or 4 channels. */
  data: Uint8Array;
}

export interface RobotSurface {
  /** Undefined where the model gives neither a colour nor a material. */
  rgba?: [red: number, green: number, blue: number, alpha: number];
  /** Each from 0 to 1. */
  roughness: number;
  metalness: number;
  emission: number;
  /** With `isUniform`, `repeat` counts in metres rather than across the shape. */
  map?: { texture: RobotTexture; repeat: [number, number]; isUniform: boolean };
}

/** Each attribute has indices of its own: [triangle][corner]. */
export interface RobotMesh {
  positions: Float32Array;
  positionIndices: Int32Array;
  normals: Float32Array;
  normalIndices: Int32Array;
  /** Both are empty for a mesh without texture coordinates. */
  uvs: Float32Array;
  uvIndices: Int32Array;
}

export interface RobotHeightField {
  rows: number;
  columns: number;
  /** Half its width and depth, its greatest height, and the thickness of its base, m. */
  size: [x: number, y: number, top: number, base: number];
  /** [row][column], from 0 to 1. Rows run along +y. */
  heights: Float32Array;
}

/** Groups 0 to 2 are what MuJoCo's own viewer shows at first. */
interface Part {
  group: number;
  surface: RobotSurface;
}

/** A geom or a site, in its body's frame. */
export interface RobotShape extends Part {
  type: (typeof SHAPES)[number];
  /** An index into `inspect().bodies`; −1 is the world. */
  body: number;
  /** As in MJCF: radii and half lengths. A plane's 0 means no end. */
  size: Vec3;
  position: Vec3;
  quaternion: Quaternion;
  /** Shapes that use the same asset share these objects. */
  mesh?: RobotMesh;
  heightField?: RobotHeightField;
}

export interface RobotFlex extends Part {
  /** Its part of `inspect().flexes`. */
  firstVertex: number;
  vertexCount: number;
  radius: number;
  /** 2 for the segments of a rope, 3 for the triangles of a cloth or of a solid's skin. */
  corners: 2 | 3;
  /** [element][corner], counted from `firstVertex`. */
  indices: Int32Array;
}

export interface RobotBodyLooks {
  mass: number;
  /** The first body of its tree. */
  root: number;
  /** Whether it is welded to the world, or to a mocap body. */
  isFixed: boolean;
  /** Whether a joint of its own lets it travel without limit. */
  roams: boolean;
}

export interface RobotLooks {
  /** As `inspect().bodies`. */
  bodies: RobotBodyLooks[];
  geoms: (RobotShape & { collides: boolean })[];
  /** If the scene has `simplify`, `geoms` are as the full model has them, and these as they collide. */
  simplified?: RobotLooks["geoms"];
  sites: RobotShape[];
  flexes: RobotFlex[];
  tendons: (Part & { radius: number })[];
  /** Of the things that have one, to offer to someone who writes a task. */
  names: Record<"bodies" | "joints" | "sites" | "geoms" | "actuators" | "sensors", string[]>;
  /** MuJoCo's measure of the model's size, m. */
  extent: number;
  /** Of MuJoCo's free camera, in degrees: it looks along +x at 0, 0, and down at negative elevations. */
  azimuth: number;
  elevation: number;
}

/** Row `index` of a table. */
function rowOf<Row extends number[]>(table: Numbers, index: number, width: Row["length"]): Row {
  return Array.from({ length: width }, (_, column) => table[index * width + column]) as Row;
}

function rowsOf<Table extends { slice(from: number, to: number): Table }>(
  table: Table,
  first: number,
  count: number,
  width: number,
): Table {
  return table.slice(first * width, (first + count) * width);
}

const listOf = <T>(length: number, read: (id: number) => T): T[] =>
  Array.from({ length }, (_, id) => read(id));

/** Reads each asset once, and only if something uses it: a sky box alone can be 10 MB. */
function onDemand<T>(read: (id: number) => T): (id: number) => T {
  const known: T[] = [];
  return (id) => (known[id] ??= read(id));
}

function readTexture(model: MjModel, id: number): RobotTexture {
  const width: number = model.tex_width[id];
  const height: number = model.tex_height[id];
  const start = Number(model.tex_adr[id]);
  const data: Uint8Array = model.tex_data.slice(
    start,
    start + width * height * model.tex_nchannel[id],
  );
  return { width, height, isCube: model.tex_type[id] === CUBE_TEXTURE, data };
}

function readMesh(model: MjModel, id: number): RobotMesh {
  const faces = (table: Int32Array) =>
    rowsOf(table, model.mesh_faceadr[id], model.mesh_facenum[id], 3);
  const points = (table: Float32Array, first: Numbers, count: Numbers, width: number) =>
    rowsOf(table, first[id], count[id], width);
  const uvs = points(model.mesh_texcoord, model.mesh_texcoordadr, model.mesh_texcoordnum, 2);
  return {
    positions: points(model.mesh_vert, model.mesh_vertadr, model.mesh_vertnum, 3),
    positionIndices: faces(model.mesh_face),
    normals: points(model.mesh_normal, model.mesh_normaladr, model.mesh_normalnum, 3),
    normalIndices: faces(model.mesh_facenormal),
    uvs,
    uvIndices: uvs.length > 0 ? faces(model.mesh_facetexcoord) : new Int32Array(),
  };
}

function readHeightField(model: MjModel, id: number): RobotHeightField {
  const rows: number = model.hfield_nrow[id];
  const columns: number = model.hfield_ncol[id];
  const heights = rowsOf<Float32Array>(model.hfield_data, model.hfield_adr[id], rows * columns, 1);
  return { rows, columns, size: rowOf(model.hfield_size, id, 4), heights };
}

function readBody(model: MjModel, id: number): RobotBodyLooks {
  const weld: number = model.body_weldid[id];
  const joints = listOf(model.body_jntnum[id], (joint): number => model.body_jntadr[id] + joint);
  const isEndless = (joint: number): boolean =>
    model.jnt_type[joint] === FREE_JOINT ||
    (model.jnt_type[joint] === SLIDE_JOINT && !model.jnt_limited[joint]);
  return {
    mass: model.body_mass[id],
    root: model.body_rootid[id] - 1,
    isFixed: weld === 0 || model.body_mocapid[weld] >= 0,
    roams: joints.some(isEndless),
  };
}

class LooksReader {
  private readonly texture = onDemand((id) => readTexture(this.model, id));
  private readonly mesh = onDemand((id) => readMesh(this.model, id));
  private readonly heightField = onDemand((id) => readHeightField(this.model, id));

  constructor(private readonly model: MjModel) {}

  part(table: "geom" | "site" | "flex" | "tendon", id: number): Part {
    const { model } = this;
    const rgba = rowOf<NonNullable<RobotSurface["rgba"]>>(model[`${table}_rgba`], id, 4);
    const material: number = model[`${table}_matid`][id];
    const surface =
      material < 0 ? { roughness: 0.5, metalness: 0, emission: 0 } : this.material(material);
    const isPlain = rgba.every((value, channel) => value === PLAIN_COLOR[channel]);
    return {
      group: model[`${table}_group`][id],
      surface: isPlain ? surface : { ...surface, rgba },
    };
  }

  shape(table: "geom" | "site", id: number): RobotShape {
    const { model } = this;
    const type = SHAPES[model[`${table}_type`][id]];
    const asset: number = model[`${table}_dataid`][id];
    return {
      ...this.part(table, id),
      type,
      body: model[`${table}_bodyid`][id] - 1,
      size: rowOf(model[`${table}_size`], id, 3),
      position: rowOf(model[`${table}_pos`], id, 3),
      quaternion: rowOf(model[`${table}_quat`], id, 4),
      ...(type === "mesh" && asset >= 0 && { mesh: this.mesh(asset) }),
      ...(type === "hfield" && asset >= 0 && { heightField: this.heightField(asset) }),
    };
  }

  geoms(): RobotLooks["geoms"] {
    const { model } = this;
    return listOf(model.ngeom, (id) => ({
      ...this.shape("geom", id),
      collides: model.geom_contype[id] !== 0 || model.geom_conaffinity[id] !== 0,
    }));
  }

  flex(id: number): RobotFlex {
    const { model } = this;
    const dimensions: number = model.flex_dim[id];
    const corners = dimensions === 1 ? 2 : 3;
    const [table, first, count]: [Int32Array, number, number] =
      dimensions === 3
        ? [model.flex_shell, model.flex_shelldataadr[id], model.flex_shellnum[id]]
        : [model.flex_elem, model.flex_elemdataadr[id], model.flex_elemnum[id]];
    return {
      ...this.part("flex", id),
      firstVertex: model.flex_vertadr[id],
      vertexCount: model.flex_vertnum[id],
      radius: model.flex_radius[id],
      corners,
      indices: table.slice(first, first + corners * count),
    };
  }

  private material(id: number): RobotSurface {
    const { model } = this;
    const texture = COLOR_ROLES.map(
      (role): number => model.mat_texid[id * TEXTURE_ROLES + role],
    ).find((found) => found >= 0);
    // Roughness and metalness are −1 unless given. Most models have only OpenGL's shininess.
    const roughness: number = model.mat_roughness[id];
    return {
      rgba: rowOf(model.mat_rgba, id, 4),
      roughness: roughness >= 0 ? roughness : 0.75 - 0.5 * model.mat_shininess[id],
      metalness: Math.max(0, model.mat_metallic[id]),
      emission: model.mat_emission[id],
      ...(texture !== undefined && {
        map: {
          texture: this.texture(texture),
          repeat: rowOf(model.mat_texrepeat, id, 2),
          isUniform: Boolean(model.mat_texuniform[id]),
        },
      }),
    };
  }
}

const kept = new WeakMap<MjModel, { read: LooksReader; geoms: RobotLooks["geoms"] }>();

/** @internal The model goes on looking as it does now, when its geoms are simplified. */
export function keepLooks(model: MjModel): void {
  const read = new LooksReader(model);
  kept.set(model, { read, geoms: read.geoms() });
}

/** @internal MuJoCo's own declarations do not compile, so the public ones must not import them. */
export function looksOf(model: MjModel): RobotLooks {
  const full = kept.get(model);
  const read = full?.read ?? new LooksReader(model);
  const { azimuth, elevation } = model.vis.global;
  const named = (addresses: Numbers) => namesOf(model, addresses).filter(Boolean);
  return {
    bodies: listOf(model.nbody, (id) => readBody(model, id)).slice(1),
    geoms: full?.geoms ?? read.geoms(),
    ...(full && { simplified: read.geoms() }),
    sites: listOf(model.nsite, (id) => read.shape("site", id)),
    flexes: listOf(model.nflex, (id) => read.flex(id)),
    tendons: listOf(model.ntendon, (id) => ({
      ...read.part("tendon", id),
      radius: model.tendon_width[id],
    })),
    names: {
      bodies: named(model.name_bodyadr).slice(1),
      joints: named(model.name_jntadr),
      sites: named(model.name_siteadr),
      geoms: named(model.name_geomadr),
      actuators: named(model.name_actuatoradr),
      sensors: named(model.name_sensoradr),
    },
    extent: model.stat.extent,
    azimuth,
    elevation,
  };
}
