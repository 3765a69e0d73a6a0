// The page's pure functions, which need no browser.
import assert from "node:assert/strict";
import { test } from "node:test";
import { histogram } from "../../src/web/mixture/histogram.js";
import { inPageWords } from "../../src/web/page/advice.js";
import { fixed, shortened, significant, toPrecisionOf } from "../../src/web/page/format.js";
import { areaUnder, assertNear } from "./look.mjs";

test("a histogram has area 1 at any count, scale and offset", () => {
  for (const count of [1, 2, 7, 100, 5000]) {
    for (const [scale, offset] of [
      [1, 0],
      [1e-9, 0],
      [1e12, -1e13],
      [60, 1.7e9],
      [0, 5],
      [0, 0],
    ]) {
      const values = Array.from({ length: count }, (_, row) => offset + scale * Math.sin(row * row));
      assertNear(areaUnder(histogram([NaN, ...values])), 1, 1e-6);
    }
  }
});

test("rounded values that are equally common give level bars", () => {
  for (const levels of [12, 30, 53, 170]) {
    const values = Array.from({ length: 20 * levels }, (_, row) => (row % levels) / 10);
    const tops = histogram(values).filter(({ y }) => y > 0);
    // The last bar may be only partly filled.
    for (const { y } of tops.slice(0, -2)) assertNear(y, 10 / levels, 1e-9);
  }
});

test("numbers keep the digits that matter", () => {
  assert.equal(fixed(-1130.264, 2), "−1,130.26");
  assert.equal(fixed(-0.001, 2), "0.00");
  assert.equal(significant(0.00001234), "1.234e−5");
  assert.equal(significant(1234567), "1,234,567");
  assert.equal(toPrecisionOf(1700000002.3456, 0.5), "1,700,000,002.346");
  assert.equal(toPrecisionOf(3e-12, 1e-12), "3e−12");
  assert.equal(toPrecisionOf(7, 0), "7");
});

test("long names that begin alike are told apart", () => {
  const question = "How satisfied were you, all things considered, with the ";
  assert.notEqual(shortened(`${question}food`), shortened(`${question}room`));
});

test("advice names the page's controls, and leaves the user's text alone", () => {
  assert.equal(inPageWords('line 2, "header=1"; set skip_lines=1'), 'line 2, "header=1"; set “Lines above” to 1');
  for (const advice of [
    "; send a file with curl --data-binary, since -d drops line ends",
    " (send a file with curl --data-binary, since -d drops line ends)",
    ", with curl --data-binary",
  ]) {
    assert.equal(inPageWords(`it is cut short${advice}`), "it is cut short");
  }
});
