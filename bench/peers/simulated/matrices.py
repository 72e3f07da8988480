"""Expression, in each format and of several shapes."""

import functools
import gzip
import io
import zipfile

import numpy as np
import xlwt

SAMPLES = 24


def seeded(size: int) -> np.random.Generator:
    return np.random.default_rng(size)


def tabbed(*cells: object) -> str:
    return "\t".join(map(str, cells))


def named(prefix: str, count: int) -> list[str]:
    return [f"{prefix}{number}" for number in range(count)]


def values(genes: int, samples: int) -> np.ndarray:
    random = seeded(genes + samples)
    centres = random.normal(size=(12, samples))
    return (
        8 + centres[random.integers(12, size=genes)] + random.standard_t(5, size=(genes, samples))
    )


def matrix(numbers: np.ndarray, spelling: str = "%.3f") -> list[str]:
    cells = f"\t{spelling}" * numbers.shape[1]
    rows = [f"g{gene}" + cells % tuple(row) for gene, row in enumerate(numbers.tolist())]
    return [tabbed("gene", *named("s", numbers.shape[1])), *rows]


def with_columns(lines: list[str], headings: str, cells: str) -> list[str]:
    """A matrix with more columns after its names."""
    return [
        line.replace("\t", f"\t{cells if row else headings}\t", 1) for row, line in enumerate(lines)
    ]


@functools.cache
def profiles(size: int) -> list[str]:
    return matrix(values(size, SAMPLES))


def cohort(size: int) -> list[str]:
    return matrix(values(size, 200))


def wide(size: int) -> list[str]:
    return matrix(values(SAMPLES, size))


def patients(size: int) -> list[str]:
    return matrix(values(500, size))


def tall(size: int) -> list[str]:
    return matrix(values(size, 2))


def ties(size: int) -> list[str]:
    return matrix(seeded(size).binomial(2, 0.04, size=(size, SAMPLES)), "%d")


def counts(size: int) -> list[str]:
    return matrix(2 ** values(size, SAMPLES).clip(0, 20), "%d")


def missing(size: int) -> list[str]:
    numbers = values(size, SAMPLES)
    numbers[seeded(size).random(numbers.shape) < 0.2] = np.nan
    return [line.replace("nan", "NA") for line in matrix(numbers)]


def ladder(size: int) -> list[str]:
    """Each row is further from the next than from the last, so that its tree is a chain."""
    return matrix(np.cumsum(np.arange(size))[:, None], "%d")


def repeats(size: int) -> list[str]:
    return [line.replace("0\t", "\t", 1).replace("g1", "g", 1) for line in profiles(size)]


def quoted(size: int) -> list[str]:
    return ['"' + line.replace(".", ",").replace("\t", '";"') + '"' for line in profiles(size)]


def gzipped(size: int) -> bytes:
    return gzip.compress("\n".join(profiles(size)).encode(), 1)


def utf16(size: int) -> bytes:
    return "\r\n".join(profiles(size)).encode("utf-16")


def gct(size: int) -> list[str]:
    return ["#1.2", tabbed(size, SAMPLES), *with_columns(profiles(size), "Description", "a gene")]


def series(size: int) -> list[str]:
    notes = tabbed("!Sample_characteristics_ch1", *named("age: ", SAMPLES))
    return ["!Series_title\tSimulated", notes, "!series_matrix_table_begin", *profiles(size)]


def soft(size: int) -> list[str]:
    header, *rows = with_columns(profiles(size), "IDENTIFIER", "symbol")
    return ["^DATASET = GDS0", "!dataset_table_begin", header.replace("\ts", "\tGSM"), *rows]


def cdt(size: int) -> list[str]:
    header, *rows = with_columns(profiles(size), "NAME\tGWEIGHT", "a gene\t1")
    return [header, "EWEIGHT\t\t" + "\t1" * SAMPLES, *rows]


def featurecounts(size: int) -> list[str]:
    lines = with_columns(
        counts(size), "Chr\tStart\tEnd\tStrand\tLength", "1;1\t10;90\t50;99\t+;+\t49"
    )
    return ["# Program:featureCounts", lines[0].replace("gene", "Geneid"), *lines[1:]]


def zipped(parts: dict[str, str]) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    return packed.getvalue()


def xml_rows(size: int, row: str, word: str, number: str) -> str:
    def cell(text: str) -> str:
        return (word if text[0].isalpha() else number) % text

    return "".join(row % "".join(map(cell, line.split("\t"))) for line in profiles(size))


def xlsx(size: int) -> bytes:
    rows = xml_rows(
        size, "<row>%s</row>", '<c t="inlineStr"><is><t>%s</t></is></c>', "<c><v>%s</v></c>"
    )
    kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    link = f'<Relationships><Relationship Id="a" Type="{kinds}/%s" Target="%s"/></Relationships>'
    sheets = '<sheets><sheet name="Data" r:id="a"/></sheets>'
    return zipped(
        {
            "_rels/.rels": link % ("officeDocument", "xl/workbook.xml"),
            "xl/_rels/workbook.xml.rels": link % ("worksheet", "worksheets/1.xml"),
            "xl/workbook.xml": f'<workbook xmlns:r="{kinds}">{sheets}</workbook>',
            "xl/worksheets/1.xml": f"<worksheet><sheetData>{rows}</sheetData></worksheet>",
        }
    )


def ods(size: int) -> bytes:
    rows = xml_rows(
        size,
        "<table:table-row>%s</table:table-row>",
        '<table:table-cell office:value-type="string"><text:p>%s</text:p></table:table-cell>',
        '<table:table-cell office:value-type="float" office:value="%s"/>',
    )
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest:manifest/>",
            "content.xml": f'<table:table table:name="Data">{rows}</table:table>',
        }
    )


def xls(size: int) -> bytes:
    workbook, packed = xlwt.Workbook(), io.BytesIO()
    sheet = workbook.add_sheet("Data")
    for row, line in enumerate(profiles(size)):
        for column, text in enumerate(line.split("\t")):
            sheet.write(row, column, float(text) if row and column else text)
    workbook.save(packed)
    return packed.getvalue()
