// The three jobs of docs/guide.md, each from start to finish.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import type { Locator } from "playwright-core";
import { type App, pin, records, scenarios, touch } from "./support/app.ts";
import { ROOT } from "./support/site.ts";
import { workbook } from "./support/workbook.ts";

const scenario = scenarios();
const ADRENAL = `${ROOT}/assets/examples/tcga_acc`;
const LEVELS = records(readFileSync(`${ADRENAL}/mrna_rsem.tsv`));
const SAMPLES = Object.keys(LEVELS[0]).slice(1);

const sum = (values: number[]) => values.reduce((a, b) => a + b, 0);
const mean = (values: number[]) => sum(values) / values.length;
const selected = (app: App) => app.page.getByRole("list", { name: "Selected genes" }).getByRole("listitem");

function assertNear(found: string, expected: number): void {
  assert.ok(Math.abs(Number(found) - expected) < 1e-3, `${found} is not ${expected}`);
}

async function assertInSight(app: App, part: Locator): Promise<void> {
  const [box, { height }] = [(await part.boundingBox())!, app.page.viewportSize()!];
  assert.ok(box.y >= -1 && box.y + box.height <= height + 1, `${part} is out of sight`);
}

scenario("a student takes a spreadsheet to a picture, on a phone", async (app) => {
  const { page } = app;
  const samples = SAMPLES.slice(0, 12);
  const logged = new Map(LEVELS.map((row) => [row.gene, samples.map((name) => +Math.log2(+row[name] + 1).toFixed(2))]));
  const cells = [["Gene", ...samples], ...[...logged].map(([gene, values]) => [gene, ...values])];
  await app.figure(/clustered by/);
  for (const label of ["Paste data", "Open file"]) await assertInSight(app, app.control(label));
  await app.paste(cells.slice(0, 41).map((row) => row.join("\t")).join("\r\n"));
  await app.figure("Heat map of 40 genes by 12 samples, clustered by");
  await app.open({ name: "practical.xlsx", content: workbook("Week 3", [["Adrenal tumours"], [], ...cells]) });
  const map = await app.figure("Heat map of 198 genes by 12 samples, clustered by");
  assert.match(await app.notices(), /Set aside.*Adrenal tumours/);

  await touch(app, [200, 600, 200, 450]);
  assert.ok((await page.evaluate(() => scrollY)) > 100, "a swipe over the map scrolls the page");
  await app.click("Figure");
  await assertInSight(app, page.getByRole("button", { name: "Export" }));
  const box = (await map.boundingBox())!;
  const middle = box.y + box.height / 2;
  const genesApart = async () => {
    const genes = new Set();
    for (const down of [0, 3, 6, 9]) {
      await page.mouse.move(200, middle + down);
      genes.add((await page.getByRole("tooltip").innerText()).split("\n")[0]);
    }
    return genes.size;
  };
  assert.ok((await genesApart()) >= 3);
  await touch(app, [200, middle - 15, 200, middle - 150], [200, middle + 15, 200, middle + 150]);
  assert.ok((await genesApart()) <= 2, "a pinch zooms");
  await app.click("Fit");

  // The band of clusters lies between the tree and the cells.
  await page.touchscreen.tap(68, middle);
  await page.getByRole("button", { name: /^\d+ genes selected$/ }).tap();
  await assertInSight(app, page.getByRole("list", { name: "Selected genes" }));
  const cluster = Number(await app.control("Select a cluster").inputValue()) + 1;
  const genes = await selected(app).allInnerTexts();
  const members = records(await app.exported(map, "gene-clusters.tsv")).filter((row) => +row.cluster === cluster);
  assert.deepEqual(genes.toSorted(), members.map(({ name }) => name).sort());
  const [first] = records(await app.exported(await app.figure(/Mean profile/), "selection-profile.tsv"));
  assertNear(first.mean, mean(genes.map((gene) => logged.get(gene)![samples.indexOf(first.at)] - mean(logged.get(gene)!))));

  const picture = await app.exported(map, "Save PNG");
  assert.deepEqual([picture.toString("latin1", 1, 4), picture.readUInt32BE(16)], ["PNG", 1680]);
  const names = (await app.exported(map, "Save SVG")).toString().match(/T[A-Z-]*…?[\w-]*A5J\w/g);
  assert.equal(new Set(names).size, 12, "each sample's name can be told from the others");
}, { viewport: { width: 390, height: 780 }, hasTouch: true, isMobile: true });

