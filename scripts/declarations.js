// Writes api/*.txt: each entry point's exports, and every declaration that they lead to, without comments.
// A change there is a change for users. With --check, only compares. Needs a build.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { posix } from "node:path";

const inRoot = (path) => new URL(`../${path}`, import.meta.url);
const { exports: entries } = JSON.parse(readFileSync(inRoot("package.json"), "utf8"));
const DECLARED =
  /^(?:export )?(?:declare )?(?:abstract )?(?:class|const|function|interface|type) (\w+)/;

/** By name: a module's own declarations, and where its other names come from. The compiler starts each in column 0. */
function readModule(path) {
  const text = readFileSync(inRoot(path), "utf8").replace(
    / *\/\*\*[\s\S]*?\*\/\n?|^ +private .*\n/gm,
    "",
  );
  const [own, foreign, exported] = [new Map(), new Map(), []];
  for (const statement of text.split(/\n(?=\w)/)) {
    const [, name] = DECLARED.exec(statement) ?? [];
    const [, list = "", from = ""] =
      /^\w+ (?:type )?(?:\{(.*)\}|\* as \w+) from "(\..*)\.js"/.exec(statement) ?? [];
    const target = `${posix.join(posix.dirname(path), from)}.d.ts`;
    const names = name ? [name] : [];
    if (name) own.set(name, `${own.get(name) ?? ""}${statement.trim()}\n`);
    for (const [, original, alias = original] of list.matchAll(/(?:type )?(\w+)(?: as (\w+))?/g)) {
      foreign.set(alias, [target, original]);
      names.push(alias);
    }
    const [, space] = /^export \* as (\w+)/.exec(statement) ?? [];
    if (space) foreign.set(space, [target]);
    if (statement.startsWith("export")) exported.push(...names, ...(space ? [space] : []));
  }
  return { own, foreign, exported };
}

/** Those in `told` are left out, and the rest are added to it. */
function surfaceOf(entry, told) {
  const found = [];
  function visit(path, name) {
    const { own, foreign, exported } = readModule(path);
    if (name === undefined) return exported.map((each) => visit(path, each));
    if (foreign.has(name)) return visit(...foreign.get(name));
    if (!own.has(name) || told.has(`${path} ${name}`)) return;
    told.add(`${path} ${name}`);
    const text = own.get(name);
    found.push({
      name,
      text: text.replace(/^(export )?(declare )?/gm, "").replace(/import\(.*?\)\./g, ""),
    });
    for (const [, from, used] of text.matchAll(/import\("(\..*?)\.js"\)\.(\w+)/g))
      visit(`${posix.join(posix.dirname(path), from)}.d.ts`, used);
    for (const word of new Set(text.match(/\w+/g)))
      if (own.has(word) || foreign.has(word)) visit(path, word);
  }
  visit(entry);
  const names = [...new Set(readModule(entry).exported)].sort();
  const declarations = found.sort((a, b) => (a.name + a.text < b.name + b.text ? -1 : 1));
  return [
    names.map((name) => `export ${name}\n`).join(""),
    ...declarations.map(({ text }) => text),
  ].join("\n");
}

// A declaration is printed once, so the entry points that `worldfork` builds on come before it.
const typed = Object.keys(entries).filter((name) => entries[name].types);
const told = new Set();
for (const name of new Set(["./spatial", "./three", ...typed])) {
  const path = `api/${name.slice(2) || "worldfork"}.txt`;
  const fresh = surfaceOf(posix.normalize(entries[name].types), told);
  if (existsSync(inRoot(path)) && readFileSync(inRoot(path), "utf8") === fresh) continue;
  if (process.argv.includes("--check")) {
    console.error(
      `${path} is out of date. If users are meant to see the change, run: node scripts/declarations.js`,
    );
    process.exitCode = 1;
  } else {
    writeFileSync(inRoot(path), fresh);
  }
}
