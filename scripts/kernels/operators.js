const BINARY = {
  "+": "f32x4.add",
  "-": "f32x4.sub",
  "*": "f32x4.mul",
  "/": "f32x4.div",
  "<": "f32x4.lt",
  "<=": "f32x4.le",
  ">": "f32x4.gt",
  ">=": "f32x4.ge",
  "&": "v128.and",
  "|": "v128.or",
};
const PREFIX = { "-": "f32x4.neg", "~": "v128.not" };

/** A compiler transform that lets kernels write `vx += fx * h` for four floats at once. */
export const vectorOperators = {
  afterParse(parser) {
    const methods = [
      ...Object.entries(BINARY).map(
        ([symbol, instruction], i) =>
          `@inline @operator("${symbol}")
           static binary${i}(a: v128, b: v128): v128 { return ${instruction}(a, b); }`,
      ),
      ...Object.entries(PREFIX).map(
        ([symbol, instruction], i) =>
          `@inline @operator.prefix("${symbol}")
           static prefix${i}(a: v128): v128 { return ${instruction}(a); }`,
      ),
    ];
    const library = parser.sources.find((source) => source.internalPath === "~lib/vector");
    const vectorClass = library.statements.find((statement) => statement.name?.text === "V128");
    const scratch = new parser.constructor();
    scratch.parseFile(`class V128 { ${methods.join("\n")} }`, library.normalizedPath, true);
    vectorClass.members.push(...scratch.sources[0].statements[0].members);
  },
};
