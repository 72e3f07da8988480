// Bayesian networks against pgmpy, and PARADIGM at full size.

import assert from "node:assert/strict";
import path from "node:path";
import { records } from "../../tests/support/app.ts";
import { ROOT } from "../../tests/support/site.ts";
import { type Bench, type Outcome, cost, short } from "../bench.ts";

const example = (file: string) => path.join(ROOT, "assets/examples", file);

function statistics(outcome: Outcome): Record<string, number> {
  return Object.fromEntries(records(outcome.tables.statistics).map(({ statistic, value }) => [statistic, Number(value)]));
}

async function alarm(bench: Bench): Promise<void> {
  const [file, given] = [example("bif/alarm.bif"), ["BP=LOW", "HRBP=HIGH", "SAO2=LOW"]];
  const ours = await bench.inPage(["query", file, ...given.flatMap((one) => ["--given", one])], ["query", file]);
  const peer = await bench.peer<{ first_states: Record<string, number> }>("bayesian.py", "query", file, ...given);
  const rows = records(ours.tables.posteriors);
  for (const [node, chance] of Object.entries(peer.first_states)) {
    assert.ok(Math.abs(Number(rows.find((row) => row.node === node)?.probability) - chance) < 1e-6, node);
  }
  bench.faster("All marginals of alarm, given three findings", ours, "pgmpy", peer, 20);
}

async function sachs(bench: Bench, usesInterventions: boolean): Promise<void> {
  const [cells, known] = [example("sachs/cells.tsv.gz"), example("sachs/network_bnlearn.tsv")];
  const learn = ["learn", cells, "--resamples", "0", ...(usesInterventions ? [] : ["--ignore-interventions"])];
  const peer = await bench.peer<{ score: number; links: number; recovered: number; directed: number }>(
    "bayesian.py", "climb", cells, known, ...(usesInterventions ? ["interventions"] : []),
  );
  if (!usesInterventions) {
    const climb = [...learn, "--search", "climb"];
    const ours = await bench.inPage([...climb, "--restarts", "0"], [...climb, "--max-parents", "0"]);
    // Two climbs may stop at different local optima.
    assert.ok(statistics(ours).score > 1.005 * peer.score);
    bench.faster("Hill climbing on Sachs", ours, "pgmpy", peer, 20);
  }
  const best = statistics(await bench.once.inPage([...learn, "--reference", known]));
  bench.row(
    `Sachs's 17 arrows, ${usesInterventions ? "with" : "without"} the interventions`,
    `${best.recovered} recovered in ${best.links} links, ${best.rightly_directed} forced the right way`,
    `pgmpy: ${peer.recovered} in ${peer.links}, ${peer.directed} pointing the right way, forced or not`,
    `BDeu ${short(best.score - peer.score)} higher`, "no lower", best.score >= peer.score - 1e-3,
  );
}

async function global(bench: Bench): Promise<void> {
  const job = "PARADIGM with EM: the global pathway, five ovarian tumours";
  if (!bench.data) return bench.skipped(job);
  const [pathway, genome, mrna] = [
    "global_v1/pid_500_pathway.tab.gz",
    "evidence/Genome_Wide_SNP_6.genome.shared.tab.gz",
    "evidence/AgilentG4502A_07.mRNA.shared.tab.gz",
  ].map((file) => path.resolve(bench.data ?? "", "paradigm", file));
  const ours = await bench.inPage(["paradigm", pathway, "--copy-number", genome, "--expression", mrna]);
  const rows = records(ours.tables.activities);
  const scored = rows.filter((row) => Object.values(row).slice(1).every((cell) => isFinite(Number(cell)))).length;
  bench.row(job, cost(ours), "", `${scored.toLocaleString("en")} entities scored`, "all 8,939", scored === 8939);
}

export default async function (bench: Bench): Promise<void> {
  await alarm(bench);
  await sachs(bench, false);
  await sachs(bench, true);
  await global(bench);
}
