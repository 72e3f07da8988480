// Opening a file and saving what comes of it, by the page's own buttons.

import { writeFileSync } from "node:fs";
import path from "node:path";
import type { App } from "../../tests/support/app.ts";
import { SCRATCH } from "../bench.ts";

/** What is timed, and the command that does the same, in which FILE is the file opened. */
type Action = readonly [name: string, act: (app: App, file: string) => Promise<unknown>, command?: string];

export interface Workspace {
  shape: string;
  usual: `${number} ${string}`;
  /** Each goes on from the one before. One with no name only makes ready for the next. */
  actions: Action[];
}

const PROJECT = path.join(SCRATCH, "saved.heatweave");

function saving(button: string, command?: string): Action {
  return [button, (app) => app.download(button), command];
}

function pictures(figure: string): Action[] {
  return [
    [`${figure}: Export window`, (app) => app.click("Export")],
    [`${figure}: SVG`, (app) => app.download("Save SVG")],
    [`${figure}: PNG`, (app) => app.download("Save PNG")],
  ];
}

async function opened(app: App, file: string, label?: string): Promise<void> {
  const before = await app.page.getByRole("img").first().getAttribute("aria-label");
  await app.open(file, label);
  await app.page.waitForFunction((before) => {
    const now = document.querySelector('[role="img"]')?.getAttribute("aria-label");
    return now && now !== before;
  }, before);
  await app.settled();
}

async function shown(app: App, page: string): Promise<void> {
  await app.goTo(page);
  await app.settled();
}

export const WORKSPACES: Workspace[] = [
  {
    shape: "cohort",
    usual: "2000 genes × 200",
    actions: [
      ["Opening a table, to its clustered heat map", opened],
      ...pictures("Heat map"),
      saving("gene-tree.tsv", "tree FILE"),
      ["", (app) => app.click("Close").then(() => app.page.getByText("Save for other programs").click())],
      ...["heat-map.cdt", "heat-map.gtr", "heat-map.atr", "gene-tree.nwk"].map((name) => saving(name, `cdt FILE --print ${name}`)),
      ["Share link", (app) => app.click("Share").then(() => app.control("Link").waitFor())],
      ["", (app) => app.click("Close")],
      ["Saving the project", async (app) => writeFileSync(PROJECT, await app.download("Save"))],
      ["", (app) => shown(app, "Data")],
      saving("matrix.tsv", "table FILE"),
      saving("matrix.gct", "table FILE --print matrix.gct"),
      ["", (app) => app.click("Close this dataset").then(() => shown(app, "Cluster"))],
      ["Opening the project; `run`, to TSV and SVG", (app) => opened(app, PROJECT), `run ${PROJECT} --out ${SCRATCH}/run`],
    ],
  },
  {
    shape: "hubs",
    usual: "60 nodes",
    actions: [
      ["", (app) => shown(app, "Interactome")],
      ["Opening a network, to its drawing", (app, file) => opened(app, file, "Open network")],
      ...pictures("Network"),
      ["", (app) => app.click("Close")],
      saving("network.sif", "network FILE --print network.sif"),
      saving("network.graphml", "network FILE --print network.graphml"),
    ],
  },
];
