/** A stand-in for an OpenAI-compatible service, on loopback. */
import { json } from "node:stream/consumers";
import { onTestFinished, vi } from "vitest";
import { serve } from "../support/server.js";

/** So that no test reaches a service that the environment names. */
export function forgetModel() {
  for (const name of ["URL", "MODEL", "KEY", "PROMPT"]) vi.stubEnv(`WORLDFORK_LLM_${name}`, "");
}

/**
 * `script` answers each request in turn, and its last entry all further ones. An entry is the
 * model's text, an HTTP status, or a function that is given the response.
 */
export async function standIn(...script) {
  const requests = [];
  const server = await serve(async (request, response) => {
    const { url, headers } = request;
    const count = requests.push({ url, headers, ...(await json(request)) });
    const reply = script[Math.min(count, script.length) - 1];
    if (typeof reply === "function") reply(response);
    else if (typeof reply === "number")
      response.writeHead(reply).end(`Refused: ${headers.authorization}`);
    else
      response.end(
        JSON.stringify({ choices: [{ message: { role: "assistant", content: reply } }] }),
      );
  });
  onTestFinished(server.close);
  return { url: `${server.url}v1`, requests };
}
