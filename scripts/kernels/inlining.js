import binaryen from "assemblyscript/binaryen";

/** In instructions. Larger sizes gain nothing more. */
const MOST_INLINED = 250;

/**
 * Inlines more than the compiler has a flag for. Node 20 inlines nothing itself, and saves every
 * live vector across a call, so this gains the arena about 10%.
 */
export function inlineMore(binary) {
  const {
    SIMD128,
    Atomics,
    BulkMemory,
    BulkMemoryOpt,
    SignExt,
    MutableGlobals,
    NontrappingFPToInt,
  } = binaryen.Features;
  const module = binaryen.readBinary(binary);
  module.setFeatures(
    SIMD128 | Atomics | BulkMemory | BulkMemoryOpt | SignExt | MutableGlobals | NontrappingFPToInt,
  );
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
