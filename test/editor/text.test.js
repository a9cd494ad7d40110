import { readFileSync } from "node:fs";
import { deflateSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { listPresets, presetSource, sceneSchema } from "worldfork";
import { suggest } from "../../lab/kinds/arena/editor/model/completion.ts";
import { checkDraft, draftOf } from "../../lab/kinds/arena/editor/model/draft.ts";
import { fileNameOf, fragmentOf, sceneIn } from "../../lab/state/scene-link.ts";

const fixture = (name) =>
  readFileSync(new URL(`../fixtures/editor/${name}`, import.meta.url), "utf8");

describe("a link", () => {
  const linkTo = (text) => `#scene=1.${deflateSync(text).toString("base64url")}`;

  test.each(listPresets())("carries $name", async ({ name }) => {
    expect(await sceneIn(fragmentOf(presetSource(name)))).toEqual(presetSource(name));
  });

  test("of version 1 opens, also at the end of a sentence", async () => {
    const { source } = draftOf(fixture("draft-1.txt"));
    expect(await sceneIn(`${fixture("link-1.txt").trim()}).`)).toEqual(source);
  });

  test("that is cut short, or has one letter changed, never gives another scene", async () => {
    const link = fixture("link-1.txt").trim();
    const scene = await sceneIn(link);
    for (let at = 9; at < link.length; at += 7) {
      await expect(sceneIn(link.slice(0, at))).rejects.toThrow("cut short or damaged");
      const changed = link.slice(0, at) + (link[at] === "A" ? "B" : "A") + link.slice(at + 1);
      expect([scene, "INVALID_FILE"]).toContainEqual(
        await sceneIn(changed).catch(({ code }) => code),
      );
    }
  });

  test("that is newer, too large or no scene is refused for that", async () => {
    await expect(sceneIn("#scene=2.abc")).rejects.toThrow("newer release");
    await expect(sceneIn(linkTo(" ".repeat(20e6)))).rejects.toThrow("8 MiB");
    await expect(sceneIn(linkTo("[1]"))).rejects.toThrow("expected an object");
    const noise = Array.from({ length: 10_000 }, (_, i) => Math.sin(i));
    expect(fragmentOf({ noise })).toBeUndefined();
  });

  test("names its file after the scene, in letters that any folder takes", () => {
    const names = ["Delivery course", "../Größe: 2", "?!", 7].map((name) => fileNameOf({ name }));
    expect(names).toEqual(["delivery-course.json", "größe-2.json", "scene.json", "scene.json"]);
  });
});

describe("completion", () => {
  /** The cursor stands at the bar. */
  async function offered(kind, text) {
    const found = suggest(await sceneSchema(kind), text.replace("|", ""), text.indexOf("|"));
    return found.map(({ label }) => JSON.parse(label));
  }

  test.each([
    ["arena", '{ "size": [9, 9], "|" }', "bodies", "size"],
    ["arena", '{ "bodies": [{ "actuator": { "kind": "kart", "|" } }] }', "wheelbase", "thrusters"],
    ["arena", '{ "bodies": [{ "actuator": { "kind": "|" } }] }', "holonomic", "arena"],
    [
      "arena",
      '{ "agent_types": { "mine": {} }, "bodies": [{ "agent_type": "|" }] }',
      "mine",
      "kart",
    ],
    ["arena", '{ "physics": { "lethal_walls": "|" } }', true, 4],
    ["locomotion", '{ "kind": "locomotion", "|" }', "evaluation", "gates"],
    ["spatial", '{ "kind": "spatial", "bodies": [{ "|" }] }', "position", "omega"],
  ])("in %s %s offers %s, and not %s", async (kind, text, wanted, unwanted) => {
    const labels = await offered(kind, text);
    expect(labels).toContain(wanted);
    expect(labels).not.toContain(unwanted);
  });
});

test.each([
  ['{ "bodies": [{ "position": [1, 1] }],\r\n "size" [9, 9] }', "line 2, column 9"],
  ["[]", "expected an object"],
  ['{ "kind": "space" }', "kind: found"],
  ['{ "bodies": [{ "position": [1, 1], "mass": 0 }] }', "bodies[0].mass"],
])("the draft %j is judged by its fault", async (text, fault) => {
  const { errors } = await checkDraft(draftOf(text));
  expect(errors.map(String)).toEqual([expect.stringContaining(fault)]);
});
