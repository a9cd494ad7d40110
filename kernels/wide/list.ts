import { Floats } from "./lanes";

/** Structs in a row after a 16-byte header. The host lays lists out; kernels have no heap. */
@unmanaged
export class List<T> {
  length: i32;

  get stride(): usize {
    return (offsetof<T>() + 15) & ~15;
  }

  at(index: i32): T {
    return changetype<T>(changetype<usize>(this) + 16 + <usize>index * this.stride);
  }
}

/** A list item that is one value per lane. */
@unmanaged
export class Cell {
  value: Floats;
}

/** Pointers to structs, packed side by side after their count. */
@unmanaged
export class Refs<T> {
  length: i32;

  at(index: i32): T {
    return load<T>(changetype<usize>(this) + 4 * <usize>index, 4);
  }

  /** Without a branch, which would often be mispredicted. There must be room either way. */
  addIf(condition: bool, item: T): void {
    const length = this.length;
    this.set(length, item);
    this.length = length + <i32>condition;
  }

  set(index: i32, item: T): void {
    store<T>(changetype<usize>(this) + 4 * <usize>index, item, 4);
  }
}
