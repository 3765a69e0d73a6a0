// Pictures of the mixtures that are more than plain Gaussians. Expected values are those that made each table.
import assert from "node:assert/strict";
import { choose, pageTest, press, upload } from "./browser.mjs";
import { areaUnder, assertNear, hueAt, numberIn, parameters, seriesOf, spot, textOf } from "./look.mjs";
import { madeTable } from "./tables.mjs";

pageTest("logged columns get log axes, with ellipses and a density on that scale", async (page) => {
  await upload(
    page,
    madeTable("a,b", 900, (normal) => [Math.exp(3 + normal()), Math.exp(normal())]),
  );
  const [one, ten, hundred] = await Promise.all([1, 10, 100].map((x) => spot(page, "picture", x, 1)));
  assertNear(ten.position.x - one.position.x, hundred.position.x - ten.position.x, 0.01);
  const [median, factor] = (await parameters(page))[0][2].split(" ×/÷ ").map(numberIn);
  assertNear(median, Math.exp(3), 2);
  assertNear(factor, Math.E, 0.2);
  for (const reach of [-2, 2]) assert.equal(await hueAt(page, median * factor ** reach, 1), "blue");

  await choose(page, "Y axis", "(density)");
  const [density, , bars] = await seriesOf(page, "picture");
  for (const line of [density, bars]) assertNear(areaUnder(line.map(({ x, y }) => ({ x: Math.log(x), y }))), 1, 0.01);
});

pageTest("a value that many rows share is left out of the bars and the density alike", async (page) => {
  await upload(
    page,
    madeTable("spent", 1000, (normal, row) => [row % 4 ? 20 + normal() : 0]),
  );
  const series = await seriesOf(page, "picture");
  for (const line of [series[0], series[series.length - 1]]) assertNear(areaUnder(line), 0.75, 0.01);
  assert.match(await textOf(page, "#caption"), /250 rows at exactly 0/);
});

pageTest("a category is listed by its level and is no axis, and categories alone have no picture", async (page) => {
  await upload(
    page,
    madeTable("kind,flag,x,y", 200, (normal, row) => {
      const group = row % 2;
      return [group ? "late" : "early", group, 9 * group + normal(), normal()];
    }),
  );
  await page.getByRole("checkbox", { name: "kind" }).check();
  await press(page, "Fit");
  assert.deepEqual(await page.locator("#x-axis option").allInnerTexts(), ["x", "y"]);
  const levels = (await parameters(page)).map((row) => row[2].split(" ")[0]);
  assert.deepEqual(levels.sort(), ["early", "late"]);

  for (const name of ["x", "y"]) await page.getByRole("checkbox", { name, exact: true }).uncheck();
  await press(page, "Fit");
  assert.equal(await page.locator("#picture").isVisible(), false);
  assert.equal((await parameters(page)).length, 2);
  assert.equal(await page.getByRole("alert").count(), 0);
});

pageTest("heavy tails are named, and a scale is not called a standard deviation", async (page) => {
  await upload(
    page,
    madeTable("x,y", 900, (normal) => {
      const divisor = Math.hypot(normal(), normal(), normal()) / Math.sqrt(3);
      return [normal() / divisor, normal() / divisor];
    }),
  );
  assert.match(await textOf(page, "#parameters-title"), /scale of Student’s t with ν = [23]/);
  assert.match(await textOf(page, "#caption"), /39% and 86%/);
});

pageTest("a wide table's components keep the correlation of their columns", async (page) => {
  const names = Array.from({ length: 70 }, (_, column) => `c${column}`);
  await upload(
    page,
    madeTable(names.join(), 400, (normal) => {
      const shared = 2 * normal();
      return names.map(() => shared + normal());
    }),
  );
  // Each column has the variance 4 + 1, of which 4 is shared.
  assertNear(numberIn((await parameters(page))[0].pop() ?? ""), 0.8, 0.05);
});
