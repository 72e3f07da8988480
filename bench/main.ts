// ./run bench [--data DIR] [--runs N] [GROUP...]: Heatweave beside its peers, as a Markdown table.
// A group is a file in groups/.

import { readdirSync } from "node:fs";
import { cpus } from "node:os";
import path from "node:path";
import { parseArgs } from "node:util";
import { launch, serve } from "../tests/support/site.ts";
import { Bench } from "./bench.ts";

const { values, positionals } = parseArgs({
  options: { data: { type: "string" }, runs: { type: "string", default: "3" } },
  allowPositionals: true,
});
const known = readdirSync(path.join(import.meta.dirname, "groups")).map((file) => path.parse(file).name);
const unknown = positionals.filter((group) => !known.includes(group));
if (unknown.length > 0) throw new Error(`No group ${unknown.join(", ")}. There are: ${known.join(", ")}.`);

const [site, browser] = await Promise.all([serve(), launch()]);
const bench = new Bench(browser, site.url, Number(values.runs), values.data);
console.log(`${cpus().length} cores of ${cpus()[0].model}; Chromium ${browser.version()}.`);
try {
  for (const group of positionals.length > 0 ? positionals : known) {
    const module: { default: (bench: Bench) => Promise<void> } = await import(`./groups/${group}.ts`);
    try {
      await module.default(bench);
    } catch (error) {
      console.error(`The group ${group} failed:`, error);
      process.exitCode = 1;
    }
  }
} finally {
  await browser.close();
  site.close();
}
