// The virtual environment in python/.venv, for the Python client's checks and benchmarks.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const FOLDER = fileURLToPath(new URL("../python/", import.meta.url));
const VENV = join(FOLDER, ".venv");
export const PYTHON = join(
  VENV,
  process.platform === "win32" ? "Scripts/python.exe" : "bin/python",
);
export const MISSING =
  "Python 3.11 or newer was not found. Install it (on Debian: apt-get install python3-venv), or set PYTHON to its path.";

/** Runs a module of the environment, and ends this process if it fails. */
export function runModule(args, stdio = "inherit") {
  run(PYTHON, ["-m", ...args], stdio);
}

function run(program, args, stdio) {
  const { status, error } = spawnSync(program, args, { cwd: FOLDER, stdio });
  if (status === 0) return;
  console.error(`python ${args.join(" ")} failed${error ? `: ${error.message}` : "."}`);
  process.exit(1);
}

/** On stderr, since a benchmark's stdout may be JSON. */
const ASIDE = ["ignore", 2, 2];

export function install(...args) {
  runModule(
    ["pip", "install", "--quiet", "--disable-pip-version-check", "--no-compile", ...args],
    ASIDE,
  );
}

function findPython() {
  const probe = "import ensurepip, sys, venv; sys.exit(sys.version_info < (3, 11))";
  const names = process.env.PYTHON ? [process.env.PYTHON] : ["python3", "python", "py"];
  return names.find((name) => spawnSync(name, ["-c", probe]).status === 0);
}

/** Makes the environment, unless it is up to date. False if there is no Python to make it with. */
export function prepareEnvironment() {
  const stamp = join(VENV, "made-from.txt");
  const inputs = ["pyproject.toml", "requirements-dev.txt"];
  const wanted = FOLDER + inputs.map((name) => readFileSync(join(FOLDER, name), "utf8")).join("");
  if (existsSync(PYTHON) && existsSync(stamp) && readFileSync(stamp, "utf8") === wanted)
    return true;
  const python = findPython();
  if (!python) return false;
  console.error("Making python/.venv…");
  run(python, ["-m", "venv", "--clear", VENV], ASIDE);
  install("--requirement", "requirements-dev.txt");
  // For its types and its base class. PyTorch would add gigabytes.
  install("--no-deps", "stable-baselines3~=2.9");
  writeFileSync(stamp, wanted);
  return true;
}
