// Compiling TypeScript that a test has generated.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";

const FLAGS = ["--strict", "--module", "nodenext", "--target", "es2022", "--types", "node", "--skipLibCheck"];

/**
 * Compiles sources strictly, and throws the compiler's report if it has one. The output lasts until the test ends.
 * @param {Record<string, string>} sources Text by file name.
 * @returns {string} The folder of the output.
 */
export function compile(sources) {
  // Inside the project, so that imports find its node_modules.
  mkdirSync("build", { recursive: true });
  const folder = mkdtempSync(resolve("build/typescript-"));
  process.on("exit", () => rmSync(folder, { recursive: true }));
  for (const [name, text] of Object.entries(sources)) writeFileSync(join(folder, name), text);
  try {
    execFileSync(resolve("node_modules/.bin/tsc"), [...FLAGS, ...Object.keys(sources)], { cwd: folder });
  } catch (error) {
    throw new Error(`tsc: ${/** @type {{stdout?: Buffer}} */ (error).stdout}`);
  }
  return folder;
}
