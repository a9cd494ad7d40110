import { exposeWithHints } from "./expose.js";
import { Host } from "./host.js";

exposeWithHints(new Host());
