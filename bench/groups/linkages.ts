// Every metric and every linkage, once without missing values and once with them.

import { spawnSync } from "node:child_process";
import type { Bench } from "../bench.ts";
import { assertSameTree, fastcluster } from "./tree.ts";

const [GENES, MISSING] = [10000, 0.05];
/** The rows that both sides get where the peer would take many minutes over all. */
const [SPEARMAN_ROWS, DIVISIVE_ROWS] = [2000, 600];

const JOBS: [metric: string, linkage: string, missing: number][] = [
  ["pearson", "complete", 0],
  ["euclidean", "centroid", 0],
  ["absolute-pearson", "average", 0],
  ["uncentred", "single", 0],
  ["spearman", "ward", 0],
  ["manhattan", "average", 0],
  ["pearson", "average", MISSING],
  ["euclidean", "ward", MISSING],
  ["absolute-pearson", "complete", MISSING],
  ["uncentred", "centroid", MISSING],
  ["manhattan", "single", MISSING],
  ["spearman", "average", MISSING],
];

function tree(bench: Bench, file: string, metric: string, linkage: string) {
  return bench.inPage(["tree", file, "--metric", metric, "--linkage", linkage], ["table", file]);
}

/** fastcluster does not divide, and R's time grows too fast for 10,000 rows. */
async function divisive(bench: Bench): Promise<void> {
  const job = `Divisive tree, ${DIVISIVE_ROWS} × 100, ${100 * MISSING}% missing`;
  if (spawnSync("Rscript", ["-e", "library(cluster)"]).status !== 0) return bench.skipped(job, "needs R");
  const file = bench.expression(DIVISIVE_ROWS, 100, MISSING);
  const ours = await tree(bench, file, "euclidean", "divisive");
  const peer = await bench.peer<{ objective: number }>("cluster.py", file, "divisive");
  assertSameTree(ours.tables["gene-tree"], peer.objective);
  bench.faster(job, ours, "R cluster", peer, 2);
}

export default async function (bench: Bench): Promise<void> {
  for (const [metric, linkage, missing] of JOBS) {
    const reranks = metric === "spearman" && missing > 0;
    const genes = reranks ? SPEARMAN_ROWS : GENES;
    const file = bench.expression(genes, 100, missing);
    const ours = await tree(bench, file, metric, linkage);
    // Whole ranks tie, and ties allow several right trees.
    const peer = await fastcluster(bench, ours.tables["gene-tree"], file, metric, linkage, metric === "spearman" && !reranks ? 1e-3 : 1e-5);
    const gaps = missing > 0 ? `, ${100 * missing}% missing` : "";
    bench.faster(`Tree by ${metric} and ${linkage}, ${genes.toLocaleString("en")} × 100${gaps}`, ours, peer.name, peer, 2);
  }
  await divisive(bench);
}
