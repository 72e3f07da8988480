"""Counts of single cells, an eighth filled, in the formats that hold them."""

import io
from collections.abc import Callable

import anndata
import h5py
import numpy as np
import pandas as pd
from scipy import sparse
from scipy.io import mmwrite

from .matrices import named, seeded, zipped

GENES = 2000


def cells_by_genes(size: int) -> sparse.csr_matrix:
    random = seeded(size)
    rates = random.gamma(0.3, 0.7, (8, GENES))
    return sparse.csr_matrix(random.poisson(rates[np.arange(size) % 8]), dtype=np.float32)


def hdf5(write: Callable[[h5py.File], object]) -> bytes:
    stored = io.BytesIO()
    with h5py.File(stored, "w") as file:
        write(file)
    return stored.getvalue()


def with_arrays(arrays: dict[str, np.ndarray]) -> bytes:
    return hdf5(
        lambda file: [
            file.create_dataset(name, data=array, compression="gzip")
            for name, array in arrays.items()
        ]
    )


def names(prefix: str, count: int) -> np.ndarray:
    return np.array(named(prefix, count), dtype="S")


def h5ad(size: int) -> bytes:
    cells = pd.DataFrame({"donor": pd.Categorical(np.arange(size) % 6)}, index=named("s", size))
    table = anndata.AnnData(cells_by_genes(size), cells, pd.DataFrame(index=named("g", GENES)))
    return hdf5(lambda file: anndata.io.write_elem(file, "/", table))


def tenx(size: int) -> bytes:
    counts, genes = cells_by_genes(size), names("g", GENES)
    arrays = {
        "data": counts.data.astype(np.int32),
        "indices": counts.indices,
        "indptr": counts.indptr,
        "shape": np.array([GENES, size]),
        "barcodes": names("s", size),
        "features/id": genes,
        "features/name": genes,
    }
    return with_arrays({f"matrix/{name}": array for name, array in arrays.items()})


def loom(size: int) -> bytes:
    axes = {"row_attrs/Gene": names("g", GENES), "col_attrs/CellID": names("s", size)}
    return with_arrays({"matrix": cells_by_genes(size).T.toarray(), **axes})


def gctx(size: int) -> bytes:
    axes = {"0/META/ROW/id": names("g", GENES), "0/META/COL/id": names("s", size)}
    return with_arrays({"0/DATA/0/matrix": cells_by_genes(size).toarray(), **axes})


def market(size: int) -> bytes:
    matrix = io.BytesIO()
    mmwrite(matrix, cells_by_genes(size).T.astype(np.int32))
    return zipped(
        {
            "matrix.mtx": matrix.getvalue().decode(),
            "genes.tsv": "\n".join(named("g", GENES)),
            "barcodes.tsv": "\n".join(named("s", size)),
        }
    )
