/** Serves the built Lab to this machine alone. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer, type RequestListener, type Server, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { basename, relative, sep } from "node:path";
import { cwd } from "node:process";
import { fileURLToPath } from "node:url";
import sirv from "sirv";
import { usageError } from "../core/arguments.js";
import { messageOf, WorldforkError } from "../core/errors.js";
import { importPlugins } from "../core/plugin-loader.js";
import { print } from "./output.js";
import { pluginUrls } from "./scene-file.js";

const FOLDER = fileURLToPath(new URL("../lab/", import.meta.url));
const HOST = "127.0.0.1";
const DEFAULT_PORT = 8642;
/** A browser keeps preferences and saved runs by port, so the next ones are tried before any. */
const NEIGHBOURS = 10;

const HEADERS = {
  // These two isolate the page, which shared memory and so threads need.
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Embedder-Policy": "require-corp",
  "Cross-Origin-Resource-Policy": "same-origin",
  "X-Content-Type-Options": "nosniff",
};

interface LabFlags {
  port?: number;
  open: boolean;
  plugin?: string[];
}

function send(response: ServerResponse, status: number, type: string, body: string): void {
  const headers = { "Content-Type": `${type}; charset=utf-8`, "Cache-Control": "no-store" };
  response.writeHead(status, headers).end(body);
}

function serve(plugins: readonly string[]): RequestListener {
  const files = sirv(FOLDER, { dev: true, etag: true });
  const paths = plugins.map((file, i) => `plugins/${i}/${encodeURIComponent(basename(file))}`);
  // For the command under Share, which is to work where this one was given.
  const onDisk = plugins.map((file) => (file.startsWith(cwd() + sep) ? relative("", file) : file));
  const lists = new Map([
    ["plugins.json", paths],
    ["plugin-files.json", onDisk],
  ]);
  return async (request, response) => {
    for (const [name, value] of Object.entries(HEADERS)) response.setHeader(name, value);
    const refuse = (status: number, text: string) => send(response, status, "text/plain", text);
    // Any site can point its own name at this machine, and could then read the user's plugins.
    if (!/^(localhost|127\.0\.0\.1)(:\d+)?$/.test(request.headers.host ?? "")) {
      return refuse(403, `Open the Lab as ${HOST} or localhost.`);
    }
    if (request.method !== "GET" && request.method !== "HEAD")
      return refuse(405, "Only GET is served.");
    const path = request.url?.slice(1) ?? "";
    if (lists.has(path))
      return send(response, 200, "application/json", JSON.stringify(lists.get(path)));
    try {
      const plugin = plugins[paths.indexOf(path)];
      if (plugin) return send(response, 200, "text/javascript", await readFile(plugin, "utf8"));
      files(request, response, () => refuse(404, "Not found."));
    } catch (error) {
      refuse(404, messageOf(error));
    }
  };
}

async function listen(server: Server, asked: number | undefined): Promise<number> {
  const neighbours = Array.from({ length: NEIGHBOURS }, (_, i) => DEFAULT_PORT + i);
  let failure: NodeJS.ErrnoException | undefined;
  for (const port of asked === undefined ? [...neighbours, 0] : [asked]) {
    try {
      await once(server.listen(port, HOST), "listening");
      return (server.address() as AddressInfo).port;
    } catch (error) {
      failure = error as NodeJS.ErrnoException;
    }
  }
  const reason = failure?.code === "EADDRINUSE" ? "it is in use" : messageOf(failure);
  throw usageError(
    `Cannot listen on port ${asked ?? 0}: ${reason}.`,
    "Leave --port out, and a free one is chosen.",
  );
}

/** Where there is no browser to open, the printed address has to do. */
function openBrowser(address: string): void {
  const openers: Record<string, string> = { darwin: "open", win32: "explorer" };
  spawn(openers[process.platform] ?? "xdg-open", [address], { stdio: "ignore", detached: true })
    .on("error", () => {})
    .unref();
}

export async function lab({ port, open, plugin }: LabFlags): Promise<void> {
  if (!existsSync(`${FOLDER}index.html`)) {
    throw new WorldforkError("NOT_FOUND", "The Lab has not been built.", {
      hint: "Run: npm run build",
    });
  }
  const urls = [...new Set(pluginUrls(plugin))];
  // A faulty plugin is easier to mend from here than from a browser.
  await importPlugins(urls);
  const server = createServer(serve(urls.map((url) => fileURLToPath(url))));
  const address = `http://${HOST}:${await listen(server, port)}/`;
  print(`The Lab is at ${address}\nPress Ctrl-C to stop it.`);
  if (open) openBrowser(address);
}
