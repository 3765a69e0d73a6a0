// What a new user does with real files: nothing may be fitted or shown as other than it is.
import assert from "node:assert/strict";
import { choose, exampleFile, pageTest, predictColumn, press, settled, upload } from "./browser.mjs";
import { assertNear, fact, hueAt, numberIn, parameters, seriesOf, textOf } from "./look.mjs";
import { madeTable } from "./tables.mjs";

/** @import {Page} from "playwright-core" */

const FAITHFUL = exampleFile("faithful");

/**
 * Types at the end of whatever the dialog holds, as a paste does.
 * @param {Page} page
 * @param {string} text
 */
async function paste(page, text) {
  await press(page, "Paste");
  await page.locator("#pasted").press("ControlOrMeta+End");
  await page.keyboard.insertText(text);
  await press(page, "Use this table");
}

/** @param {Page} page */
const ticked = (page) => page.locator("#column-list label:has(:checked:enabled) span").allInnerTexts();

pageTest("a paste without tabs is not fitted until the user says how many columns it has", async (page) => {
  for (const cells of [
    ["166,1", "170,2", "181,5", "159,9", "175,3"],
    ["53,404.53", "12,345.67", "45,111.20"],
  ]) {
    await paste(page, cells.join("\n"));
    assert.equal(await page.locator("#result").isVisible(), false);
    await press(page, "One column");
    assert.equal(await textOf(page, "#source-about"), `${cells.length} rows, 1 column`);
    assert.match((await page.locator("#preview td").first().textContent()) ?? "", /^(166\.1|53404\.53)$/);
  }
});

pageTest("a second paste replaces the first", async (page) => {
  const rows = FAITHFUL.replace(/.*\n/, "").replaceAll(",", "\t");
  await paste(page, rows);
  await paste(page, rows);
  assert.equal(await fact(page, "Rows"), 272);
});

pageTest("of columns that share a name the first is ticked, and each tick fits its own column", async (page) => {
  await upload(
    page,
    madeTable("id,Wert,Wert,C", 40, (normal, row) => [row + 1, normal(), normal(), normal()]),
  );
  assert.deepEqual(await ticked(page), ["Wert (column 1)", "C"]);

  const text = madeTable("name,x,x,2,1", 40, (normal, row) => [
    `n${row}`,
    ...[10, 20, 30, 40].map((x) => x + normal()),
  ]);
  await upload(page, text, "numbers.csv");
  await press(page, "They are names");
  assert.deepEqual(await ticked(page), ["x (column 1)", "2", "1"]);
  const means = (await parameters(page))[0].slice(2, 5).map(numberIn);
  [10, 30, 40].forEach((mean, column) => assertNear(means[column], mean, 1));
});

pageTest("a reading option keeps the ticks, the count and the target", async (page) => {
  await upload(page, exampleFile("iris"));
  await page.getByRole("checkbox", { name: "Sepal.Width" }).uncheck();
  await page.getByLabel("Components", { exact: true }).fill("4");
  await page.getByText("Reading options").click();
  await choose(page, "Delimiter", "comma");
  assert.deepEqual(await ticked(page), ["Sepal.Length", "Petal.Length", "Petal.Width"]);
  assert.equal(await textOf(page, "#result-title"), "4 components");

  await predictColumn(page, "Petal.Length");
  await choose(page, "Header", "first line");
  assert.match(await textOf(page, "#result-title"), /^Predicting Petal.Length/);
});

pageTest("one click reads a Windows-1252 file, and the mended file keeps its charset", async (page) => {
  const text = FAITHFUL.replace("eruptions", "durée");
  await upload(page, Buffer.from(text.replace("1.8,54", "1.8,soon"), "latin1"));
  assert.doesNotMatch(await page.getByRole("alert").innerText(), /Content-Type/);
  await press(page, "Read it as Windows-1252");
  assert.match(await page.getByRole("alert").innerText(), /“Missing marks”.*untick the column$/);

  await upload(page, Buffer.from(text, "latin1"));
  await page.locator("#parameters", { hasText: "durée" }).waitFor();
  assert.match(await textOf(page, "#data .note"), /windows-1252, as before/);
});

pageTest("the result that outlives a refused fit says so, until the next", async (page) => {
  await upload(page, FAITHFUL);
  for (const [count, marks] of /** @type {const} */ ([
    ["900", 1],
    ["2", 0],
  ])) {
    await page.getByLabel("Components", { exact: true }).fill(count);
    await press(page, "Fit");
    assert.equal(await page.locator("#result.outdated").getByText("earlier result").count(), marks);
  }
});

pageTest("a target is not said to be left out", async (page) => {
  await upload(page, exampleFile("iris"));
  await page.getByRole("radio", { name: "Predict" }).check();
  assert.equal(await page.getByText("was left out").count(), 0);
  await upload(page, exampleFile("iris"), "again.csv");
  assert.match(await textOf(page, "#result-title"), /^Predicting Species/);
  assert.equal(await page.getByText("was left out").count(), 0);
});

pageTest("classes such as 01 keep their colours and their zeros", async (page) => {
  const text = exampleFile("iris").replaceAll("setosa", "01").replaceAll("versicolor", "02");
  await upload(page, text);
  await predictColumn(page, "Species");
  await choose(page, "Task", "classification");
  await press(page, "Fit");
  assert.equal(await hueAt(page, 5.7, 4.4), "blue");
  const classes = (await parameters(page)).slice(0, -1).map((row) => row[5]);
  assert.ok(classes.some((name) => /^0[12]$/.test(name)) && !classes.some((name) => /^[12]$/.test(name)));
});

pageTest("the log-likelihood follows the slider", async (page) => {
  await press(page, /^Old Faithful/);
  await page.getByRole("slider", { name: "Iteration" }).press("Home");
  await settled(page);
  const [[mark]] = await seriesOf(page, "history");
  assert.ok(mark.y < -1500);
  assertNear(await fact(page, "Log-likelihood"), mark.y, 0.005);
});

pageTest("the chosen axes outlast a fit", async (page) => {
  await press(page, /^Iris/);
  await choose(page, "X axis", "Petal.Width");
  await choose(page, "Y axis", "Sepal.Length");
  await press(page, "Fit");
  assert.deepEqual((await seriesOf(page, "picture"))[0][0], { x: 0.2, y: 5.1 });
});

pageTest("one outlier does not squeeze a histogram", async (page) => {
  await upload(
    page,
    madeTable("x", 300, (normal, row) => [row ? normal() : 4321]),
  );
  const bars = (await seriesOf(page, "picture")).pop() ?? [];
  assert.ok(bars.length > 40 && bars.every(({ x }) => Math.abs(x) < 6));
  assert.match(await textOf(page, "#caption"), /Far off the axis: 1 row/);
});

pageTest("a curve that runs away beyond the data does not squeeze them", async (page) => {
  await press(page, /^Sine/);
  await page.locator("summary:visible", { hasText: "More options" }).click();
  await page.getByLabel("Gamma").fill("10");
  await page.getByLabel("Noise SD").fill("20");
  await press(page, "Fit");
  const ys = (await seriesOf(page, "picture"))[0].map(({ y }) => y);
  const height = await page.evaluate(() => {
    const { min, max } = Reflect.get(globalThis, "Chart").getChart("picture").scales.y;
    return max - min;
  });
  assertNear((Math.max(...ys) - Math.min(...ys)) / height, 0.5, 0.01);
});
