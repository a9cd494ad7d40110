export const sum = (values) => values.reduce((total, value) => total + value, 0);
export const mean = (values) => sum(values) / values.length;
/** The list of `make(0)`, `make(1)`, and so on. */
export const times = (length, make) => Array.from({ length }, (_, index) => make(index));
/** Points as SVG writes them, in any dimension: "0,0 1,0 0,1". */
export const points = (text) => text.split(" ").map((point) => point.split(",").map(Number));
