// Each example and each kind of picture. Old Faithful's and the irises' figures are the well-known optima.
import assert from "node:assert/strict";
import { choose, exampleFile, pageTest, predictColumn, press, settled, upload } from "./browser.mjs";
import { areaUnder, assertNear, fact, hueAt, isRinged, numberIn, parameters, seriesOf, spot, textOf } from "./look.mjs";

pageTest("Old Faithful goes from the poor start to the textbook's mixture", async (page) => {
  await press(page, /^Old Faithful/);
  assert.match(await textOf(page, "#source-about"), /Azzalini and Bowman/);
  assertNear(await fact(page, "Log-likelihood"), -1130.26, 0.005);
  assert.deepEqual(await parameters(page), [
    ["●0", "0.356", "2.036 ± 0.263", "54.48 ± 5.80", "0.29"],
    ["●1", "0.644", "4.290 ± 0.412", "79.97 ± 6.00", "0.38"],
  ]);
  // The row (3.5, 87) ends among the long eruptions, and starts nearer to the other mean, (2, 82).
  assert.equal(await hueAt(page, 3.5, 87), "orange");

  await page.getByRole("slider", { name: "Iteration" }).press("Home");
  await settled(page);
  assert.deepEqual((await parameters(page))[0], ["●0", "0.500", "2.000 ± 0.707", "82.00 ± 8.49", "0.00"]);
  assert.equal(await hueAt(page, 3.5, 87), "blue");
  assert.equal((await seriesOf(page, "history"))[0][0].x, 0);
});

pageTest("an ellipse lies two standard deviations from its mean, along the correlation", async (page) => {
  await upload(page, "x,y\n-2,-2\n2,2\n-1,1\n1,-1\n");
  await page.getByLabel("Components", { exact: true }).fill("1");
  await choose(page, "Covariance", "full");
  await press(page, "Fit");
  // The covariance is [[2.5, 1.5], [1.5, 2.5]], whose axes are the diagonals, with variances 4 and 1.
  const [long, short] = [4 / Math.SQRT2, 2 / Math.SQRT2];
  assert.equal(await hueAt(page, 0.95 * long, 0.95 * long), "blue");
  assert.equal(await hueAt(page, 1.05 * long, 1.05 * long), "neither");
  assert.equal(await hueAt(page, 0.9 * short, -0.9 * short), "blue");
  assert.equal(await hueAt(page, 1.1 * short, -1.1 * short), "neither");
});

pageTest(
  "the poor start plays by itself, and can be paused and played to its end",
  async (page) => {
    // The second frame is held back until Pause is pressed, so that a slow test cannot miss the whole run.
    let frames = 0;
    await page.route("**/predict", async (route) => {
      if (++frames === 2) await page.getByRole("button", { name: "Pause" }).click();
      await route.continue();
    });
    await page.getByRole("button", { name: "Old Faithful" }).click();
    await page.getByText("Parameters at iteration 0").waitFor();
    const slider = page.getByRole("slider", { name: "Iteration" });
    const last = Number(await slider.getAttribute("max"));
    assert.equal(await slider.inputValue(), "0");

    await slider.fill(String(last - 2));
    await page.getByRole("button", { name: "Play" }).click();
    await page.getByText(`Iteration ${last} of ${last}`).waitFor();
    await page.getByRole("button", { name: "Play" }).waitFor();
    assert.equal((await parameters(page))[0][1], "0.356");
  },
  { reducedMotion: "no-preference" },
);

pageTest("the eruptions alone give a histogram and a density, each of area 1", async (page) => {
  await press(page, /^Eruptions/);
  const [density, ...rest] = await seriesOf(page, "picture");
  assertNear(areaUnder(density), 1, 0.01);
  assertNear(areaUnder(rest.pop() ?? []), 1, 1e-9);
  const weights = (await parameters(page)).map((row) => numberIn(row[1]));
  assert.equal(rest.length, weights.length);
  rest.forEach((component, place) => assertNear(areaUnder(component), weights[place], 0.01));
});

