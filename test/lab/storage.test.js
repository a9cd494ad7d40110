import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { openRecording } from "worldfork";
import { describeInChromium } from "../support/chromium.js";
import { inProject } from "../support/project.js";
import { downloadTo, saveFile, seek, storedFrames, useFolder, verdictOf } from "./files.js";
import { eventually, LabPage, runCli, useLab } from "./support.js";

const path = useFolder();
const query = (seed, seconds) =>
  `?preset=racing&planner=random&threads=1&seed=${seed}&seconds=${seconds}`;
const entry = (lab, seed) => lab.page.locator(".saved-runs li", { hasText: `seed ${seed}` });

async function openTab(beside, search) {
  const lab = new LabPage(await beside.page.context().newPage());
  await lab.page.goto(new URL(search, beside.page.url()).href);
  await lab.ready();
  return lab;
}

async function deleteEntry(lab, seed) {
  await entry(lab, seed).getByRole("button", { name: "Delete" }).click();
  await lab.click("Really delete");
}

describeInChromium("the Lab's storage on the device", () => {
  const openLab = useLab([], { webgl: false });

  test("a slowed tab that is closed in mid-run keeps all but its last second", async () => {
    const lab = await openLab(query(1, 0));
    const closing = await openTab(lab, query(2, 0));
    const stored = async () => (await storedFrames(lab))[0] ?? 0;
    const gate = new Promise((resolve) => closing.page.route("**/gate", resolve));
    await closing.click("Run");
    await eventually(stored).toBeGreaterThan(1);

    // While the page stands still altogether, the run is stored in steps of less than a second.
    const frozen = closing.page.evaluate(() => {
      const request = new XMLHttpRequest();
      request.open("GET", "/gate", false);
      request.send();
    });
    const route = await gate;
    const before = await stored();
    await eventually(stored).toBeGreaterThan(before + 90);
    await route.fulfill();
    await frozen;

    const tools = await closing.page.context().newCDPSession(closing.page);
    await tools.send("Emulation.setCPUThrottlingRate", { rate: 20 });
    await eventually(() => closing.number("Frame")).toBeGreaterThan((await stored()) + 30);
    const shown = await closing.number("Frame");
    await closing.page.close();

    await lab.click("Save / Open");
    await entry(lab, 2).getByRole("button", { name: "incomplete" }).click();
    expect(await verdictOf(lab)).toBe("Verified, incomplete");
    const frames = await stored();
    expect(frames).toBeGreaterThan(shown - 60);
    expect(await lab.alerts()).toContain(`after frame ${frames - 1} is lost`);
    await seek(lab, frames - 1);
  });

  test("storing that falls behind is said, and leaving is questioned until all is stored", async () => {
    const lab = await openLab(query(1, 0.5));
    const wouldAsk = () =>
      lab.page.evaluate(() => !dispatchEvent(new Event("beforeunload", { cancelable: true })));
    await lab.advance();
    await eventually(wouldAsk).toBe(false);
    const other = await openTab(lab, query(2, 0));
    await other.page.evaluate(async () => {
      const request = indexedDB.open("worldfork");
      await new Promise((resolve) => (request.onsuccess = resolve));
      const runs = request.result.transaction("runs", "readwrite").objectStore("runs");
      const hold = () => {
        if (!globalThis.isFree) runs.count().onsuccess = hold;
      };
      hold();
    });
    await lab.runToEnd();
    await eventually(() => lab.alerts()).toContain("has fallen behind");
    expect(await wouldAsk()).toBe(true);
    await other.page.evaluate(() => (globalThis.isFree = true));
    await eventually(() => lab.alerts()).toBe("");
    await eventually(wouldAsk).toBe(false);
    expect(await storedFrames(lab)).toEqual([31]);
  });

  test("a saved run keeps its trees, its score and a new name; one that never moved is not listed", async () => {
    const lab = await openLab("?preset=racing&planner=fmc&set.walkers=16&set.horizon=8&seconds=2");
    await lab.click("Restart");
    await lab.runToEnd();
    const reward = await lab.figure("Reward");
    await lab.click("Restart");
    await eventually(() => lab.figure("Frame")).toBe("0");
    await lab.tab("Rewards");
    await lab.page.locator("form input[type=text]").first().fill("3");
    await lab.click("Apply to current run");
    await lab.click("Save / Open");
    await entry(lab, 7).getByRole("button", { name: "Rename" }).click();
    await lab.field("Name of the run").fill("<b>First</b> try");
    await lab.page.keyboard.press("Enter");
    await lab.page.getByText("<b>First</b> try").waitFor();

    await lab.page.reload();
    await lab.ready();
    await lab.click("Save / Open");
    expect(await entry(lab, 7).textContent()).toContain(
      `<b>First</b> try2.0 s · Laps 0 · Reward ${reward}`,
    );
    expect(await storedFrames(lab)).toEqual([121]);
    await entry(lab, 7).getByRole("button", { name: "First" }).click();
    await lab.click("Planner decisions");
    await lab.field("Node").waitFor();
  });

  test("an opened recording outlasts R and a reload, and can be closed or deleted", async () => {
    const lab = await openLab(query(1, 1));
    await lab.runToEnd();
    const file = readFileSync(await saveFile(lab, "recording", path("first.wfr")));
    await lab.click("Restart");
    await eventually(() => lab.figure("Frame")).toBe("0");
    await lab.advance();
    const live = await lab.figure("Hash");

    await lab.dropFile("first.wfr", new Uint8Array(file));
    await verdictOf(lab);
    await seek(lab, 40);
    await lab.page.keyboard.press("r");
    await eventually(() => lab.figure("Frame")).toBe("0");
    await seek(lab, 30);
    await lab.click("Edit");
    await lab.button("Undo").waitFor();
    await lab.click("Inspect");
    expect(await lab.figure("Frame")).toBe("30");
    await lab.click("Close recording");
    await eventually(() => lab.figure("Hash")).toBe(live);
    await seek(lab, 3);

    await lab.dropFile("first.wfr", new Uint8Array(file));
    expect(await verdictOf(lab)).toBe("Verified");
    const other = await openTab(lab, query(2, 1));
    await other.dropFile("second.wfr", new Uint8Array(file));
    await verdictOf(other);
    await lab.page.reload();
    await lab.page.getByText("first.wfr").waitFor();

    await lab.click("Save / Open");
    await lab.page.getByRole("button", { name: "1.0 s" }).click();
    await lab.page.locator("dialog").waitFor({ state: "detached" });
    await lab.page.reload();
    await seek(lab, 60);
    await lab.click("Save / Open");
    const shown = lab.page.locator(".saved-runs li", { hasText: "on show" });
    await shown.getByRole("button", { name: "Delete" }).click();
    await lab.click("Really delete");
    await eventually(() => storedFrames(lab)).not.toContain(61);
    expect(await lab.button("Close recording").count()).toBe(0);
  });

  test("runs that the first release stored open whole, and its empty entries are not listed", async () => {
    const lab = await openLab(query(1, 0));
    await lab.click("Save / Open");
    await lab.page.getByText("None yet").waitFor();
    await lab.click("Close");
    const bytes = readFileSync(inProject("test/fixtures/files/recording.v1.wfr"));
    const recording = await openRecording(bytes);
    const { frames, setup } = recording;
    const run = { name: "Old", planner: "fmc", dt: setup.dt, isComplete: true, savedAt: 1 };
    await lab.page.evaluate(
      async ([run, frames, bytes]) => {
        const request = indexedDB.open("worldfork");
        await new Promise((resolve) => (request.onsuccess = resolve));
        const writing = request.result.transaction(["runs", "pieces"], "readwrite");
        writing.objectStore("runs").put({ ...run, id: "a", seed: 5, frames, size: bytes.length });
        writing.objectStore("runs").put({ ...run, id: "b", seed: 6, frames: 1, size: 100 });
        writing.objectStore("pieces").put(bytes.slice(0, 100), ["a", 100]);
        writing.objectStore("pieces").put(bytes.slice(100), ["a", bytes.length]);
        await new Promise((resolve) => (writing.oncomplete = resolve));
      },
      [run, frames, new Uint8Array(bytes)],
    );
    await lab.click("Save / Open");
    await entry(lab, 5).waitFor();
    expect(await entry(lab, 6).count()).toBe(0);
    await entry(lab, 5).getByRole("button", { name: "Old" }).click();
    expect(await verdictOf(lab)).toBe("Verified");
    await seek(lab, frames - 1);
    const totals = await lab.page
      .locator(".section:has(h2:text-is('Reward')) dd")
      .allTextContents();
    const sum = totals.reduce((all, text) => all + Number(text.replace("−", "-")), 0);
    expect(sum).toBeCloseTo((await recording.frame(frames - 1)).totalReward, 0);
    expect(await lab.page.getByText("Before the file was saved").count()).toBe(0);
  });

  test("with storage off, this tab keeps a run that another replaces", async () => {
    const prepare = (context) =>
      context.addInitScript(() => localStorage.setItem("worldfork.storeRuns", "false"));
    const lab = await openLab(query(1, 1), { prepare });
    await lab.runToEnd();
    const hash = await lab.figure("Hash");
    await seek(lab, 20);
    await lab.click("Create run from this frame");
    await lab.page.getByText("A new run is ready").waitFor();
    await lab.click("Save / Open");
    await entry(lab, 1).getByRole("button", { name: "only in this tab" }).click();
    await seek(lab, 60);
    expect(await lab.figure("Hash")).toBe(hash);
    expect(await storedFrames(lab)).toEqual([]);

    await lab.click("Save / Open");
    await lab.field("Store runs on this device").check();
    await eventually(() => storedFrames(lab)).toEqual([61]);
  });

  test("two tabs store their own runs, and neither deletes one that the other has open", async () => {
    const first = await openLab(query(1, 6));
    const second = await openTab(first, query(2, 6));
    await Promise.all([first.runToEnd(), second.runToEnd()]);
    const hash = await second.figure("Hash");
    await first.click("Save / Open");
    await deleteEntry(first, 2);
    await eventually(() => first.alerts()).toContain("open in a tab");

    await second.click("Restart");
    await eventually(() => second.figure("Frame")).toBe("0");
    await first.click("Close");
    await first.click("Save / Open");
    await entry(first, 2).getByRole("button", { name: "6.0 s" }).click();
    expect(await verdictOf(first)).toBe("Verified");
    await seek(first, 360);
    expect(await first.figure("Hash")).toBe(hash);

    await first.click("Close recording");
    await first.click("Restart");
    await eventually(() => first.figure("Frame")).toBe("0");
    await second.click("Save / Open");
    await deleteEntry(second, 1);
    await entry(second, 1).waitFor({ state: "detached" });
    expect(await storedFrames(second)).toEqual([361]);
    expect(second.errors).toEqual([]);
  });

  test("an exhausted quota loses nothing: Export, Cancel, Retry, Continue without saving", async () => {
    const withQuota = async (lab, quotaSize) => {
      const { origin } = new URL(lab.page.url());
      lab.devTools ??= await lab.page.context().newCDPSession(lab.page);
      await lab.devTools.send("Storage.overrideQuotaForOrigin", { origin, quotaSize });
    };
    const trouble = (lab) => lab.page.getByRole("dialog", { name: "This run cannot be stored" });

    const lab = await openLab(query(1, 0));
    await withQuota(lab, 1);
    await lab.click("Run");
    expect(await trouble(lab).textContent()).toContain("storage is full");
    await lab.ready();
    const exported = await runCli(["verify", await downloadTo(path("rescued.wfr"), lab, "Export")]);
    expect(exported).toMatchObject({ verified: true, hash: await lab.figure("Hash") });
    await lab.click("Cancel");

    await lab.click("Restart");
    await lab.click("Cancel");
    await eventually(() => lab.alerts()).toContain("has not been stored");
    expect(await lab.figure("Hash")).toBe(exported.hash);

    await lab.click("Restart");
    await trouble(lab).waitFor();
    await withQuota(lab, 1e9);
    await lab.click("Retry");
    await eventually(() => lab.figure("Frame")).toBe("0");
    expect(await storedFrames(lab)).toEqual([exported.frames + 1]);

    const other = await openLab(query(2, 1));
    await withQuota(other, 1);
    await other.click("Step");
    await other.click("Continue without saving");
    await other.runToEnd();
    await seek(other, 30);
    await other.click("Restart");
    await eventually(() => other.figure("Frame")).toBe("0");
    expect(await storedFrames(other)).toEqual([]);
  });
});
