// From patterns to modules, and patterns that are only batches.

import assert from "node:assert/strict";
import path from "node:path";
import { records, scenarios } from "./support/app.ts";
import { ROOT } from "./support/site.ts";

const scenario = scenarios();

scenario("the interferon module rises in the sick, and its regulators are shown", async (app) => {
  await app.figure(/clustered by/);
  await app.goTo("Regulation");
  await app.click("Modules");
  await app.click("Try a time course");
  const grid = await app.figure(/modules of 4,147 genes/);
  const { module } = records(await app.exported(grid, "module-genes.tsv")).find(({ gene }) => gene === "IRF7")!;
  const tip = app.page.getByRole("tooltip");
  const position = { x: 60, y: 40 };
  do await grid.hover({ position: { ...position, y: (position.y += 7) } });
  while (position.y < 600 && !(await tip.allInnerTexts()).join().startsWith(`${module}:`));
  await grid.click({ position });
  await app.figure(`The eigengene of ${module} by Hours`);
  assert.equal(await app.control("Lines by").inputValue(), "Condition");
  assert.match(await app.page.getByRole("list", { name: "Function" }).innerText(), /virus|interferon|immune|defense/i);
  assert.match(await app.page.getByRole("list", { name: "Likely regulators" }).innerText(), /IRF|STAT/);
});

scenario("clusters that follow the order of the file are not passed off as subtypes", async (app) => {
  await app.goTo("Survival");
  await app.click("Lymphoma: a batch effect");
  await app.figure(/Survival curves of 41/);
  assert.match(await app.notices(), /order of the file: the first 181 samples, then the next 233/);
});

scenario("a time course's clusters and genes are drawn against time, with their stability and regulators", async (app) => {
  await app.goTo("Regulation");
  await app.click("Modules");
  await app.click("Try a time course");
  await app.goTo("Cluster");
  await app.figure(/4,147 genes.*clustered by/);
  await app.page.getByRole("searchbox").fill("IFIT1 IFIT3 ISG15 MX1 CXCL10 RSAD2 IRF7");
  await app.page.keyboard.press("Enter");
  const rows = records(await app.exported(await app.figure("Mean profile of 7 selected genes, by Hours"), "selection-profile.tsv"));
  const mean = (line: string, at: string) => Number(rows.find((row) => row.line === line && row.at === at)?.mean);
  assert.equal(rows.length, 30);
  assert.ok(mean("sx", "60") > mean("asx", "60") + 1 && Math.abs(mean("sx", "0") - mean("asx", "0")) < 0.5);
  await app.page.getByText("Their likely regulators").click();
  await app.page.getByRole("term").filter({ hasText: /^IRF/ }).first().waitFor();
  await app.click("Profiles");
  await app.figure("Profiles of 6 clusters of genes, by Hours");
  await app.choose("Along", "");
  await app.figure(/^Profiles of 6 clusters of genes$/);
});

scenario("subtypes are tested, kept and learned, and new samples are put in them", async (app) => {
  await app.figure(/clustered by/);
  await app.click("Subtypes");
  await app.control("Subtypes, K").fill("2");
  await app.figure(/with K = 2 chosen/);
  assert.match(await app.notices(), /crisper than that of data without groups at K = 2/);
  await app.click("Keep them as a track");
  await app.click("Heat map");
  const matrix = String(await app.exported(await app.figure(/clustered by/), "matrix.tsv")).trimEnd().split("\n");
  const content = matrix.map((line, at) => (at ? [0, 1, 128].map((cell) => line.split("\t")[cell]).join(",") : "gene,new B,new T")).join("\n");
  await app.click("Classify");
  await app.figure(/classified by subtype 2, (9\d|100)%/);
  await app.open({ name: "new.csv", content }, "Open new samples");
  await app.page.getByText("new T").waitFor();
  const rows = records(await app.exported(await app.figure(/classified by subtype/), "predictions.tsv"));
  assert.deepEqual([rows[0].predicted, rows[1].predicted], [rows[2].known, rows.at(-1)?.known]);
  assert.notEqual(rows[0].predicted, rows[1].predicted);
});

scenario("a contrast's markers become a forest in one click", async (app) => {
  await app.goTo("Differential");
  await app.open(path.join(ROOT, "assets/examples/prostate_li/counts.tsv.gz"));
  await app.page.getByText(/× 7 samples/).first().waitFor();
  await app.click("Markers");
  await app.click("Join the best in a network");
  const forest = await app.figure(/Steiner forest/);
  await app.settled();
  await app.page.locator(".figure", { has: forest }).getByRole("button", { name: "Export" }).click();
  await app.page.getByText("Edit the figure").click();
  await app.control("Label these").fill("KLK3 mRNA");
  const svg = String(await app.download("Save SVG"));
  assert.ok(["\nAR\n", "KLK3 mRNA", "log2 fold change"].every((text) => svg.includes(text)));
});

scenario("known targets guide inference, and each edge is marked", async (app) => {
  await app.goTo("Regulation");
  await app.figure(/^Network/);
  await app.control("Learn from known targets").check();
  assert.match(await app.notices(), /known edges/);
  const edges = records(await app.exported(await app.figure(/^Network/), "edge-details.tsv"));
  assert.deepEqual(new Set(edges.map(({ status }) => status)), new Set(["known", "new"]));
});