pageTest("iris has a choice of axes, and a click on a candidate shows it", async (page) => {
  await press(page, /^Iris/);
  await choose(page, "Covariance", "full");
  await press(page, "Fit");
  assert.equal(await textOf(page, "#result-title"), "2 components, full covariance");
  assertNear(await fact(page, "BIC"), 574.02, 0.01);
  await choose(page, "X axis", "Petal.Length");
  await choose(page, "Y axis", "Sepal.Width");
  assert.deepEqual((await seriesOf(page, "picture"))[0][0], { x: 1.4, y: 3.5 });
  await choose(page, "Y axis", "Petal.Length");
  assert.deepEqual((await seriesOf(page, "picture"))[0][0], { x: 3.5, y: 1.4 });

  await page.locator("#candidates").click({ position: (await spot(page, "candidates", 3, 580.84)).position });
  await page.getByText("3 components, full covariance").waitFor();
  await settled(page);
  assertNear(await fact(page, "Log-likelihood"), -180.19, 0.01);
  assert.deepEqual((await seriesOf(page, "picture"))[0][0], { x: 3.5, y: 1.4 });

  await page.locator("#candidates").click({ position: (await spot(page, "candidates", 2, 574.02)).position });
  await page.getByText("2 components, full covariance").waitFor();

  await choose(page, "Y axis", "(density)");
  assertNear(areaUnder((await seriesOf(page, "picture"))[0]), 1, 0.01);
});

pageTest("the sine points get a curve, a band and ringed vectors", async (page) => {
  await press(page, /^Sine/);
  const [rows, mean, lower, upper] = await seriesOf(page, "picture");
  const inside = mean.filter(({ x }) => x > 0.1 && x < 0.9);
  assert.ok(inside.length > 100 && inside.every(({ x, y }) => Math.abs(y - Math.sin(2 * Math.PI * x)) < 0.6));
  const noise = await fact(page, "Noise SD");
  assert.ok(upper.every(({ y }, at) => y - lower[at].y > 2 * 1.959 * noise));

  const vectors = (await parameters(page)).slice(0, -1).map((row) => numberIn(row[1]));
  assert.ok(vectors.length > 0 && vectors.length < rows.length);
  for (const { x, y } of rows) assert.equal(await isRinged(page, x, y), vectors.includes(x));
});

pageTest("Ripley's classes get a probability field", async (page) => {
  await press(page, /^Ripley/);
  assert.equal(await fact(page, "Classes"), 2);
  // Ripley drew class 0 about (−0.7, 0.3) and (0.3, 0.3), and class 1 about (−0.3, 0.7) and (0.4, 0.7). No row is here.
  assert.equal(await hueAt(page, -0.3, -0.1), "blue");
  assert.equal(await hueAt(page, 0.55, 0.9), "orange");
});

pageTest("several inputs give predicted against actual, with either kernel", async (page) => {
  await upload(page, exampleFile("crabs"));
  await predictColumn(page, "CW");
  for (const kernel of ["radial", "linear"]) {
    await choose(page, "Kernel", kernel);
    await press(page, "Fit");
    assert.equal(await page.locator("#picture").getAttribute("aria-label"), "Predicted against actual CW");
    const [rows] = await seriesOf(page, "picture");
    assert.equal(rows.length, 200);
    assert.ok(rows.every(({ x, y }) => Math.abs(x - y) < 2.5));
  }
  assert.ok((await parameters(page)).some(([name]) => name === "CL"));
});

pageTest("three classes get a field over chosen axes, and curves along one input", async (page) => {
  await press(page, /^Iris/);
  await predictColumn(page, "Species");
  assert.match(await textOf(page, "#legend"), /setosa.*versicolor.*virginica/s);
  await choose(page, "X axis", "Petal.Length");
  await choose(page, "Y axis", "Petal.Width");
  assert.equal(await hueAt(page, 1.4, 0.2), "blue");
  assert.match(await textOf(page, "#caption"), /other inputs at their medians/);

  await press(page, "None");
  await page.getByRole("checkbox", { name: "Petal.Length" }).check();
  await press(page, "Fit");
  const [, setosa, , virginica] = await seriesOf(page, "picture");
  assert.ok(setosa.every(({ x, y }) => (x > 1 && x < 1.8 ? y > 0.8 : x < 4 || y < 0.2)));
  assert.ok(virginica.every(({ x, y }) => x < 5.6 || x > 6.9 || y > 0.8));
});

pageTest("classes that a spreadsheet wrote as TRUE and FALSE keep their colours", async (page) => {
  await upload(page, exampleFile("ripley-train").replace(/,0$/gm, ",FALSE").replace(/,1$/gm, ",TRUE"));
  await predictColumn(page, "yc");
  // The file's first row is of the first class.
  const { rgba } = await spot(page, "picture", 0.05100797, 0.16086164);
  assert.ok(rgba[3] > 200);
  assert.equal(await hueAt(page, 0.05100797, 0.16086164), "blue");
});

pageTest("rows that lack a cell are counted in the caption", async (page) => {
  await upload(page, `${exampleFile("faithful")}3.1,NA\nNA,70\n`);
  assert.equal(await fact(page, "Rows"), 274);
  assert.match(await textOf(page, "#caption"), /Not drawn.*2 rows/);
});
