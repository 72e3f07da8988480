// From a file of single cells to their map, and the heat map's sorting and tracks.

import assert from "node:assert/strict";
import path from "node:path";
import { type App, records, reload, scenarios } from "./support/app.ts";
import { ROOT } from "./support/site.ts";

const scenario = scenarios();
const stored = (name: string) => path.join(ROOT, "crates/formats/tests/fixtures/stores", name);

async function dropFolder(app: App, folder: string): Promise<void> {
  const session = await app.page.context().newCDPSession(app.page);
  for (const type of ["dragEnter", "dragOver", "drop"] as const) {
    await session.send("Input.dispatchDragEvent", { type, x: 640, y: 400, data: { items: [], files: [folder], dragOperationsMask: 1 } });
  }
}

scenario("a dropped 10x folder becomes a coloured map with markers, and a lasso makes a group", async (app) => {
  await app.figure(/clustered by/);
  await dropFolder(app, stored("folder"));
  const map = await app.figure("UMAP of 240 cells, coloured by cluster");
  const dots = await app.figure(/Dot plot of \d+ markers by cluster/);
  await app.settled();
  const clusters = records(await app.exported(map, "sample-clusters.tsv")).map(({ cluster }) => cluster);
  assert.equal(new Set(clusters).size, 3);
  assert.ok(clusters.every((cluster, cell) => cluster === clusters[cell % 3]));
  const best = records(await app.exported(dots, "group-markers.tsv")).filter(({ group }) => group === clusters[0]);
  assert.deepEqual(best.slice(0, 3).map(({ label }) => label).sort(), ["GENE0", "GENE1", "GENE2"]);

  await map.scrollIntoViewIfNeeded();
  const { x, y, width, height } = (await map.boundingBox())!;
  const lasso = async (right: number) => {
    await app.page.mouse.move(x + 2, y + 2);
    await app.page.mouse.down();
    for (const [across, down] of [[right, 2], [right, height - 2], [2, height - 2]]) await app.page.mouse.move(x + across, y + down, { steps: 3 });
    await app.page.mouse.up();
    return Number(/(\d+) samples/.exec(await app.page.locator(".section", { hasText: "a lasso" }).innerText())![1]);
  };
  assert.equal(await lasso(width - 2), 240);
  const left = await lasso(width / 2);
  assert.ok(left > 0 && left < 240, `${left} in the left half`);
  await app.click("Keep the track");
  await app.choose("Colour by", "by group");
  await app.figure(/coloured by group/);

  await app.control("Or by a gene").fill("gene4");
  await app.page.keyboard.press("Enter");
  await app.figure(/coloured by GENE4/);
  await reload(app);
  await app.figure("UMAP of 240 cells, coloured by GENE4");
});

scenario("an h5ad file shows its stored map, and its cells are summed for a comparison", async (app) => {
  await app.open(stored("cells.h5ad"));
  await app.figure(/UMAP of 240 cells/);
  await app.settled();
  await app.click("Keep the clusters as a track");
  await app.control("Colour by").getByRole("option", { name: "clusters", exact: true }).waitFor({ state: "attached" });
  await app.control("Map").selectOption({ index: 1 });
  await app.choose("Colour by", "by kind");
  const map = await app.figure(/coloured by kind/);
  await app.settled();
  assert.deepEqual(records(await app.exported(map, "umap.tsv")).slice(0, 3).map(({ x }) => x), ["0", "5", "10"]);
  await app.choose("Cells in cells.h5ad", "sum");
  await app.page.getByText(/Which annotation tells the samples apart/).waitFor();
  await app.click("donor");
  await app.page.getByText("30 genes × 4 samples").first().waitFor();
  await app.choose("Summed by in cells.h5ad", "donor+clusters");
  await app.page.getByText("30 genes × 12 samples").first().waitFor();
});

scenario("a heat map is sorted by two annotations or by a gene, and shows tracks as text and bars", async (app) => {
  await app.figure(/clustered by/);
  await app.drop([
    { name: "m.tsv", content: "gene\ts1\ts2\ts3\ts4\ng1\t3.1\t1.2\t4.3\t2.4\ng2\t3.2\t1.1\t4.4\t2.5\ng3\t1.5\t3.6\t0.7\t2.8\n" },
    { name: "s.tsv", content: "sample\tarm\tage\ns1\tb\t61.5\ns2\ta\t70\ns3\tb\t45\ns4\ta\t38\n" },
  ]);
  await app.figure(/3 genes by 4 samples, clustered/);
  const svg = async () => {
    await app.settled();
    return (await app.exported(await app.figure(/3 genes by 4 samples/), "Save SVG")).toString();
  };
  const order = async () => (await svg()).match(/\bs\d\b(?=\s*<)/g)!.join(" ");
  await app.page.getByText("Order and tracks").click();
  await app.choose("Order of samples", "by arm");
  await app.choose("Then", "by age");
  assert.equal(await order(), "s4 s2 s3 s1");
  await app.choose("Order of samples", "values");
  await app.control("Gene to sort by").fill("g3");
  await app.page.keyboard.press("Enter");
  await app.control("Highest first").check();
  assert.equal(await order(), "s2 s4 s1 s3");
  const form = app.page.getByRole("group", { name: "age" }).getByLabel("Drawn as");
  await form.selectOption("text");
  assert.match(await svg(), /61\.5/);
  await form.selectOption("bars");
  assert.match(await svg(), /0 to 70/);

  await app.page.getByRole("searchbox").first().fill("g1");
  await app.page.keyboard.press("Enter");
  await app.page.getByText("Nearest genes").click();
  await app.control("How many").fill("1");
  await app.click("Select them");
  assert.match(await app.page.locator(".section", { hasText: "g1 and its nearest" }).innerText(), /g2/);
});
