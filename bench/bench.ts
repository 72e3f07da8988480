// What a group of benchmarks uses: ways to run Heatweave and its peers, and to report a row.

import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import type { Browser, JSHandle, Page } from "playwright-core";
import { App } from "../tests/support/app.ts";
import { ROOT } from "../tests/support/site.ts";

const TARGET = process.env.CARGO_TARGET_DIR ?? path.join(ROOT, "target");
export const COMMAND = path.join(TARGET, "release/heatweave");
export const SCRATCH = path.join(TARGET, "bench");
/** A job whose first run takes this many seconds is not repeated. */
const LONG = 15;
/** A job of fewer seconds than this is repeated until the clock can measure it. */
const BRIEF = 0.02;
/** The milliseconds that the page's workers get for their warm-up, before a job. */
const WARM_UP = 1000;
/** A row shows memory from this many megabytes up. */
const LARGE = 50;
const BESIDE_PEERS = ["Job", "Heatweave", "Peer", "Result", "Target", "Met"];

export interface Timed {
  seconds: number;
}

export interface Outcome extends Timed {
  notices: string[];
  /** TSV, by name. */
  tables: Record<string, string>;
}

/** By how many megabytes the page's process, workers included, grew at its peak. NaN off Linux. */
interface Sized {
  megabytes: number;
}

declare global {
  function heatweaveRun(analysis: string, files: Record<string, Blob>, askFirst?: boolean): Promise<Outcome>;
}

export class Bench {
  readonly browser: Browser;
  readonly url: string;
  readonly runs: number;
  /** The folder of public benchmark files, if one was given. */
  readonly data: string | undefined;
  private header = "";

  constructor(browser: Browser, url: string, runs: number, data: string | undefined) {
    this.browser = browser;
    this.url = url;
    this.runs = runs;
    this.data = data;
    mkdirSync(SCRATCH, { recursive: true });
  }

  /** The same bench with one run of each job, for answers whose time is not reported. */
  get once(): Bench {
    return new Bench(this.browser, this.url, 1, this.data);
  }

  /** The run whose time is the median. */
  async median<T extends Timed>(run: () => T | Promise<T>): Promise<T> {
    const done = [await run()];
    while (done.length < this.runs && done[0].seconds < LONG) done.push(await run());
    return done.sort((a, b) => a.seconds - b.seconds)[done.length >> 1];
  }

  /** Does something in a fresh tab, once its first screen is drawn and all its code has arrived. */
  async inTab<T>(body: (app: App) => Promise<T>): Promise<T & Sized> {
    const app = await App.visit(this.browser, this.url);
    try {
      await app.figure(/clustered by/);
      // The network can be idle before the workers are asked for.
      if (app.page.workers().length === 0) await app.page.waitForEvent("worker");
      await app.page.waitForTimeout(WARM_UP);
      const peak = await this.watchMemory();
      return { ...(await body(app)), megabytes: peak() };
    } finally {
      await app.page.context().close();
    }
  }

  /**
   * Times a command's analysis on the page's workers. `first` is run before the clock starts, to
   * read the input: `["table", file]` for a matrix.
   */
  inPage(command: string[], first?: string[]): Promise<Outcome & Sized> {
    const [analysis, reading] = [command, first].map((words) => words && run(COMMAND, [...words, "--describe"]));
    return this.median(() =>
      this.inTab(async ({ page }) => {
        await give(page, [...new Set([...command, ...(first ?? [])])].filter((word) => path.isAbsolute(word)));
        const timed = async (round: number) => {
          if (reading) await (await runInPage(page, reading, round)).dispose();
          return runInPage(page, analysis!, round);
        };
        const outcome = await (await timed(0)).evaluate((outcome) => ({ ...outcome, tables: { ...outcome.tables } }));
        let [total, rounds] = [outcome.seconds, 1];
        while (outcome.seconds < BRIEF && total < 10 * BRIEF) total += await (await timed(rounds++)).evaluate(({ seconds }) => seconds);
        return { ...outcome, seconds: total / rounds };
      }),
    );
  }

  /** Times the whole command, reading and printing included. */
  onCommandLine(command: string[]): Promise<Timed & { output: string }> {
    return this.median(() => {
      const start = performance.now();
      const output = run(COMMAND, command);
      return { output, seconds: (performance.now() - start) / 1000 };
    });
  }

  /** What a command prints, untimed. */
  command(words: string[]): string {
    return run(COMMAND, words);
  }

  /** Runs a script in peers/, which prints JSON with the seconds that the job alone took. */
  peer<T = object>(script: string, ...args: (string | number)[]): Promise<T & Timed> {
    return this.median(() => JSON.parse(python(script, ...args)) as T & Timed);
  }

  /** A file that a script in peers/ writes to the path it is given first, made once. */
  input(name: string, script: string, ...args: (string | number)[]): string {
    const file = path.join(SCRATCH, name);
    if (!existsSync(file)) python(script, file, ...args);
    return file;
  }