scenario("a teacher presents a lesson and an example with no network, and hands out links", async (app) => {
  const { page } = app;
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  await page.context().setOffline(true);
  await page.reload();
  await app.goTo("Learn");
  await page.getByRole("link", { name: "k-means and its traps" }).click();
  await app.figure(/Each point is a gene/);
  await app.click("Share");
  assert.equal(await app.control("Link").inputValue(), `${app.url}#/learn/k-means`);
  await page.getByText("is on your own computer").waitFor();
  await app.click("Close");

  await app.click("Present");
  const slide = page.locator(".slide:visible");
  const spread = async () => Number(await slide.locator(".values dd").first().innerText());
  const spreads = [];
  await page.keyboard.press("PageDown");
  for (let step = 2; step <= 8; step++) {
    await page.keyboard.press("PageDown");
    await slide.getByText(`Step ${step} of 8`).waitFor();
    spreads.push(await spread());
  }
  assert.deepEqual(spreads, spreads.toSorted((a, b) => b - a));
  assert.equal(spreads.at(-1), 61.9);
  await assertInSight(app, slide.locator(".player"));

  for (let turn = 0; turn < 3; turn++) await page.keyboard.press("ArrowDown");
  await app.click("Run k-means on the cell cycle");
  const map = await app.figure("Heat map of 800 genes by 77 samples, clustered by k-means with K = 5");
  await app.click("Enlarge");
  await app.settled();
  assert.equal((await map.boundingBox())!.width, 1280);
  await page.keyboard.press("Escape");
  const clusters = await app.exported(map, "gene-clusters.tsv");
  const pupil = await app.shared();
  assert.deepEqual(await pupil.exported(await pupil.figure(/800 genes.*k-means with K = 5/), "gene-clusters.tsv"), clusters);
  await pupil.page.context().close();

  await page.goBack();
  await slide.getByRole("heading", { name: "On real data" }).waitFor();
  await page.getByRole("link", { name: "Next: Choosing K" }).click();
  await page.locator(".presenting").getByText("Lesson 8 of").waitFor();
}, { viewport: { width: 1280, height: 720 }, serviceWorkers: "allow" });

/** The log-rank statistic of some patients against the rest, straight from its definition. */
function logRank(patients: { time: number; died: boolean; isIn: boolean }[]): number {
  let [excess, variance] = [0, 0];
  for (const time of new Set(patients.filter(({ died }) => died).map(({ time }) => time))) {
    const atRisk = patients.filter((patient) => patient.time >= time);
    const deaths = atRisk.filter((patient) => patient.time === time && patient.died);
    const share = mean(atRisk.map(({ isIn }) => +isIn));
    excess += sum(deaths.map(({ isIn }) => +isIn - share));
    variance += (deaths.length * share * (1 - share) * (atRisk.length - deaths.length)) / Math.max(atRisk.length - 1, 1);
  }
  return excess ** 2 / variance;
}

