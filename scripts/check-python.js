// Lints, type-checks and tests the Python client. Any arguments go to pytest.
import { MISSING, prepareEnvironment, runModule } from "./python.js";

if (prepareEnvironment()) {
  runModule(["ruff", "check"]);
  runModule(["ruff", "format", "--check"]);
  runModule(["mypy", "--strict"]);
  runModule(["pytest", "--quiet", "--numprocesses=2", ...process.argv.slice(2)]);
} else {
  console.error(`Skipping the Python client's checks. ${MISSING}`);
  process.exitCode = Number(process.env.CI === "true");
}
