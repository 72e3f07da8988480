// The accuracy of network inference, and of the scorer, on the DREAM challenges and on simulations.

import { createHash } from "node:crypto";
import { readFileSync, readdirSync } from "node:fs";
import path from "node:path";
import { gunzipSync } from "node:zlib";
import { records } from "../../tests/support/app.ts";
import { ROOT } from "../../tests/support/site.ts";
import { type Bench, saved } from "../bench.ts";
import { areas, simulated } from "./inference.ts";

const mean = (values: number[]) => values.reduce((sum, value) => sum + value) / values.length;
const spelled = (values: number[]) => values.map((value) => value.toFixed(3)).join(", ");

/** The AUPR of the default method and of GENIE3. */
function compared(bench: Bench, ...args: string[]): number[] {
  return records(bench.command(["compare", ...args, "--methods=effects,genie3"])).map(({ aupr }) => Number(aupr));
}

function scorer(bench: Bench, folder: string): void {
  const published = records(readFileSync(path.join(folder, "published_scores.tsv")));
  const errors = readdirSync(path.join(folder, "predictions")).map((file) => {
    const [, entry, network] = /^(\w+)_net(\d)/.exec(file) ?? [];
    const expected = published.find((row) => [row.class + row.method, row.class].includes(entry.replace("MI", "Mutual information")));
    const gold = path.join(folder, `net${network}/DREAM5_NetworkInference_GoldStandard_Network${network}.tsv.gz`);
    const found = areas(bench, path.join(folder, "predictions", file), gold);
    return Math.max(...["aupr", "auroc"].map((area) => Math.abs(found[area] - Number(expected?.[`${area}_net${network}`]))));
  });
  const worst = Math.max(...errors);
  bench.row(`AUPR and AUROC of ${errors.length} DREAM5 entries`, "", "as published", `off by at most ${worst.toFixed(4)}`, "0.001", worst <= 0.001);
}

function dream4(bench: Bench, folder: string): void {
  const [winner] = records(readFileSync(path.join(folder, "published_scores.tsv")));
  const published = [1, 2, 3].map((network) => Number(winner[`net${network}`]));
  const found = [1, 2, 3].map((network) => {
    const matrix = path.join(folder, `insilico_size100_${network}_multifactorial.tsv`);
    const gold = path.join(folder, `DREAM4_GoldStandard_InSilico_Size100_multifactorial_${network}.tsv`);
    return compared(bench, matrix, gold, "--transpose", "--rules=dream4");
  });
  const [usual, forest] = [0, 1].map((method) => found.map((auprs) => auprs[method]));
  const worst = Math.max(...forest.map((aupr, at) => Math.abs(aupr - published[at])));
  bench.row("GENIE3's AUPR, DREAM4 networks 1–3", spelled(forest), `published: ${spelled(published)}`, `off by at most ${spelled([worst])}`, "0.015", worst <= 0.015);
  bench.row("The default method's AUPR there", spelled(usual), `GENIE3: mean ${spelled([mean(published)])}`, `mean ${spelled([mean(usual)])}`, "0.26", mean(usual) >= 0.26);
}

function beside(bench: Bench, job: string, [usual, forest]: number[], trees: number): void {
  bench.row(`The default method's AUPR, ${job}`, spelled([usual]), `our GENIE3, ${trees} trees: ${spelled([forest])}`, "", "no lower", usual >= forest);
}

