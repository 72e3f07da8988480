// The paired airway experiment against R and GSEApy, and false discoveries under shuffled labels.

import { readFileSync } from "node:fs";
import path from "node:path";
import { records } from "../../tests/support/app.ts";
import { ROOT } from "../../tests/support/site.ts";
import { type Bench, saved, short } from "../bench.ts";

const SHUFFLES = 100;

export function correlation(pairs: number[][]): number {
  const finite = pairs.filter((pair) => pair.every(Number.isFinite));
  const mean = (of: (pair: number[]) => number) => finite.reduce((sum, pair) => sum + of(pair), 0) / finite.length;
  const covariance = (a: number, b: number) => mean((pair) => pair[a] * pair[b]) - mean((pair) => pair[a]) * mean((pair) => pair[b]);
  return covariance(0, 1) / Math.sqrt(covariance(0, 0) * covariance(1, 1));
}

const calls = (rows: Record<string, string>[]) => new Set(rows.filter(({ q }) => Number(q) < 0.05).map(({ gene }) => gene));

export default async function (bench: Bench): Promise<void> {
  if (!bench.data) return bench.skipped("Differential expression");
  const counts = path.join(bench.data, "counts/airway_counts.csv.gz");
  const sheet = readFileSync(path.join(bench.data, "counts/airway_samples.csv"), "utf8");
  const rows = records(sheet.replaceAll(",", "\t")).map(({ id, celltype, dex }) => `${id}\t${celltype}\t${dex}\n`);
  const samples = saved("airway.tsv", `sample\tsubject\tgroup\n${rows.join("")}`);
  const command = ["markers", counts, "--join", samples, "--track", "group", "--subject", "subject"];
  for (const [test, name, times] of [["voom", "limma-voom", 5], ["deseq2", "DESeq2", 20]] as const) {
    const ours = await bench.inPage([...command, "--test", test], ["table", counts, "--join", samples]);
    const peer = await bench.peer<{ table: string }>("differential.py", test, counts, samples);
    bench.faster(`Airway, paired, by ${test}`, ours, name, peer, times);
    const [own, theirs] = [ours.tables.markers, peer.table.replaceAll("|", "\t").replaceAll(";", "\n")].map(records);
    const statistics = new Map(own.map(({ gene, t }) => [gene, Number(t)]));
    const agreement = correlation(theirs.map(({ gene, t }) => [Number(t), statistics.get(gene) ?? NaN]));
    const [a, b] = [own, theirs].map(calls);
    const shared = [...a].filter((gene) => b.has(gene)).length / new Set([...a, ...b]).size;
    const result = `r = ${agreement.toFixed(5)}; ${(100 * shared).toFixed(1)}% of the calls shared`;
    bench.row("Its statistics and calls", `${a.size} calls`, `${b.size} calls`, result, "0.999; 99%", agreement > 0.999 && shared >= 0.99);
  }

  const ranks = saved("airway-markers.tsv", bench.command(command));
  const regulators = records(bench.command(["activity", ranks])).map(({ regulator }) => regulator);
  const place = regulators.indexOf("NR3C1") + 1;
  bench.row("The glucocorticoid receptor's place by activity", `${place} of ${regulators.length}`, "", "", "top 3", place >= 1 && place <= 3);
  const sets = path.join(ROOT, "assets/examples/genesets/go_bp.gmt.gz");
  const ours = await bench.inPage(["gsea", ranks, "--sets", sets]);
  const peer = await bench.peer<{ scores: Record<string, number> }>("differential.py", "gsea", ranks, sets);
  bench.faster(`GSEA of that ranking, ${records(ours.tables.gsea).length} GO sets, reading included`, ours, "GSEApy, 1,000 permutations", peer, 100);
  const scores = records(ours.tables.gsea).flatMap(({ set, score }) => (set in peer.scores ? [[Number(score), peer.scores[set]]] : []));
  const alike = correlation(scores);
  bench.row("Its enrichment scores", "", "", `r = ${alike.toFixed(5)} in the ${scores.length} sets of both`, "0.999", alike > 0.999);

  // Under no effect, the share of experiments with any call is the false discovery rate.
  const flu = path.join(ROOT, "assets/examples/flu_timecourse");
  const people = records(readFileSync(`${flu}/samples.tsv`)).map((row) => [row.SampleID, row.Subject]);
  const subjects = [...new Set(people.map(([, subject]) => subject))];
  let [state, withCalls] = [1, 0];
  for (let shuffle = 0; shuffle < SHUFFLES; shuffle++) {
    const order = subjects.map((subject) => ({ subject, key: (state = (state * 48271) % 2147483647) })).sort((a, b) => a.key - b.key);
    const half = order.slice(0, subjects.length >> 1).map(({ subject }) => subject);
    const rows = people.map(([name, subject]) => `${name}\tp${subject}\t${half.includes(subject) ? "a" : "b"}\n`);
    const shuffled = saved("flu-shuffled.tsv", `sample\tperson\tarm\n${rows.join("")}`);
    const found = bench.command(["markers", `${flu}/expression.tsv.gz`, "--join", shuffled, "--track", "arm", "--subject", "person"]);
    withCalls += Number(calls(records(found)).size > 0);
  }
  bench.row("Influenza time course, people's labels shuffled", `any call in ${withCalls} of ${SHUFFLES}`, "", `${short((100 * withCalls) / SHUFFLES)}%`, "5%", withCalls <= 0.05 * SHUFFLES);
}
