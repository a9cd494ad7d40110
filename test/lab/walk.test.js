/** A seeded walk over the Lab's actions. After each, the screen must say what the recording does. */
import { copyFileSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { openRecording, Random, verifyRecording } from "worldfork";
import { describeInChromium } from "../support/chromium.js";
import { openFile, saveFile, seek, useFolder } from "./files.js";
import { followLink, readShare, runCommand } from "./share.js";
import { eventually, useLab } from "./support.js";

const path = useFolder();
const SEED = Number(process.env.WALK_SEED ?? 1);
const ROUNDS = Number(process.env.WALK_ROUNDS ?? 2);

/** Its goal is about half a second away, so that a walk crosses it both ways. */
const SPRINT = {
  name: "Sprint",
  size: [60, 20],
  environment: { flight: false },
  bodies: [{ position: [5, 10], velocity: [8, 0], controlled: true }],
  gates: [8, 11, 15, 20, 26].map((x) => ({ position: [x, 10], radius: 2 })),
  evaluation: { metric: "gates", target: 2 },
  presentation: { score: { metric: "gates", label: "Gates" } },
  controller_defaults: { algorithm: "fmc", walkers: 8, horizon: 4, frames: 12 },
};

/** What the frames that lead to `index` add up to, from `start` on. */
async function truthAt(recording, index, start) {
  const { world, hash } = await recording.frame(index);
  const steps = [];
  for (let at = index; at > 0; ) {
    const frame = await recording.frame(at);
    if (!frame.cut) steps.unshift(frame);
    at = frame.cut?.from ?? at - 1;
  }
  let { frames, terms, goalFrame } = start;
  for (const step of steps) {
    frames++;
    terms = Array.from(step.terms, (term, at) => term + (terms[at] ?? 0));
    if (step.world.metrics.gates >= 2) goalFrame ??= frames;
  }
  return { frames, terms, goalFrame, hash, gates: world.metrics.gates };
}

const START = { frames: 0, terms: [] };
const numberIn = (text) => Number.parseFloat(text.replaceAll(",", "").replace("−", "-"));
const sum = (values) => values.reduce((total, value) => total + value, 0);

class Walk {
  /** The totals in the first frame of the recording on show. */
  start = START;

  constructor(lab, visitor, random) {
    Object.assign(this, { lab, visitor, random });
  }

  get scrubber() {
    return this.lab.field("Recorded frame");
  }

  async last() {
    return Number(await this.scrubber.getAttribute("max"));
  }

  async isOpened() {
    return (await this.lab.button("Close recording").count()) > 0;
  }

  /** Reads the recording, and what it says of the frame on show. */
  async read() {
    const file = await saveFile(this.lab, "recording", path("walk.wfr"));
    this.recording = await openRecording(readFileSync(file));
    const index = Number(await this.scrubber.inputValue());
    return truthAt(this.recording, index, this.start);
  }

  async toLive() {
    const { lab } = this;
    if (await this.isOpened()) {
      await lab.click("Close recording");
      await lab.ready();
    } else if (await lab.button("Back to live").isEnabled()) await lab.click("Back to live");
  }

  async advance() {
    await this.toLive();
    for (let left = 1 + this.random.integer(3); left > 0; left--) await this.lab.advance();
  }

  async scrub() {
    if ((await this.last()) === 0) await this.advance();
    await seek(this.lab, this.random.integer(await this.last()));
  }

  /** Does what adds frames to the live recording. */
  async grow(act) {
    const before = await this.last();
    await act();
    await eventually(() => this.last()).toBeGreaterThan(before);
  }

  /** Does what starts another recording at these totals. */
  async begin(start, act) {
    await act();
    await eventually(() => this.last()).toBe(0);
    await eventually(() => this.lab.number("Frame")).toBe(start.frames);
    this.start = start;
  }

  async check() {
    const { lab } = this;
    const truth = await this.read();
    const { frames, terms, goalFrame, hash } = truth;
    const near = (shown, value, digit) =>
      expect(Math.abs(shown - value)).toBeLessThan(0.51 * digit);
    expect([await lab.number("Frame"), await lab.figure("Hash")]).toEqual([frames, hash]);
    expect(await lab.number("Gates")).toBe(truth.gates);
    near(await lab.number("Time"), frames / 60, 0.1);
    near(numberIn(await lab.page.locator(".place").textContent()), frames / 60, 0.1);
    near(await lab.number("Reward"), sum(terms), 1);
    const [goal] = await lab.page.getByText(/^Goal reached in/).allTextContents();
    if (goalFrame === undefined) expect(goal).toBeUndefined();
    else near(numberIn(goal.slice("Goal reached in".length)), goalFrame / 60, 0.1);

    const panel = lab.page.locator(".section:has(h2:text-is('Reward'))");
    const totals = (await panel.locator("dd, figcaption > :last-child").allTextContents()).map(
      numberIn,
    );
    const paid = (values) => values.filter((value) => Math.abs(value) >= 0.05);
    expect(paid(totals)).toHaveLength(paid(terms).length);
    for (const [at, total] of paid(totals).entries()) near(total, paid(terms)[at], 0.1);

    const shared = await readShare(lab, path());
    if (frames === 0 && !shared.hash) return;
    expect(shared.hash).toBe(hash);
    const [ran, linked] = await Promise.all([
      runCommand(shared.command, path()),
      followLink(this.visitor, shared.link),
    ]);
    expect([ran.hash, ran.frames, linked]).toEqual([hash, frames, hash]);
  }
}

const ACTIONS = {
  step: (walk) => walk.advance(),
  scrub: (walk) => walk.scrub(),
  async continueHere(walk) {
    await walk.advance();
    await walk.scrub();
    await walk.grow(() => walk.lab.button("Continue here").dblclick());
    await eventually(() => walk.lab.button("Back to live").isDisabled()).toBe(true);
  },
  async createRun(walk) {
    await walk.scrub();
    await walk.begin(await walk.read(), () => walk.lab.click("Create run from this frame"));
  },
  async replayBranch(walk) {
    const { lab } = walk;
    await walk.advance();
    await walk.read();
    const tree = await walk.recording.tree(walk.recording.decisions - 1);
    await lab.click("Planner decisions");
    await lab.field("Node").fill(String(tree.id.at(-1)));
    await lab.field("Node").press("Enter");
    await eventually(async () => {
      const at = Number(await walk.scrubber.inputValue());
      return at > walk.recording.frames && at === (await walk.last());
    }).toBe(true);
  },
  async changeRewards(walk) {
    const { lab, random } = walk;
    await walk.toLive();
    await lab.tab("Rewards");
    await lab.page
      .locator("form input[type=text]")
      .first()
      .fill(String(1 + random.integer(999) / 100));
    await walk.grow(() => lab.click("Apply to current run"));
  },
  async drive(walk) {
    const { lab } = walk;
    await walk.toLive();
    await lab.click("Drive");
    await lab.advance();
    await lab.click("Inspect");
  },
  async loadCheckpoint(walk) {
    await walk.advance();
    const file = await saveFile(walk.lab, "checkpoint", path("walk.wfc"));
    await walk.begin(await walk.read(), () => openFile(walk.lab, file));
  },
  async openRecording(walk) {
    await walk.advance();
    await walk.read();
    copyFileSync(path("walk.wfr"), path("opened.wfr"));
    await openFile(walk.lab, path("opened.wfr"));
    await walk.scrub();
  },
  async restart(walk) {
    await walk.advance();
    await walk.begin(walk.start, () => walk.lab.click("Restart"));
    await walk.advance();
  },
};

describeInChromium("a walk over the Lab's actions", () => {
  const openLab = useLab([], { webgl: false });

  test("score, terms, clock, goal and Share agree with the recording", {
    timeout: ROUNDS * 200_000,
  }, async () => {
    const [lab, visitor] = [
      await openLab("?preset=racing&threads=1"),
      await openLab("?preset=racing"),
    ];
    await lab.dropFile("sprint.json", SPRINT);
    await lab.page.getByTitle("Choose a task").getByText("Sprint").waitFor();
    const walk = new Walk(lab, visitor, new Random(SEED));
    const done = [];
    let goals = 0;
    for (let round = 0; round < ROUNDS; round++) {
      // Every action once in a round, in any order.
      for (const left = Object.keys(ACTIONS); left.length > 0; ) {
        const [name] = left.splice(walk.random.integer(left.length), 1);
        done.push(name);
        try {
          await ACTIONS[name](walk);
          await walk.check();
        } catch (cause) {
          throw new Error(`After ${done.join(", ")}. ${await lab.alerts()}`, { cause });
        }
        expect(await verifyRecording(walk.recording)).toMatchObject({ verified: true });
        goals += await lab.page.getByText(/^Goal reached in/).count();
      }
    }
    expect(goals).toBeGreaterThan(0);
    expect(goals).toBeLessThan(done.length);
  });
});
