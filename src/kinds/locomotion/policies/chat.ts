/** One request to an OpenAI-compatible `/chat/completions`. */
import * as z from "zod";
import type { Failure } from "./turns.js";

const MAX_TOKENS = 900;
const MAX_RESPONSE_BYTES = 1024 * 1024;

export interface ChatRequest {
  url: URL;
  key: string;
  model: string;
  messages: { role: "system" | "user" | "assistant"; content: string }[];
  seconds: number;
  signal: AbortSignal;
}

const completion = z.object({
  choices: z.array(z.object({ message: z.object({ content: z.string() }) })).min(1),
});

/** Undefined if the body is not JSON, or is longer than any reply of ours could make it. */
async function readBody({ body }: Response): Promise<unknown> {
  const decoder = new TextDecoder();
  let text = "";
  for (const reader = body?.getReader(); reader; ) {
    const { done, value } = await reader.read();
    if (done) break;
    text += decoder.decode(value, { stream: true });
    if (text.length > MAX_RESPONSE_BYTES) return undefined;
  }
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function failureOf({ status }: Response): Failure {
  const detail = `HTTP ${status}`;
  if (status === 401 || status === 403) return { cause: "no_credentials", detail };
  return { cause: status === 429 ? "throttled" : "transport_error", detail };
}

/** The model's text, or why there is none. */
export async function chat(asked: ChatRequest): Promise<string | Failure> {
  const { url, key, model, messages, seconds, signal } = asked;
  const request = new AbortController();
  const stop = (): void => request.abort();
  const timer = setTimeout(stop, 1000 * seconds);
  signal.addEventListener("abort", stop);
  try {
    const response = await fetch(url, {
      method: "POST",
      headers: {
        "content-type": "application/json",
        ...(key && { authorization: `Bearer ${key}` }),
      },
      body: JSON.stringify({ model, messages, max_tokens: MAX_TOKENS }),
      // The prompt goes to the address that the user gave, and nowhere else.
      redirect: "manual",
      signal: request.signal,
    });
    if (!response.ok) return failureOf(response);
    const reply = completion.safeParse(await readBody(response)).data;
    return (
      reply?.choices[0].message.content ?? { cause: "parse_error", detail: "not a chat completion" }
    );
  } catch {
    return request.signal.aborted
      ? { cause: "timeout" }
      : { cause: "transport_error", detail: "the connection failed" };
  } finally {
    clearTimeout(timer);
    signal.removeEventListener("abort", stop);
    // Lets go of a body that was left unread.
    stop();
  }
}
