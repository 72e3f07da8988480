import assert from "node:assert/strict";
import type { Locator } from "playwright-core";
import { type App, reload, scenarios } from "./support/app.ts";
import { footprint } from "./support/memory.ts";

const scenario = scenarios();
// A longer or another walk: ACTIONS=2000 CYCLES=40 SEED=7 node --test tests/random-use.test.ts
const ACTIONS = Number(process.env.ACTIONS ?? 150);
const CYCLES = Number(process.env.CYCLES ?? 3);
const ACTIONS_BETWEEN_COMPARISONS = 25;
let state = Number(process.env.SEED ?? 1);

const TABLES = [
  "gene,a\ng1,1\n",
  "gene,a,b,c\ng1,1,1,1\ng2,1,1,1\n",
  "gene,a,b,c,d\ng1,1,NA,3,4\ng2,NA,NA,NA,NA\ng3,4,3,2,0\ng3,0,0,9,1\n",
  "gene,a,b\ng1,1,2\ng2,3\n",
];

function below(limit: number): number {
  state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
  return Math.floor((state / 2 ** 32) * limit);
}

async function any(all: Locator): Promise<Locator | undefined> {
  const shown = all.filter({ visible: true });
  const count = await shown.count();
  return count > 0 ? shown.nth(below(count)) : undefined;
}

function actions({ page }: App): Record<string, () => Promise<unknown>> {
  const main = page.locator("main");
  const select = async () => {
    const menu = await any(main.locator("select"));
    return menu?.selectOption({ index: below(await menu.locator("option").count()) });
  };
  const press = async () => (await any(main.locator("button:enabled, summary, [type=checkbox]")))?.click();
  return {
    select,
    selectAgain: select,
    press,
    pressAgain: press,
    tab: async () => (await any(main.locator(".tabs button")))?.click(),
    page: async () => (await any(page.locator("header nav a")))?.click(),
    type: async () => (await any(main.locator("[type=number]")))?.fill(String([0, 1, 2, 3, 50, 1e9][below(6)])),
    point: async () => {
      const box = await (await any(main.locator("canvas")))?.boundingBox();
      if (!box) return;
      const somewhere = () => [box.x + below(box.width), box.y + below(box.height)] as const;
      await page.mouse.move(...somewhere());
      await page.mouse.wheel(0, below(800) - 600);
      await page.mouse.down();
      if (below(2)) await page.mouse.move(...somewhere(), { steps: 2 });
      await page.mouse.up();
    },
    rare: async () => {
      const choice = below(12);
      if (choice === 0) return page.reload();
      if (choice < 5) return (await any(page.getByLabel("Paste data")))?.fill(TABLES[below(TABLES.length)]);
      return page.keyboard.press(choice < 10 ? "Control+z" : "Control+y");
    },
  };
}

/** What the page shows as current, or nothing while it is marked as out of date. */
async function onShow(app: App): Promise<{ figures: string[]; facts: string[] } | undefined> {
  const { page } = app;
  page.setDefaultTimeout(10_000);
  // A number that was typed out of range counts only once its box is left.
  await page.evaluate(() => (document.activeElement as HTMLElement).blur());
  if (!(await app.settled().then(() => true, () => false))) return;
  if (await page.locator(".stale, .learn").count()) return;
  const figures = [];
  for (const figure of await page.locator(".page > .results .figure:has(canvas:visible)").all()) {
    // These two also follow a choice that is no part of the project.
    const label = (await figure.locator("canvas").getAttribute("aria-label"))!.replace(/^Scatter plots.*|.*learned from/, "");
    await figure.getByRole("button", { name: "Table", exact: true }).press("Enter");
    await page.getByRole("dialog").getByRole("columnheader").first().waitFor();
    await app.settled();
    figures.push(`${label}\n${await page.getByRole("dialog").innerText()}`);
    await page.keyboard.press("Escape");
  }
  return { figures, facts: await page.locator(".facts > div").allInnerTexts() };
}

