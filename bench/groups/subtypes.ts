// Consensus clustering of the leukaemias, against ConsensusClusterPlus; and whether clusters hold still.

import path from "node:path";
import { records } from "../../tests/support/app.ts";
import { ROOT } from "../../tests/support/site.ts";
import { type Bench, cost, saved } from "../bench.ts";

export default async function (bench: Bench): Promise<void> {
  const all = path.join(ROOT, "assets/examples/all_chiaretti/expression.tsv.gz");
  const matrix = saved("leukaemias-2000.tsv", bench.command(["table", all, "--step=most-variable=2000"]));
  const job = ["consensus", matrix, "--of=samples"];
  const ours = await bench.inPage([...job, "--clusters=2", "--linkage=average", "--resamples=1000", "--references=0"], ["table", matrix]);
  const peer = await bench.peer<{ clusters: number[] }>("consensus.py", matrix);
  bench.faster("Consensus of 128 leukaemias on 2,000 genes, 1,000 resamples, K ≤ 6", ours, "ConsensusClusterPlus, without plots", peer, 10);
  const own = records(ours.tables["consensus-clusters"]);
  const same = own.filter(({ cluster }, at) => Number(cluster) === peer.clusters[at]).length;
  const alike = Math.max(same, own.length - same);
  bench.row("Its two clusters", "", "", `${alike} of ${own.length} samples alike`, "98%", alike >= 0.98 * own.length);
  const tested = await bench.inPage(job, ["table", matrix]);
  bench.row("The default, with its 39 references", cost(tested), "", "", "seconds", tested.seconds < 10);
}
