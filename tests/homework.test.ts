// A teacher sets an assignment on their own data, three students answer it, and it is marked.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { App, pin, records, reload, scenarios } from "./support/app.ts";
import { COMMAND } from "./support/command.ts";

const scenario = scenarios();

/** Simulated: 60 genes in 8 samples, of which the first 30 rise with the drug. */
const value = (gene: number, at: number) => (8 + 0.3 * Math.sin((gene + 1) * (at + 2) * 1.7) + (gene < 30 && at > 3 ? 2 + gene / 10 : 0)).toFixed(2);
const SAMPLES = ["ctrl", "drug"].flatMap((arm) => [1, 2, 3, 4].map((at) => `${arm}_${at}`));
const STUDY = [["gene", ...SAMPLES], ...Array.from({ length: 60 }, (_, gene) => [`G${gene}`, ...SAMPLES.map((_, at) => value(gene, at))])].join("\n");
const block = (kind: string, ...lines: string[]) => `\n\`\`\`${kind}\n${lines.join("\n")}\n\`\`\`\n`;
const TEXT = "---\ntitle: The drug\neach: 50% of genes\n---\n" + block("open", "label: Open your data", "page: differential", 'differential.view: "markers"')
  + block("task", "Which way?", "- Down", "+ Up")
  + block("task", "How many rise?", "type: number", "answer: count of markers in volcano where q < 0.05 and log2_fold_change > 1", "points: 2")
  + block("task", "The top two?", "type: genes", "answer: gene of markers in volcano first 2", "points: 3")
  + block("task", "Why?", "type: text") + block("task", "Show it.", "type: figure");

/** Starts, and reads the answers off the student's own volcano plot. */
async function study(app: App, name: string): Promise<{ risen: number; top: string[] }> {
  await app.control("Your name").fill(name);
  await app.click("Start");
  await app.click("Open your data");
  const volcano = await app.figure(/^Volcano plot of drug/);
  await app.settled();
  const genes = records(await app.exported(volcano, "markers.tsv")).map(({ gene }) => gene);
  assert.equal(genes.length, 30);
  await pin(app, volcano);
  await app.goTo("Learn");
  await app.page.getByRole("link", { name: "Your assignment" }).click();
  return { risen: genes.filter((gene) => +gene.slice(1) < 30).length, top: genes.slice(0, 2) };
}

scenario("an assignment is written, answered by three students and marked", async (teacher) => {
  await teacher.goTo("Differential");
  await teacher.open({ name: "study.csv", content: STUDY });
  await teacher.click("Markers");
  await pin(teacher, await teacher.figure(/^Volcano plot of drug/));
  await teacher.goTo("Learn");
  await teacher.page.getByRole("link", { name: "Write a lesson" }).click();
  await teacher.control("Markdown").fill(TEXT.replace("type: genes", "type: gene list"));
  assert.match(await teacher.alert(), /^Line 27: The type of a task/);
  await teacher.control("Markdown").fill(TEXT);
  await teacher.control("Data for students").selectOption({ label: "study.csv" });
  await teacher.control("Insert").selectOption({ label: "Pinned panel 1: volcano" });
  await teacher.control("Markdown").fill((await teacher.control("Markdown").inputValue()).replace("hidden: no", "hidden: yes"));
  await teacher.page.getByText(/^Key: G\d+, G\d+$/).waitFor();
  const file = await teacher.download("Save for students");
  await teacher.click("Link for students");
  const link = await teacher.control("Link").inputValue();
  const folder = mkdtempSync(`${tmpdir()}/heatweave-`);
  writeFileSync(`${folder}/issued.zip`, file);
  const issued = String(execFileSync("python3", ["-c", "import sys, zipfile; print(zipfile.ZipFile(sys.argv[1]).read('project.json'))", `${folder}/issued.zip`]));
  assert.match(issued, /How many rise/);
  assert.doesNotMatch(issued, /\+ Up|answer:|volcano/);

  const [browser, handed] = [teacher.page.context().browser()!, [] as { name: string; content: string }[]];
  const handIn = async (app: App) => {
    handed.push({ name: `${handed.length}.json`, content: String(await app.download("Hand in")) });
    assert.deepEqual(app.faults, []);
    await app.page.context().close();
  };
  const ada = await App.visit(browser, teacher.url);
  await ada.page.goto(link);
  const adas = await study(ada, "Ada");
  await ada.page.getByLabel("Up").check();
  await ada.control("Answer 2").fill(` ${adas.risen},0`);
  await ada.control("Answer 3").fill(adas.top.toReversed().join("; ").toLowerCase());
  await ada.control("Answer 4").fill("<b>=Because</b>");
  await ada.page.getByRole("button", { name: /^Attach: Volcano/ }).click();
  await ada.goTo("Cluster");
  for (let steps = 0; steps < 3; steps++) await ada.page.keyboard.press("Control+z");
  await ada.goTo("Cluster");
  await ada.figure(/^Heat map of 30 genes/);
  await reload(ada);
  await ada.page.goto(link);
  await ada.page.getByText("5 of 5 answered").waitFor();
  await handIn(ada);

  const bo = await App.visit(browser, teacher.url, { viewport: { width: 390, height: 780 }, hasTouch: true, isMobile: true });
  await bo.page.goto(link);
  const bos = await study(bo, "Bo Østby");
  assert.notDeepEqual(bos, adas);
  await bo.page.getByLabel("Down").tap();
  await bo.control("Answer 2").fill(`${bos.risen}`);
  await bo.control("Answer 3").fill(`${bos.top[0]} G59`);
  assert.equal(await bo.page.evaluate(() => document.documentElement.scrollWidth), 390);
  await handIn(bo);

  const cy = await App.visit(browser, teacher.url, { serviceWorkers: "allow" });
  await cy.page.waitForFunction(() => navigator.serviceWorker.controller);
  await cy.page.context().setOffline(true);
  await cy.page.reload();
  await cy.open({ name: "the-drug.heatweave", content: file });
  const cys = await study(cy, "Cy");
  await cy.page.getByLabel("Down").check();
  await cy.control("Answer 2").fill(`${cys.risen + 1}`);
  await handIn(cy);

  await teacher.page.getByRole("link", { name: "Mark answers" }).first().click();
  await teacher.control("Open answers").waitFor();
  handed.push({ name: "essay.txt", content: "Dear teacher" });
  await teacher.drop(handed, ".marking");
  const marks = String(await teacher.download("marks.tsv"));
  const rows = records(marks);
  assert.match(rows[0].remark, /^Not marked. It is not a file of answers/);
  assert.deepEqual(rows.slice(1).map((row) => [row.student, row.total, row.out_of, row.task_1, row.task_2, row.task_3, row.task_4, row.remark].join()), [
    "Ada,6,6,1,2,3,to read,", "Bo Østby,3,6,0,2,1,0,", "Cy,0,6,0,0,0,0,",
  ]);
  assert.deepEqual(records(await teacher.download("mistakes.tsv"))[0], { task: "1", wrong_answer: "Down", students: "2" });
  await teacher.page.getByRole("definition").getByText("<b>=Because</b>").waitFor();
  assert.equal(await teacher.page.getByAltText("The figure of Ada").evaluate((image: HTMLImageElement) => image.naturalWidth), 900);

  writeFileSync(`${folder}/project.heatweave`, await teacher.download("Save"));
  for (const { name, content } of handed) writeFileSync(`${folder}/${name}`, content);
  assert.equal(String(execFileSync(COMMAND, ["mark", "project.heatweave", ...handed.map(({ name }) => name)], { cwd: folder, stdio: "pipe" })), marks);
  rmSync(folder, { recursive: true });
});
