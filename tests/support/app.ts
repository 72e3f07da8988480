// The page as its users see it: by labels and roles.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { after, before, test } from "node:test";
import type { Browser, BrowserContextOptions, Locator, Page } from "playwright-core";
import { type Site, launch, serve } from "./site.ts";

export class App {
  readonly page: Page;
  readonly url: string;
  /** Uncaught errors, panics and requests to other hosts. */
  readonly faults: string[] = [];

  constructor(page: Page, url: string) {
    this.page = page;
    this.url = url;
    page.setDefaultTimeout(Number(process.env.PATIENCE ?? 90) * 1000);
    page.on("dialog", (dialog) => dialog.accept());
    page.on("pageerror", (error) => this.faults.push(error.message));
    page.on("console", (message) => {
      if (/panicked|Content Security Policy/.test(message.text())) this.faults.push(message.text());
    });
    page.on("request", (request) => {
      const asked = request.url();
      if (asked.startsWith("http") && !asked.startsWith(url)) this.faults.push(`Asked for ${asked}`);
    });
  }

  static async visit(browser: Browser, url: string, options: BrowserContextOptions = {}): Promise<App> {
    const viewport = { width: 1360, height: 860 };
    const context = await browser.newContext({ viewport, serviceWorkers: "block", ...options });
    const app = new App(await context.newPage(), url);
    await app.page.goto(url);
    return app;
  }

  /** Waits for a figure whose description matches. */
  async figure(description: string | RegExp): Promise<Locator> {
    const figure = this.page.getByRole("img", { name: description }).first();
    await figure.waitFor();
    return figure;
  }

  /** Waits until no job is running. */
  async settled(): Promise<void> {
    do {
      await this.page.locator('[aria-busy="true"]').first().waitFor({ state: "detached" });
      await this.page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done, 20))));
    } while (await this.page.locator('[aria-busy="true"]').count());
  }

  control(label: string): Locator {
    return this.page.getByLabel(label, { exact: true });
  }

  async click(button: string): Promise<void> {
    await this.page.getByRole("button", { name: button, exact: true }).first().click();
  }

  async goTo(page: string): Promise<void> {
    const link = this.page.getByRole("navigation", { name: "Pages" }).getByRole("link", { name: page });
    await link.click();
    // Until then, a control of the same name would be that of the page that is leaving.
    await link.and(this.page.locator("[aria-current]")).waitFor();
  }

  /** The buttons that switch between the page's views. */
  tabs(): Locator {
    return this.page.locator(".tabs").getByRole("button");
  }

  /** Presses Tab until the focus is on the target. */
  async tabTo(target: Locator): Promise<void> {
    for (let presses = 0; !(await target.evaluate((element) => element === document.activeElement)); presses++) {
      assert.ok(presses < 150, "out of reach of the Tab key");
      await this.page.keyboard.press("Tab");
    }
  }

  /** The address that Share gives: for what it ticks by itself, and for the contents that `ticks` matches. */
  async link(ticks?: RegExp): Promise<string> {
    await this.click("Share");
    await this.control("Link").waitFor();
    for (const box of ticks ? await this.page.getByRole("dialog").getByRole("checkbox", { name: ticks }).all() : []) await box.check();
    const link = await this.control("Link").inputValue();
    await this.page.keyboard.press("Escape");
    return link;
  }

  /** A first visit to that address, in a browser that has nothing stored. */
  async shared(ticks?: RegExp): Promise<App> {
    const link = await this.link(ticks);
    const context = await this.page.context().browser()!.newContext({ viewport: this.page.viewportSize(), serviceWorkers: "block" });
    const other = new App(await context.newPage(), this.url);
    await other.page.goto(link);
    await other.page.locator("main > *").first().waitFor();
    return other;
  }

  async choose(label: string, option: string): Promise<void> {
    await this.control(label).selectOption(option);
  }

  async paste(text: string): Promise<void> {
    await this.control("Paste data").fill(text);
  }

  /** Presses keys one by one where the focus is. A tab or a line end in the text is that key. */
  async type(text: string): Promise<void> {
    for (const key of text) await this.page.keyboard.press({ "\t": "Tab", "\n": "Enter" }[key] ?? key, { delay: 15 });
  }

  /** Opens a path, or a file made on the spot. */
  async open(file: string | { name: string; content: string | Buffer }, label = "Open file"): Promise<void> {
    const given =
      typeof file === "string" ? file : { name: file.name, mimeType: "", buffer: Buffer.from(file.content) };
    await this.control(label).setInputFiles(given);
  }

  /** Drops files of text, together, on a part of the page. */
  async drop(files: { name: string; content: string }[], selector = "main"): Promise<void> {
    const dataTransfer = await this.page.evaluateHandle((files) => {
      const dropped = new DataTransfer();
      for (const { name, content } of files) dropped.items.add(new File([content], name));
      return dropped;
    }, files);
    await this.page.dispatchEvent(selector, "drop", { dataTransfer });
  }

  alert(): Promise<string> {
    return this.page.getByRole("alert").first().innerText();
  }

  async notices(): Promise<string> {
    await this.settled();
    return (await this.page.getByRole("list", { name: "Notices" }).allInnerTexts()).join("\n");
  }

  async download(button: string): Promise<Buffer> {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.click(button)]);
    return readFile(await download.path());
  }

  /** Presses a button in a figure's Export window, such as "Save SVG" or "edges.tsv". */
  async exported(figure: Locator, button: string): Promise<Buffer> {
    await this.page.locator(".figure", { has: figure }).getByRole("button", { name: "Export" }).click();
    const file = await this.download(button);
    await this.click("Close");
    return file;
  }
}

