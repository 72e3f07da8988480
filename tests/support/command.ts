// Holds what a page exports to what `heatweave run` writes for the same project.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { resolve } from "node:path";
import { promisify } from "node:util";
import type { Locator } from "playwright-core";
import type { App } from "./app.ts";

/** `cargo test` and `cargo build -p heatweave-cli` both make it. */
export const COMMAND = resolve(import.meta.dirname, "../..", process.env.CARGO_TARGET_DIR ?? "target", "debug/heatweave");

/** WebAssembly and the processor may round a last digit differently. */
function assertSameTable(page: string, command: string, name: string): void {
  const [ours, theirs] = [page, command].map((table) => table.split(/(?=[\t\n])|(?<=[\t\n])/));
  assert.equal(ours.length, theirs.length, `the size of ${name}`);
  ours.forEach((cell, at) => {
    const [a, b] = [Number(cell), Number(theirs[at])];
    const isNear = cell.trim() !== "" && Math.abs(a - b) <= 1e-5 * Math.abs(a) + 1e-9;
    if (!isNear) assert.equal(cell, theirs[at], `cell ${at} of ${name}`);
  });
}

async function save(app: App, button: Locator): Promise<[string, string]> {
  // Chromium drops downloads that come faster than ten a second.
  await app.page.waitForTimeout(120);
  const [download] = await Promise.all([app.page.waitForEvent("download"), button.click()]);
  return [download.suggestedFilename(), await readFile(await download.path(), "utf8")];
}

const texts = (svg: string): string[] => [...svg.matchAll(/<text[^>]*>([^<]*)</g)].map((text) => text[1].trim());

/** Compares every figure on screen by its title, its tables and its methods, and gives their file names. */
export async function assertReproduced(app: App, page: string): Promise<string[]> {
  await app.settled();
  const folder = await mkdtemp(`${tmpdir()}/heatweave-`);
  await writeFile(`${folder}/project.heatweave`, await app.download("Save"));
  await promisify(execFile)(COMMAND, ["run", `${folder}/project.heatweave`, "--out", folder]);
  const written = (name: string) => readFile(`${folder}/${page}/${name}`, "utf8");
  const [dialog, names] = [app.page.getByRole("dialog"), [] as string[]];
  for (const button of await app.page.getByRole("button", { name: "Export", exact: true }).all()) {
    await button.click();
    const [name] = await save(app, dialog.getByRole("button", { name: "Save SVG" }));
    const title = await app.control("Title").inputValue();
    const escaped = title.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;").replaceAll("'", "&apos;");
    // A long title takes more than one line.
    assert.ok(texts(await written(name)).join("").replaceAll(" ", "").startsWith(escaped.replaceAll(" ", "")), `${name} is not titled "${title}"`);
    const tables = await dialog.getByRole("button", { name: /\.tsv$/ }).all();
    assert.ok(tables.length > 0, `${name} has no table`);
    for (const table of tables) {
      const [file, content] = await save(app, table);
      assertSameTable(content, await written(file), file);
    }
    const methods = await written("methods.txt");
    for (const sentence of (await dialog.locator(".methods").innerText()).split(/(?<=\.) (?=[A-Z])/)) {
      assert.ok(methods.includes(sentence), `"${sentence}" is not in: ${methods}`);
    }
    names.push(name.replace(/\.svg$/, ""));
    await app.click("Close");
  }
  await rm(folder, { recursive: true });
  return names;
}

/** Does that on each of the page's tabs, with the example that a tab offers where it lacks an input. */
export async function assertEveryTabReproduced(app: App, page: string): Promise<void> {
  await app.tabs().first().waitFor();
  for (const tab of await app.tabs().allInnerTexts()) {
    await app.tabs().getByText(tab, { exact: true }).click();
    await app.settled();
    const example = app.page.locator(".needs button").first();
    if (await example.count()) await example.click();
    assert.notDeepEqual(await assertReproduced(app, page), [], `${tab} shows no figure`);
  }
}
