// Every reader, analysis and export at a tenth of a usual size, at that size and at ten times it,
// in the page and on the command line. Each is run once. "asks: 40" is a job that the page expects to
// take 40 s, and so holds for the Run button.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { globSync } from "node:fs";
import path from "node:path";
import { type Bench, short } from "../bench.ts";
import { WORKSPACES } from "../sizes/exports.ts";
import { ANALYSES, type Job, READERS } from "../sizes/jobs.ts";
import { CAP, type Run, Tab, excerpt, longestPause, onCommandLine, visit } from "../sizes/measure.ts";

const COLUMNS = ["Usual size", "Page, s: ÷10, usual, ×10", "Command, s: ÷10, usual, ×10", "Command, MB", "Pause, ms"];

function sizes(usual: string): number[] {
  return [0.1, 1, 10].map((scale) => scale * parseInt(usual));
}

function spelled(command: string, size: number, folder: string): string[] {
  const input = (_: string, shape: string, fixed?: string) => path.join(folder, shape + (fixed ?? `-${size}`));
  return command.split(" ").map((word) => (word === "N" ? String(size) : word.replace(/^\{(\w+)(-\d+)?\}$/, input)));
}

function assertEverySubcommandIsTimed(bench: Bench): void {
  const listed = bench.command(["-h"]).split("Commands:")[1].split("Options:")[0];
  const actions = WORKSPACES.flatMap(({ actions }) => actions);
  const timed = [...READERS, ...ANALYSES, ...actions].map(([, , command]) => command?.split(" ")[0]);
  const missing = listed.match(/(?<=^ {2})[a-z-]+/gm)!.filter((name) => name !== "help" && !timed.includes(name));
  assert.deepEqual(missing, [], "These subcommands have no row in bench/sizes");
}

/** The folder of all the inputs, made once. */
function inputs(bench: Bench): string {
  const jobs = [...READERS, ...ANALYSES, ...WORKSPACES.map(({ shape, usual }): Job => ["", usual, `{${shape}}`])];
  const words = jobs.flatMap(([, usual, command]) => sizes(usual).flatMap((size) => spelled(command, size, "/")));
  const names = [...new Set(words.filter((word) => path.isAbsolute(word)))].map((file) => path.basename(file)).sort();
  return bench.input(`sizes-${createHash("sha1").update(names.join()).digest("hex").slice(0, 8)}`, "shapes.py", ...names);
}

/**
 * Logarithms and exponentials may differ in their last digit between a browser and the system, which
 * lets rows that tie in some measure change places. Nothing else may differ.
 */
function assertAgree(job: string, { output: page }: Run, { output: command }: Run): void {
  if (!page || !command) return;
  assert.deepEqual([page.rows, page.cells], [command.rows, command.cells], `${job}: the tables' sizes differ`);
  const isClose = (a: string, b: string) => a === b || Math.abs(+a - +b) <= 1e-5 * Math.abs(+a) + 1e-12;
  const isAlike = (row: string[], other: string[]) => row.length === other.length && row.every((cell, at) => isClose(cell, other[at]));
  const isTied = (row: string[], other: string[]) => row.some((cell, at) => +cell % 1 && isClose(cell, other[at]));
  const unmatched = new Set(command.corners);
  for (const [at, row] of page.corners.entries()) {
    const there: string[] = command.corners[at];
    const nearby: string[][] = isTied(row, there) ? [there, ...command.corners.slice(Math.max(0, at - 2), at + 3)] : [there];
    const match = nearby.find((other) => unmatched.has(other) && isAlike(row, other));
    assert.ok(match, `${job}: the page has ${row} where the command has ${there}`);
    unmatched.delete(match);
  }
}

/** The memory and the pause are the greatest of the three sizes'. */
function report(bench: Bench, kind: string, name: string, usual: string, page: Run[], command: Run[]): void {
  const shown = ({ time }: Run) => (typeof time === "string" ? `*${time}*` : time < 0.1 ? time.toFixed(2) : short(time));
  const greatest = (values: (number | undefined)[]) => Math.max(0, ...values.map((value) => value ?? 0));
  const [megabytes, pause] = [greatest(command.map((run) => run.megabytes)), greatest(page.map((run) => run.pause))];
  bench.line(
    [kind, ...COLUMNS],
    [
      name,
      usual.replace(/^\d+/, (size) => Number(size).toLocaleString("en")),
      ...[page, command].map((runs) => runs.map(shown).join(", ")),
      megabytes ? megabytes.toFixed() : "",
      pause ? pause.toFixed() : "< 50",
    ],
  );
}

async function timeJobs(bench: Bench, kind: string, jobs: Job[], folder: string): Promise<void> {
  const tab = new Tab(bench);
  for (const [name, usual, command] of jobs) {
    const [page, line]: Run[][] = [[], []];
    let agrees = true;
    for (const size of sizes(usual)) {
      const words = spelled(command, size, folder);
      const inPage = await tab.run(words);
      const isHopeless = Number(/asks: (\d+)/.exec(String(inPage.time))?.[1]) > 3 * CAP;
      page.push(inPage);
      line.push(isHopeless ? { time: "not run" } : onCommandLine(words));
      try {
        assertAgree(words.join(" "), inPage, line.at(-1)!);
      } catch (error) {
        console.error(String(error));
        [agrees, process.exitCode] = [false, 1];
      }
    }
    report(bench, kind, agrees ? name : `${name}, **answers differ**`, usual, page, line);
  }
  await tab.close();
}

async function timeExports(bench: Bench, folder: string): Promise<void> {
  for (const { shape, usual, actions } of WORKSPACES) {
    const rows = actions.map((): Run[][] => [[], []]);
    for (const size of sizes(usual)) {
      const [app, file] = [await visit(bench), path.join(folder, `${shape}-${size}`)];
      for (const [at, [name, act, command]] of actions.entries()) {
        const [page, line] = rows[at];
        const start = performance.now();
        const saved = await act(app, file);
        const time = (performance.now() - start) / 1000;
        page.push({ time, pause: await longestPause(app.page), output: command && saved instanceof Buffer ? excerpt({ tables: { saved: saved.toString() } }) : undefined });
        if (!command) continue;
        line.push(onCommandLine(command.split(" ").flatMap((word) => (word === "FILE" ? file : word.endsWith("*") ? globSync(word).sort() : word))));
        assertAgree(name, page.at(-1)!, line.at(-1)!);
      }
      await app.page.context().close();
      assert.deepEqual(app.faults, []);
    }
    actions.forEach(([name], at) => name && report(bench, "Opening and saving", name, usual, rows[at][0], rows[at][1]));
  }
}

export default async function (bench: Bench): Promise<void> {
  assertEverySubcommandIsTimed(bench);
  const folder = inputs(bench);
  const named = ([variant, usual, command]: Job): Job => [`\`${command.split(" ")[0]}\` ${variant}`.trim(), usual, command];
  await timeJobs(bench, "Reader", READERS, folder);
  await timeJobs(bench, "Analysis", ANALYSES.map(named), folder);
  await timeExports(bench, folder);
}
