// Turns xmldom into an ES module, over tsc's output. It is published only as CommonJS, which a
// development server such as Vite's hands to a worker thread unconverted.
import { join } from "node:path";
import { build } from "rolldown";
import { DIST, licenceOf } from "./bundling.js";

const file = join(DIST, "core/xml-parser.js");
await build({
  input: file,
  output: { file, postBanner: `/*! ${licenceOf("@xmldom/xmldom")}*/` },
});
