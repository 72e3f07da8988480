"""Exports assets/examples/human_interactome: the edges of confidence 0.5 or more, by symbol.

Usage: human_interactome.py H_SAPIENS_NET

The file is scNET/Data/H_sapiens.net of scnet 0.2.4, which names genes by Entrez id. Needs pandas.
"""

import sys

import pandas as pd
from gene_tables import EXAMPLES, save

edges = pd.read_csv(sys.argv[1], sep="\t", header=None, dtype={0: str, 1: str})
edges = edges[edges[2] >= 0.5]
genes = pd.read_csv(EXAMPLES / "genes" / "human.tsv.gz", sep="\t", dtype=str, keep_default_na=False)
symbols = dict(zip(genes.entrez, genes.symbol, strict=True))
ends = pd.concat([edges[0].map(symbols), edges[1].map(symbols)], axis=1).dropna()
table = pd.DataFrame(
    {"protein_a": ends.min(axis=1), "protein_b": ends.max(axis=1), "confidence": edges[2].round(2)}
).dropna()
table = table[table.protein_a != table.protein_b].groupby(["protein_a", "protein_b"]).max()
save(table.reset_index(), "human_interactome/edges.tsv.gz")
