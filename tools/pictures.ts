// Takes the manual's pictures from the built site: node tools/pictures.ts [NAME...]

import path from "node:path";
import { App, pin } from "../tests/support/app.ts";
import { ROOT, launch, serve } from "../tests/support/site.ts";

const COUNTS = path.join(ROOT, "assets/examples/prostate_li/counts.tsv.gz");

async function experiment(app: App): Promise<void> {
  await app.goTo("Differential");
  await app.open(COUNTS);
  await app.figure(/^PCA of 7/);
}

const SCENES: Record<string, (app: App) => Promise<unknown>> = {
  cluster: async () => {},
  data: (app) => app.goTo("Data"),
  cells: async (app) => {
    await app.open(path.join(ROOT, "crates/formats/tests/fixtures/stores/cells.h5ad"));
    await app.figure(/Dot plot/);
  },
  differential: async (app) => {
    await experiment(app);
    await app.click("Markers");
    await app.figure(/^Volcano/);
  },
  survival: async (app) => {
    await app.goTo("Survival");
    await app.click("Breast cancer: proliferation");
    await app.figure(/Histogram of 1,000 random sets/);
  },
  regulation: (app) => app.goTo("Regulation"),
  pathways: (app) => app.goTo("Pathways"),
  interactome: (app) => app.goTo("Interactome"),
  learn: (app) => app.goTo("Learn"),
  homework: async (app) => {
    await app.goTo("Learn");
    await app.page.getByRole("link", { name: "Write a lesson" }).click();
    await app.click("Ready assignment: genes that answer a hormone");
    await app.page.locator("canvas").first().waitFor();
  },
  report: async (app) => {
    await experiment(app);
    for (const [tab, figure] of [["Quality", /^PCA of 7/], ["Markers", /^Volcano/], ["Heat map", /^Heat map of 50 genes.*clustered/], ["Pathways", /^Over-represented/]] as const) {
      await app.click(tab);
      await pin(app, await app.figure(figure));
    }
    await app.goTo("Report");
    await app.page.getByText("(c) Heat map of 50 genes").waitFor();
  },
};

const [site, browser] = await Promise.all([serve(), launch()]);
const names = process.argv.slice(2);
for (const name of names.length > 0 ? names : Object.keys(SCENES)) {
  const app = await App.visit(browser, site.url, { serviceWorkers: "allow" });
  await app.figure(/clustered by/);
  await SCENES[name](app);
  await app.page.waitForLoadState("networkidle");
  await app.settled();
  for (const passing of ["Storing…", "Pinned to Figure"]) await app.page.getByText(passing).waitFor({ state: "hidden" });
  await app.page.mouse.move(0, 0);
  await app.page.screenshot({ path: path.join(ROOT, "docs/pictures", `${name}.png`) });
  await app.page.context().close();
}
await browser.close();
site.close();
