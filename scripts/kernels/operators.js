const binary = (shape) => ({
  "+": `${shape}.add`,
  "-": `${shape}.sub`,
  "*": `${shape}.mul`,
  "/": `${shape}.div`,
  "<": `${shape}.lt`,
  "<=": `${shape}.le`,
  ">": `${shape}.gt`,
  ">=": `${shape}.ge`,
  "&": "v128.and",
  "|": "v128.or",
});
const prefix = (shape) => ({ "-": `${shape}.neg`, "~": "v128.not" });

/** A compiler transform that lets kernels write `vx += fx * h` for lanes of `f32x4` or `f64x2`. */
export const vectorOperators = (shape) => ({
  afterParse(parser) {
    const methods = [
      ...Object.entries(binary(shape)).map(
        ([symbol, instruction], i) =>
          `@inline @operator("${symbol}")
           static binary${i}(a: v128, b: v128): v128 { return ${instruction}(a, b); }`,
      ),
      ...Object.entries(prefix(shape)).map(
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
});
