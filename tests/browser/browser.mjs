// A headless Chromium beside the real binary, and the steps that a user takes on the page.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { after, before, test } from "node:test";
import { chromium } from "playwright-core";
import { startService } from "../support/service.mjs";

/** @import {Browser, BrowserContextOptions, Page} from "playwright-core" */
/** @import {Service} from "../support/service.mjs" */

// Without these, Chromium calls its maker's servers.
const FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];
// Only a fault waits this long, even on a busy machine.
const PATIENCE_MS = 60_000;

/** @type {Browser} */
let browser;
/** With default settings, and shared by a file's tests. @type {Service} */
let shared;

before(async () => {
  const executablePath =
    process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
  [browser, shared] = await Promise.all([chromium.launch({ executablePath, args: FLAGS }), startService()]);
});
after(() => Promise.all([browser?.close(), shared?.stop()]));

/**
 * Opens an address in a fresh profile. It is a failure if the page throws, breaks its own Content-Security-Policy, or
 * asks for anything from elsewhere.
 * @param {string[]} origins The first is opened, and the rest may be called.
 * @param {(page: Page) => Promise<void>} use
 * @param {BrowserContextOptions} [options]
 */
export async function withPage(origins, use, options) {
  const context = await browser.newContext({
    viewport: { width: 1400, height: 900 },
    reducedMotion: "reduce",
    ...options,
  });
  context.setDefaultTimeout(PATIENCE_MS);
  /** @type {string[]} */
  const faults = [];
  try {
    const page = await context.newPage();
    page.on("pageerror", (error) => faults.push(String(error)));
    page.on("console", (line) => line.text().includes("Content Security Policy") && faults.push(line.text()));
    page.on("request", (request) => origins.includes(new URL(request.url()).origin) || faults.push(request.url()));
    await page.goto(origins[0]);
    await use(page);
  } finally {
    await context.close();
    assert.deepEqual(faults, []);
  }
}

/**
 * A test that starts on the page.
 * @param {string} name
 * @param {(page: Page, service: Service) => Promise<void>} use
 * @param {BrowserContextOptions} [options]
 */
export function pageTest(name, use, options) {
  test(name, () => withPage([shared.url], (page) => use(page, shared), options));
}

/**
 * Waits until the page has finished what it was asked to do.
 * @param {Page} page
 */
export async function settled(page) {
  await page.locator('body:not(.working):not(:has(#result:not([hidden]) [aria-busy="true"]))').waitFor();
}

/**
 * @param {Page} page
 * @param {string | RegExp} name
 */
export async function press(page, name) {
  await page.getByRole("button", { name, exact: true }).click();
  await settled(page);
}

/**
 * Chooses a file in the picker.
 * @param {Page} page
 * @param {string | Buffer} content
 * @param {string} [name]
 */
export async function upload(page, content, name = "table.csv") {
  const [picker] = await Promise.all([page.waitForEvent("filechooser"), page.getByText("Choose a file").click()]);
  // This is the type that Windows gives a CSV file.
  await picker.setFiles({ name, mimeType: "application/vnd.ms-excel", buffer: Buffer.from(content) });
  await page.locator("#source-name").filter({ hasText: name }).waitFor();
  await settled(page);
}

/**
 * @param {Page} page
 * @param {string} label
 * @param {string} option
 */
export async function choose(page, label, option) {
  await page.getByLabel(label, { exact: true }).selectOption({ label: option });
  await settled(page);
}

/**
 * @param {Page} page
 * @param {string} target
 */
export async function predictColumn(page, target) {
  await page.getByRole("radio", { name: "Predict" }).check();
  await choose(page, "Target", target);
  await press(page, "Fit");
}

/**
 * @param {Page} page
 * @param {string} button
 */
export async function download(page, button) {
  const [file] = await Promise.all([page.waitForEvent("download"), page.getByText(button).click()]);
  return { name: file.suggestedFilename(), text: readFileSync(await file.path(), "utf8") };
}

/** @param {string} name */
export function exampleFile(name) {
  return readFileSync(`examples/data/${name}.csv`, "utf8");
}
