const CRC_TABLE = Int32Array.from({ length: 256 }, (_, byte) => {
  let crc = byte;
  for (let bit = 0; bit < 8; bit++) crc = crc & 1 ? 0xedb88320 ^ (crc >>> 1) : crc >>> 1;
  return crc;
});

/** The CRC-32 of zip and PNG. It finds accidental damage, not forgery. */
export function crc32(bytes: Uint8Array): number {
  let crc = -1;
  for (let i = 0; i < bytes.length; i++) crc = CRC_TABLE[(crc ^ bytes[i]) & 255] ^ (crc >>> 8);
  return ~crc >>> 0;
}

/** MurmurHash3's finaliser (Appleby): a bijection where each input bit moves every output bit. */
export function mix32(value: number): number {
  const a = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  const b = Math.imul(a ^ (a >>> 13), 0xc2b2ae35);
  return (b ^ (b >>> 16)) >>> 0;
}

/**
 * 64 bits as 16 hex digits. Each step is a bijection of the two halves, so inputs that differ in
 * one word never collide. Stored files hold these hashes: the function must never change.
 */
export function hashWords(words: ArrayLike<number>): string {
  let high = 0x9e3779b9;
  let low = words.length;
  for (let i = 0; i < words.length; i++) {
    low = mix32((low ^ words[i]) + high);
    high = mix32(high + low + 0x7f4a7c15);
  }
  return [high, low].map((half) => half.toString(16).padStart(8, "0")).join("");
}

/** Hashes JSON data, whatever the order of its keys. */
export function hashJson(data: unknown): string {
  const text = JSON.stringify(data, (_, value: unknown) =>
    typeof value === "object" && value !== null && !Array.isArray(value)
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value,
  );
  return hashWords(new TextEncoder().encode(text));
}
