/** What we use of Draco, which has no types of its own. */
declare module "draco3dgltf" {
  const draco: { createDecoderModule(): Promise<unknown> };
  export default draco;
}
