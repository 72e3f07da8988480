// The speed of network inference at the size of DREAM5's simulated network, and of its drawing.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { records } from "../../tests/support/app.ts";
import { type Bench, type Outcome, SCRATCH, type Timed, cost, short } from "../bench.ts";

const [GENES, REGULATORS, SAMPLES] = [1643, 195, 805];
const SIZE = "195 regulators × 1,643 genes × 805 samples";
/** GENIE3 and its peer both run on this many of the targets, with `TREES` of peers/inference.py. */
const [FOREST_TARGETS, TREES] = [300, 30];
const FRAMES = 120;

export function saved(name: string, text: string): string {
  const file = path.join(SCRATCH, name);
  writeFileSync(file, text);
  return file;
}

/** The matrix, the list of regulators and the gold standard of a simulation. */
export function simulated(bench: Bench, genes: number, regulators: number, samples: number, seed = 1): string[] {
  const settings = Object.entries({ genes, regulators, samples, seed }).map(([name, value]) => `--${name}=${value}`);
  return ["matrix", "regulators", "gold-standard"].map((table) =>
    saved(`${table}${settings.join("")}.tsv`, bench.command(["simulate", ...settings, "--print", table])),
  );
}

export function areas(bench: Bench, ranking: string, gold: string, rules = "dream5"): Record<string, number> {
  const rows = records(bench.command(["score", ranking, gold, "--rules", rules]));
  return Object.fromEntries(rows.map(({ statistic, value }) => [statistic, Number(value)]));
}

/** A peer's scores as edges, best first. They are for the last of the genes. */
function edgesOf(scores: number[][], names: string[]): [string, string, number][] {
  const targets = names.slice(-scores.length);
  const edges = scores.flatMap((row, at) => row.map((score, source): [string, string, number] => [names[source], targets[at], score]));
  return edges.sort((a, b) => b[2] - a[2]);
}

/** The distance between our scores and a peer's, as a share of the size of the peer's. */
function disagreement(ours: Outcome, theirs: [string, string, number][]): number {
  const scores = new Map(records(ours.tables.edges).map((edge) => [`${edge.regulator} ${edge.target}`, Number(edge.score)]));
  const size = (of: (edge: [string, string, number]) => number) => Math.sqrt(theirs.reduce((sum, edge) => sum + of(edge) ** 2, 0));
  return size(([source, target, score]) => (scores.get(`${source} ${target}`) ?? 0) - score) / size((edge) => edge[2]);
}

