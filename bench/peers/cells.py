"""Writes simulated counts of twelve kinds of cells from eight donors, 5% filled: OUT CELLS GENES."""

import sys

import anndata
import numpy as np
import pandas as pd
from scipy import sparse

BATCH = 2000
cells, genes = map(int, sys.argv[2:])
generator = np.random.default_rng(1)
levels = np.exp(generator.normal(0, 1.2, genes))
rates = levels * np.where(generator.random((12, genes)) < 0.03, 6, 1)
rates *= 0.058 / rates.mean()
kinds = generator.integers(0, 12, cells)
batches = (generator.poisson(rates[kinds[at : at + BATCH]]) for at in range(0, cells, BATCH))
counts = sparse.vstack([sparse.csr_matrix(batch, dtype=np.float32) for batch in batches])
known = {"kind": kinds, "donor": generator.integers(0, 8, cells)}
annotations = pd.DataFrame(
    {name: pd.Categorical([f"{name}{at}" for at in values]) for name, values in known.items()},
    index=[f"cell{at}" for at in range(cells)],
)
names = pd.DataFrame(index=[f"gene{at}" for at in range(genes)])
anndata.AnnData(counts, annotations, names).write_h5ad(sys.argv[1], compression="gzip")
