/** Follows what Share offers, unedited. */
import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";
import { CLI } from "./support.js";

/** The link, the command and the hash that they promise. The file goes into `folder`. */
export async function readShare(lab, folder) {
  await lab.click("Share");
  const text = (title) => lab.page.getByRole("region", { name: title }).locator("code");
  const command = await text("Command").textContent();
  const [link] = await text("Link").allTextContents();
  const [hash] = await lab.page.locator(".share .note code").allTextContents();
  const [file] = await Promise.all([
    lab.page.waitForEvent("download"),
    lab.page.getByRole("button", { name: /^Download/ }).click(),
  ]);
  await file.saveAs(join(folder, file.suggestedFilename()));
  await lab.click("Close");
  return { link, command, hash };
}

/** Runs it in a shell. The real `npx` takes a second to find the program; the install checks try that. */
export async function runCommand(command, folder) {
  const npx = `#!/bin/sh\n[ "$1" = worldfork ] && shift && exec "${process.execPath}" "${CLI}" "$@"\n`;
  writeFileSync(join(folder, "npx"), npx, { mode: 0o755 });
  const env = { ...process.env, PATH: folder + delimiter + process.env.PATH };
  const { stdout } = await promisify(execFile)("sh", ["-c", `${command} --json`], {
    cwd: folder,
    env,
  });
  return JSON.parse(stdout);
}

/** The hash that a link ends on: at once if it holds a world, or else when its run pauses. */
export async function followLink(lab, link) {
  await lab.page.goto("about:blank");
  await lab.page.goto(link);
  await lab.page.locator("dt:text-is('Hash')").waitFor();
  if (new URL(link).searchParams.has("seconds")) await lab.runToEnd();
  return lab.figure("Hash");
}
