const VALUE_TYPES = new Set(["Floats", "Ints", "Mask", "Q16", "Factor", "f32", "i32", "bool"]);

/**
 * A compiler transform that notes the size and field offsets of each kernel struct in `structs`, so
 * that the host lays memory out from the kernel's own declarations.
 */
export function recordLayout(structs) {
  let program;
  return {
    afterInitialize(initialized) {
      program = initialized;
    },
    afterCompile(module) {
      // Each thread's instance would write its static data over the one shared memory again.
      if (module.getNumDataSegments() > 0) throw new Error("A kernel must have no static data.");
      for (const struct of program.instancesByName.values()) {
        const isStruct = struct.nextMemoryOffset > 0 && !struct.typeArguments?.length;
        if (!isStruct || struct.internalName.startsWith("~lib")) continue;
        const fields = {};
        for (const { instance } of struct.members.values()) {
          if (!instance?.isField) continue;
          const type = instance.prototype.fieldDeclaration.type.name.identifier.text;
          fields[instance.name] = {
            offset: instance.memoryOffset,
            type: VALUE_TYPES.has(type) ? type : "pointer",
          };
        }
        structs[struct.name] = { size: 16 * Math.ceil(struct.nextMemoryOffset / 16), fields };
      }
    },
  };
}
