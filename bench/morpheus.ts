// Morpheus, in the same browser.

import path from "node:path";
import type { Page } from "playwright-core";
import { type Bench, type Timed, give } from "./bench.ts";

interface Dataset {
  getRowCount(): number;
  getColumnCount(): number;
  getValue(row: number, column: number): number;
}

interface Morpheus {
  TxtReader: new () => { read(file: Blob, done: (error: unknown, dataset: Dataset) => void): void };
  HCluster: { computeDistanceMatrix(dataset: unknown, metric: unknown): unknown[] };
  HClusterTool: { Functions: { fromString(name: string): unknown } };
  AverageLinkage(items: number, distances: unknown[]): { distance: number }[];
}

declare const morpheus: Morpheus;
declare const given: Record<string, Blob>;

async function withMorpheus<T>(bench: Bench, file: string, body: (page: Page) => Promise<T>): Promise<T> {
  const page = await bench.browser.newPage();
  try {
    await page.route("**/*", (route) => route.abort());
    for (const script of ["morpheus-external-latest.min.js", "morpheus.js"]) {
      await page.addScriptTag({ path: path.join(import.meta.dirname, "node_modules/morpheus-app/js", script) });
    }
    await give(page, [file]);
    return await body(page);
  } finally {
    await page.close();
  }
}

/** Its Pearson and average-linkage tree of the rows, without the time to read the file. */
export function morpheusTree(bench: Bench, file: string): Promise<Timed & { heights: number }> {
  const tree = async (file: string) => {
    const dataset = await new Promise((done, failed) => {
      new morpheus.TxtReader().read(given[file], (error, dataset) => (error ? failed(error) : done(dataset)));
    });
    const start = performance.now();
    const metric = morpheus.HClusterTool.Functions.fromString("One minus pearson correlation");
    const distances = morpheus.HCluster.computeDistanceMatrix(dataset, metric);
    const merges = morpheus.AverageLinkage(distances.length, distances);
    const heights = merges.reduce((sum, { distance }) => sum + distance, 0);
    return { seconds: (performance.now() - start) / 1000, heights };
  };
  return bench.median(() => withMorpheus(bench, file, (page) => page.evaluate(tree, file)));
}

/** Its reading of a table, without drawing anything. */
export function morpheusReading(bench: Bench, file: string): Promise<Timed & { shape: number[]; last: number }> {
  const read = async (file: string) => {
    const start = performance.now();
    const dataset = await new Promise<Dataset>((done, failed) => {
      new morpheus.TxtReader().read(given[file], (error, dataset) => (error ? failed(error) : done(dataset)));
    });
    const [rows, columns] = [dataset.getRowCount(), dataset.getColumnCount()];
    const seconds = (performance.now() - start) / 1000;
    return { seconds, shape: [rows, columns], last: dataset.getValue(rows - 1, columns - 1) };
  };
  return bench.median(() => withMorpheus(bench, file, (page) => page.evaluate(read, file)));
}
