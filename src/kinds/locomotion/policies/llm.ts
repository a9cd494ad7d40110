/** Asks a language model for each order, within limits of time and rate. */
import type * as z from "zod";
import { Problem } from "../../../core/errors.js";
import { problemsError } from "../../../core/problems.js";
import { type ChatRequest, chat } from "./chat.js";
import type { llmSettings } from "./llm-settings.js";
import { readOrder } from "./read-order.js";
import { RETRY_REMINDER, SYSTEM_PROMPT } from "./system-prompt.js";
import type { Answer, Failure, Turn } from "./turns.js";

type Settings = z.output<typeof llmSettings>;

/** In code points. */
const MAX_PROMPT = 4000;
/** Of the budget, in seconds: enough for a last turn and for the script to finish the game. */
const RESERVE = 24;
const FROM_ENVIRONMENT = ["url", "model", "key", "prompt"] as const;

const now = (): number => performance.now() / 1000;

function pause(seconds: number, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const wake = (): void => {
      clearTimeout(timer);
      resolve();
    };
    const timer = setTimeout(wake, Math.ceil(1000 * seconds));
    signal.addEventListener("abort", wake);
  });
}

function endpointOf(base: string): URL | undefined {
  const url = URL.canParse(base) ? new URL(base) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) return undefined;
  url.pathname = url.pathname.replace(/(\/chat\/completions)?\/*$/, "/chat/completions");
  return url;
}

/** Adds the environment's values. Its errors quote nothing, as any of these may hold a secret. */
function complete(given: Settings): Settings & { endpoint: URL } {
  const settings = { ...given };
  const problems: Problem[] = [];
  for (const name of FROM_ENVIRONMENT) {
    const variable = `WORLDFORK_LLM_${name.toUpperCase()}`;
    settings[name] = (given[name] || (globalThis.process?.env[variable] ?? "")).trim();
    if (settings[name] || name === "key") continue;
    problems.push(new Problem(name, `found nothing; give this setting, or set $${variable}`));
  }
  const endpoint = endpointOf(settings.url);
  if (settings.url && !endpoint) {
    problems.push(new Problem("url", "expected an http or https address with no user or password"));
  }
  if (!/^[ -~]*$/.test(settings.key))
    problems.push(new Problem("key", "expected one line of ASCII"));
  const { length } = [...settings.prompt];
  if (length > MAX_PROMPT) {
    problems.push(
      new Problem("prompt", `found ${length} characters; expected up to ${MAX_PROMPT}`),
    );
  }
  if (endpoint && problems.length === 0) return { ...settings, endpoint };
  throw problemsError("INVALID_SETTINGS", 'The setup of policy "llm"', problems);
}

export class LanguageModel {
  private readonly settings: ReturnType<typeof complete>;
  /** When the game's first turn began, and the last turn's first attempt. */
  private started?: number;
  private lastTurn = -Infinity;
  /** When each request of the last minute began. */
  private requests: number[] = [];
  /** Why no more calls are made. */
  private closed?: Failure;

  constructor(settings: Settings) {
    this.settings = complete(settings);
  }

  async ask(turn: Turn): Promise<Answer> {
    const { model, spare_model, timeout, retry_timeout, spacing, budget } = this.settings;
    this.started ??= now();
    if (budget - (now() - this.started) < RESERVE) this.closed ??= { cause: "budget_guard" };
    if (this.closed) return this.closed;
    await pause(Math.max(0, this.lastTurn + spacing - now()), turn.signal);
    if (!this.takeRequest()) return { cause: "rate_guard" };
    this.lastTurn = now();

    const first = await this.attempt(turn, model, timeout, []);
    if (!("cause" in first) || this.closed) return first;
    const second = first.cause === "throttled" ? spare_model : model;
    if (!second || !this.takeRequest()) return first;
    return this.attempt(turn, second, retry_timeout, [RETRY_REMINDER]);
  }

  private takeRequest(): boolean {
    this.requests = this.requests.filter((time) => now() - time < 60);
    if (this.requests.length >= this.settings.per_minute) return false;
    this.requests.push(now());
    return true;
  }

  private async attempt(
    { observation, world, signal }: Turn,
    model: string,
    seconds: number,
    reminder: string[],
  ): Promise<Answer> {
    signal.throwIfAborted();
    const { endpoint: url, key, prompt, prefill } = this.settings;
    const messages: ChatRequest["messages"] = [
      { role: "system", content: SYSTEM_PROMPT },
      { role: "user", content: [prompt, JSON.stringify(observation), ...reminder].join("\n\n") },
    ];
    if (prefill) messages.push({ role: "assistant", content: "{" });
    const reply = await chat({ url, key, model, messages, seconds, signal });
    if (typeof reply !== "string") {
      if (reply.cause === "no_credentials") this.closed = reply;
      return reply;
    }
    // Some services go on from the prefill, and others start again.
    const isContinued = prefill && reply.trimStart().startsWith('"');
    const read = readOrder(isContinued ? `{${reply}` : reply, world.order);
    if (!read) return { cause: "parse_error" };
    // `say` is recorded, so it must not hand the secrets back.
    const isSecret = [key, prompt].some((secret) => secret && read.say.includes(secret));
    return isSecret ? { ...read, say: "" } : read;
  }
}
