import { EventEmitter, once } from "node:events";
import { beforeEach, describe, expect, test, vi } from "vitest";
import { createRun, loadScene, presetSource } from "worldfork";
import { runOf } from "../support/worlds.js";
import { forgetModel, standIn } from "./stand-in.js";
import { play } from "./support.js";

const ladder = await loadScene("ladder");
const CROUCH = '{"gait": "crouch", "say": "Steady", "notes": "stay low"}';
const GIVEN = { model: "small", key: "key-123", prompt: "Keep it upright.", spacing: 0 };

beforeEach(forgetModel);
// Time stands still unless a test moves it. Only the timers that are already due go off.
beforeEach(() => {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "performance"] });
  const ticking = setInterval(() => vi.advanceTimersByTime(0));
  return () => {
    clearInterval(ticking);
    vi.useRealTimers();
  };
});

/** Plays so many turns against a stand-in. `causes` has each turn's fallback, or "llm". */
async function turns(count, script, settings = {}) {
  const { url, requests } = await standIn(...script);
  const options = { planner: "llm", settings: { url, ...GIVEN, ...settings }, frames: 36 * count };
  const result = await play(ladder, options);
  const causes = result.events.flatMap(
    ({ cause, source }) => cause ?? (source === "llm" ? source : []),
  );
  return { ...result, requests, causes };
}

test("each turn is one request: the rules, the prompt with the observation, and no history", async () => {
  const { requests, events, ...result } = await turns(2, [CROUCH]);
  expect(requests).toHaveLength(2);
  const { url, headers, model, max_tokens, messages } = requests[1];
  expect([url, headers.authorization, model, max_tokens]).toEqual([
    "/v1/chat/completions",
    "Bearer key-123",
    "small",
    900,
  ]);
  expect(messages.map(({ role }) => role)).toEqual(["system", "user", "assistant"]);
  expect(messages[2].content).toBe("{");
  const [prompt, observation] = messages[1].content.split("\n\n");
  expect(prompt).toBe(GIVEN.prompt);
  expect(JSON.parse(observation)).toMatchObject({
    turn: 2,
    gait_now: { gait: "crouch", source: "llm" },
    last_turn: { notes: "stay low" },
  });
  expect(result).toMatchObject({ planner: "llm", modelTurns: 2, fallbackTurns: 0 });
  expect(events[0]).toMatchObject({ type: "order", source: "llm", say: "Steady" });
});

test("a reply may go on from the prefill", async () => {
  const { events } = await turns(1, [' "power": 33, "notes": "{a}"}']);
  expect(events[0].order.power).toBe(33);
  expect((await turns(1, [CROUCH], { prefill: false })).requests[0].messages).toHaveLength(2);
});

test("a failed attempt is tried once more, with a reminder", async () => {
  const { requests, causes } = await turns(1, ["I would crouch.", CROUCH]);
  expect(causes).toEqual(["llm"]);
  expect(requests.map(({ messages }) => messages[1].content.includes("JSON object only"))).toEqual([
    false,
    true,
  ]);
});

