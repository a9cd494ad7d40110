import { expect, test } from "vitest";
import { describeInChromium } from "../support/chromium.js";
import { downloadTo, seek, useFolder, verdictOf } from "./files.js";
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

/** The frames of each run that the database holds. */
function storedFrames(lab) {
  return lab.page.evaluate(async () => {
    const result = (request) =>
      new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    if ((await indexedDB.databases()).length === 0) return [];
    const database = await result(indexedDB.open("worldfork"));
    const runs = await result(database.transaction("runs").objectStore("runs").getAll());
    database.close();
    return runs.map(({ frames }) => frames);
  });
}

async function deleteEntry(lab, seed) {
  await entry(lab, seed).getByRole("button", { name: "Delete" }).click();
  await lab.click("Really delete");
}

describeInChromium("the Lab's storage on the device", () => {
  const openLab = useLab([], { webgl: false });

  test("a tab closed mid-run leaves every flushed chunk, and the loss is reported", async () => {
    const lab = await openLab(query(1, 0));
    const closing = await openTab(lab, query(2, 0));
    await closing.field("Speed").selectOption("4×");
    await closing.click("Run");
    await eventually(async () => (await storedFrames(lab))[0]).toBeGreaterThanOrEqual(256);
    await closing.page.close();

    await lab.click("Save / Open");
    await entry(lab, 2).getByRole("button", { name: "incomplete" }).click();
    expect(await verdictOf(lab)).toBe("Verified, incomplete");
    const [frames] = await storedFrames(lab);
    expect(await lab.alerts()).toContain(`after frame ${frames - 1} is lost`);
    await seek(lab, 255);
  });

  test("a slow run is stored when its tab hides, and again within seconds", async () => {
    const lab = await openLab(query(1, 0));
    // The world moves only when the test moves the worker's clock.
    const setTime = (ms) =>
      lab.page.workers()[0].evaluate((ms) => {
        performance.now = () => ms;
      }, ms);
    await setTime(0);
    await lab.click("Run");
    await eventually(() => lab.number("Frame")).toBeGreaterThan(0);
    const shown = await lab.number("Frame");
    await lab.page.evaluate(() => {
      Object.defineProperty(document, "hidden", { value: true });
      document.dispatchEvent(new Event("visibilitychange"));
    });
    await eventually(async () => (await storedFrames(lab))[0]).toBeGreaterThan(shown);
    const [hidden] = await storedFrames(lab);
    await setTime(1000);
    await eventually(async () => (await storedFrames(lab))[0]).toBeGreaterThan(hidden);
    // Neither flush waited for a full chunk.
    expect((await storedFrames(lab))[0]).toBeLessThan(256);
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
