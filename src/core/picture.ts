import { checkInteger } from "./arguments.js";

export interface PictureSize {
  /** In pixels, up to 2048. Default 640. */
  width?: number;
  /** Default: three quarters of the width. */
  height?: number;
}

export interface Picture {
  width: number;
  height: number;
  /** [row][column][red, green, blue], from the top left. */
  pixels: Uint8Array;
}

export const MAX_SIDE = 2048;

export function checkSize({ width, height }: PictureSize, usualWidth = 640): Required<PictureSize> {
  if (height !== undefined) checkInteger("height", height, 1, MAX_SIDE);
  const wide = width ?? (height ? Math.min(MAX_SIDE, Math.round((4 * height) / 3)) : usualWidth);
  checkInteger("width", wide, 1, MAX_SIDE);
  return { width: wide, height: height ?? Math.round((3 * wide) / 4) };
}
