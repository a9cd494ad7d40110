import binaryen from "assemblyscript/binaryen";

/** In instructions. Larger sizes gain nothing more. */
const MOST_INLINED = 250;
/** Those that the compiler may have used. The optimizer must bring in no other. */
const FEATURES = [
  "SIMD128",
  "Atomics",
  "BulkMemory",
  "BulkMemoryOpt",
  "SignExt",
  "MutableGlobals",
  "NontrappingFPToInt",
];

/**
 * Inlines more than the compiler has a flag for. Node 20 inlines nothing itself, and saves every
 * live vector across a call, so this gains the arena about 10%.
 */
export function inlineMore(binary) {
  const module = binaryen.readBinary(binary);
  module.setFeatures(FEATURES.reduce((all, name) => all | binaryen.Features[name], 0));
  binaryen.setFastMath(false);
  binaryen.setOptimizeLevel(3);
  binaryen.setShrinkLevel(0);
  binaryen.setAlwaysInlineMaxSize(MOST_INLINED);
  binaryen.setFlexibleInlineMaxSize(MOST_INLINED);
  binaryen.setAllowInliningFunctionsWithLoops(true);
  module.optimize();
  const inlined = module.emitBinary();
  module.dispose();
  return inlined;
}
