// The main job: a Pearson and average-linkage tree.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import { records } from "../../tests/support/app.ts";
import { ROOT } from "../../tests/support/site.ts";
import { type Bench, cost, saved, short } from "../bench.ts";
import { morpheusTree } from "../morpheus.ts";

const REAL = [
  ["12,625 probes × 128 leukaemias", "all_chiaretti"],
  ["4,919 genes × 295 breast tumours", "breast_nki295"],
  ["3,833 genes × 414 lymphomas", "dlbcl_lenz"],
  ["4,147 genes × 252 influenza samples", "flu_timecourse"],
];

/** Trees are compared by the sum of their heights. */
export function assertSameTree(tree: string, heights: number, tolerance = 1e-5): void {
  const sum = records(tree).reduce((sum, merge) => sum + Number(merge.height), 0);
  assert.ok(Math.abs(sum / heights - 1) < tolerance, `Heights sum to ${sum}, and the peer's to ${heights}`);
}

/** The peer's time in single precision, once our tree is found to be its tree in double. */
export async function fastcluster(bench: Bench, ours: string, file: string, metric: string, linkage: string, tolerance?: number) {
  const exact = await bench.once.peer<{ heights: number }>("tree.py", file, metric, linkage, "float64");
  assertSameTree(ours, exact.heights, tolerance);
  return { ...(await bench.peer<{ name: string }>("tree.py", file, metric, linkage, "float32")), heights: exact.heights };
}

/** The values of a simulated table. */
export function rowsOf(file: string): number[][] {
  const lines = readFileSync(file, "utf8").trim().split("\n").slice(1);
  return lines.map((line) => line.split("\t").slice(1).map(Number));
}

/** Where no peer can run: heights never fall, and each is the mean of 1 − r between its two sides. */
function assertTrueHeights(tree: string, file: string): void {
  const nodes = rowsOf(file).map((row) => {
    const mean = row.reduce((sum, value) => sum + value) / row.length;
    const length = Math.hypot(...row.map((value) => value - mean));
    return { size: 1, sum: row.map((value) => (value - mean) / length) };
  });
  const leaves = nodes.length;
  let last = 0;
  for (const { left, right, height } of records(tree)) {
    const [a, b] = [nodes[+left], nodes[+right]];
    const expected = 1 - a.sum.reduce((sum, value, at) => sum + value * b.sum[at], 0) / (a.size * b.size);
    assert.ok(+height >= last && Math.abs(+height - expected) < 1e-5, `A height of ${height} should be ${expected}`);
    nodes.push({ size: a.size + b.size, sum: a.sum.map((value, at) => value + b.sum[at]) });
    last = +height;
  }
  assert.equal(nodes.at(-1)?.size, leaves);
}

export default async function (bench: Bench): Promise<void> {
  const tree = async (file: string, linkage = "average") => {
    const outcome = await bench.inPage(["tree", file, "--linkage", linkage], ["table", file]);
    return { ...outcome, merges: outcome.tables["gene-tree"] };
  };

  for (const [name, example] of REAL) {
    const file = path.join(ROOT, "assets/examples", example, "expression.tsv.gz");
    for (const linkage of ["average", "complete"]) {
      const ours = await tree(file, linkage);
      const peer = await fastcluster(bench, ours.merges, file, "pearson", linkage);
      bench.faster(`Pearson and ${linkage} tree of ${name}`, ours, peer.name, peer, 2);
    }
  }

  const small = bench.expression(5000, 100);
  const [ours, morpheus] = [await tree(small), await morpheusTree(bench, small)];
  assertSameTree(ours.merges, morpheus.heights);
  const native = await fastcluster(bench, ours.merges, small, "pearson", "average");
  bench.faster("Pearson and average tree, simulated, 5,000 × 100", ours, native.name, native, 2);
  bench.faster("The same", ours, "Morpheus", morpheus, 100);

  const drawn = await bench.median(() =>
    bench.inTab(async (app) => {
      const start = performance.now();
      await app.open(small);
      await app.page.waitForFunction(() => document.querySelector('[aria-label*="5,000 genes by 100 samples, clustered"]'));
      return { seconds: (performance.now() - start) / 1000 };
    }),
  );
  bench.faster("The same, from opening the file to the drawn heat map", drawn, "Morpheus, tree alone", morpheus, 30);

  const medium = bench.expression(20000, 100);
  const large = await tree(medium);
  const peer = await fastcluster(bench, large.merges, medium, "pearson", "average");
  bench.faster("The same tree, 20,000 × 100", large, "BLAS and fastcluster", peer, 3);
  bench.row("Its memory", `${short(large.megabytes)} MB`, "", "", "150 MB", large.megabytes <= 150);
  const command = await bench.onCommandLine(["tree", medium, "--print", "gene-tree"]);
  assertSameTree(command.output, peer.heights);
  bench.faster("The same on the command line, reading included", command, "BLAS and fastcluster", peer, 3);

  const whole = bench.expression(30000, 50);
  const gapped = saved("one-missing.tsv", readFileSync(whole, "utf8").replace(/\t[^\t]+\n$/, "\tNA\n"));
  const [without, withGap] = [await tree(whole), await tree(gapped)];
  const growth = Math.max(withGap.seconds / without.seconds, withGap.megabytes / without.megabytes);
  bench.row("The same tree, 30,000 × 50, one value missing", cost(withGap), `ours with none missing: ${cost(without)}`, `${short(growth)} times the cost`, "at most 1.5", growth <= 1.5);

  const genome = bench.expression(60000, 100);
  const huge = await tree(genome);
  assertTrueHeights(huge.merges, genome);
  bench.row("The same tree, 60,000 × 100", cost(huge), "its matrix would take 14 GB", "", "400 MB", huge.megabytes <= 400);
}
