import assert from "node:assert/strict";
import { gzipSync } from "node:zlib";
import { type App, records, scenarios } from "./support/app.ts";

const scenario = scenarios();
const COUNTS = "gene,a,b,c\ng1,10,30,20\ng2,0,0,0\ng3,5,9,2\ng4,985,1961,978\ng5,0,0,0\n";

const size = (app: App, text: string) => app.page.getByText(text, { exact: true }).waitFor();

scenario("raw counts get the usual steps, which can be edited and undone", async (app) => {
  await app.paste(COUNTS);
  await app.click("Apply");
  await app.figure("Heat map of 3 genes by 3 samples, clustered");
  await app.goTo("Data");
  await app.page.getByText("Kept 3 of 5 genes.").waitFor();
  const [first] = records(await app.download("matrix.tsv"));
  assert.ok(Math.abs(Number(first.a) - Math.log2(10_001)) < 1e-5);

  // Edits in quick succession are undone as one.
  await app.page.waitForTimeout(500);
  await app.control("Lowest mean").fill("10000");
  await size(app, "2 genes × 3 samples");
  await app.click("Undo");
  await size(app, "3 genes × 3 samples");
  await app.choose("Add a step", "most-variable");
  await app.control("Genes to keep").fill("1");
  await size(app, "1 gene × 3 samples");
  await app.click("Remove: Keep the most variable genes");
  await size(app, "3 genes × 3 samples");
});

scenario("a file that reads two ways asks, and a reading can be corrected", async (app) => {
  await app.open({ name: "counts.csv", content: 'gene,a,b,c\ng1,"2,310",87,1\ng2,5,9,2\n' });
  assert.match(await app.alert(), /Line 2: “2,310”/);
  await app.click("“2,310” means 2310");
  await app.figure("Heat map of 2 genes by 3 samples");
  await app.click("change");
  await app.control("Transpose: rows are samples").check();
  await app.figure("Heat map of 3 genes by 2 samples");
  await app.goTo("Data");
  await app.page.getByRole("cell", { name: "2310" }).waitFor();
});

scenario("a refused file costs nothing", async (app) => {
  await app.figure("Heat map of 1,000 genes");
  const bomb = Buffer.concat(Array(300).fill(gzipSync(`${"g".repeat(99_997)}\t1\n`.repeat(100))));
  await app.open({ name: "three-gigabytes.tsv.gz", content: bomb });
  assert.match(await app.alert(), /unpacks to more than 200 times/);
  await app.click("Dismiss");
  await app.page.getByRole("alert").waitFor({ state: "detached" });
  await app.figure("Heat map of 1,000 genes");
});

scenario("tables join by name, and several datasets stay open", async (app) => {
  await app.goTo("Data");
  await app.open({ name: "mine.tsv", content: "gene\ta\tb\tc\ng1\t1\t2\t3\ng2\t3\t1\t2\n" });
  await app.figure("Box plots of the values in 3 samples");
  await app.open({ name: "others.csv", content: "id;arm\nx;drug\ny;placebo\n" }, "Join a table");
  assert.match(await app.alert(), /others.csv: No column of this table names/);
  await app.page.getByText("mine.tsv stays as it was.").waitFor();
  await app.open({ name: "clinic.csv", content: "id;arm\nB;drug\nA;placebo\nz;drug\n" }, "Join a table");
  await app.page.getByRole("button", { name: "Remove clinic.csv" }).waitFor();
  assert.match(await app.notices(), /Matched 2 of 3 samples.*Not in the table: c/);
  assert.deepEqual(records(await app.download("samples.tsv")).map(({ arm }) => arm), ["placebo", "drug", ""]);
  await app.click("Close this dataset");
  await size(app, "1,000 genes × 128 samples");
});

scenario("awkward names stay text in the page and in every file", async (app) => {
  const names = ["<img src=x onerror=alert(1)>", "=1+1", "α-tubulin"];
  await app.paste(`gene\ta\tb\tc\n${names.map((name, row) => `${name}\t${row}\t5\t${row * row}`).join("\n")}`);
  await app.figure("Heat map of 3 genes by 3 samples, clustered");
  await app.page.getByText("Save for other programs").click();
  const newick = (await app.download("gene-tree.nwk")).toString();
  for (const name of names) assert.ok(newick.includes(`'${name}'`));
  const files = [await app.download("heat-map.cdt")];
  await app.goTo("Data");
  files.push(await app.download("matrix.gct"), await app.download("matrix.tsv"));
  for (const [at, content] of files.entries()) {
    assert.doesNotMatch(content.toString(), /[\t\n]=/);
    await app.open({ name: `saved-${at}`, content });
    await app.page.locator(".reading").getByText(`saved-${at}`).waitFor();
    for (const name of names) await app.page.getByRole("cell", { name, exact: true }).first().waitFor();
  }
  assert.equal(await app.page.locator("main img").count(), 0);
});
