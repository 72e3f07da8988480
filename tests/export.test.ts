import assert from "node:assert/strict";
import { type App, records, scenarios } from "./support/app.ts";

const scenario = scenarios();
const NAMES = ["<img src=x onerror=alert(1)>", "=1+1", "α-tubulin"];

/** A PNG's size, and how many colours lie down its middle. */
function inspect(app: App, png: Buffer): Promise<{ width: number; height: number; colours: number }> {
  return app.page.evaluate(async (base64) => {
    const picture = await createImageBitmap(await (await fetch(`data:image/png;base64,${base64}`)).blob());
    const { width, height } = picture;
    const context = new OffscreenCanvas(1, height).getContext("2d")!;
    context.drawImage(picture, -(width >> 1), 0);
    const colours = new Set(new Uint32Array(context.getImageData(0, 0, 1, height).data.buffer)).size;
    return { width, height, colours };
  }, png.toString("base64"));
}

scenario("names stay text in the page, the SVG and the tables", async (app) => {
  await app.paste(`gene\ta\tb\tc\n${NAMES.map((name, row) => `${name}\t1\t${row + 2}\t9\n`).join("")}`);
  const map = await app.figure("Heat map of 3 genes by 3 samples, clustered by");
  await app.page.locator(".figure", { has: map }).getByRole("button", { name: "Table" }).click();
  for (const name of NAMES) await app.page.getByRole("cell", { name, exact: true }).waitFor();
  assert.equal(await app.page.locator("img").count(), 0);
  await app.click("Close");

  const svg = (await app.exported(map, "Save SVG")).toString();
  const texts = await app.page.evaluate((svg) => {
    const drawing = new DOMParser().parseFromString(svg, "image/svg+xml");
    if (drawing.querySelector("parsererror, img")) return [];
    return [...drawing.querySelectorAll("text")].map((text) => text.textContent.trim());
  }, svg);
  for (const start of [...NAMES, "Heat map of 3 genes", "Difference from"]) {
    assert.ok(texts.some((text) => text.startsWith(start)), `${start} in ${texts}`);
  }
  const names = records(await app.exported(map, "matrix.tsv")).map(({ gene }) => gene);
  assert.deepEqual(names, [NAMES[0], "'=1+1", NAMES[2]]);
});

scenario("a PNG has the chosen size, or the largest that can be drawn", async (app) => {
  const map = await app.figure(/Heat map.*clustered by/);
  await app.page.locator(".figure", { has: map }).getByRole("button", { name: "Export" }).click();
  await app.page.locator(".methods").waitFor();
  assert.match(await app.page.getByRole("dialog").innerText(), /1,000 most variable.*Pearson distance and average linkage.*Heatweave \d/s);
  await app.control("Width").fill("600");
  await app.control("Height").fill("500");
  const usual = await inspect(app, await app.download("Save PNG"));
  assert.deepEqual([usual.width, usual.height, usual.colours > 100], [1800, 1500, true]);
  // 20,000 rows at 12 pixels each.
  await app.control("Height").fill("240000");
  const tall = await inspect(app, await app.download("Save PNG"));
  assert.deepEqual([tall.height, tall.colours > 100], [16_384, true]);
});

scenario("a chain of 2,000 is drawn and exported", async (app) => {
  const rows = Array.from({ length: 2000 }, (_, i) => `g${i}\t${(i * (i + 1)) / 2}\n`);
  await app.choose("Metric", "euclidean");
  await app.choose("Linkage", "single");
  await app.open({ name: "chain.tsv", content: `gene\tx\n${rows.join("")}` });
  const map = await app.figure("Heat map of 2,000 genes by 1 sample, clustered by");
  const heights = records(await app.exported(map, "gene-tree.tsv")).map(({ height }) => Number(height));
  assert.deepEqual(heights, rows.slice(1).map((_, i) => i + 1));
  assert.ok((await app.exported(map, "Save SVG")).toString().split("<polyline").length > 200);
});

scenario("the methods name the dataset only on a page that uses it", async (app) => {
  const methods = async (page: string) => {
    await app.goTo(page);
    await app.settled();
    await app.click("Export");
    const text = await app.page.locator(".methods").innerText();
    await app.click("Close");
    return text;
  };
  assert.doesNotMatch(await methods("Pathways"), /leukaemias/);
  assert.match(await methods("Cluster"), /leukaemias/);
});
