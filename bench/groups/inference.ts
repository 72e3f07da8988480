// The speed of network inference at the size of DREAM5's simulated network, and of its drawing.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import { gunzipSync } from "node:zlib";
import { records } from "../../tests/support/app.ts";
import { ROOT } from "../../tests/support/site.ts";
import { type Bench, type Outcome, type Timed, cost, saved, short } from "../bench.ts";
import { correlation } from "./differential.ts";

const [GENES, REGULATORS, SAMPLES] = [1643, 195, 805];
const SIZE = "195 regulators × 1,643 genes × 805 samples";
/** Where a peer would take minutes, both sides get the regulators and this many other genes. */
const FEWER_TARGETS = 300;
/** As in peers/inference.py. */
const TREES = 30;
const EVERY_EDGE = "--most-edges=400000";
const FRAMES = 120;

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

type Edge = [source: string, target: string, score: number];

/** A peer's scores as edges, best first. */
function edgesOf(scores: number[][], names: string[]): Edge[] {
  const edges = scores.flatMap((row, target) => row.map((score, source): Edge => [names[source], names[target], score]));
  return edges.filter(([source, target]) => source !== target).sort((a, b) => b[2] - a[2]);
}

/** Our score and a peer's for each of the peer's edges. */
function paired(ours: Outcome, theirs: Edge[]): number[][] {
  const scores = new Map(records(ours.tables.edges).map((edge) => [`${edge.regulator} ${edge.target}`, Number(edge.score)]));
  return theirs.map(([source, target, score]) => [scores.get(`${source} ${target}`) ?? 0, score]);
}

/** The distance between our scores and a peer's, as a share of the size of the peer's. */
function disagreement(ours: Outcome, theirs: Edge[]): number {
  const pairs = paired(ours, theirs);
  const size = (of: (pair: number[]) => number) => Math.sqrt(pairs.reduce((sum, pair) => sum + of(pair) ** 2, 0));
  return size(([own, other]) => own - other) / size(([, other]) => other);
}

/** A table whose first rows are its regulators, for both sides. */
function contest(bench: Bench, name: string, lines: string[], regulators = REGULATORS) {
  const names = lines.slice(1).map((line) => line.split("\t", 1)[0]);
  const [file, list] = [saved(`${name}.tsv`, lines.join("\n")), saved(`${name}.txt`, names.slice(0, regulators).join("\n"))];
  const theirs = async (script: string, ...first: string[]) => {
    const { seconds, scores } = await bench.peer<{ scores: number[][] }>(script, ...first, file, regulators);
    return { seconds, edges: edgesOf(scores, names) };
  };
  return {
    names,
    infer: (...options: string[]) => bench.inPage(["infer", file, "--regulators", list, ...options], ["table", file]),
    peer: (method: string) => theirs("inference.py", method),
    parmigene: () => theirs("parmigene.py"),
  };
}

/** The influenza example's most variable factors, and its most variable other genes. */
async function onRealData(bench: Bench): Promise<void> {
  const example = (file: string) => path.join(ROOT, "assets/examples", file);
  const factors = new Set(records(gunzipSync(readFileSync(example("regulons/collectri.tsv.gz")))).map(({ regulator }) => regulator));
  const [header, ...rows] = bench.command(["table", example("flu_timecourse/expression.tsv.gz"), "--step=most-variable=3000"]).trimEnd().split("\n");
  const isFactor = (row: string) => Number(factors.has(row.split("\t", 1)[0]));
  const regulators = rows.filter(isFactor).length;
  const flu = contest(bench, "flu-factors", [header, ...rows.toSorted((a, b) => isFactor(b) - isFactor(a)).slice(0, GENES)], regulators);
  const [ours, forests] = [await flu.infer("--method=genie3", `--trees=${TREES}`, EVERY_EDGE), await flu.peer("genie3")];
  bench.faster(`GENIE3, influenza, ${regulators} regulators × 1,643 genes × 252 samples, ${TREES} trees`, ours, "scikit-learn", forests, 5);
  const again = new Map((await flu.peer("genie3")).edges.map(([source, target, score]) => [`${source} ${target}`, score]));
  const chance = correlation(forests.edges.map(([source, target, score]) => [again.get(`${source} ${target}`) ?? NaN, score]));
  const alike = correlation(paired(ours, forests.edges));
  assert.ok(alike > 0.5, "Two forests differ by chance alone");
  bench.row("Its scores against the peer's", `r = ${alike.toFixed(3)}`, `another seed: r = ${chance.toFixed(3)}`, "", "within 0.01", alike > chance - 0.01);
}

