// The clustering methods without a tree, optimal leaf order, and the heat map's frame rate.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { records } from "../../tests/support/app.ts";
import { type Bench, type Outcome, type Timed, short } from "../bench.ts";
import { rowsOf } from "./tree.ts";

const FRAMES = 180;

/** The length of the path through the rows of a file, in the order of a tree's leaves. */
function pathLength(file: string, { tables }: Outcome): number {
  const nodes = rowsOf(file).map((row) => [row]);
  for (const { left, right } of records(tables["gene-tree"])) nodes.push([...nodes[+left], ...nodes[+right]]);
  const order = nodes[nodes.length - 1];
  const step = (row: number[], at: number) => Math.hypot(...row.map((value, column) => value - order[at][column]));
  return order.slice(1).reduce((sum, row, at) => sum + step(row, at), 0);
}

/** The time that `FRAMES` frames take. */
function panAndZoom(bench: Bench): Promise<Timed> {
  return bench.inTab(async (app) => {
    await app.open(bench.expression(60000, 100));
    const [run, clustered] = [app.page.getByRole("button", { name: "Run", exact: true }), /60,000 genes.*clustered/];
    await run.or(app.page.getByRole("img", { name: clustered })).waitFor();
    if (await run.isVisible()) await run.click();
    app.page.setDefaultTimeout(600_000);
    return (await app.figure(clustered)).evaluate(async (canvas: HTMLCanvasElement, frames) => {
      const { x, y, width, height } = canvas.getBoundingClientRect();
      const at = { clientX: x + width / 2, clientY: y + height / 2, bubbles: true, cancelable: true };
      const [before, start] = [canvas.toDataURL(), performance.now()];
      // A third each: zooming in from the whole map, panning, and zooming most of the way out.
      for (let frame = 0; frame < frames; frame++) {
        const third = Math.floor((3 * frame) / frames);
        if (third === 1) canvas.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowDown", bubbles: true }));
        else canvas.dispatchEvent(new WheelEvent("wheel", { ...at, deltaY: third === 0 ? -30 : 25 }));
        await new Promise(requestAnimationFrame);
      }
      const seconds = (performance.now() - start) / 1000;
      if (canvas.toDataURL() === before) throw new Error("The heat map did not move");
      return { seconds };
    }, FRAMES);
  });
}

export default async function (bench: Bench): Promise<void> {
  const ours = (file: string, command: string) => {
    const [name, ...options] = command.split(" ");
    return bench.inPage([name, file, ...options], ["table", file]);
  };
  const [small, medium, large] = [2000, 5000, 20000].map((genes) => bench.expression(genes, 100));
  const hasR = spawnSync("Rscript", ["-e", "library(e1071); library(kohonen)"]).status === 0;

  // Each row: the job, its input, our command, the peer, the target, and how much worse our objective may be.
  for (const [job, file, command, name, times, slack] of [
    ["k-means, 20,000 × 100, K = 20, 10 starts", large, "kmeans --clusters 20", "scikit-learn", 1, 0.001],
    ["k-medoids, 5,000 rows, K = 20", medium, "kmedoids --clusters 20 --restarts 1", "kmedoids", 1, 0.01],
    ["Fuzzy k-means, 5,000 rows, K = 20", medium, "fuzzy --clusters 20 --fuzzifier 1.1", "R e1071", 3, 0.01],
    ["Self-organising map, 5,000 rows, 8 × 6", medium, "som --across 8 --down 6", "R kohonen", 3, 0.01],
  ] as const) {
    if (name.startsWith("R ") && !hasR) {
      bench.skipped(job, "needs R with e1071 and kohonen");
      continue;
    }
    const method = command.split(" ")[0];
    const [own, peer] = [await ours(file, command), await bench.peer<{ objective: number }>("cluster.py", file, method)];
    const ratio = Number(records(own.tables["gene-fit"])[0].value) / peer.objective;
    bench.faster(job, own, name, peer, times);
    bench.row("Its objective, over the peer's", ratio.toFixed(4), "", "", `at most ${1 + slack}`, ratio <= 1 + slack);
    if (method === "kmeans") {
      const native = await bench.onCommandLine([method, file, "--clusters", "20", "--print", "gene-fit"]);
      assert.ok(Number(records(native.output)[0].value) <= (1 + slack) * peer.objective);
      bench.faster("The same on the command line, reading included", native, name, peer, 2);
    }
  }

  const own = await ours(small, "affinity");
  const peer = await bench.peer<{ exemplars: number[] }>("cluster.py", small, "affinity");
  const exemplars = records(own.tables["gene-exemplars"]).map(({ name }) => Number(name.slice(1)));
  const shared = exemplars.filter((exemplar) => peer.exemplars.includes(exemplar)).length;
  assert.ok(shared >= 0.8 * Math.max(exemplars.length, peer.exemplars.length), `Only ${shared} exemplars are shared`);
  bench.faster("Affinity propagation, 2,000 rows, damping 0.9", own, "scikit-learn", peer, 5);

  const ordered = await ours(small, "tree --metric euclidean --linkage ward --optimal-order");
  const scipy = await bench.peer<{ objective: number }>("cluster.py", small, "order");
  assert.ok(pathLength(small, ordered) <= scipy.objective * (1 + 1e-6));
  bench.faster("A tree in optimal leaf order, 2,000 rows", ordered, "SciPy", scipy, 10);

  // The browser gives at most 60 frames a second, give or take the jitter of its clock.
  const rate = FRAMES / (await bench.median(() => panAndZoom(bench))).seconds;
  bench.row("Pan and zoom, 60,000 × 100 heat map", `${short(rate)} frames/s`, "", "", "60", rate >= 59);
}