export async function pin(app: App, figure: Locator): Promise<void> {
  await app.page.locator(".figure", { has: figure }).getByRole("button", { name: "Pin", exact: true }).click();
}

/** Puts fingers down, and moves each in a straight line: x and y at the start, and then at the end. */
export async function touch(app: App, ...strokes: [number, number, number, number][]): Promise<void> {
  const session = await app.page.context().newCDPSession(app.page);
  for (let step = 0; step <= 10; step++) {
    const along = (from: number, to: number) => from + ((to - from) * step) / 10;
    const touchPoints = strokes.map(([x, y, endX, endY], id) => ({ id, x: along(x, endX), y: along(y, endY) }));
    await session.send("Input.dispatchTouchEvent", { type: step ? "touchMove" : "touchStart", touchPoints });
  }
  // A finger that rests before it lifts does not fling the page.
  await app.page.waitForTimeout(200);
  await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  await app.settled();
}

/** Waits until some autosave holds each of these texts. */
export async function autosaved(app: App, ...texts: string[]): Promise<void> {
  const stored = () =>
    new Promise<string[]>((done) => {
      const opening = indexedDB.open("heatweave");
      opening.onsuccess = () => {
        const reading = opening.result.transaction("projects").objectStore("projects").getAll();
        reading.onsuccess = () => done(reading.result);
      };
    });
  const holdsAll = (record: string) => texts.every((text) => JSON.parse(record).document.includes(text));
  const deadline = Date.now() + 60_000;
  while (!(await app.page.evaluate(stored)).some(holdsAll)) assert.ok(Date.now() < deadline, `no autosave holds ${texts}`);
}

export async function secondTab(app: App, url = app.url): Promise<App> {
  const tab = new App(await app.page.context().newPage(), app.url);
  await tab.page.goto(url);
  return tab;
}

/** The rows of a TSV file, each keyed by the header. */
export function records(tsv: string | Buffer): Record<string, string>[] {
  const [header, ...rows] = tsv.toString().replace(/\n$/, "").split("\n").map((line) => line.split("\t"));
  return rows.map((row) => Object.fromEntries(header.map((name, column) => [name, row[column]])));
}

type Scenario = (name: string, body: (app: App) => Promise<void>, options?: BrowserContextOptions) => void;

/** Sets a test file up. Each scenario is a newcomer's first visit, and fails on any fault. */
export function scenarios(browserArguments: string[] = []): Scenario {
  let site: Site;
  let browser: Browser;
  before(async () => {
    [site, browser] = await Promise.all([serve(), launch(browserArguments)]);
  });
  after(async () => {
    await browser.close();
    site.close();
  });
  return (name, body, options) =>
    test(name, async () => {
      const app = await App.visit(browser, site.url, options);
      try {
        await body(app);
      } finally {
        await app.page.context().close();
        assert.deepEqual(app.faults, []);
      }
    });
}

/** Whether leaving the page would ask first, as it does while a change is not yet stored. */
export function isUnsaved(app: App): Promise<boolean> {
  return app.page.evaluate(() => !dispatchEvent(new Event("beforeunload", { cancelable: true })));
}

/** Reloads as a person does who heeds the warning about changes that are not yet stored. */
export async function reload(app: App): Promise<void> {
  for (let waits = 0; await isUnsaved(app); waits++) {
    assert.ok(waits < 600, "the changes are never stored");
    await app.page.waitForTimeout(50);
  }
  await app.page.reload();
  await app.page.locator("main > *").first().waitFor();
}
