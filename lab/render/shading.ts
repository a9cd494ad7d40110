/**
 * The stage's own light model, put in place of that of three.js's standard material: one sun with
 * shadows, a sky to mirror, and a fade into the background. The sky is a formula, not a texture. Where
 * WebGL runs in software, this starts seconds sooner and draws about twice as fast.
 */
import type { WebGLProgramParametersWithUniforms } from "three";

export type Shader = WebGLProgramParametersWithUniforms;

/** A surface at least this rough mirrors nothing, and needs only the cheap half of the model. */
export const MATTE_ROUGHNESS = 0.7;

const after = (source: string, chunk: string, code: string): string =>
  source.replace(`#include <${chunk}>`, `$&\n${code}`);

const DECLARATIONS = `
uniform vec3 skyColor, horizonColor, groundColor, rimColor, fadeColor;
uniform bool upIsZ, fadeIsHaze;
varying vec2 vFade;

// A soft lamp in the sky. Roughness spreads its energy.
float lamp(vec3 ray, vec3 from, float spread) {
  float edge = 1.0 - 0.07 * spread;
  return smoothstep(edge - 0.04 * spread, edge + 0.04 * spread, dot(ray, from)) / spread;
}`;

const LIGHTING = `
  vec3 albedo = diffuseColor.rgb;
  vec3 sun = directionalLights[0].color * saturate(dot(normal, directionalLights[0].direction));
  #if defined(USE_SHADOWMAP) && NUM_DIR_LIGHT_SHADOWS > 0
    vec3 place = vDirectionalShadowCoord[0].xyz;
    float lit = textureLod(directionalShadowMap[0], place, 0.0);
    vec3 offCentre = abs(place - 0.5);
    if (receiveShadow && max3(offCentre) < 0.5) sun *= 0.15 + 0.85 * lit;
  #endif
  vec3 light = (sun + getHemisphereLightIrradiance(hemisphereLights[0], normal)) * RECIPROCAL_PI;

  #ifdef MATTE
    vec3 color = albedo * light + totalEmissiveRadiance;
  #else
    vec3 toEye = normalize(vViewPosition);
    vec3 ray = reflect(-toEye, normal);
    float gloss = 0.5 / pow4(max(roughnessFactor, 0.2));
    vec3 mirrored = sun * (0.1 * gloss + 0.2) * pow(saturate(dot(ray, directionalLights[0].direction)), gloss);
    ray = ray * mat3(viewMatrix);
    if (upIsZ) ray = vec3(ray.x, ray.z, -ray.y);
    float spread = 1.0 + 14.0 * pow2(roughnessFactor);
    float height = ray.y / (abs(ray.y) + 0.15 * spread);
    mirrored += 0.7 * mix(horizonColor, ray.y > 0.0 ? skyColor : groundColor, abs(height))
      + skyColor * (3.0 * lamp(ray, vec3(-0.5, 0.7, 0.5), spread) + 2.0 * lamp(ray, vec3(0.6, 0.1, 0.8), spread))
      + rimColor * 3.0 * lamp(ray, vec3(0.8, 0.3, -0.5), spread);
    float fresnel = pow4(1.0 - saturate(dot(normal, toEye))) * pow2(1.0 - roughnessFactor);
    vec3 reflectance = mix(mix(vec3(0.04 * (1.0 - roughnessFactor)), albedo, metalnessFactor), vec3(1.0), fresnel);
    vec3 color = albedo * light * (1.0 - 0.75 * metalnessFactor) + mirrored * reflectance + totalEmissiveRadiance;
  #endif

  // Bright colours roll off and whiten. Then a fit of the sRGB curve that needs only roots.
  float over = max(0.0, max3(color) - 0.7);
  color = (color + 0.15 * over * over / (1.0 + over)) / (1.0 + over * over / (0.3 + over));
  vec3 root = sqrt(saturate(color));
  color = max(root * (1.0 + 0.34 * (sqrt(root) - root)) - 0.028 * (1.0 - root), 0.0);
  float faded = fadeIsHaze ? 1.1 * dot(vFade, vFade) - 0.1 : 0.5 * length(vFade * vFade) - 0.5;
  gl_FragColor = vec4(mix(color, fadeColor, smoothstep(0.0, 1.0, faded)), diffuseColor.a);
  #ifdef OPAQUE
    gl_FragColor.a = 1.0;
  #endif
  #include <fog_fragment>
  #include <premultiplied_alpha_fragment>
}`;

export function shade(shader: Shader): void {
  shader.vertexShader = `uniform vec4 fadeArea; uniform bool fadeIsLevel; varying vec2 vFade;\n${after(
    shader.vertexShader,
    "project_vertex",
    `vec4 place = (mvPosition - viewMatrix[3]) * viewMatrix;
    vFade = ((fadeIsLevel ? place.xz : place.xy) - fadeArea.xy) * fadeArea.zw;`,
  )}`;
  const [surface] = shader.fragmentShader.split("#include <lights_physical_fragment>");
  shader.fragmentShader = [DECLARATIONS, surface, LIGHTING].join("\n");
}

/** Draws what lies past the camera's far plane just short of it. */
export function keepInRange(shader: Shader): void {
  const clamp = "gl_Position.z = min(gl_Position.z, 0.99999 * gl_Position.w);";
  shader.vertexShader = after(shader.vertexShader, "project_vertex", clamp);
}

/** Reads roughness, metalness, glow and paint from each vertex, so a whole model is one draw call. */
export function readFinishes(shader: Shader): void {
  shader.vertexShader = `attribute vec4 finish; varying vec3 vFinish;\n${after(
    shader.vertexShader,
    "color_vertex",
    "vFinish = finish.xyz; vColor.rgb = mix(color.rgb, vColor.rgb, finish.w);",
  )}`;
  shader.fragmentShader = `varying vec3 vFinish;\n${after(
    shader.fragmentShader,
    "metalnessmap_fragment",
    `roughnessFactor = vFinish.x;
    metalnessFactor = vFinish.y;
    totalEmissiveRadiance = diffuseColor.rgb * vFinish.z;
    diffuseColor.rgb *= 1.0 - 0.8 * min(vFinish.z, 1.0);`,
  )}`;
}
