// Opening a file and saving what comes of it, by the page's own buttons.

import { mkdirSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { App, pin } from "../../tests/support/app.ts";
import { SCRATCH } from "../bench.ts";

/** What is timed, and the command that does the same, in which FILE is the file opened. */
type Action = readonly [name: string, act: (app: App, file: string) => Promise<unknown>, command?: string];

interface Workspace {
  shape: string;
  usual: `${number} ${string}`;
  /** Each goes on from the one before. One with no name only makes ready for the next. */
  actions: Action[];
}

const PROJECT = path.join(SCRATCH, "saved.heatweave");
const ANSWERS = path.join(SCRATCH, "answers");

function saving(button: string, command?: string): Action {
  return [button, (app) => app.download(button), command];
}

function pictures(figure: string): Action[] {
  return [
    [`${figure}: Export window`, (app) => app.click("Export")],
    [`${figure}: PDF`, (app) => app.download("Save PDF")],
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

/** Sets a ready assignment, and hands one student's answers in under each of a file's names. */
async function handIn(teacher: App, names: string): Promise<void> {
  await teacher.goTo("Learn");
  await teacher.page.getByRole("link", { name: "Write a lesson" }).click();
  await teacher.click("Ready assignment: kinds of leukaemia");
  const content = await teacher.download("Save for students");
  writeFileSync(PROJECT, await teacher.download("Save"));
  const student = await App.visit(teacher.page.context().browser()!, teacher.url);
  await student.open({ name: "set.heatweave", content });
  await student.control("Your name").fill("Ada");
  await student.click("Start");
  await student.page.locator("main").getByRole("radio").first().check();
  const answers: object = JSON.parse(String(await student.download("Hand in")));
  await student.page.context().close();
  rmSync(ANSWERS, { recursive: true, force: true });
  mkdirSync(ANSWERS);
  for (const name of readFileSync(names, "utf8").trim().split("\n")) {
    writeFileSync(path.join(ANSWERS, `${name}.json`), JSON.stringify({ ...answers, student: name }));
  }
  await teacher.page.getByRole("link", { name: "Mark answers" }).first().click();
}

async function marked(app: App): Promise<Buffer> {
  await app.control("Open answers").setInputFiles(readdirSync(ANSWERS).map((name) => path.join(ANSWERS, name)));
  return app.download("marks.tsv");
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
      ["", async (app) => pin(app, await app.figure(/clustered by/))],
      ["", (app) => shown(app, "Report")],
      ...["Report as PDF", "Report as HTML", "Tables as a workbook"].map((button) => saving(button)),
      ["", (app) => shown(app, "Cluster")],
      ["Saving the project", async (app) => writeFileSync(PROJECT, await app.download("Save"))],
      ["", (app) => shown(app, "Data")],
      saving("matrix.tsv", "table FILE"),
      saving("matrix.gct", "table FILE --print matrix.gct"),
      ["", (app) => app.click("Close this dataset").then(() => shown(app, "Cluster"))],
      ["Opening the project; `run`, with its report", (app) => opened(app, PROJECT), `run ${PROJECT} --out ${SCRATCH}/run`],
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
  {
    shape: "genes",
    usual: "20 students",
    actions: [
      ["", handIn],
      ["Marking, each on their own samples", marked, `mark ${PROJECT} ${ANSWERS}/*`],
    ],
  },
];
