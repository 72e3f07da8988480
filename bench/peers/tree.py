"""fastcluster's tree, of distances from BLAS: FILE METRIC LINKAGE float32|float64.

Single precision is the quickest, and double precision checks the answer.
"""

import os
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import fastcluster
import numpy as np
import pandas as pd
from common import read_matrix, report
from scipy.spatial.distance import cdist
from scipy.stats import rankdata

path, metric, linkage, precision = sys.argv[1:]
rows = read_matrix(path).astype(precision)
count, length = rows.shape
has_gaps = bool(np.isnan(rows).any())
is_correlation = metric not in ("euclidean", "manhattan")
BLOCK = 500
Block = Callable[[slice, slice], np.ndarray]


def correlations() -> Block:
    given = rankdata(rows, axis=1).astype(precision) if metric == "spearman" else rows
    mean = np.nanmean if has_gaps else np.mean
    centred = given if metric == "uncentred" else given - mean(given, axis=1, keepdims=True)
    centred = np.nan_to_num(centred) if has_gaps else centred
    unit = centred / np.linalg.norm(centred, axis=1, keepdims=True)
    present, squares = np.isfinite(rows).astype(precision), unit**2

    def block(some: slice, rest: slice) -> np.ndarray:
        r = unit[some] @ unit[rest].T
        if has_gaps:
            first, second = squares[some] @ present[rest].T, present[some] @ squares[rest].T
            if metric != "uncentred":
                shared = present[some] @ present[rest].T
                left, right = unit[some] @ present[rest].T, present[some] @ unit[rest].T
                r -= left * right / shared
                first -= left**2 / shared
                second -= right**2 / shared
            r /= np.sqrt(first * second)
        return 1 - (np.abs(r) if metric == "absolute-pearson" else r)

    return block


def differences() -> Block:
    """Each sum runs over zero-filled rows, less the terms that face a gap."""
    filled, present = np.nan_to_num(rows), np.isfinite(rows).astype(precision)
    terms = filled**2 if metric == "euclidean" else np.abs(filled)
    totals = terms.sum(axis=1)

    def whole(some: slice, rest: slice) -> np.ndarray:
        if metric == "manhattan":
            return np.asarray(cdist(filled[some], filled[rest], "cityblock"))
        sums = totals[some, None] + totals[rest]
        return np.sqrt(np.maximum(sums - 2 * filled[some] @ filled[rest].T, 0))

    def block(some: slice, rest: slice) -> np.ndarray:
        scale = length / (present[some] @ present[rest].T)
        if metric == "euclidean":
            sums = terms[some] @ present[rest].T + present[some] @ terms[rest].T
            return np.sqrt(scale * np.maximum(sums - 2 * filled[some] @ filled[rest].T, 0))
        facing = terms[some] @ (1 - present[rest]).T + (1 - present[some]) @ terms[rest].T
        return scale * (cdist(filled[some], filled[rest], "cityblock") - facing)

    return block if has_gaps else whole


def blocked_distances() -> np.ndarray:
    block = correlations() if is_correlation else differences()
    condensed = np.empty(count * (count - 1) // 2)

    def fill(start: int) -> None:
        filled = start * (2 * count - start - 1) // 2
        for offset, row in enumerate(block(slice(start, start + BLOCK), slice(start, None))):
            later = row[offset + 1 :]
            condensed[filled : filled + len(later)] = later
            filled += len(later)

    # BLAS has threads of its own, and cdist has none.
    with ThreadPoolExecutor(os.cpu_count() if metric == "manhattan" else 1) as pool:
        list(pool.map(fill, range(0, count, BLOCK)))
    return condensed


def pandas_distances() -> np.ndarray:
    return 1 - pd.DataFrame(rows.T).corr("spearman").to_numpy()[np.triu_indices(count, 1)]


def tree() -> dict[str, Any]:
    if has_gaps and metric == "spearman":
        name, distances = "pandas", pandas_distances()
    else:
        name, distances = "SciPy" if metric == "manhattan" else "BLAS", blocked_distances()
    # Under a correlation these linkages use z-scores, whose distances are √(2p(1 − r)).
    scale = 1.0
    if is_correlation and linkage in ("ward", "centroid"):
        np.sqrt(np.abs(distances, out=distances), out=distances)
        scale = np.sqrt(2 * length)
    merges = fastcluster.linkage(distances, linkage, preserve_input=False)
    return {"heights": scale * merges[:, 2].sum(), "name": f"{name} and fastcluster"}


report(tree)
