// UMAP against umap-learn, Leiden against igraph and Seurat, and a large file of cells.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import { records } from "../../tests/support/app.ts";
import { type Bench, cost, saved } from "../bench.ts";
import { adjustedRand, column, network } from "./graph.ts";

async function umap(bench: Bench, job: string, file: string, side: "rows" | "columns"): Promise<void> {
  const read = side === "rows" ? [file, "--transpose"] : [file];
  const ours = await bench.inPage(["umap", ...read, "--of=samples"], ["table", ...read]);
  const peer = await bench.peer<{ ours: number; theirs: number }>("maps.py", file, side, saved("map.tsv", ours.tables.umap));
  bench.faster(job, ours, "scikit-learn and umap-learn", peer, 2);
  bench.row("Its trustworthiness", peer.ours.toFixed(4), peer.theirs.toFixed(4), "", "no lower", peer.ours >= peer.theirs);
}

async function leiden(bench: Bench, job: string, file: string): Promise<void> {
  const ours = await bench.inPage(["modules", file, "--method=leiden"], ["network", file]);
  const peer = await bench.peer<{ modularity: number }>("graph.py", file, "leiden");
  bench.faster(job, ours, "igraph", peer, 2);
  const [labels, strengths] = [column(ours, "clusters", "cluster"), new Map<number, number>()];
  let [inside, total] = [0, 0];
  for (const [a, b, weight] of readFileSync(file, "utf8").trim().split("\n").map((line) => line.split("\t"))) {
    for (const end of [a, b]) strengths.set(labels[end], (strengths.get(labels[end]) ?? 0) + Number(weight));
    [inside, total] = [inside + (labels[a] === labels[b] ? Number(weight) : 0), total + Number(weight)];
  }
  const modularity = [...strengths.values()].reduce((rest, strength) => rest - (strength / total / 2) ** 2, inside / total);
  bench.row("Its modularity", modularity.toFixed(4), peer.modularity.toFixed(4), "", "at most 0.002 lower", modularity >= peer.modularity - 0.002);
}

function likeSeurat(bench: Bench, folder: string): void {
  const seurat = records(readFileSync(path.join(folder, "pbmc3k_cells.tsv"))).map((cell) => [cell.rownames, Number(cell.seurat_clusters)]);
  for (const [settings, options, target] of [["by default", [], 0.7], ["with Seurat's settings", ["--scale-genes", "--components=10", "--resolution=0.5"], 0.85]] as const) {
    const ours = records(bench.command(["leiden", path.join(folder, "pbmc3k_2000genes.tsv.gz"), "--of=samples", ...options]));
    const index = adjustedRand(Object.fromEntries(ours.map(({ name, cluster }) => [name, Number(cluster)])), Object.fromEntries(seurat));
    bench.row(`Leiden's clusters of those cells, ${settings}`, "", "Seurat", `adjusted Rand index ${index.toFixed(2)}`, `${target}`, index >= target);
  }
}

async function largeFile(bench: Bench): Promise<void> {
  const file = bench.input("cells.h5ad", "cells.py", 100_000, 20_000);
  for (const [job, option, columns] of [["summed by donor and kind", "--sum-by=donor+kind", 96], ["on their variable genes", "--cells=variable", 100_000]] as const) {
    const ours = await bench.once.inPage(["distributions", file, option]);
    assert.equal(records(Object.values(ours.tables)[0]).length, columns);
    bench.row(`100,000 cells × 20,000 genes from h5ad, ${job}`, cost(ours), "", "", "2,000 MB", ours.megabytes <= 2000);
  }
}

export default async function (bench: Bench): Promise<void> {
  const job = "PCA, neighbours and UMAP of 2,638 blood cells × 2,000 genes";
  if (bench.data) {
    await umap(bench, job, path.join(bench.data, "cells/pbmc3k_2000genes.tsv.gz"), "columns");
    likeSeurat(bench, path.join(bench.data, "cells"));
  } else bench.skipped(job);
  await umap(bench.once, "The same of 20,000 simulated samples × 100", bench.expression(20_000, 100), "rows");
  await leiden(bench, "Leiden, 17,000 nodes and 250,000 edges", network(bench, 17_000, 250_000));
  await largeFile(bench);
}
