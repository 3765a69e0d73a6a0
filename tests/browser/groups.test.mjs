// What the page says a mixture's groups are, its candidates, and its outliers.
import assert from "node:assert/strict";
import { choose, download, exampleFile, pageTest, press, settled, upload } from "./browser.mjs";
import { assertNear, numberIn, textOf } from "./look.mjs";
import { madeTable } from "./tables.mjs";

pageTest("Old Faithful's groups are put in words, and charted against all rows", async (page) => {
  await upload(page, exampleFile("faithful"));
  const [short, long] = await page.locator("#groups > div").allInnerTexts();
  assert.match(short, /97 rows, 36%.*low eruptions 2\.04 against 4\.29.*low waiting 54\.5 against 80\.0/s);
  assert.match(long, /175 rows, 64%.*high eruptions/s);
  // All eruptions have the mean 3.488 and the standard deviation 1.139, and the track spans 3 of those to each side.
  const left = await page.getByTitle("Group 0: 2.04").evaluate((mark) => parseFloat(mark.style.left));
  assertNear(left, 50 + (50 * (2.036 - 3.488)) / 1.139 / 3, 0.1);
});

pageTest("a group between two others is called neither high nor low", async (page) => {
  await upload(page, exampleFile("galaxies"));
  assert.match(await textOf(page, "#groups"), /low velocity.*middling velocity.*high velocity/s);
});

pageTest("real groups are stable, and the halves of one round cloud are not both so", async (page) => {
  const verdicts = async () => (await page.locator(".stability").allInnerTexts()).map((text) => text.split(":")[0]);
  await press(page, /^Old Faithful/);
  await press(page, "Check stability");
  assert.deepEqual(await verdicts(), ["stable", "stable"]);

  await upload(
    page,
    madeTable("x,y", 200, (normal) => [normal(), normal()]),
  );
  await page.getByLabel("Components", { exact: true }).fill("2");
  await press(page, "Fit");
  await press(page, "Check stability");
  assert.ok((await verdicts()).includes("unstable"));
});

pageTest("the penguins' groups are their species, which the fit has not seen", async (page) => {
  await press(page, /^Penguins/);
  const words = await textOf(page, "#groups");
  for (const species of ["Adelie", "Chinstrap", "Gentoo"]) assert.match(words, new RegExp(`species = ${species}`));
  assert.equal(await page.getByText('"island" holds no number').count(), 0);
});

pageTest("a table of text alone is fitted as categories", async (page) => {
  const answers = (/** @type {number} */ row) => (row % 2 ? ["yes", "tea", "cat"] : ["no", "coffee", "dog"]);
  const text = madeTable("vote,drink,pet", 60, (_, row) => answers(row));
  await upload(page, text);
  assert.match(await textOf(page, "#groups"), /drink = tea in 100% against 0%/);
  assert.equal(await page.locator(".notice").count(), 0);
});

pageTest("a table opens on the columns that separate its groups", async (page) => {
  await upload(
    page,
    madeTable("a,b,c,d,e", 300, (normal, row) =>
      [0, 0, row % 3 === 1 ? 9 : 0, 0, row % 3 === 2 ? 9 : 0].map((x) => x + normal()),
    ),
  );
  assert.match((await page.locator("#picture").getAttribute("aria-label")) ?? "", /^e against c/);
});

pageTest(
  "candidates are sorted and explained, and one opens as the very model of the search",
  async (page, service) => {
    await upload(page, exampleFile("iris"));
    await choose(page, "Covariance", "best of all 14");
    await press(page, "Fit");
    const scores = (await page.locator("#candidate-list td:last-child").allInnerTexts())
      .map(numberIn)
      .filter(Number.isFinite);
    assert.deepEqual(
      scores,
      [...scores].sort((a, b) => a - b),
    );
    assert.doesNotMatch(await textOf(page, "#candidate-list"), /undefined/);

    await page.getByRole("button", { name: "Show 3 components, VEV: one shape" }).click();
    await settled(page);
    assert.equal(await textOf(page, "#result-title"), "3 components, VEV covariance");
    const address = `${service.url}/v1/gmm/fit?covariance=auto&include=candidate_models`;
    /** @type {{candidates: {components: number, covariance: string, model: object}[]}} */
    const { candidates } = await (await fetch(address, { method: "POST", body: exampleFile("iris") })).json();
    const { model } = candidates.find((each) => each.components === 3 && each.covariance === "VEV") ?? {};
    assert.deepEqual(JSON.parse((await download(page, "Download model")).text), model);
  },
);

pageTest("outliers are listed from the whole file, the least likely first", async (page) => {
  await upload(
    page,
    madeTable("x,y", 12_000, (normal, row) => (row === 7001 ? [4.5, -4.5] : [normal(), normal()])),
  );
  await press(page, "List outliers");
  assert.match(await page.locator("#outlier-rows tbody tr").first().innerText(), /^7001\t.*\t4\.5\t−4\.5$/);
  assert.match(await textOf(page, "#outlier-note"), /chance alone would give 120\.0/);
});
