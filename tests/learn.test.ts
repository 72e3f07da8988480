import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import path from "node:path";
import type { Locator } from "playwright-core";
import { type App, autosaved, scenarios } from "./support/app.ts";
import { DIST, ROOT } from "./support/site.ts";

const scenario = scenarios();
const LESSONS = readdirSync(path.join(ROOT, "assets/lessons")).map((file) => path.parse(file).name);

/** Values at a figure's last step that can be worked out by hand, or were computed elsewhere. */
const KNOWN: Record<string, [figure: string, name: string, value: string][]> = {
  // 6√5.
  distances: [["profiles", "High–Low", "13.42"]],
  // Of the shares 2, 9, 4 and 1 in 16.
  information: [["entropy", "Entropy in bits", "1.59"]],
  // 0.2 × 0.909 / 0.261.
  intervention: [["belief", "rain yes", "70%"]],
  // The ring is symmetric, so A keeps the 3 to 1 of its signal.
  "factor-graphs": [["messages", "Largest error", "0.000"], ["loop", "Exact", "0.750"]],
  paradigm: [["pathway", "TP53", "−1.37"], ["myc", "MYC/MAX", "1.03"]],
  // 1 + 9 × (1 − 1/8).
  protein: [["pulse", "Peak mRNA", "8.9"]],
  // 0.9 × 0.9 × 0.95 × 0.9.
  paths: [["dijkstra", "Probability", "69%"]],
  // 13/16 − (12² + 12² + 8²) / 32².
  communities: [["betweenness", "Modularity", "0.47"], ["flow", "Sizes", "5 + 4"]],
  function: [["annealing", "Score", "8"]],
  aracne: [["triangles", "False", "0"], ["loop", "Missed", "1"]],
  steiner: [["moats", "Costs plus lost prizes", "13.2"]],
  // 120 × 300 / 6,000.
  omics: [["overlap", "Expected by chance", "6.0"], ["forest", "Brought in", "2"]],
  survival: [["survival", "Patients", "40"]],
};

async function visit(app: App, address: string): Promise<void> {
  await app.page.evaluate(async (hash) => {
    const changed = new Promise((done) => addEventListener("hashchange", done, { once: true }));
    location.hash = hash;
    await changed;
  }, `#/learn/${address}`);
  await app.page.locator(".sentence:not(:empty)").first().waitFor({ state: "attached" });
  await app.settled();
}

function player(app: App, id: string): Locator {
  return app.page.locator(`[data-figure="${id}"]`);
}

async function value(app: App, id: string, name: string): Promise<string> {
  await app.settled();
  return player(app, id).locator(".values > div", { has: app.page.getByText(name, { exact: true }) }).locator("dd").innerText();
}

/** Drags between two places, each given as shares of the canvas. */
async function drag(app: App, canvas: Locator, from: [number, number], to: [number, number]): Promise<void> {
  await canvas.scrollIntoViewIfNeeded();
  const box = await canvas.boundingBox();
  assert.ok(box);
  await app.page.mouse.move(box.x + from[0] * box.width, box.y + from[1] * box.height);
  await app.page.mouse.down();
  await app.page.mouse.move(box.x + to[0] * box.width, box.y + to[1] * box.height, { steps: 8 });
  await app.page.mouse.up();
}

