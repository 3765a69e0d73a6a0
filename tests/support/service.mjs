// Starting and stopping the real binary, and other programs, from a test in Node.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";

/**
 * @typedef {object} Program
 * @property {string[]} log Its standard output and error so far, by line.
 * @property {Promise<number | null>} ended Its exit status, or null if a signal killed it.
 * @property {(pattern: RegExp) => Promise<RegExpMatchArray>} logged Waits for a line that matches.
 * @property {(signal?: NodeJS.Signals) => Promise<number | null>} stop Signals it, and waits until it has ended.
 */

/** @typedef {Program & {host: string, port: number, url: string}} Service */
/** @typedef {false | null | undefined} Nothing */

export const BINARY = process.env.FITD_BINARY ?? "build/fitd";

// Only a fault waits this long, even on a busy machine.
const PATIENCE_MS = 60_000;

/** @type {Set<import("node:child_process").ChildProcess>} */
const children = new Set();
process.on("exit", () => children.forEach((child) => child.kill("SIGKILL")));

/**
 * Waits until `look` returns something truthy, and returns that.
 * @template T
 * @param {string} what
 * @param {() => T | Nothing | Promise<T | Nothing>} look
 * @returns {Promise<T>}
 */
export async function until(what, look) {
  const deadline = Date.now() + PATIENCE_MS;
  while (Date.now() < deadline) {
    const found = await look();
    if (found) return found;
    await sleep(10);
  }
  throw new Error(`gave up waiting for ${what}`);
}

/**
 * Starts a program, which is killed if the test ends first.
 * @param {string} command
 * @param {string[]} flags
 * @param {NodeJS.ProcessEnv} [environment] Added to the test's own.
 * @returns {Program}
 */
export function startProgram(command, flags, environment = {}) {
  const child = spawn(command, flags, { env: { ...process.env, ...environment } });
  children.add(child);
  const ended = once(child, "close").then(([status]) => {
    children.delete(child);
    return status;
  });

  /** @type {string[]} */
  const log = [];
  for (const input of [child.stdout, child.stderr]) createInterface({ input }).on("line", (line) => log.push(line));

  return {
    log,
    ended,
    logged: (pattern) =>
      until(`${command} to log ${pattern}`, () => {
        const match = log.find((line) => pattern.test(line))?.match(pattern);
        if (!match && !children.has(child)) throw new Error(`${command} has ended:\n${log.join("\n")}`);
        return match;
      }),
    stop(signal = "SIGINT") {
      child.kill(signal);
      return ended;
    },
  };
}

/**
 * Starts the binary, by default on a free port of 127.0.0.1, and waits until it listens.
 * @param {Record<string, string | number>} [flags] Without their dashes: `{"max-body": "1K"}`.
 * @returns {Promise<Service>}
 */
export async function startService(flags = {}) {
  const all = { host: "127.0.0.1", port: 0, ...flags };
  const words = Object.entries(all).flatMap(([name, value]) => [`--${name}`, String(value)]);
  const program = startProgram(BINARY, words);
  const port = Number((await program.logged(/"port":(\d+)/))[1]);
  return { ...program, host: all.host, port, url: `http://${all.host}:${port}` };
}

/**
 * Runs `use` with a service of its own, which must then exit with 0.
 * @template T
 * @param {Parameters<typeof startService>[0]} flags
 * @param {(service: Service) => Promise<T>} use
 */
export async function withService(flags, use) {
  const service = await startService(flags);
  const outcome = await use(service).finally(() => service.stop());
  if ((await service.ended) !== 0) throw new Error(`the service did not exit with 0:\n${service.log.join("\n")}`);
  return outcome;
}
