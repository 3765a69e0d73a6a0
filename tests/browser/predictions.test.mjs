// How good a prediction is said to be, and predictions for another file.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { exampleFile, pageTest, predictColumn, press, upload } from "./browser.mjs";
import { assertNear, numberIn, textOf } from "./look.mjs";
import { madeTable } from "./tables.mjs";

/**
 * @param {import("playwright-core").Page} page
 * @param {string} name
 */
const figure = async (page, name) => numberIn(await textOf(page, `#validation dt:text-is("${name}") + dd`));

pageTest("classes lead with their accuracy beside the baseline, and a confusion table", async (page) => {
  await upload(page, exampleFile("iris"));
  await predictColumn(page, "Species");
  const baseline = /([\d.]+)% by naming the commonest class/.exec(await textOf(page, "#validation"));
  assertNear(Number(baseline?.[1]), 100 / 3, 1);
  const rows = await page.locator("#confusion tbody tr").allInnerTexts();
  const counts = rows.map((row) => row.split("\t").slice(1).map(numberIn));
  assert.deepEqual(counts[0], [50, 0, 0]);
  assertNear(await figure(page, "Accuracy"), (counts[0][0] + counts[1][1] + counts[2][2]) / 1.5, 0.05);
});

pageTest("random labels are said to be unpredictable", async (page) => {
  await upload(
    page,
    madeTable("x,y,label", 200, (normal) => [normal(), normal(), normal() > 0 ? "yes" : "no"]),
  );
  await predictColumn(page, "label");
  assert.match(await textOf(page, "#lead-title"), /^No better than guessing/);
});

pageTest("a regression leads with R², its error and its coverage", async (page) => {
  await upload(
    page,
    madeTable("x,y", 600, (normal) => [normal()].flatMap((x) => [x, 2 * x + normal()])),
  );
  await predictColumn(page, "y");
  // The signal has the variance 4, and the noise 1.
  assertNear(await figure(page, "R²"), 0.8, 0.04);
  assertNear(await figure(page, "Error (RMSE)"), 1, 0.08);
  assertNear(await figure(page, "Coverage"), 95, 2.5);
});

pageTest("text inputs are never axes, and whole numbers become classes in one click", async (page) => {
  await upload(
    page,
    madeTable("kind,x,grade", 120, (normal, row) => [row % 2 ? "a" : "b", normal(), 1 + (row % 2) + (row % 7 ? 0 : 1)]),
  );
  await predictColumn(page, "grade");
  assert.equal(await page.getByRole("checkbox", { name: "kind" }).isChecked(), true);
  await press(page, "Predict classes");
  assert.match((await page.locator("#picture").getAttribute("aria-label")) ?? "", /each class of grade along x$/);
  assert.equal(await page.getByRole("alert").count(), 0);
});

pageTest("another file is scored with the model on show, whatever the order of its columns", async (page) => {
  await upload(page, exampleFile("iris"));
  await predictColumn(page, "Species");
  const text = "Petal.Width,Petal.Length,Sepal.Width,Sepal.Length\n0.2,1.4,3.5,5.1\n2.3,6.1,3,7.7\n";
  const [picker] = await Promise.all([page.waitForEvent("filechooser"), page.getByText("Score another file").click()]);
  const [file] = await Promise.all([
    page.waitForEvent("download"),
    picker.setFiles({ name: "new.csv", mimeType: "text/csv", buffer: Buffer.from(text) }),
  ]);
  assert.equal(file.suggestedFilename(), "new-labelled.csv");
  assert.match(readFileSync(await file.path(), "utf8"), /\n0\.2,.*,setosa,.*\n2\.3,.*,virginica,/s);
});
