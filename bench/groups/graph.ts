// Betweenness and modules, against igraph, mcl and Cytoscape.js.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import path from "node:path";
import { records } from "../../tests/support/app.ts";
import { type Bench, type Outcome, type Timed, cost, short, time } from "../bench.ts";

type ByName = Record<string, number>;
interface Elements {
  betweennessCentrality(options: object): { betweenness(node: Elements): number };
  markovClustering(options: object): Elements[];
  map<T>(each: (node: Elements) => T): T[];
  id(): string;
  data(key: string): number;
}
declare function cytoscape(options: object): { elements(): Elements; nodes(): Elements };

export function network(bench: Bench, nodes: number, edges: number): string {
  return bench.input(`network-${nodes}-${edges}.tsv`, "network.py", nodes, edges);
}

export function column(ours: Outcome, table: string, name: string): ByName {
  return Object.fromEntries(records(ours.tables[table]).map((row) => [row.name, Number(row[name])]));
}

function assertAgrees(ours: ByName, peer: ByName, factor = 1): void {
  for (const [name, value] of Object.entries(peer)) {
    assert.ok(Math.abs(factor * ours[name] - value) <= 1e-8 * (1 + value), `${name}: ${ours[name]} against ${value}`);
  }
}

export function adjustedRand(ours: ByName, peer: ByName): number {
  const names = Object.keys(peer);
  const pairs = (key: (name: string) => unknown): number => {
    const sizes = new Map<unknown, number>();
    for (const name of names) sizes.set(key(name), (sizes.get(key(name)) ?? 0) + 1);
    return [...sizes.values()].reduce((sum, size) => sum + (size * (size - 1)) / 2, 0);
  };
  const [both, first, second] = [pairs((name) => `${ours[name]} ${peer[name]}`), pairs((name) => ours[name]), pairs((name) => peer[name])];
  const chance = (first * second) / pairs(() => 0);
  return (both - chance) / ((first + second) / 2 - chance);
}

/** Each node's betweenness or module by Cytoscape.js, in the same browser. */
function inCytoscape(bench: Bench, file: string, job: "betweenness" | "mcl"): Promise<Timed & { values: ByName }> {
  const edges = readFileSync(file, "utf8").trim().split("\n").map((line) => line.split("\t"));
  return bench.median(async () => {
    const page = await bench.browser.newPage();
    await page.addScriptTag({ path: path.join(import.meta.dirname, "../node_modules/cytoscape/dist/cytoscape.min.js") });
    const timed = await page.evaluate(
      ([edges, job]) => {
        const nodes = [...new Set(edges.flatMap((edge) => edge.slice(0, 2)))].map((id) => ({ data: { id } }));
        const links = edges.map(([source, target, weight]) => ({ data: { source, target, weight: Number(weight) } }));
        const graph = cytoscape({ headless: true, elements: [...nodes, ...links] });
        const start = performance.now();
        let values: (readonly [string, number])[];
        if (job === "mcl") {
          const clusters = graph.elements().markovClustering({ attributes: [(edge: Elements) => edge.data("weight")] });
          values = clusters.flatMap((cluster, at) => cluster.map((node) => [node.id(), at] as const));
        } else {
          const found = graph.elements().betweennessCentrality({});
          values = graph.nodes().map((node) => [node.id(), found.betweenness(node)] as const);
        }
        return { seconds: (performance.now() - start) / 1000, values: Object.fromEntries(values) };
      },
      [edges, job] as const,
    );
    await page.close();
    return timed;
  });
}

async function betweenness(bench: Bench, large: string): Promise<void> {
  const small = network(bench, 2000, 10_000);
  const ours = await bench.inPage(["centrality", small], ["network", small]);
  const igraph = await bench.peer<{ betweenness: ByName }>("graph.py", small, "betweenness");
  const inBrowser = await inCytoscape(bench, small, "betweenness");
  assertAgrees(column(ours, "centralities", "betweenness"), igraph.betweenness);
  // Cytoscape.js counts each pair from both of its ends.
  assertAgrees(column(ours, "centralities", "betweenness"), inBrowser.values, 2);
  bench.faster("Betweenness and five other centralities, 2,000 nodes and 10,000 edges", ours, "Cytoscape.js, betweenness", inBrowser, 50);
  bench.faster("The same", ours, "igraph, betweenness", igraph, 2);

  const whole = await bench.inPage(["centrality", large], ["network", large]);
  const peer = await bench.peer<{ betweenness: ByName }>("graph.py", large, "betweenness");
  assertAgrees(column(whole, "centralities", "betweenness"), peer.betweenness);
  bench.faster("The same, 17,000 nodes and 250,000 edges", whole, "igraph, betweenness", peer, 5);
}

async function markov(bench: Bench, large: string): Promise<void> {
  const modules = (file: string) => bench.inPage(["modules", file, "--method", "mcl"], ["network", file]);
  if (spawnSync("mcl", ["--version"]).error) return bench.skipped("MCL", "needs mcl");
  const compare = async (file: string) => {
    const [ours, peer] = [await modules(file), await bench.peer<{ clusters: ByName }>("graph.py", file, "mcl")];
    return { ours, peer, index: adjustedRand(column(ours, "clusters", "cluster"), peer.clusters) };
  };
  const small = network(bench, 500, 2000);
  const few = await compare(small);
  // Cytoscape.js weighs its loops differently, so the answer is checked against mcl's.
  assert.ok(few.index >= 0.95, `The adjusted Rand index against mcl is ${few.index}`);
  bench.faster("MCL, 500 nodes", few.ours, "Cytoscape.js", await inCytoscape(bench, small, "mcl"), 50);
  const described = ({ ours, peer, index }: typeof few) => `${short(peer.seconds / ours.seconds)}×, adjusted Rand index ${index.toFixed(3)}`;
  const many = await compare(large);
  bench.row("MCL, 17,000 nodes and 250,000 edges", cost(many.ours), `mcl: ${time(many.peer)}`, described(many), "5×", many.peer.seconds >= 5 * many.ours.seconds && many.index >= 0.9);
  const job = "MCL on iRefIndex, a measured interactome";
  if (!bench.data) return bench.skipped(job);
  const real = await compare(path.resolve(bench.data, "interactome/iref_mitab_miscore_2013_08_12_interactome.txt.gz"));
  bench.row(job, cost(real.ours), `mcl: ${time(real.peer)}`, described(real), "2×, 0.95", real.peer.seconds >= 2 * real.ours.seconds && real.index >= 0.95);
}

export default async function (bench: Bench): Promise<void> {
  const [small, large] = [network(bench, 300, 1200), network(bench, 17_000, 250_000)];
  await betweenness(bench, large);
  const ours = await bench.inPage(["modules", small, "--method", "betweenness"], ["network", small]);
  const igraph = await bench.peer<{ modularity: number }>("graph.py", small, "girvan-newman");
  const best = Math.max(...records(ours.tables.modularity).map((row) => Number(row.modularity)));
  // Rounding settles igraph's ties between edges, so the two trees may part a little.
  assert.ok(Math.abs(best - igraph.modularity) < 0.01, `Modularity ${best} against ${igraph.modularity}`);
  bench.faster("Girvan–Newman, 300 nodes and 1,200 edges", ours, "igraph", igraph, 3);
  await markov(bench, large);
}
