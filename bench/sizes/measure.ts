// One run of one job, on the command line and in the page.

import { readFileSync } from "node:fs";
import path from "node:path";
import { setTimeout as after } from "node:timers/promises";
import type { Page } from "playwright-core";
import { App } from "../../tests/support/app.ts";
import { type Bench, COMMAND, SCRATCH, give, python, runInPage } from "../bench.ts";

/** A job is stopped after this many seconds. */
export const CAP = 10;

/** A job's seconds, or why it has none. */
export type Time = number | "refused" | "not run" | `over ${number}` | `asks: ${string}`;

export interface Run {
  time: Time;
  output?: Excerpt;
  megabytes?: number;
  /** The longest that the page went without answering, in milliseconds. */
  pause?: number;
}

/** What is compared of a table: its size, and the cells at its corners. */
interface Excerpt {
  rows: number;
  cells: number;
  corners: string[][];
}

declare const pauses: number[];

/** Of the first table. It also runs in the page, so it uses nothing from outside. */
export function excerpt({ tables }: { tables: Record<string, string> }): Excerpt {
  const ends = <T>(all: T[], kept: number) => (all.length > 2 * kept ? [...all.slice(0, kept), ...all.slice(-kept)] : all);
  const text = tables[Object.keys(tables)[0]];
  const lines = text.split("\n");
  let tabs = 0;
  for (let at = text.indexOf("\t"); at >= 0; at = text.indexOf("\t", at + 1)) tabs += 1;
  return { rows: lines.length, cells: lines.length + tabs, corners: ends(lines, 1000).map((line) => ends(line.split("\t"), 50)) };
}

/** Any refusal but that of a stated limit is a fault in the job or in Heatweave. */
function refused(message: string): Run {
  if (!/limit/.test(message)) throw new Error(message);
  return { time: "refused" };
}

/** The whole command, reading and printing included. */
export function onCommandLine(words: string[]): Run {
  const file = path.join(SCRATCH, "printed");
  const { seconds, megabytes, status, messages } = JSON.parse(python("measure.py", CAP, file, COMMAND, ...words));
  if (seconds >= CAP) return { time: `over ${CAP}`, megabytes };
  return status === 0 ? { time: seconds, megabytes, output: excerpt({ tables: { printed: readFileSync(file, "utf8") } }) } : refused(messages);
}

export async function visit(bench: Bench): Promise<App> {
  const app = await App.visit(bench.browser, bench.url);
  await app.figure(/clustered by/);
  await app.settled();
  await app.page.evaluate(() => {
    Object.assign(globalThis, { pauses: [] });
    const note = (tasks: PerformanceObserverEntryList) => pauses.push(...tasks.getEntries().map((task) => task.duration));
    new PerformanceObserver(note).observe({ type: "longtask" });
  });
  return app;
}

/** The longest task since this was last asked. Browsers report none under 50 ms. */
export function longestPause(page: Page): Promise<number> {
  return page.evaluate(async () => {
    await new Promise((done) => setTimeout(done, 10));
    return Math.max(0, ...pauses.splice(0));
  });
}

/** Runs analyses in one tab, as a user would, and replaces it only when a job outlasts the cap. */
export class Tab {
  private readonly bench: Bench;
  private app?: App;
  private runs = 0;

  constructor(bench: Bench) {
    this.bench = bench;
  }

  async close(): Promise<void> {
    await this.app?.page.context().close();
    this.app = undefined;
  }

  /** From the files to the outcome in the page, reading included. */
  async run(words: string[]): Promise<Run> {
    const { page } = (this.app ??= await visit(this.bench));
    const files = words.filter((word) => path.isAbsolute(word));
    await give(page, files);
    await longestPause(page);
    const running = runInPage(page, this.bench.command([...words, "--describe"]), this.runs++, true);
    const outcome = await Promise.race([running.catch(String), after(1000 * CAP, undefined, { ref: false })]);
    if (outcome === undefined) {
      await this.close();
      return { time: `over ${CAP}` };
    }
    if (typeof outcome === "string") {
      const estimate = /would take about (\d+) s/.exec(outcome);
      return estimate ? { time: `asks: ${estimate[1]}` } : refused(outcome);
    }
    const pause = await longestPause(page);
    // The script for R is files, with no table to compare.
    const { time, hasTable } = await outcome.evaluate(({ seconds, tables }) => ({ time: seconds, hasTable: Object.keys(tables).length > 0 }));
    const output = hasTable ? await outcome.evaluate(excerpt) : undefined;
    await outcome.dispose();
    return { time, output, pause };
  }
}
