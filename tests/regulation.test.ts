import assert from "node:assert/strict";
import { type App, records, scenarios } from "./support/app.ts";

const scenario = scenarios();

async function simulate(app: App, view: string): Promise<void> {
  await app.goTo("Regulation");
  await app.choose("Analyse", "simulation");
  await app.click(view);
}

scenario("the page opens on a network, whose edges are explained and exported", async (app) => {
  await app.goTo("Regulation");
  const network = await app.figure(/300 edges, by Sparse effects/);
  await app.settled();
  const edges = records(await app.exported(network, "edge-details.tsv"));
  await app.page.getByRole("table", { name: "Edges shown" }).getByRole("row").nth(2).click();
  await app.figure(`Scatter plot of ${edges[1].target_symbol} against ${edges[1].regulator_symbol}`);
  await app.page.getByText(/^Rank 2\./).waitFor();

  await app.page.getByText("Save for other programs").click();
  const sif = (await app.download("network.sif")).toString().trim().split("\n");
  assert.equal(sif.length, 300);
  assert.equal(sif[0], [edges[0].regulator_symbol, edges[0].relation, edges[0].target_symbol].join("\t"));
  assert.equal((await app.download("network.graphml")).toString().match(/<edge /g)?.length, 300);
});

scenario("a list of regulators is matched, and a regulator's targets are selected", async (app) => {
  await app.goTo("Regulation");
  await app.page.getByText("Your own list of regulators").click();
  await app.open({ name: "none.txt", content: "nonesuch\n" }, "Open regulators");
  assert.match(await app.alert(), /No regulator in none.txt is in the table/);
  await app.open({ name: "list.txt", content: "hoxa9\nBLNK\nnonesuch\n" }, "Open regulators");
  await app.page.getByText("2 of 3 regulators matched").waitFor();
  await app.settled();
  await app.control("Find a node").fill("HOXA9");
  await app.control("Find a node").press("Enter");
  await app.page.getByText("Targets of HOXA9").first().waitFor();
});

scenario("ARACNe shows what it removed", async (app) => {
  await simulate(app, "Network");
  await app.choose("Method", "aracne");
  await app.control("Show removed edges").check();
  await app.figure(/by ARACNe, with edges removed as indirect/);
});

scenario("methods and an uploaded ranking are scored, and fail when activity is hidden", async (app) => {
  await simulate(app, "Scores");
  const curves = await app.figure("curves of 5 rankings");
  const best = async () => {
    await app.settled();
    return records(await app.exported(curves, "scores.tsv"))[0];
  };
  const tracked = await best();
  assert.ok(Number(tracked.aupr) > 5 * Number(tracked.chance));
  await app.control("Hidden activity").fill("1");
  assert.ok(Number((await best()).aupr) < Number(tracked.aupr) / 2);
  await app.open({ name: "mine.tsv", content: "TF1\tG1\t0.9\nTF2\tG2\t0.8\n" }, "Add a ranking");
  await app.figure("curves of 6 rankings");
  assert.match(await app.notices(), /DREAM5's rules count [\d,]+ pairs/);
});

scenario("real data comes with a gold standard in one click", async (app) => {
  await app.goTo("Regulation");
  await app.click("Distributions");
  await app.click("Try real signalling data");
  const figure = await app.figure(/^Distributions of correlation/);
  assert.equal(records(await app.exported(figure, "separation.tsv"))[0].pairs, "17");
});

scenario("MINDy finds the planted modulator", async (app) => {
  await simulate(app, "Modulators");
  await app.figure(/where M1 is low and where it is high/);
  await app.control("Regulator").fill("nonesuch");
  await app.page.getByText("The table has no gene called “nonesuch”.").waitFor();
});
