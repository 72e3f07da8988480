// Figures that are edited, pinned and composed, as Poppler and the command read them.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import type { Locator } from "playwright-core";
import { type App, pin, reload, scenarios } from "./support/app.ts";
import { COMMAND } from "./support/command.ts";
import { ROOT } from "./support/site.ts";

const scenario = scenarios();
const COUNTS = path.join(ROOT, "assets/examples/prostate_li/counts.tsv.gz");
const HOSTILE = "<img src=x onerror=alert(1)> (α) \\ =1+1";

/** What a Poppler program prints about a PDF, which it must read without complaint. */
function poppler(program: string, pdf: Buffer, ...options: string[]): string {
  const printed = execFileSync("sh", ["-c", `${program} ${options.join(" ")} - ${program === "pdftotext" ? "-" : ""} 2>&1`], { input: pdf });
  assert.doesNotMatch(String(printed), /Syntax (Error|Warning)/);
  return String(printed);
}

/** Clicks a text of a figure on the screen, where an SVG of the same size has it. */
async function clickText(app: App, figure: Locator, text: string): Promise<void> {
  await app.page.locator(".figure", { has: figure }).getByRole("button", { name: "Export" }).click();
  await app.control("Title").fill("");
  const svg = String(await app.download("Save SVG"));
  await app.click("Close");
  const [, x, y] = svg.match(new RegExp(`<text x="(\\d+)" y="(\\d+)"[^>]*>\\s${text}\\s<`))!;
  await figure.click({ position: { x: +x / 8 + 2, y: +y / 8 } });
}

scenario("an experiment becomes a four-panel figure and a report, which the command writes too", async (app) => {
  await app.goTo("Differential");
  await app.open(COUNTS);
  for (const [tab, figure] of [["Quality", /^PCA of 7/], ["Markers", /^Volcano/], ["Heat map", /^Heat map of 50 genes.*clustered/], ["Pathways", /^Over-represented/]] as const) {
    await app.click(tab);
    await pin(app, await app.figure(figure));
  }
  // Later settings, and other data, leave the pinned panels as they were.
  await app.click("Heat map");
  await app.control("Top genes").fill("20");
  await app.open({ name: "other.tsv", content: "gene\tctrl_1\tctrl_2\tdrug_1\tdrug_2\nx\t1.5\t2\t5\t6\ny\t4\t5\t1\t1.2\nz\t3\t2\t3.1\t2\n" });
  await app.figure(/^Heat map of 3 genes/);
  await app.goTo("Report");
  await app.control("Figure title").fill(HOSTILE);
  await reload(app);
  await app.page.getByText("(c) Heat map of 50 genes").waitFor();

  const figure = await app.download("Save PDF");
  assert.match(poppler("pdfinfo", figure), /Page size: +510\.2\d* x/);
  assert.deepEqual(poppler("pdffonts", figure).match(/^\S+(?= +CID TrueType +Identity-H +yes)/gm)?.sort(), ["Arimo-Bold", "Arimo-Regular"]);
  assert.equal(poppler("pdfimages", figure, "-list").trim().split("\n").length, 2, "it holds a picture");
  const [, top, bottom] = poppler("pdftotext", figure, "-bbox").match(/yMin="([\d.]+)" xMax="[\d.]+" yMax="([\d.]+)">PC1</)!;
  assert.equal(((+bottom - +top) / (0.905 + 0.212)).toFixed(1), "7.0");
  assert.match(String(await app.download("Save SVG")), /^<svg[^>]* width="180mm".*KLK3/s);
  const png = await app.download("Save PNG");
  assert.deepEqual([png.readUInt32BE(16), png.toString("latin1", 37, 41), Math.round(png.readUInt32BE(41) * 0.0254)], [4252, "pHYs", 600]);

  const [pdf, html] = [await app.download("Report as PDF"), String(await app.download("Report as HTML"))];
  const words = (pdf: Buffer) => poppler("pdftotext", pdf, "-raw").split(/\s+/).join(" ");
  const sum = createHash("sha256").update(readFileSync(COUNTS)).digest("hex");
  for (const part of [`Figure 1. ${HOSTILE}`, "voom", "Law et al. (2014)", sum]) assert.ok(words(pdf).includes(part), part);
  assert.ok(!html.includes("<img") && !html.includes("other.tsv") && html.includes(sum));

  const folder = mkdtempSync(`${tmpdir()}/heatweave-`);
  writeFileSync(`${folder}/project.heatweave`, await app.download("Save"));
  execFileSync(COMMAND, ["run", `${folder}/project.heatweave`, "--out", folder], { stdio: "ignore" });
  const prose = (text: string) => text.replaceAll(/<svg.*?<\/svg>/gs, "");
  assert.equal(prose(readFileSync(`${folder}/report.html`, "utf8")), prose(html));
  assert.match((await app.download("Tables as a workbook")).toString("latin1"), /^PK.*sheet5\.xml/s);
  rmSync(folder, { recursive: true });
});

scenario("a click renames and recolours a group in every figure, until it is undone", async (app) => {
  const map = await app.figure(/clustered by/);
  await clickText(app, map, "T");
  await app.control("Wording").fill("T cells");
  await app.page.waitForTimeout(500);
  await app.control("Colour").fill("#123456");
  await app.page.getByRole("dialog").getByLabel("Legend", { exact: true }).selectOption("right");
  await app.click("Copy picture");
  await app.page.getByText("Copied").waitFor();
  assert.deepEqual(await app.page.evaluate(async () => (await navigator.clipboard.read())[0].types), ["image/png"]);
  await app.click("Close");
  await reload(app);
  await app.goTo("Differential");
  const svg = async () => String(await app.exported(await app.figure(/^PCA/), "Save SVG"));
  assert.match(await svg(), /#123456.*T cells/s);
  while (/#123456/.test(await svg())) await app.click("Undo");
  assert.match(await svg(), /T cells/);
}, { permissions: ["clipboard-read", "clipboard-write"] });

scenario("a panel of every page can be pinned, moved and shared", async (app) => {
  const titles: string[] = [];
  for (const page of ["Data", "Cluster", "Survival", "Regulation", "Pathways", "Interactome"]) {
    await app.goTo(page);
    await app.settled();
    if (page === "Survival") await app.click("Lymphoma: within risk groups");
    await app.figure(/./);
    await app.settled();
    for (const figure of await app.page.getByRole("img").all()) {
      titles.push((await figure.getAttribute("aria-label"))!);
      await pin(app, app.page.getByRole("img", { name: titles.at(-1), exact: true }));
    }
  }
  await app.goTo("Report");
  await app.click("Later");
  [titles[0], titles[1]] = [titles[1], titles[0]];
  const captions = async (app: App) => {
    const html = String(await app.download("Report as HTML")).replaceAll("&amp;", "&");
    return [...html.matchAll(/<span>(.*)\.<\/span>/g)].map((caption) => caption[1]);
  };
  assert.deepEqual(await captions(app), titles);
  assert.deepEqual(await captions(await app.shared()), titles);
});
