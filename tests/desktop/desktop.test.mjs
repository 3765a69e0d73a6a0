// The page in a second browser, and its download in a spreadsheet.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { madeTable } from "../browser/tables.mjs";
import { downloadRows, see, upload, withFirefox } from "./firefox.mjs";

const FAITHFUL = readFileSync("examples/data/faithful.csv", "utf8");

/** How each locale's spreadsheet writes a CSV file, and LibreOffice's number for the locale. */
const LOCALES = [
  { name: "english", language: 1033, delimiter: ",", decimalMark: "." },
  { name: "german", language: 1031, delimiter: ";", decimalMark: "," },
];

/**
 * The rows of a CSV file as LibreOffice reads it: a number for each cell that it takes as one, and otherwise the text.
 * @param {string} path
 * @param {string} folder
 * @param {typeof LOCALES[number]} locale
 */
function openInLibreOffice(path, folder, { language, delimiter }) {
  // The filter's options are the delimiter, the quote, UTF-8, the first line, no column formats, and the locale.
  const filter = `--infilter=CSV:${delimiter.charCodeAt(0)},34,76,1,,${language}`;
  const profile = `-env:UserInstallation=file://${folder}/office`;
  execFileSync("soffice", [profile, "--headless", filter, "--convert-to", "fods", "--outdir", folder, path]);
  const rows = readFileSync(path.replace(/csv$/, "fods"), "utf8").split("<table:table-row").slice(1);
  return rows.map((row) =>
    [...row.matchAll(/<table:table-cell([^>]*)>\s*<text:p>(.*?)<\/text:p>/gs)].flatMap(([, attributes, text]) => {
      const value = /value-type="float" office:value="([^"]+)"/.exec(attributes)?.[1];
      const repeats = Number(/columns-repeated="(\d+)"/.exec(attributes)?.[1] ?? 1);
      return Array(repeats).fill(value === undefined ? text : Number(value));
    }),
  );
}

test("Firefox uploads, downloads, pastes, fits and cancels", () =>
  withFirefox(async (visit) => {
    const { page } = visit;
    /** @type {(selector: string, value: string) => Promise<unknown>} */
    const fill = (selector, value) => page.$eval(selector, (field, text) => Reflect.set(field, "value", text), value);
    await upload(visit, "geyser.csv", FAITHFUL);
    await see(visit, "#facts", "−1,130.26");
    assert.equal((await downloadRows(visit, "geyser-labelled.csv")).text.trim().split("\n").length, 273);

    await page.click("#paste");
    await fill("#pasted", FAITHFUL.replaceAll(",", "\t").split("\n").slice(0, 101).join("\n"));
    await page.click("#paste-form .primary");
    await see(visit, "#source-about", "100 rows, 2 columns");
    await see(visit, "body:not(.working) #result-title", "component");
    await fill("#components", "1");
    await page.click("#fit");
    await see(visit, "#result-title", "1 component");

    const large = madeTable("x,y", 100_000, (normal) => [normal(), normal()]);
    await upload(visit, "large.csv", large);
    await fill("#components", "8");
    await fill("#tolerance", "0");
    await fill("#max_iterations", "100000");
    await page.click("#fit");
    await see(visit, "#progress-detail", "log-likelihood");
    await page.click("#cancel");
    await see(visit, ".notice", "Cancelled.");
  }));

test("LibreOffice reads a download's numbers as numbers, in English and in German", () =>
  withFirefox(async (visit) => {
    for (const locale of LOCALES) {
      const text = FAITHFUL.replaceAll(",", locale.delimiter).replaceAll(".", locale.decimalMark);
      await upload(visit, `${locale.name}.csv`, text);
      const { path } = await downloadRows(visit, `${locale.name}-labelled.csv`);
      const [header, ...rows] = openInLibreOffice(path, visit.folder, locale);
      assert.deepEqual(header.slice(0, 5), ["eruptions", "waiting", "label", "responsibility_0", "responsibility_1"]);
      const expected = FAITHFUL.trim().split("\n").slice(1);
      assert.equal(rows.length, expected.length);
      rows.forEach((row, index) => {
        assert.deepEqual(row.slice(0, 2), expected[index].split(",").map(Number));
        assert.ok(row.every((cell) => typeof cell === "number") && Math.abs(row[3] + row[4] - 1) < 1e-5, String(row));
      });
    }
  }));