async function methods(bench: Bench): Promise<void> {
  const [matrix, regulators, gold] = simulated(bench, GENES, REGULATORS, SAMPLES);
  const lines = bench.command(["table", matrix]).trimEnd().split("\n");
  const names = lines.slice(1).map((line) => line.split("\t", 1)[0]);
  const infer = (file: string, ...options: string[]) => bench.inPage(["infer", file, "--regulators", regulators, ...options], ["table", file]);
  const peer = async (method: string, sample: number, all = GENES) => {
    const { seconds, scores } = await bench.peer<{ scores: number[][] }>("inference.py", method, matrix, REGULATORS, sample);
    return { seconds: (seconds * all) / sample, edges: edgesOf(scores, names) };
  };
  const everyEdge = "--most-edges=400000";

  const numpy = await peer("information", 400, GENES - REGULATORS / 2);
  const information = await bench.once.inPage(["infer", matrix, "--regulators", regulators, "--method=information", everyEdge]);
  assert.ok(disagreement(information, numpy.edges) < 0.02);
  const aracne = await infer(matrix, "--method=aracne");
  const kept = new Set(records(aracne.tables.edges).map((edge) => `${edge.regulator} ${edge.target}`));
  assert.ok(disagreement(aracne, numpy.edges.filter(([source, target]) => kept.has(`${source} ${target}`))) < 0.02);
  bench.faster(`ARACNe, ${SIZE}`, aracne, "NumPy, information alone, scaled from 400 genes", numpy, 10);

  const [lasso, validated] = [await infer(matrix, "--method=lasso"), await peer("lasso", 120)];
  assert.ok(disagreement(lasso, validated.edges) < 0.1);
  bench.faster("Lasso with five-fold validation, that size", lasso, "scikit-learn LassoCV, scaled from 120 genes", validated, 5);
  bench.faster("The same", lasso, "one lasso_path a gene with no validation, scaled", await peer("lasso-path", 120), 5);

  const [tigress, lars] = [await infer(matrix, "--method=tigress"), await peer("tigress", 24)];
  assert.ok(disagreement(tigress, lars.edges) < 0.25);
  bench.faster("TIGRESS, that size", tigress, "scikit-learn lars_path, scaled from 24 genes", lars, 5);

  const part = saved("forest.tsv", [...lines.slice(0, 1 + REGULATORS), ...lines.slice(-FOREST_TARGETS)].join("\n"));
  const ours = await infer(part, "--method=genie3", `--trees=${TREES}`, everyEdge);
  const forests = await peer("genie3", FOREST_TARGETS, REGULATORS + FOREST_TARGETS);
  bench.faster(`GENIE3, 495 of those targets, ${TREES} trees`, ours, "scikit-learn, scaled from 300 genes", forests, 5);
  const targets = new Set(names.slice(-FOREST_TARGETS));
  const intoTargets = (name: string, text: string) => saved(name, text.split("\n").filter((line) => targets.has(line.split("\t")[1])).join("\n"));
  const known = intoTargets("forest-gold.tsv", readFileSync(gold, "utf8"));
  const [own, theirs] = [ours.tables.edges, forests.edges.map((edge) => edge.join("\t")).join("\n")].map(
    (ranking) => areas(bench, intoTargets("forest-ranking.tsv", ranking), known).aupr,
  );
  bench.row("Its AUPR on those 300", own.toFixed(3), theirs.toFixed(3), (own - theirs).toFixed(3), "no more than 0.005 lower", own > theirs - 0.005);

  const usual = await infer(matrix);
  bench.row("The default method, that size", cost(usual), "", `AUPR ${areas(bench, saved("default.tsv", usual.tables.edges), gold).aupr.toFixed(3)}`, "seconds", usual.seconds < 10);
  const genome = bench.expression(20000, 100);
  const all = await bench.inPage(["infer", genome], ["table", genome]);
  assert.equal(records(all.tables.edges).length, 100_000);
  bench.row("The default method, 20,000 × 100, no list of regulators", cost(all), "a full matrix takes 1.6 GB", "", "runs", true);
}

/** Pans and zooms a random graph, whose long edges are the hardest to draw. */
function panAndZoom(bench: Bench): Promise<Timed> {
  return bench.inTab(async (app) => {
    await app.goTo("Regulation");
    await app.choose("Method", "pearson");
    await app.open(bench.input("noise.tsv", "noise.py", 17000, 20));
    await app.page.getByText("17,000 genes × 20 samples").waitFor();
    await app.settled();
    await app.control("Threshold: edges shown").fill("68000");
    const network = await app.figure(/68,000 edges/);
    await app.settled();
    return network.evaluate(async (canvas: HTMLCanvasElement, frames) => {
      const keys = ["+", "ArrowLeft", "+", "ArrowUp", "ArrowRight", "-", "ArrowDown", "-"];
      const press = (key: string) => {
        canvas.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
        return new Promise(requestAnimationFrame);
      };
      const start = performance.now();
      for (let frame = 0; frame < frames; frame += 1) await press(keys[frame % keys.length]);
      const [seconds, before] = [(performance.now() - start) / 1000, canvas.toDataURL()];
      for (const key of keys.slice(0, 3)) await press(key);
      if (canvas.toDataURL() === before) throw new Error("The network did not move");
      return { seconds };
    }, FRAMES);
  });
}

export default async function (bench: Bench): Promise<void> {
  await methods(bench);
  const rate = FRAMES / (await bench.median(() => panAndZoom(bench))).seconds;
  bench.row("Pan and zoom, 17,000 nodes and 68,000 edges", `${short(rate)} frames a second`, "", "", "30", rate >= 30);
}
