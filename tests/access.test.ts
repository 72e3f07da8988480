import assert from "node:assert/strict";
import axe from "axe-core";
import type { Locator } from "playwright-core";
import { type App, records, scenarios } from "./support/app.ts";

const scenario = scenarios();

/** Opens every tab of every page by keyboard, with a selection, and with an example where it needs one. */
async function onEveryView(app: App, check: (name: string) => Promise<void>): Promise<void> {
  const { page } = app;
  await app.figure(/clustered by/);
  await app.choose("Dataset or example", "tcga_acc");
  await app.click("Apply");
  await app.settled();
  await app.choose("Select a cluster", "1");
  let views = 0;
  for (const name of await page.getByRole("navigation", { name: "Pages" }).getByRole("link").allInnerTexts()) {
    if (name === "Report") await app.click("Pin");
    await app.goTo(name);
    await page.locator(name === "Learn" ? ".learn" : ".page").waitFor();
    await app.settled();
    for (const [at, tab] of (await app.tabs().allInnerTexts()).entries()) {
      await app.tabs().nth(at).press("Enter");
      await app.settled();
      assert.deepEqual(await page.locator('[aria-pressed="true"]:focus').allInnerTexts(), [tab], "the focus stays");
      const example = page.locator(".needs button").first();
      if (await example.count()) await example.press("Enter");
      await app.settled();
      await check(`${name}, ${tab}`);
      views++;
    }
  }
  assert.ok(views > 30);
  await check("the map of lessons");
  await page.getByRole("link", { name: "k-means and its traps" }).click();
  await app.figure(/Each point is a gene/);
  await app.settled();
  await check("a lesson");
}

/** Adds what axe finds serious to a list. */
async function audit(app: App, name: string, found: string[]): Promise<void> {
  // Tables repeat one kind of row, so the first few stand for the rest.
  const exclude = ['[role="row"]:nth-child(n + 4)', ".chips > :nth-child(n + 4)"];
  const { violations } = await app.page.evaluate((exclude) => window.axe.run({ exclude }, { resultTypes: ["violations"] }), exclude);
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  found.push(...serious.map(({ id, nodes }) => `${name}: ${id}: ${nodes[0].html}`));
}

scenario("every view passes axe in the light theme, and every figure has a table", async (app) => {
  const { page } = app;
  const found: string[] = [];
  await page.evaluate(axe.source);
  await onEveryView(app, async (name) => {
    await audit(app, name, found);
    for (const figure of await page.locator(".figure:has(canvas:visible)").all()) {
      await figure.getByRole("button", { name: "Table", exact: true }).press("Enter");
      await page.getByRole("dialog").getByRole("cell").first().waitFor();
      await page.keyboard.press("Escape");
    }
  });
  for (const dialog of ["Export", "Table", "Projects", "Share"]) {
    await app.click(dialog);
    await audit(app, dialog, found);
    await app.click("Close");
  }
  assert.deepEqual(found, []);
});

scenario("every view fits a phone, and passes axe in the dark theme", async (app) => {
  const found: string[] = [];
  await app.page.evaluate(axe.source);
  await onEveryView(app, async (name) => {
    await audit(app, name, found);
    assert.equal(await app.page.evaluate(() => document.documentElement.scrollWidth), 390, name);
    const clipped = await app.tabs().evaluateAll((tabs) => tabs.filter((tab) => tab.scrollWidth > tab.clientWidth).length);
    assert.equal(clipped, 0, name);
    for (const canvas of await app.page.locator(".fills > .canvas").all()) {
      assert.ok((await canvas.boundingBox())!.height >= 280, name);
    }
  });
  assert.deepEqual(found, []);
}, { viewport: { width: 390, height: 844 }, hasTouch: true, colorScheme: "dark" });

async function press(app: App, key: string, times = 1): Promise<void> {
  for (let done = 0; done < times; done++) await app.page.keyboard.press(key);
}

scenario("the main job can be done by keyboard alone", async (app) => {
  await app.figure(/clustered by/);
  await app.tabTo(app.control("Paste data"));
  await app.page.keyboard.type("gene,a,b,c\ng1,1,2,3\ng2,3,1,0\ng3,4,4,1");
  await app.tabTo(app.control("Metric"));
  await press(app, "ArrowDown");
  const map = await app.figure("Heat map of 3 genes by 3 samples, clustered by Euclidean");
  await app.tabTo(map);
  await press(app, "Enter");
  const [gene] = (await app.page.getByRole("tooltip").innerText()).split("\n");
  await press(app, "Enter");
  assert.equal(await app.page.getByRole("list", { name: "Selected genes" }).innerText(), gene);
  await app.tabTo(app.page.locator(".figure", { has: map }).getByRole("button", { name: "Table" }));
  await press(app, "Enter");
  await app.page.getByRole("cell", { name: "g3" }).waitFor();
  await press(app, "Escape");
  await app.page.getByRole("dialog").waitFor({ state: "detached" });
});

scenario("a lesson's points can be painted by keyboard", async (app) => {
  const points = async (figure: Locator) => {
    await app.settled();
    return records(await app.exported(figure, "each-point-is-a-gene.tsv")).length;
  };
  await app.goTo("Learn");
  await app.page.getByRole("link", { name: "k-means and its traps" }).click();
  const figure = await app.figure(/The centres start at the triangles/);
  const before = await points(figure);
  await figure.press("Enter");
  await press(app, "ArrowLeft", 8);
  await press(app, "ArrowDown", 8);
  await press(app, "Enter");
  assert.equal(await points(figure), before + 1);
  await figure.press("Enter");
  await press(app, "ArrowLeft", 8);
  await press(app, "Space");
  await press(app, "ArrowDown", 5);
  assert.equal(await points(figure), before + 4);
});
