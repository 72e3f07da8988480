import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";

const RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

/** An XLSX file of one sheet. */
export function workbook(sheet: string, rows: (string | number)[][]): Buffer {
  const cell = (value: string | number) =>
    typeof value === "number" ? `<c><v>${value}</v></c>` : `<c t="inlineStr"><is><t>${value}</t></is></c>`;
  const relation = (kind: string, target: string) =>
    `<Relationships><Relationship Id="r1" Type="${RELATIONS}/${kind}" Target="${target}"/></Relationships>`;
  const parts = {
    "_rels/.rels": relation("officeDocument", "xl/workbook.xml"),
    "xl/_rels/workbook.xml.rels": relation("worksheet", "worksheets/sheet1.xml"),
    "xl/workbook.xml": `<workbook xmlns:r="${RELATIONS}"><sheets><sheet name="${sheet}" sheetId="1" r:id="r1"/></sheets></workbook>`,
    "xl/worksheets/sheet1.xml": `<worksheet><sheetData>${rows.map((row) => `<row>${row.map(cell).join("")}</row>`).join("")}</sheetData></worksheet>`,
  };
  const folder = mkdtempSync(`${tmpdir()}/heatweave-`);
  for (const [name, content] of Object.entries(parts)) {
    mkdirSync(path.dirname(`${folder}/${name}`), { recursive: true });
    writeFileSync(`${folder}/${name}`, content);
  }
  execFileSync("python3", ["-m", "zipfile", "--create", "book.xlsx", "_rels", "xl"], { cwd: folder });
  const bytes = readFileSync(`${folder}/book.xlsx`);
  rmSync(folder, { recursive: true });
  return bytes;
}
