// Work that is cut off, refused or cancelled can be taken up again without a reload.
import assert from "node:assert/strict";
import { download, exampleFile, pageTest, press, upload } from "./browser.mjs";
import { fact, textOf } from "./look.mjs";

pageTest("an interrupted read can be tried again", async (page) => {
  await page.route("**/v1/table", (route) => route.abort(), { times: 1 });
  await upload(page, exampleFile("faithful"));
  await press(page, "Try again");
  assert.equal(await fact(page, "Rows"), 272);
});

pageTest("a reply that breaks off is explained, and can be tried again", async (page) => {
  await press(page, /^Iris/);
  await page.evaluate(() => {
    const real = fetch;
    globalThis.fetch = async () => {
      globalThis.fetch = real;
      return new Response(new ReadableStream({ start: (stream) => stream.error(new TypeError("network error")) }));
    };
  });
  await press(page, "Fit");
  assert.match(await page.getByRole("alert").innerText(), /^Error: the connection to the service closed/);
  await press(page, "Try again");
  assert.equal(await page.locator(".outdated, .error").count(), 0);
});

pageTest("a download that needs a new token asks for it, and then goes on", async (page) => {
  await press(page, /^Iris/);
  const json = { status: 401, detail: "the token is missing or wrong" };
  await page.route(
    "**/predict",
    (route) => route.fulfill({ status: 401, contentType: "application/problem+json", json }),
    {
      times: 1,
    },
  );
  await press(page, "Download labelled CSV");
  await page.getByLabel("Token").fill("new");
  assert.equal((await download(page, "Use token")).name, "iris-labelled.csv");
});

pageTest("a download shows its progress and can be cancelled, which leaves the result as it was", async (page) => {
  await press(page, /^Iris/);
  await page.evaluate(() => {
    globalThis.fetch = async () =>
      new Response(new ReadableStream({ start: (stream) => stream.enqueue(new Uint8Array(3e6)) }));
  });
  await page.getByText("Download labelled CSV").click();
  await page.getByText("3 MB received").waitFor();
  await press(page, "Cancel");
  assert.match(await textOf(page, '[data-notices~="download"]'), /^Cancelled/);
  assert.equal(await page.locator(".outdated").count(), 0);
});
