// All that must arrive before the first heat map.

import { readFileSync } from "node:fs";
import path from "node:path";
import { gzipSync } from "node:zlib";
import { visitWithoutRest } from "../../tests/support/first-download.ts";
import { type Bench, short } from "../bench.ts";

const MORPHEUS = ["js/morpheus-external-latest.min.js", "js/morpheus-latest.min.js", "css/morpheus-latest.min.css"];

function gzipped(folder: string, files: string[]): number {
  return files.reduce((sum, file) => sum + gzipSync(readFileSync(path.join(folder, file))).length, 0) / 1e6;
}

export default async function (bench: Bench): Promise<void> {
  const { app, megabytes: ours } = await visitWithoutRest(bench.browser, bench.url);
  await app.page.context().close();
  const peer = gzipped(path.join(import.meta.dirname, "../node_modules/morpheus-app"), MORPHEUS);
  const job = "Code and data fetched before the first heat map, gzipped";
  bench.row(job, `${short(ours)} MB`, `Morpheus: ${short(peer)} MB of code`, "", "1.5 MB", ours <= 1.5);
}
