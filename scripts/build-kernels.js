// Compiles each kernel and embeds it in a TypeScript module, so that it loads without any file access.
import { writeFileSync } from "node:fs";
import asc from "assemblyscript/asc";
import { recordLayout } from "./kernels/layout.js";
import { vectorOperators } from "./kernels/operators.js";

// What the arithmetic operators of each kernel work on.
const KINDS = { arena: "f32x4", locomotion: "f64x2" };
// Structs that the kind-neutral host code fills in.
const SHARED_STRUCTS = ["Job", "Group", "Cell", "Channel", "Term"];
const FLAGS = `-O3 --noAssert --runtime stub --use abort= --enable simd,threads --debug --disableWarning 112
  --importMemory --noExportMemory --sharedMemory --initialMemory 1 --maximumMemory 32768`;

async function compile(kind) {
  const structs = {};
  let binary;
  const { error, stderr } = await asc.main(
    [`kernels/${kind}/index.ts`, "--outFile", "kernel.wasm", ...FLAGS.split(/\s+/)],
    {
      transforms: [vectorOperators(KINDS[kind]), recordLayout(structs)],
      writeFile: (_, contents) => {
        binary = contents;
      },
    },
  );
  if (error) {
    console.error(stderr.toString());
    process.exit(1);
  }
  return { binary, structs };
}

function writeModule(path, constants) {
  const lines = Object.entries(constants).map(([name, code]) => `export const ${name}${code};\n`);
  writeFileSync(path, `// Made by scripts/build-kernels.js.\n${lines.join("")}`);
}

const literal = (data) => ` = ${JSON.stringify(data)} as const`;

for (const kind of Object.keys(KINDS)) {
  const { binary, structs } = await compile(kind);
  writeModule(`src/${kind}/engine/kernel.generated.ts`, {
    structs: literal(structs),
    wasm: `: string = "${Buffer.from(binary).toString("base64")}"`,
  });
  writeModule("src/threads/structs.generated.ts", {
    structs: literal(Object.fromEntries(SHARED_STRUCTS.map((name) => [name, structs[name]]))),
  });
}