async function methods(bench: Bench): Promise<void> {
  const [matrix, , gold] = simulated(bench, GENES, REGULATORS, SAMPLES);
  const lines = bench.command(["table", matrix]).trimEnd().split("\n");
  const { infer, peer, names } = contest(bench, "whole", lines);
  const part = contest(bench, "part", [...lines.slice(0, 1 + REGULATORS), ...lines.slice(-FEWER_TARGETS)]);

  // parmigene estimates the information in another way, so the numbers are checked against NumPy.
  const regulators = new Set(names.slice(0, REGULATORS));
  const intoOthers = (edges: Edge[]) => edges.filter(([, target]) => !regulators.has(target));
  const partitioned = await part.peer("information");
  const exact = intoOthers(partitioned.edges);
  const information = await part.infer("--method=information", EVERY_EDGE);
  assert.ok(disagreement(information, exact) < 0.02);
  const [aracne, neighbours] = [await part.infer("--method=aracne"), await part.parmigene()];
  const kept = new Set(records(aracne.tables.edges).map((edge) => `${edge.regulator} ${edge.target}`));
  assert.ok(disagreement(aracne, exact.filter(([source, target]) => kept.has(`${source} ${target}`))) < 0.02);
  assert.ok(correlation(paired(information, intoOthers(neighbours.edges))) > 0.5);
  bench.faster("ARACNe, simulated, 195 regulators × 495 genes × 805 samples", aracne, "R parmigene, information alone", neighbours, 10);
  bench.faster("The same", aracne, "our own NumPy, information alone", partitioned, 10);

  const ours = await part.infer("--method=genie3", `--trees=${TREES}`, EVERY_EDGE);
  const forests = await part.peer("genie3");
  bench.faster(`GENIE3, that size, ${TREES} trees`, ours, "scikit-learn", forests, 5);
  const targets = new Set(names.slice(-FEWER_TARGETS));
  const intoTargets = (name: string, text: string) => saved(name, text.split("\n").filter((line) => targets.has(line.split("\t")[1])).join("\n"));
  const known = intoTargets("forest-gold.tsv", readFileSync(gold, "utf8"));
  const [own, theirs] = [ours.tables.edges, forests.edges.map((edge) => edge.join("\t")).join("\n")].map(
    (ranking) => areas(bench, intoTargets("forest-ranking.tsv", ranking), known).aupr,
  );
  bench.row("Its AUPR", own.toFixed(3), theirs.toFixed(3), (own - theirs).toFixed(3), "no more than 0.005 lower", own > theirs - 0.005);

  const [lasso, validated] = [await infer("--method=lasso"), await peer("lasso")];
  assert.ok(disagreement(lasso, validated.edges) < 0.1);
  bench.faster(`Lasso, 30 penalties and five folds, simulated, ${SIZE}`, lasso, "scikit-learn lasso_path, on shared Gram matrices", validated, 5);

  const [tigress, lars] = [await infer("--method=tigress"), await peer("tigress")];
  assert.ok(disagreement(tigress, lars.edges) < 0.25);
  bench.faster("TIGRESS, that size", tigress, "scikit-learn lars_path", lars, 5);

  const usual = await infer();
  bench.row("The default method, that size", cost(usual), "", `AUPR ${areas(bench, saved("default.tsv", usual.tables.edges), gold).aupr.toFixed(3)}`, "seconds", usual.seconds < 10);
  const genome = bench.expression(20000, 100);
  const all = await bench.inPage(["infer", genome], ["table", genome]);
  const found = records(all.tables.edges).length;
  bench.row("The default method, 20,000 × 100, no list of regulators", cost(all), "a full matrix takes 1.6 GB", `${found.toLocaleString("en")} edges`, "its best 100,000", found === 100_000);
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
  await onRealData(bench);
  await methods(bench);
  const rate = FRAMES / (await bench.median(() => panAndZoom(bench))).seconds;
  bench.row("Pan and zoom, 17,000 nodes and 68,000 edges", `${short(rate)} frames a second`, "", "", "30", rate >= 30);
}