export default function (bench: Bench): void {
  const runs = [201, 202, 203].map((seed) => {
    const [matrix, regulators, gold] = simulated(bench, 150, 20, 300, seed);
    return compared(bench, matrix, gold, "--regulators", regulators, "--trees=300");
  });
  beside(bench, "mean of 3 simulated networks", [0, 1].map((method) => mean(runs.map((auprs) => auprs[method]))), 300);
  if (!bench.data) return bench.skipped("DREAM4 and DREAM5");
  scorer(bench, path.join(bench.data, "dream5"));
  dream4(bench, path.join(bench.data, "dream4"));
  const [matrix, gold, regulators] = [
    "net3_expression_SUBSET_genes_by_conditions.tsv.gz",
    "DREAM5_NetworkInference_GoldStandard_Network3.tsv.gz",
    "net3_transcription_factors.tsv",
  ].map((file) => path.join(bench.data ?? "", "dream5/net3", file));
  besideOthers(bench, "a subset of DREAM5's E. coli", matrix, gold, "--regulators", regulators);
  const compendium = ["expression.tsv.gz", "edges.tsv"].map((file) => path.join(bench.data ?? "", "ecoli_faith", file));
  withKnown(bench, "Faith's E. coli", compendium[0], records(readFileSync(compendium[1])), 0.7);

  const targets = records(gunzipSync(readFileSync(example("regulons/collectri.tsv.gz"))));
  withKnown(bench, "influenza against CollecTRI", example("flu_timecourse/expression.tsv.gz"), targets);
  const counts = path.join(bench.data, "counts/GSE60450_counts.txt.gz");
  steadiness(bench, "Golub's leukaemias", example("golub/expression.tsv.gz"));
  steadiness(bench, "GSE60450's 2,000 most variable genes", counts, ...["expressed", "tmm", "log2", "most-variable=2000"].map((step) => `--step=${step}`));
}

function example(file: string): string {
  return path.join(ROOT, "assets/examples", file);
}

function besideOthers(bench: Bench, job: string, ...args: string[]): void {
  const [usual, ...others] = records(bench.command(["compare", ...args, "--methods=effects,pearson,aracne,clr,lasso,tigress,genie3", "--trees=300"]));
  const [best] = others.sort((a, b) => Number(b.aupr) - Number(a.aupr));
  const [own, theirs] = [usual, best].map(({ aupr }) => Number(aupr));
  bench.row(`The default method's AUPR, ${job}`, own.toFixed(4), `our best other, ${best.ranking}: ${theirs.toFixed(4)}`, "", "no lower", own >= theirs);
}

/** Without known edges, and then on half of the genes with the other half's regulators known. */
function withKnown(bench: Bench, job: string, matrix: string, all: Record<string, string>[], target?: number): void {
  const genes = records(bench.command(["table", matrix])).map(({ gene }) => gene);
  const measured = new Set(genes);
  const edges = all.filter(({ regulator, target }) => measured.has(regulator) && measured.has(target));
  const file = (name: string, some: Record<string, string>[]) => saved(name, some.map(({ regulator, target }) => `${regulator}\t${target}\n`).join(""));
  const sources = [...new Set(edges.map(({ regulator }) => regulator))];
  const list = ["--regulators", saved("sources.txt", sources.join("\n"))];
  besideOthers(bench, job, matrix, file("gold.tsv", edges), ...list);
  const draw = (text: string) => createHash("sha256").update(text).digest().readUInt32BE();
  const splits = ["a", "b", "c"].map((split) => {
    const isKnown = (gene: string) => draw(split + gene) % 2 === 0;
    const known = edges.filter(({ target }) => isKnown(target));
    const hidden = file("hidden.tsv", edges.filter(({ target }) => !isKnown(target)));
    const aupr = (...more: string[]) => records(bench.command(["compare", matrix, hidden, ...list, ...more])).map(({ aupr }) => Number(aupr));
    const invented = known.map(({ target }, at) => ({ regulator: sources[draw(split + at) % sources.length], target }));
    return [...aupr("--known", file("known.tsv", known)), aupr()[0], aupr("--known", file("known.tsv", invented))[0]];
  });
  const [guided, degree, none, misled] = [0, 1, 2, 3].map((at) => mean(splits.map((split) => split[at])));
  const others = `degree: ${spelled([degree])}; none known: ${spelled([none])}`;
  bench.row("The same with half of the genes' regulators known, on the other half; mean of 3 halves", spelled([guided]), others, "", String(target ?? "above the degree"), guided >= (target ?? degree));
  bench.row("The same with false known edges", spelled([misled]), `none known: ${spelled([none])}`, "", "at most 0.01 lower", misled >= none - 0.01);
}

function steadiness(bench: Bench, job: string, ...args: string[]): void {
  const tops = [1, 2, 3, 4].map((seed) => records(bench.command(["infer", ...args, `--seed=${seed}`])).slice(0, 100).map(({ regulator, target }) => `${regulator} ${target}`));
  const shared = tops.slice(1).map((top) => top.filter((edge) => tops[0].includes(edge)).length);
  bench.row(`Its top 100 edges under three other seeds: ${job}`, `${shared.join(", ")} shared`, "", "", "90", Math.min(...shared) >= 90);
}
