// One run of one job, on the command line and in the page.

import { readFileSync } from "node:fs";
import path from "node:path";
import { setTimeout as after } from "node:timers/promises";
import type { Page } from "playwright-core";
import { App } from "../../tests/support/app.ts";
import { type Bench, COMMAND, SCRATCH, give, python } from "../bench.ts";

/** A job is stopped after this many seconds. */
export const CAP = 10;
/** Of a long table, only so many characters at each end are compared. */
const COMPARED = 50_000;

/** A job's seconds, or why it has none. */
export type Time = number | "refused" | "not run" | `over ${number}` | `asks: ${string}`;

export interface Run {
  time: Time;
  /** The ends of its first table. */
  output?: string;
  megabytes?: number;
  /** The longest that the page went without answering, in milliseconds. */
  pause?: number;
}

declare const given: Record<string, Blob>;
declare const pauses: number[];

export function ends(text: string): string {
  return text.length < 2 * COMPARED ? text : text.slice(0, COMPARED) + text.slice(-COMPARED);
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
  return status === 0 ? { time: seconds, megabytes, output: ends(readFileSync(file, "utf8")) } : refused(messages);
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
    const running = page.evaluateHandle(
      ([analysis, files, run]) => {
        // Under new names, the files and all that follows from them miss the cache.
        const blobs = Object.fromEntries(files.map((file) => [run + file, given[file]]));
        return heatweaveRun(analysis.replaceAll('"file":"', `"file":"${run}`), blobs, true);
      },
      [this.bench.command([...words, "--describe"]), files, `run${this.runs++}`] as const,
    );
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
    const [time, output] = await outcome.evaluate(({ seconds, tables }, compared) => {
      const text = tables[Object.keys(tables)[0]];
      return [seconds, text.length < 2 * compared ? text : text.slice(0, compared) + text.slice(-compared)] as const;
    }, COMPARED);
    await outcome.dispose();
    return { time, output, pause };
  }
}
