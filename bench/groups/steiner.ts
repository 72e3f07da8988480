// Prize-collecting Steiner trees: the first answer's speed, and the final answer's quality.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { records } from "../../tests/support/app.ts";
import { type Bench, time } from "../bench.ts";
import { network } from "./graph.ts";

function statistic(summary: string, name: string): number {
  return Number(records(summary).find((row) => row.statistic === name)?.value);
}

async function firstAnswer(bench: Bench): Promise<void> {
  const job = "Prize-collecting Steiner tree, first answer, 250,000 edges and 500 hits";
  if (spawnSync(process.env.PCST_PYTHON ?? "python3", ["-c", "import pcst_fast"]).status !== 0) {
    return bench.skipped(job, "needs pcst_fast");
  }
  const file = network(bench, 17_000, 250_000);
  const prizes = bench.input("prizes-500.tsv", "network.py", 17_000, 250_000, 500);
  const settings = ["--one-tree", "--beta", "1", "--hub-penalty", "0", "--effort", "0"];
  const ours = await bench.inPage(["steiner", file, "--prizes", prizes, ...settings], ["network", file]);
  const peer = await bench.peer<{ objective: number }>("steiner.py", file, prizes);
  const objective = statistic(ours.tables.summary, "objective");
  assert.ok(objective <= 1.005 * peer.objective, `Objective ${objective} against ${peer.objective}`);
  bench.faster(job, ours, "pcst_fast", peer, 2);
}

export default async function (bench: Bench): Promise<void> {
  await firstAnswer(bench);
  if (!bench.data) return bench.skipped("Excess over the optimum, DIMACS Steiner sets");
  const folder = path.resolve(bench.data, "pcst");
  const instances = records(readFileSync(path.join(folder, "optima.tsv")));
  for (const set of new Set(instances.map((instance) => instance.set))) {
    const solved = [];
    for (const { instance, optimum } of instances.filter((instance) => instance.set === set)) {
      const plain = path.join(folder, set, `${instance}.stp`);
      const file = existsSync(plain) ? plain : `${plain}.gz`;
      const { output, seconds } = await bench.once.onCommandLine(["steiner", file, "--print", "summary"]);
      const [objective, bound] = ["objective", "lower_bound"].map((name) => statistic(output, name) / Number(optimum));
      assert.ok(bound <= 1 + 1e-6 && objective >= 1 - 1e-6, `${instance} does not bracket its optimum`);
      solved.push({ file, seconds, excess: 100 * Math.max(0, objective - 1), isProven: bound === objective });
    }
    const mean = solved.reduce((sum, { excess }) => sum + excess, 0) / solved.length;
    const slowest = await bench.inPage(["steiner", solved.sort((a, b) => b.seconds - a.seconds)[0].file]);
    const proven = `${solved.filter(({ isProven }) => isProven).length} proven best`;
    const job = `Mean excess over the optimum, the ${solved.length} DIMACS instances of ${set}`;
    const isMet = mean <= 0.3 && slowest.seconds <= 2;
    bench.row(job, `the slowest in ${time(slowest)}`, "", `${mean.toFixed(3)}%, ${proven}`, "0.3%, in 2 s each", isMet);
  }
}