scenario("every lesson runs to its last step, offline", async (app) => {
  // Only a release build has the offline copy.
  if (existsSync(path.join(DIST, "offline.js"))) {
    await app.page.waitForFunction(() => navigator.serviceWorker.controller);
    await app.page.context().setOffline(true);
    await app.page.reload();
  }
  await app.goTo("Learn");
  await app.page.getByRole("heading", { name: "Which method suits my question?" }).waitFor();
  assert.equal(await app.page.getByRole("navigation", { name: "Lessons" }).getByRole("listitem").count(), LESSONS.length);
  for (const lesson of LESSONS) {
    await visit(app, lesson);
    for (const steps of await app.page.getByRole("slider", { name: "Step" }).all()) await steps.press("End");
    await app.settled();
    assert.deepEqual(await app.page.getByRole("alert").allInnerTexts(), [], lesson);
    assert.equal(await app.page.locator(".forward:enabled, .player canvas:not([aria-label])").count(), 0, lesson);
    assert.doesNotMatch(await app.page.locator("article").innerText(), /\{\{|\$|NaN|not computed/, lesson);
    for (const [id, name, expected] of KNOWN[lesson] ?? []) assert.equal(await value(app, id, name), expected, lesson);
  }
}, { serviceWorkers: "allow" });

scenario("Undo in a lesson takes back the paint, and leaves the project alone", async (app) => {
  await app.paste("gene,a,b,c\ng1,1,2,3\ng2,3,1,0\n");
  await app.figure("Heat map of 2 genes");
  await visit(app, "k-means");
  await player(app, "k-means").getByRole("slider", { name: "Step" }).press("End");
  const before = await value(app, "k-means", "W");
  await drag(app, player(app, "k-means").locator("canvas"), [0.36, 0.72], [0.44, 0.62]);
  assert.notEqual(await value(app, "k-means", "W"), before);
  for (let presses = 0; presses < 2; presses++) await app.page.keyboard.press("Control+z");
  assert.equal(await value(app, "k-means", "W"), before);
  await app.goTo("Cluster");
  await app.figure("Heat map of 2 genes");
});

scenario("a figure steps, takes paint, and links to its state", async (app) => {
  await visit(app, "k-means");
  const figure = player(app, "k-means");
  const press = (name: string) => figure.getByRole("button", { name, exact: true }).click();
  await press("Forward");
  await press("Forward");
  await press("Back");
  await app.figure(/Each gene joins its nearest centre\.$/);
  await press("Play");
  await app.figure(/Each centre moves/);
  await press("Pause");

  await figure.getByRole("slider", { name: "Step" }).press("End");
  const before = await value(app, "k-means", "W");
  await drag(app, figure.locator("canvas"), [0.36, 0.72], [0.44, 0.62]);
  const after = await value(app, "k-means", "W");
  assert.ok(Number(after) > Number(before));

  await press("Copy link");
  const link = await app.page.evaluate(() => navigator.clipboard.readText());
  await press("Reset");
  await visit(app, `${link.split("#/learn/")[1]}&embed`);
  assert.equal(await value(app, "k-means", "W"), after);
  assert.equal(await app.page.locator("header:visible, .prose:visible").count(), 0);
  assert.equal(await app.page.locator(".player:visible").count(), 1);

  await visit(app, "k-means?figure=k-means&state=AAA!");
  await app.page.getByText("The link is cut short").waitFor();
}, { permissions: ["clipboard-read", "clipboard-write"] });

scenario("controls change a figure, and answers give their reasons", async (app) => {
  await visit(app, "explaining-away");
  await app.choose("Grass", "Seen wet");
  assert.equal(await value(app, "belief", "sprinkler on"), "35%");
  await app.choose("Rain", "Seen yes");
  assert.equal(await value(app, "belief", "sprinkler on"), "11%");
  assert.equal(await app.page.getByText("Something raised the gene").isVisible(), false);
  await app.page.getByText("It is more likely to be active").click();
  await app.page.getByText("Right. Something raised the gene").waitFor();
});

scenario("arrow keys present a lesson", async (app) => {
  await visit(app, "missing-values?present");
  const slide = app.page.locator(".slide:visible");
  for (const expected of [/filled with 0/, /its gene's mean/, /most similar genes that/, /Or do not guess/]) {
    await app.page.keyboard.press("ArrowRight");
    await slide.getByText(expected).waitFor();
  }
  assert.equal(await slide.count(), 1);
  await app.page.keyboard.press("Escape");
  await app.page.getByRole("button", { name: "Present", exact: true }).waitFor();
});

scenario("a method links to its lesson, and the lesson opens it on real data", async (app) => {
  await app.choose("Method", "k-means");
  await app.page.getByTitle("k-means and its traps").click();
  await app.click("Run k-means on the cell cycle");
  await app.figure(/Heat map of 800 genes by 77 samples, clustered by k-means with K = 5/);
  await app.click("Undo");
  await app.figure(/Heat map of 1,000 genes/);
});

scenario("every button finds its example and its settings", async (app) => {
  for (const lesson of LESSONS) {
    for (let at = 0, buttons = 1; at < buttons; at++) {
      await visit(app, lesson);
      buttons = await app.page.locator(".opener").count();
      await app.page.locator(".opener").nth(at).click();
      await app.page.locator(".page, [role=alert]:visible").first().waitFor();
      assert.deepEqual(await app.page.getByRole("alert").allInnerTexts(), [], lesson);
    }
  }
});

scenario("every slide fits 1280 × 720, and every formula a phone", async (app) => {
  const faults: string[] = [];
  for (const lesson of LESSONS) {
    await app.page.setViewportSize({ width: 1280, height: 720 });
    await visit(app, `${lesson}?present`);
    for (let slide = 1; slide <= (await app.page.locator(".slide").count()); slide++) {
      await app.page.locator(".turner", { hasText: `${slide} of` }).waitFor();
      const fits = () => ((shown) => shown.scrollHeight <= shown.clientHeight + 1)(document.querySelector(".presenting")!);
      await app.page.waitForFunction(fits, null, { timeout: 3000 }).catch(() => faults.push(`${lesson}, slide ${slide}`));
      await app.page.keyboard.press("ArrowDown");
    }
    await app.page.keyboard.press("Escape");
    await app.page.setViewportSize({ width: 360, height: 720 });
    const cut = await app.page.locator('math[display="block"]').evaluateAll((all) => all.filter((math) => math.scrollWidth > math.clientWidth + 1).map((math) => math.textContent));
    faults.push(...cut.map((formula) => `${lesson}: ${formula}`));
  }
  assert.deepEqual(faults, []);
});

scenario("a clicker and Space turn slides whatever was touched, and a student's place and painting stay", async (app) => {
  await visit(app, "pca");
  assert.equal(await app.page.title(), "Principal components (PCA) · Heatweave");
  await drag(app, player(app, "shadow").locator("canvas"), [0.4, 0.25], [0.45, 0.3]);
  const painted = await value(app, "shadow", "Variance kept");
  await app.click("Present");
  await app.page.locator(".presenting:focus").waitFor();
  await app.page.keyboard.press("Space");
  await app.control("Angle of the line").focus();
  await app.page.keyboard.press("PageDown");
  await app.page.getByText("No line keeps more").waitFor();
  assert.equal(await app.control("Angle of the line").inputValue(), "150");
  await app.page.keyboard.press("PageUp");
  await app.page.locator(".slide.current").getByRole("button", { name: "Table" }).click();
  await app.page.getByRole("dialog").getByRole("cell").first().waitFor();
  await app.page.keyboard.press("Escape");
  await app.click("Stop presenting");

  await app.page.locator(".text:focus").waitFor();
  await app.page.keyboard.press("End");
  for (const answer of ["The one across", "Neither"]) await app.page.getByText(answer, { exact: true }).click();
  await app.page.waitForTimeout(400);
  await app.click("Open the PCA of the leukaemias");
  await app.figure(/^PCA of 128/);
  await app.page.goBack();
  await app.page.getByText("Right. The sign").waitFor();
  await app.page.waitForFunction(() => document.querySelector(".text")!.scrollTop > 900);
  assert.equal(await value(app, "shadow", "Variance kept"), painted);
  assert.deepEqual(await app.page.locator(".contents .done").allInnerTexts(), ["Principal components (PCA)"]);
});

scenario("an embed leaves its host and the visitor's work alone, and can be stepped on a phone", async (app) => {
  await app.paste("gene,a,b,c\ng1,1,2,3\ng2,3,1,0\n");
  await autosaved(app, "Pasted data");
  await app.page.route("**/host.html", (route) => route.fulfill({
    contentType: "text/html",
    body: `<meta name="viewport" content="width=device-width"><p style="height:2000px"></p><iframe src="${app.url}#/learn/factor-graphs?figure=loop&step=1&embed" width="100%" height="620"></iframe>`,
  }));
  await app.page.goto(`${app.url}host.html`);
  const frame = app.page.frameLocator("iframe");
  await frame.locator(".named .sentence:not(:empty)").waitFor();
  assert.deepEqual([await app.page.evaluate(() => scrollY), await frame.getByText("Your work is back").count()], [0, 0]);
  const forward = await frame.locator(".named .forward").evaluate((button) => button.getBoundingClientRect().bottom);
  assert.ok(forward < 620, `${forward}`);
  await frame.locator(".named").getByLabel("Variable C").selectOption({ index: 1 });
  await frame.locator(".named").getByRole("slider", { name: "Step" }).press("End");
  await frame.getByText("the observation has cut the loop").waitFor();
  await frame.locator(".named").getByRole("button", { name: "Copy link" }).click();
  await frame.getByText("Copied").waitFor();
  await app.page.goto(app.url);
  await app.figure("Heat map of 2 genes");
}, { viewport: { width: 390, height: 780 } });
