// The page for everyone: the keyboard, labels, a phone's width, dark mode, and its Content-Security-Policy.
import assert from "node:assert/strict";
import { exampleFile, pageTest, press, settled, upload } from "./browser.mjs";
import { fact, isRinged, numberIn, parameters, textOf } from "./look.mjs";

/**
 * Presses Tab until an element has the focus.
 * @param {import("playwright-core").Page} page
 * @param {string} selector
 */
async function tabTo(page, selector) {
  for (let presses = 0; presses < 60; presses++) {
    await page.keyboard.press("Tab");
    if ((await page.locator(`${selector}:focus`).count()) > 0) return;
  }
  assert.fail(`the keyboard does not reach ${selector}`);
}

pageTest("the keyboard alone picks an example, an iteration and candidates", async (page) => {
  await tabTo(page, '#examples button:has-text("Iris")');
  await page.keyboard.press("Enter");
  await settled(page);
  await tabTo(page, "#iteration");
  await page.keyboard.press("Home");
  assert.match(await textOf(page, "#iteration-text"), /^Iteration 0 of/);

  await tabTo(page, '#candidate-list [aria-current="true"]');
  for (const place of [1, 2]) {
    await page.keyboard.press("Tab");
    await page.keyboard.press("Enter");
    await settled(page);
    const count = await page.locator("#candidate-list button").nth(place).innerText();
    assert.equal(await textOf(page, "#result-title"), `${count} components`);
  }
});

pageTest("every control and chart has a name", async (page) => {
  await press(page, /^Iris/);
  const unnamed = await page
    .locator("input, select, textarea, button, canvas")
    .evaluateAll((all) =>
      all
        .filter(
          (each) =>
            !(each.matches("button") ? each.textContent : each.ariaLabel || Reflect.get(each, "labels")?.length),
        )
        .map((each) => each.outerHTML),
    );
  assert.deepEqual(unnamed, []);
});

pageTest(
  "nothing is wider than a phone, and the result comes into view",
  async (page) => {
    const overflow = () => page.evaluate(() => document.documentElement.scrollWidth - innerWidth);
    assert.equal(await overflow(), 0);
    const long = "a_name_without_any_space_".repeat(6);
    await upload(page, exampleFile("iris").replace("Sepal.Length", long).replace("Species", `${long}2`), `${long}.csv`);
    assert.equal(await fact(page, "Rows"), 150);
    assert.equal(await overflow(), 0);
    const box = await page.locator("#picture").boundingBox();
    assert.ok(box && box.width > 280, JSON.stringify(box));
    const first = await page.locator("#groups > div").first().boundingBox();
    assert.ok(first && first.y > 0 && first.y + first.height < 740, JSON.stringify(first));
  },
  { viewport: { width: 360, height: 740 } },
);

pageTest("a picture on show follows a change to dark mode", async (page) => {
  await press(page, /^Sine/);
  const [x, y] = (await parameters(page))[0].slice(1).map(numberIn);
  assert.equal(await isRinged(page, x, y), true);
  await page.emulateMedia({ colorScheme: "dark" });
  await page.waitForFunction(() => Reflect.get(globalThis, "Chart").defaults.color === "#9ba7b6");
  assert.equal(await page.evaluate(() => getComputedStyle(document.body).backgroundColor), "rgb(17, 21, 27)");
  const colours = await page.evaluate(() => {
    const { ticks, title, grid } = Reflect.get(globalThis, "Chart").getChart("picture").scales.x.options;
    return [ticks.color, title.color, grid.color];
  });
  assert.deepEqual(colours, ["#9ba7b6", "#9ba7b6", "#2a323e"]);
  assert.equal(await isRinged(page, x, y), false, "a dark ring would be lost on a dark page");
});

pageTest("the page's policy allows only its own files", async (_page, service) => {
  const policy = (await fetch(service.url)).headers.get("Content-Security-Policy") ?? "";
  assert.match(policy, /^default-src 'self';/);
  assert.doesNotMatch(policy, /unsafe|\*/);
});