describe("the trotter's order stands in", () => {
  const redirect = (response) => response.writeHead(307, { location: "/elsewhere" }).end();

  test.each([
    ["parse_error", "prose", "No."],
    ["parse_error", "a page of HTML", (response) => response.end("<html>")],
    ["parse_error", "a flood", (response) => response.write("x".repeat(2e6))],
    ["transport_error", "HTTP 500", 500],
    ["transport_error", "a redirect", redirect],
    ["transport_error", "a dropped connection", (response) => response.destroy()],
  ])("with %s after %s, twice", async (cause, _, reply) => {
    const { requests, causes, hash, fallbackTurns } = await turns(1, [reply]);
    expect([causes, fallbackTurns]).toEqual([[cause], 1]);
    expect(requests.map(({ url }) => url)).toEqual(Array(2).fill("/v1/chat/completions"));
    expect(hash).toBe((await play(ladder, { frames: 36 })).hash);
  });

  test("with timeout, if the head or the body never comes", async () => {
    const fetched = vi.spyOn(globalThis, "fetch");
    const silence = () => vi.advanceTimersByTime(6000);
    async function headAlone(response) {
      response.write("{");
      await fetched.mock.results[1].value;
      vi.advanceTimersByTime(3000);
    }
    expect((await turns(1, [silence, headAlone])).causes).toEqual(["timeout"]);
  });

  test.each([401, 403])(
    "with no_credentials after HTTP %i, for the rest of the game",
    async (status) => {
      const { requests, causes, events } = await turns(3, [status, CROUCH]);
      expect([requests.length, causes]).toEqual([1, Array(3).fill("no_credentials")]);
      expect(JSON.stringify(events)).not.toContain(GIVEN.key);
    },
  );

  test("with throttled after HTTP 429, unless a spare model takes the retry", async () => {
    const alone = await turns(2, [429, CROUCH]);
    expect([alone.requests.length, alone.causes]).toEqual([2, ["throttled", "llm"]]);
    const { requests, causes } = await turns(1, [429, CROUCH], { spare_model: "spare" });
    expect([requests.map(({ model }) => model), causes]).toEqual([["small", "spare"], ["llm"]]);
  });

  test("with rate_guard after 28 requests in a minute", async () => {
    const { requests, causes } = await turns(30, [CROUCH]);
    expect(requests).toHaveLength(28);
    expect(causes.slice(27)).toEqual(["llm", "rate_guard", "rate_guard"]);
  });

  test("with budget_guard once under 24 s of the budget are left", async () => {
    const slow = (response) => {
      vi.advanceTimersByTime(1100);
      response.writeHead(429).end();
    };
    const { requests, causes } = await turns(3, [slow], { budget: 25 });
    expect([requests.length, causes]).toEqual([1, ["throttled", "budget_guard", "budget_guard"]]);
  });
});

test("turns are spaced out", async () => {
  const fetched = vi.spyOn(globalThis, "fetch");
  const { url } = await standIn(CROUCH);
  const run = await runOf("ladder", { planner: "llm", settings: { url, ...GIVEN, spacing: 2 } });
  await run.decide();
  for (let frame = 0; frame < 36; frame++) run.step();
  const decided = run.decide();
  await vi.advanceTimersByTimeAsync(1999);
  expect(fetched).toHaveBeenCalledTimes(1);
  await vi.advanceTimersByTimeAsync(2);
  await decided;
  expect(fetched).toHaveBeenCalledTimes(2);
});

test("disposing of a run drops its request", async () => {
  const arrivals = new EventEmitter();
  const { url } = await standIn((response) => arrivals.emit("request", response));
  const run = await createRun(ladder, { planner: "llm", settings: { url, ...GIVEN } });
  run.think();
  const [response] = await once(arrivals, "request");
  const closed = once(response, "close");
  run.dispose();
  await expect(closed).resolves.toEqual([]);
});

describe("its settings", () => {
  test("come from the environment too, and a key is optional", async () => {
    const { url, requests } = await standIn(CROUCH);
    vi.stubEnv("WORLDFORK_LLM_URL", `${url}/`);
    vi.stubEnv("WORLDFORK_LLM_MODEL", "local");
    await play(ladder, { planner: "llm", settings: { prompt: "Go." }, frames: 1 });
    expect(requests).toMatchObject([{ url: "/v1/chat/completions", model: "local" }]);
    expect(requests[0].headers.authorization).toBeUndefined();
  });

  test("have no default address, and take none from a scene", async () => {
    const { url, requests } = await standIn(CROUCH);
    const controller_defaults = { algorithm: "llm", url, ...GIVEN };
    const scene = await loadScene({ ...presetSource("ladder"), controller_defaults });
    await expect(createRun(scene)).rejects.toMatchObject({ code: "INVALID_SETTINGS", path: "url" });
    expect(requests).toEqual([]);
  });

  test.each([
    ["url", "not an address key-123"],
    ["key", "key-123\nmore"],
    ["prompt", "key-123".padEnd(4001, "x")],
  ])("refuse a bad %s without quoting it", async (path, value) => {
    const { url } = await standIn(CROUCH);
    const refusal = createRun(ladder, {
      planner: "llm",
      settings: { url, ...GIVEN, [path]: value },
    });
    await expect(refusal).rejects.toMatchObject({
      path,
      message: expect.not.stringContaining("key-123"),
    });
  });
});