/** Whether there was anything to compare with a tab that has worked the same project out afresh. */
async function agreesWithFreshTab(app: App, when: string): Promise<boolean> {
  const used = await onShow(app);
  if (!used) return false;
  const other = await app.shared(/./);
  try {
    const fresh = await onShow(other);
    assert.deepEqual([...other.faults, ...(await other.page.locator(".results [role=alert]").allInnerTexts())], [], when);
    // A long job waits for consent in the fresh tab.
    if (!fresh) return false;
    assert.deepEqual(used.figures, fresh.figures, when);
    assert.deepEqual(fresh.facts.filter((fact) => !used.facts.includes(fact)), [], when);
    return used.figures.length > 0;
  } finally {
    await other.page.context().close();
  }
}

scenario("no sequence of actions causes a panic, or shows a stale result as current", async (app) => {
  const { page } = app;
  await app.figure(/clustered by/);
  page.on("filechooser", () => {});
  const choices = Object.entries(actions(app));
  let [completed, compared] = [0, 0];
  for (let step = 0; step < ACTIONS; step++) {
    const [name, act] = choices[below(choices.length)];
    page.setDefaultTimeout(2000);
    // A control may go while it is being reached for.
    await act().then(() => completed++, () => {});
    await page.waitForTimeout(below(120));
    if (await page.getByRole("dialog").count()) await page.keyboard.press("Escape");
    if (await page.locator(".enlarged").count()) await page.locator(".enlarged .enlarge").press("Escape");
    const alerts = await page.getByRole("alert").allInnerTexts();
    const faults = [...app.faults, ...alerts.filter((text) => /fault/.test(text.replace(/default/g, "")))];
    const when = `step ${step}: ${name} on ${page.url()}`;
    assert.deepEqual(faults, [], when);
    if (step >= (compared + 1) * ACTIONS_BETWEEN_COMPARISONS - 10 && step % 5 === 0) {
      compared += Number(await agreesWithFreshTab(app, when));
    }
  }
  assert.ok(completed > 0.8 * ACTIONS, `only ${completed} actions were completed`);
  assert.ok(compared >= ACTIONS / ACTIONS_BETWEEN_COMPARISONS / 3, `only ${compared} results were compared`);
});

/** The text of each file that some autosaved project names. Undo's steps do not count. */
function storedFiles(): Promise<string[]> {
  const result = <T>(request: IDBRequest<T>) => new Promise<T>((done) => (request.onsuccess = () => done(request.result)));
  return result(indexedDB.open("heatweave")).then(async (database) => {
    const store = (name: string) => database.transaction(name).objectStore(name);
    const records = (await result(store("projects").getAll())).map((record) => JSON.parse(record));
    const named = records.flatMap(({ files, document, opening }) => files.filter(({ file }: { file: string }) => `${document}${opening}`.includes(file)));
    return Promise.all(named.map(async ({ file }) => (await result(store("files").get(file)))?.text() ?? ""));
  });
}

