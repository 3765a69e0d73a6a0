// Runs every request that the README and the guides show, and holds the replies to the blocks that follow them.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdtemp, readdir, readFile, rm, symlink } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";

import { withService } from "../support/service.mjs";

const ADDRESS = "localhost:8080";
const COMMAND = /^(build\/)?fitd (gmm|rvm|table) /m;
// What a page shows as text is what a terminal would get.
const AS_ON_TERMINAL = 'fitd() { "$FITD_BINARY" "$@" --format summary; }\n';
const AS_IN_PIPE = 'fitd() { "$FITD_BINARY" "$@"; }\n';
const STRICT = 'set -eo pipefail; curl() { command curl -sS --fail-with-body "$@"; }\n';
// The deployment page's commands start containers.
const PAGES = ["README.md", ...(await readdir("docs")).map((name) => `docs/${name}`)].filter(
  (name) => name.endsWith(".md") && name !== "docs/deployment.md",
);

/**
 * The shell blocks that call the service or run a command of fitd, each with the block that follows it at once, if any.
 * @param {string} page
 */
function examplesOf(page) {
  const blocks = page.matchAll(/^```sh\n([^]*?)^```\n(?:\n```(json|csv|text)\n([^]*?)^```)?/gm);
  return [...blocks].filter((block) => block[1].includes(ADDRESS) || COMMAND.test(block[1])).map(([, script, kind, shown]) => ({ script, kind, shown }));
}

/**
 * A page may leave members out. A number must agree to the places that are shown.
 * @param {any} got
 * @param {any} shown As parsed by `parseShown`.
 * @param {string} path
 */
function assertShows(got, shown, path) {
  if (typeof shown === "string" && shown.startsWith("number ")) {
    const text = shown.slice("number ".length);
    const within = text.includes(".") ? 0.6 * 10 ** -text.split(".")[1].length : 0;
    assert.ok(typeof got === "number" && Math.abs(got - Number(text)) <= within, `${path} is ${got}, not ${text}`);
  } else if (shown !== null && typeof shown === "object") {
    if (Array.isArray(shown)) assert.equal(got?.length, shown.length, `the length of ${path}`);
    for (const key of Object.keys(shown)) assertShows(got?.[key], shown[key], `${path}.${key}`);
  } else {
    assert.equal(got, shown, path);
  }
}

/**
 * Parses JSON, but keeps each number as it was typed.
 * @param {string} text
 */
function parseShown(text) {
  return JSON.parse(text.replace(/"(?:[^"\\]|\\.)*"|-?[\d.]+/g, (token) => (token[0] === '"' ? token : `"number ${token}"`)));
}

for (const name of PAGES) {
  const examples = examplesOf(await readFile(name, "utf8"));
  if (examples.length === 0) continue;
  test(`the ${examples.length} examples of ${name} do what it says`, async (context) => {
    const cwd = await mkdtemp(join(tmpdir(), "fitd-docs-"));
    context.after(() => rm(cwd, { recursive: true }));
    await symlink(resolve("examples"), join(cwd, "examples"));
    await withService({}, async (service) => {
      for (const { script, kind, shown } of examples) {
        const command =
          STRICT +
          (kind === "text" ? AS_ON_TERMINAL : AS_IN_PIPE) +
          script.replaceAll(ADDRESS, `${service.host}:${service.port}`).replace(/^(make .*|build\/)/gm, "");
        const { stdout } = await promisify(execFile)("bash", ["-c", command], { cwd });
        if (kind === "json") assertShows(JSON.parse(stdout), parseShown(shown), script);
        else if (kind) assert.equal(stdout.replaceAll("\r", "").slice(0, shown.length), shown, script);
      }
    });
  });
}
