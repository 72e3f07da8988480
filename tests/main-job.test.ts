import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { type App, records, scenarios } from "./support/app.ts";
import { ROOT } from "./support/site.ts";

const scenario = scenarios();
const SMALL = "gene\ta\tb\tc\ng1\t1\t2\t3\ng2\t3\t2\t1\ng3\t1\t2\t4\nflat\t5\t5\t5\n";
const CHIARETTI = `${ROOT}/assets/examples/all_chiaretti`;

/** Counts of each lineage in each sample cluster, smallest first. */
async function lineagesByCluster(app: App): Promise<number[]> {
  const lineages = records(readFileSync(`${CHIARETTI}/samples.tsv`));
  const clusters = records(await app.exported(await app.figure(/clustered by/), "sample-clusters.tsv"));
  const pairs = Object.groupBy(clusters, ({ cluster }, at) => cluster + lineages[at].lineage);
  return Object.values(pairs).map((pair) => pair!.length).sort((a, b) => a - b);
}

scenario("the first screen is a clustered example, split into B and T", async (app) => {
  await app.figure("Heat map of 1,000 genes by 128 samples, clustered by Pearson distance and average linkage");
  assert.deepEqual(await lineagesByCluster(app), [33, 95]);
});

scenario("the main job runs on a whole real file", async (app) => {
  await app.open(`${CHIARETTI}/expression.tsv.gz`);
  await app.figure("Heat map of 12,625 genes by 128 samples, clustered by Pearson");
  assert.deepEqual(await lineagesByCluster(app), [3, 30, 95]);
  await app.choose("Linkage", "ward");
  await app.choose("Metric", "spearman");
  await app.figure("12,625 genes by 128 samples, clustered by Spearman distance and Ward linkage");

  await app.choose("Method", "k-means");
  const elbow = await app.figure(/Elbow plot.*K = 6/);
  await app.figure("clustered by k-means with K = 6");
  // The first point is at the top left: one cluster leaves all of the sum of squares.
  await elbow.click({ position: { x: 64, y: 21 } });
  await app.figure("clustered by k-means with K = 1 ");

  await app.goTo("Regulation");
  await app.choose("Method", "pearson");
  await app.figure(/Network of .* by Pearson/);
  await app.control("Threshold: edges shown").fill("50");
  await app.figure(/Network of .* and 50 edges/);
});

scenario("pasted text is clustered, and a constant row is reported", async (app) => {
  await app.paste(SMALL);
  const map = await app.figure("Heat map of 4 genes by 3 samples, clustered by");
  assert.match(await app.notices(), /Set aside.*constant: 1 gene \(flat\)/);
  const [first] = records(await app.exported(map, "gene-tree.tsv"));
  assert.deepEqual([first.left, first.right], ["0", "2"]);
  // 1 − r for (1, 2, 3) and (1, 2, 4), where r = 9 / √84.
  assert.ok(Math.abs(Number(first.height) - (1 - 9 / Math.sqrt(84))) < 1e-7);
});

scenario("a bad cell or row is named, and the text and the last result stay", async (app) => {
  await app.paste(SMALL);
  await app.figure("Heat map of 4 genes by 3 samples, clustered by");
  for (const [row, message] of [
    ["g5\t1\thigh\t3\n", /Line 6, column 3.*high/],
    ["g5\t1\t2\t3\t9\n", /Line 6.*column 5.*9/],
  ] as const) {
    await app.paste(SMALL + row);
    await app.page.getByRole("alert").filter({ hasText: message }).waitFor();
    assert.equal(await app.control("Paste data").inputValue(), SMALL + row);
    await app.figure("Heat map of 4 genes by 3 samples, clustered by");
  }
});

scenario("a dropped file opens", async (app) => {
  await app.figure(/clustered by/);
  const content = gunzipSync(readFileSync(`${ROOT}/assets/examples/golub/expression.tsv.gz`)).toString();
  await app.drop([{ name: "golub.tsv", content }]);
  await app.figure("Heat map of 3,051 genes by 38 samples, clustered by");
});

scenario("the pointer reads values, zooms and moves the cut", async (app) => {
  const box = (await (await app.figure(/Heat map.*clustered by/)).boundingBox())!;
  const { mouse } = app.page;
  const geneAt = async (y: number) => {
    await mouse.move(box.x + box.width / 2, box.y + y);
    const tip = await app.page.getByRole("tooltip").innerText();
    assert.match(tip, /Value \d/);
    return tip.split("\n")[0];
  };
  assert.notEqual(await geneAt(400), await geneAt(403));
  for (let step = 0; step < 12; step++) await mouse.wheel(0, -300);
  await app.settled();
  assert.equal(await geneAt(403), await geneAt(404));

  await mouse.move(box.x + 25, box.y + 400);
  await mouse.down();
  await mouse.move(box.x + 60, box.y + 400, { steps: 3 });
  await mouse.up();
  assert.ok(Number(await app.control("Gene clusters").inputValue()) > 20);
});