  /** Simulated expression: rows drawn around 30 random profiles, with noise. */
  expression(genes: number, samples: number, missing = 0): string {
    return this.input(`expression-${genes}x${samples}-${missing}.tsv`, "expression.py", genes, samples, missing);
  }

  /** Prints a row of a Markdown table, under its header unless that is the last one printed. */
  line(header: string[], cells: string[]): void {
    if (header.join() !== this.header) console.log(`\n| ${header.join(" | ")} |\n|${"---|".repeat(header.length)}`);
    this.header = header.join();
    console.log(`| ${cells.join(" | ")} |`);
  }

  row(job: string, ours: string, peer: string, result: string, target: string, isMet: boolean): void {
    this.line(BESIDE_PEERS, [job, ours, peer, result, target, isMet ? "yes" : "**no**"]);
  }

  /** A row whose target is to be so many times faster than a peer. */
  faster(job: string, ours: Timed & Partial<Sized>, name: string, peer: Timed, times: number): void {
    const ratio = peer.seconds / ours.seconds;
    this.row(job, cost(ours), `${name}: ${time(peer)}`, `${short(ratio)}×`, `${times}×`, ratio >= times);
  }

  skipped(job: string, reason = "needs --data"): void {
    this.line(BESIDE_PEERS, [job, `skipped: ${reason}`, "", "", "", ""]);
  }

  private async watchMemory(): Promise<() => number> {
    if (process.platform !== "linux") return () => NaN;
    const session = await this.browser.newBrowserCDPSession();
    const { processInfo } = await session.send("SystemInfo.getProcessInfo");
    await session.detach();
    const megabytes = (id: number, field: string): number => {
      const status = existsSync(`/proc/${id}`) ? readFileSync(`/proc/${id}/status`, "utf8") : "";
      return (Number(new RegExp(`${field}:\\s*(\\d+)`).exec(status)?.[1] ?? 0) * 1024) / 1e6;
    };
    const renderers = processInfo.filter(({ type, id }) => type === "renderer" && megabytes(id, "VmRSS") > 0);
    // Writing 5 sets a process's recorded peak back to its present size.
    for (const { id } of renderers) writeFileSync(`/proc/${id}/clear_refs`, "5");
    const before = renderers.map(({ id }) => megabytes(id, "VmRSS"));
    return () => Math.max(...renderers.map(({ id }, at) => megabytes(id, "VmHWM") - before[at]));
  }
}

export function saved(name: string, text: string): string {
  const file = path.join(SCRATCH, name);
  writeFileSync(file, text);
  return file;
}

export function short(value: number): string {
  return Number(value.toPrecision(value < 10 ? 2 : 3)).toLocaleString("en", { maximumFractionDigits: 6 });
}

export function time({ seconds }: Timed): string {
  return `${short(seconds)} s`;
}

/** The time, and for a large job the memory. */
export function cost({ seconds, megabytes = 0 }: Timed & Partial<Sized>): string {
  return time({ seconds }) + (megabytes >= LARGE ? `, ${short(megabytes)} MB` : "");
}

function run(program: string, args: string[], env = process.env): string {
  return execFileSync(program, args, { encoding: "utf8", maxBuffer: 2 ** 30, env, stdio: "pipe" });
}

export function python(script: string, ...args: (string | number)[]): string {
  // A peer runs on the fastest kernel for this processor, whatever the shell has pinned.
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith("OPENBLAS_")));
  return run("python3", [path.join(import.meta.dirname, "peers", script), ...args.map(String)], env);
}

/** Puts these files, and no earlier ones, within reach of `runInPage`. */
export async function give(page: Page, files: string[]): Promise<void> {
  await page.evaluate(() => void Object.assign(globalThis, { given: {} }));
  for (const file of files) {
    const input = await page.evaluateHandle(() => Object.assign(document.createElement("input"), { type: "file" }));
    await input.setInputFiles(file);
    await input.evaluate(({ files }, file) => {
      const scope = globalThis as { given?: Record<string, Blob | undefined> };
      scope.given = { ...scope.given, [file]: files?.[0] };
    }, file);
  }
}

/** Each round gives the files new names, so that they and all that follows from them miss the cache. */
export function runInPage(page: Page, analysis: string, round: number, asksFirst = false): Promise<JSHandle<Outcome>> {
  return page.evaluateHandle(
    ([analysis, prefix, asksFirst]) => {
      const given = Object.entries((globalThis as { given?: Record<string, Blob> }).given ?? {});
      const blobs = Object.fromEntries(given.map(([file, blob]) => [prefix + file, blob]));
      return heatweaveRun(analysis.replaceAll('"file":"', `"file":"${prefix}`), blobs, asksFirst);
    },
    [analysis, `run${round}`, asksFirst] as const,
  );
}
