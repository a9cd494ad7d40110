// Compiles each kernel and embeds it in a TypeScript module, so that it loads without any file access.
import { writeFileSync } from "node:fs";
import asc from "assemblyscript/asc";
import { inlineMore } from "./kernels/inlining.js";
import { recordLayout } from "./kernels/layout.js";
import { vectorOperators } from "./kernels/operators.js";

// What the arithmetic operators of each kernel work on.
const KINDS = { arena: "f32x4", locomotion: "f64x2" };
// Structs that the kind-neutral host code fills in.
const SHARED_STRUCTS = ["Job", "Group", "Cell", "Channel", "Term"];
const FLAGS =
  "-O3 --noAssert --runtime stub --use abort= --enable simd --debug --disableWarning 112";
const SHARED_MEMORY = `--enable threads
  --importMemory --noExportMemory --sharedMemory --initialMemory 1 --maximumMemory 32768`;

async function compile(name, lanes, memory = "") {
  const structs = {};
  let binary;
  const { error, stderr } = await asc.main(
    [`kernels/${name}/index.ts`, "--outFile", "kernel.wasm", ...`${FLAGS} ${memory}`.match(/\S+/g)],
    {
      transforms: [vectorOperators(lanes), recordLayout(structs)],
      writeFile: (_, contents) => {
        binary = contents;
      },
    },
  );
  if (error) {
    console.error(stderr.toString());
    process.exit(1);
  }
  return { binary: inlineMore(binary), structs };
}

function writeModule(path, constants) {
  const lines = Object.entries(constants).map(([name, code]) => `export const ${name}${code};\n`);
  writeFileSync(path, `// Made by scripts/build-kernels.js.\n${lines.join("")}`);
}

const literal = (data) => ` = ${JSON.stringify(data)} as const`;

function writeKernel(folder, { binary, structs }) {
  writeModule(`${folder}/kernel.generated.ts`, {
    structs: literal(structs),
    wasm: `: string = "${Buffer.from(binary).toString("base64")}"`,
  });
}

// Cloth has a memory of its own, since 3D worlds need no threads.
writeKernel("src/kinds/spatial/cloth", await compile("cloth", "f32x4"));

for (const [kind, lanes] of Object.entries(KINDS)) {
  const { binary, structs } = await compile(kind, lanes, SHARED_MEMORY);
  writeKernel(`src/kinds/${kind}/engine`, { binary, structs });
  writeModule("src/batch/rows/structs.generated.ts", {
    structs: literal(Object.fromEntries(SHARED_STRUCTS.map((name) => [name, structs[name]]))),
  });
}
