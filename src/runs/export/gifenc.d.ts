/** What we use of gifenc, which has no types of its own. */
declare module "gifenc" {
  export type Palette = number[][];

  interface FrameOptions {
    /** Of the first frame, it is the whole file's. */
    palette?: Palette;
    /** ms. */
    delay: number;
    transparent: boolean;
    transparentIndex: number;
    dispose: number;
  }

  export function GIFEncoder(): {
    writeFrame(indices: Uint8Array, width: number, height: number, options: FrameOptions): void;
    finish(): void;
    bytes(): Uint8Array;
    readonly stream: { reset(): void };
  };
  export function quantize(rgba: Uint8Array, colours: number): Palette;
  export function nearestColorIndex(palette: Palette, rgb: number[]): number;
}
