import assert from "node:assert/strict";
import { after, test } from "node:test";
import { REST, visitWithoutRest } from "./support/first-download.ts";
import { launch, serve } from "./support/site.ts";

const [site, browser] = await Promise.all([serve(), launch()]);
after(async () => {
  await browser.close();
  site.close();
});

test("the first heat map takes at most 1.5 MB, its data included", async () => {
  const { app, megabytes } = await visitWithoutRest(browser, site.url);
  assert.ok(megabytes <= 1.5, `${megabytes} MB: put more behind later! or into the worker's rest`);
  assert.equal(await app.page.getByRole("alert").count(), 0);
  await app.paste("gene,a,b,c\ng1,1,2,3\ng2,3,1,0\n");
  await app.figure("Heat map of 2 genes by 3 samples, clustered by");
  assert.deepEqual(app.faults, []);
});

test("a page whose code did not arrive says so, and works once it does", async () => {
  const { app } = await visitWithoutRest(browser, site.url);
  await app.goTo("Regulation");
  await app.page.getByText("A part of Heatweave could not be loaded").waitFor();
  await app.page.unroute(REST);
  await app.click("Try again");
  await app.figure(/Network of/);
  assert.deepEqual(app.faults, []);
});

test("a file that needs one of the large readers waits for it", async () => {
  const { app } = await visitWithoutRest(browser, site.url);
  const content = Buffer.from("\ufeffgene\ta\tb\tc\ng1\t1\t2\t3\ng2\t3\t1\t0\n", "utf16le");
  await app.open({ name: "unicode.txt", content });
  await app.page.getByText("A part of Heatweave could not be loaded").waitFor();
  await app.page.unroute(REST);
  await app.click("Try again");
  await app.figure("Heat map of 2 genes by 3 samples, clustered by");
  assert.deepEqual(app.faults, []);
});