scenario("a researcher goes from counts and a clinical table to figures and methods", async (app) => {
  const { page } = app;
  // Real levels, made into the counts of libraries sequenced to three depths.
  const counts = new Map(LEVELS.map((row) => [row.gene, SAMPLES.map((name, at) => Math.round(+row[name] * (1 + (at % 3))))]));
  const depths = SAMPLES.map((_, at) => sum([...counts.values()].map((row) => row[at])));
  await app.figure(/clustered by/);
  await app.open({ name: "counts.csv", content: [["gene", ...SAMPLES], ...counts].map((row) => row.join()).join("\n") });
  await app.click("Apply");
  await app.figure(/193 genes by 79 samples/);
  await app.open(`${ADRENAL}/samples.tsv`);
  await app.click("Join them");
  const map = await app.figure(/19\d genes by 79 samples, clustered by/);
  assert.match(await app.notices(), /Matched 79 of 79 samples/);
  await app.click("Hide");
  const clusters = records(await app.exported(map, "sample-clusters.tsv")).map(({ cluster }) => cluster === "1");
  await pin(app, map);

  await app.click("Markers of the sample clusters");
  const volcano = await app.figure(/cluster 1 against cluster 2/);
  const [best] = records(await app.exported(volcano, "markers.tsv"));
  // voom's weights and TMM move the change a little from that of plain counts per million.
  const levels = counts.get(best.gene)!.map((count, at) => Math.log2((1e6 * (count + 0.5)) / depths[at]));
  const change = mean(levels.filter((_, at) => clusters[at])) - mean(levels.filter((_, at) => !clusters[at]));
  assert.ok(Math.abs(+best.log2_fold_change / change - 1) < 0.15, `${best.log2_fold_change} against ${change}`);
  await pin(app, volcano);
  await page.getByRole("button", { name: /higher in cluster 2$/ }).click();
  await selected(app).getByText("CDK1").waitFor();
  const markers = await selected(app).allInnerTexts();

  await app.click("A survival signature");
  await app.figure(/Survival curves of 79 patients by higher in cluster 2/);
  await app.figure(`Histogram of 1,000 random sets of ${markers.length} genes`);
  await app.choose("Groups from", "clusters");
  const curves = await app.figure(/Survival curves of 79 patients by sample clusters/);
  const clinical = new Map(records(readFileSync(`${ADRENAL}/samples.tsv`)).map((row) => [row.patientID, row]));
  const patients = SAMPLES.map((name, at) => {
    const { vital_status, days_to_death, days_to_last_followup } = clinical.get(name)!;
    return { died: vital_status === "1", time: +days_to_death || +days_to_last_followup, isIn: clusters[at] };
  });
  const statistics = records(await app.exported(curves, "statistics.tsv"));
  assertNear(statistics.find(({ statistic }) => statistic === "logrank_chi2")!.value, logRank(patients));
  assert.ok(logRank(patients) > 3.84, `${logRank(patients)} is not significant`);
  await pin(app, curves);

  await app.click("Regulators");
  const network = await app.figure(/^Network of/);
  const edges = records(await app.exported(network, "edges.tsv"));
  assert.deepEqual(edges.filter(({ regulator }) => !markers.includes(regulator)), []);
  assert.ok(edges.slice(0, 20).some(({ regulator, target }) => `${regulator} ${target}` === "CDK1 STMN1"));
  await pin(app, network);

  await app.click("Hits to join");
  await page.getByText("Lower bound").waitFor();
  const forest = await app.figure("a Steiner forest");
  await app.settled();
  const nodes = records(await app.exported(forest, "nodes.tsv"));
  const notices = await app.notices();
  const joined = nodes.filter(({ kind }) => kind === "hit").map(({ name }) => name);
  assert.deepEqual(joined.toSorted(), markers.filter((gene) => !notices.includes(gene)).sort());
  assert.ok(joined.length >= 5 && nodes.length > joined.length);
  assert.match((await app.exported(forest, "Save SVG")).toString(), /^<svg.*CDK1/s);

  await pin(app, forest);
  await app.goTo("Report");
  await app.click("Copy methods");
  const methods = await page.evaluate(() => navigator.clipboard.readText());
  assert.match(methods, /^Figure 1a\. Expression values were read from counts\.csv.*per million.*hierarchically.*voom.*Kaplan–Meier.*regulators.*Steiner.*Heatweave [\d.]+$/s);
  assert.deepEqual(methods.match(/\w+ \w+ counts\.csv \(/g), ["read from counts.csv ("]);
}, { permissions: ["clipboard-read", "clipboard-write"] });
