"""Derives or simulates the examples in assets/examples/interactome. Needs pandas and SciPy."""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import ttest_ind

EXAMPLES = Path(__file__).parent.parent / "assets" / "examples"


def read(path):
    return pd.read_csv(EXAMPLES / path, sep="\t", index_col=0, dtype={0: str})


def write(name, table):
    packing = {"method": "gzip", "mtime": 0} if name.endswith(".gz") else None
    path = EXAMPLES / "interactome" / name
    table.to_csv(path, sep="\t", index=False, float_format="%.3g", compression=packing)


def lineage_tests(genes):
    values = read("all_chiaretti/expression.tsv.gz")
    is_b = read("all_chiaretti/samples.tsv").lineage[values.columns] == "B"
    tests = ttest_ind(values.loc[:, is_b], values.loc[:, ~is_b], axis=1, equal_var=False)
    symbols = read("all_chiaretti/probes.tsv").symbol[values.index].to_numpy()
    table = pd.DataFrame({"gene": symbols, "pvalue": tests.pvalue}).sort_values("pvalue")
    return table[table.gene.isin(genes)].drop_duplicates("gene")


def best(values, count, genes):
    """The highest values, scaled to a mean of 1 so that kinds of data weigh alike."""
    top = values[values.index.isin(genes)].nlargest(count)
    return pd.DataFrame({"gene": top.index, "prize": top.to_numpy() / top.mean()})


def assays(generator, pairs=30_000):
    """Four assays with shared false positives, and three weak kinds of indirect evidence."""
    kinds = generator.choice(["positive", "negative", ""], pairs, p=[0.03, 0.87, 0.1])
    real = (kinds == "positive") | ((kinds == "") & (generator.random(pairs) < 0.05))
    ends = generator.choice(1500, (pairs, 2)) + np.array([1, 1501])
    table = pd.DataFrame(np.char.add("P", ends.astype(str)), columns=["protein_a", "protein_b"])
    table["gold"] = kinds
    for assay, sensitivity in [("y2h", 0.15), ("pulldown", 0.3)]:
        sticky = generator.random(pairs) < 0.02
        for run in (1, 2):
            chance = np.where(real, sensitivity, np.where(sticky, 0.4, 0.003))
            table[f"{assay}_{run}"] = (generator.random(pairs) < chance).astype(int)
    table["coexpression"] = np.tanh(generator.normal(0.4 * real, 0.3)).round(2)
    table["same_process"] = np.where(
        generator.random(pairs) < np.where(real, 0.6, 0.07), "yes", "no"
    )
    essential = generator.binomial(2, np.where(real, 0.66, 0.39))
    table["essential"] = np.array(["neither", "one", "both"])[essential]
    return table


network = read("human_interactome/edges.tsv.gz")
genes = {*network.index, *network.protein_b}
write("lineage_tests.tsv.gz", lineage_tests(genes))

mrna = np.log2(read("tcga_acc/mrna_rsem.tsv") + 1)
write(
    "adrenal_variable_mrna.tsv",
    best(mrna.std(axis=1), 20, set(read("regulons/collectri.tsv.gz").target)),
)
proteins = read("tcga_acc/protein_rppa.tsv").std(axis=1)
altered = (read("tcga_acc/copy_number_gistic.tsv").abs() == 2).sum(axis=1) ** 0.5
hits = [
    best(proteins, 15, genes).assign(type="variable protein"),
    best(altered, 15, genes).assign(type="copy number"),
]
write("adrenal_proteins.tsv", pd.concat(hits))

generator = np.random.default_rng(1)
# The place in the stream at which the published file was drawn.
generator.bit_generator.advance(2534**2)
write("simulated_assays.tsv.gz", assays(generator))