scenario("no file is lost to lessons, examples, pastes, projects, links and reloads", async (app) => {
  const { page } = app;
  await app.figure(/clustered by/);
  // Each file has a word of its own. A slot holds one file, so giving it another removes the last.
  const given = new Set<string>();
  let files = 0;
  const give = async (open: (mark: string) => Promise<unknown>, slot?: string) => {
    const chosen = slot && page.getByRole("group", { name: slot, exact: true }).locator(".chosen > span");
    if (chosen) for (const name of await chosen.allInnerTexts()) given.delete(name.replace(/\..*/, ""));
    const mark = `mark${files++}x`;
    await open(mark);
    await page.getByText(mark).or(page.locator(`.page:has(.reading:has-text("${2 + files} genes"))`)).first().waitFor();
    given.add(mark);
  };
  const visit = async (name: string) => {
    await app.goTo(name);
    await app.settled();
  };
  const lessons = ["explaining-away", "paths", "k-means", "function", "crowds"];
  const moves: Record<string, () => Promise<unknown>> = {
    paste: async () => {
      await visit("Data");
      await give((mark) => app.paste(`gene,a,b,c\n${Array.from({ length: 2 + files }, (_, at) => `${mark}${at},1.5,${at},4`).join("\n")}`));
    },
    clinical: async () => {
      await visit("Survival");
      await give((mark) => app.open({ name: `${mark}.tsv`, content: `patient\tmonths\tdied\n${mark}\t3\t1\nP2\t9\t0\n` }, "Open clinical table"), "Clinical table");
    },
    network: async () => {
      await visit("Interactome");
      await app.click("Overview");
      await give((mark) => app.open({ name: `${mark}.tsv`, content: `${mark}\tB\nB\tC\n` }, "Open network"), "Network");
    },
    lesson: async () => {
      await page.goto(`${app.url}#/learn/${lessons[below(lessons.length)]}`);
      await page.locator("button.opener").first().waitFor();
      await page.keyboard.press("Control+z");
      await (await any(page.locator("button.opener")))!.click();
    },
    example: async () => {
      await visit(["Survival", "Interactome"][below(2)]);
      if (page.url().endsWith("interactome")) await app.click("Kinases");
      await app.settled();
      await (await any(page.getByRole("button", { name: /^Example: |^Lymphoma: within|^Adrenal/ })))?.click();
    },
    project: async () => {
      await app.click("Projects");
      await page.getByRole("button", { name: "New project" }).waitFor();
      await (await any(page.getByRole("dialog").getByRole("button", { name: /^(New project|Open)$/, disabled: false })))!.click();
    },
    link: async () => {
      await visit("Data");
      await page.goto(await app.link(/./));
      await page.waitForURL(/#\/data$/);
    },
    reload: () => reload(app),
  };
  const names = Object.keys(moves);
  for (let step = 0; step < ACTIONS / 5; step++) {
    const name = names[step < names.length ? step : below(names.length)];
    await moves[name]();
    await app.settled();
    if (name === "reload" || step + 1 >= ACTIONS / 5) {
      await reload(app);
      const stored = (await page.evaluate(storedFiles)).join();
      assert.deepEqual([...given].filter((mark) => !stored.includes(mark)), [], `step ${step}`);
    }
  }
  assert.ok(given.size >= 3);
});

scenario("memory, elements and listeners do not grow as the same work is repeated", async (app) => {
  await app.figure(/clustered by/);
  const cycle = async () => {
    for (const dataset of ["spellman800", "tcga_acc"]) {
      await app.choose("Dataset or example", dataset);
      await app.figure(dataset === "tcga_acc" ? /198 genes.*clustered by/ : /800 genes.*clustered by/);
    }
    await app.choose("Metric", "euclidean");
    await app.figure(/clustered by Euclidean/);
    await app.choose("Metric", "pearson");
    // Drawing the preview is the peak of memory, so every cycle must get that far.
    await app.click("Export");
    await app.page.getByText("The PNG will be").waitFor();
    for (const button of ["Close", "Table", "Close", "PCA", "Heat map", "Markers of the sample clusters"]) await app.click(button);
    await app.figure(/Volcano/);
    for (const page of ["Data", "Survival", "Regulation", "Pathways", "Interactome", "Learn", "Cluster"]) {
      await app.goTo(page);
      await app.settled();
    }
  };
  await cycle();
  await cycle();
  const before = await footprint(app.page);
  for (let done = 0; done < CYCLES; done++) await cycle();
  const after = await footprint(app.page);
  const both = JSON.stringify({ before, after });
  assert.ok(before.pageBytes > 0 && before.workerBytes > 0, both);
  // A few text nodes come and go; a view that was left behind would be dozens for each cycle.
  assert.ok(after.nodes <= before.nodes + 10 && after.listeners <= before.listeners, both);
  // Less than one copy of the yeast matrix for each of three cycles. The steps to undo take a little.
  const slack = 2 ** 19 + CYCLES * 2 ** 15;
  assert.ok(after.pageBytes <= before.pageBytes + slack && after.workerBytes <= before.workerBytes + slack, both);
  if (process.env.CYCLES) console.log(both);
});
