import assert from "node:assert/strict";
import { scenarios } from "./support/app.ts";

const scenario = scenarios();

scenario("a newcomer is told what the picture is, shown round, and offered three ways in", async (app) => {
  await app.figure(/clustered by/);
  await app.page.locator(".first-line .term").hover();
  await app.page.getByRole("tooltip").getByText("How much of a gene's mRNA").waitFor();
  await app.click("Take the tour");
  for (let step = 1; step <= 6; step++) {
    await app.page.getByText(`${step} of 6`).waitFor();
    await app.page.locator("[data-toured]:visible").waitFor();
    await app.click(step < 6 ? "Next" : "Done");
  }
  await app.click("Hide this line");
  await app.page.reload();
  for (const [question, figure] of [["How do my groups differ?", /^Volcano/], ["What drives them?", /modules of/], ["What patterns are there?", /^Profiles/]] as const) {
    await app.goTo("Cluster");
    await app.click(question);
    await app.figure(figure);
  }
  await app.click("Two genes");
  await app.control("Linkage").waitFor({ state: "detached" });
  await app.click("Heat map");
  assert.equal(await app.page.getByText("Each row is a gene").isVisible(), false);
  assert.equal(await app.tabs().count(), 12);
});

scenario("Ctrl+K finds a view, a method, an example, a lesson and a term", async (app) => {
  await app.figure(/clustered by/);
  const find = async (words: string) => {
    await app.page.keyboard.press("Control+k");
    await app.page.locator(".finder input:focus").fill(words);
    await app.page.keyboard.press("Enter");
  };
  await find("yeast cell cycle");
  await app.figure(/800 genes/);
  await find("K-MEDOIDS");
  await app.figure(/clustered by k-medoids/);
  await find("similarity");
  await app.figure(/between each two/);
  await find("batch effects");
  await app.page.getByRole("heading", { name: "Is it biology" }).waitFor();
  await find("auroc");
  await app.page.getByRole("heading", { name: "Glossary" }).waitFor();
});
