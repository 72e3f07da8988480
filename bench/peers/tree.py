"""fastcluster's tree: FILE METRIC LINKAGE.

The main job's distances come from BLAS, as do those with missing values, which SciPy lacks.
"""

import sys
from collections.abc import Callable
from typing import Any

import fastcluster
import numpy as np
import pandas as pd
from common import read_matrix, report
from scipy.spatial.distance import cdist, pdist

path, metric, linkage = sys.argv[1:]
rows = read_matrix(path)
count, length = rows.shape
has_gaps = bool(np.isnan(rows).any())
uses_blas = has_gaps or (metric, linkage) == ("pearson", "average")
is_correlation = metric not in ("euclidean", "manhattan")
BLOCK = 500
Block = Callable[[slice, slice], np.ndarray]


def correlations() -> Block:
    origin = 0 if metric == "uncentred" else np.nanmean(rows, axis=1, keepdims=True)
    centred = np.nan_to_num(rows - origin)
    unit = centred / np.linalg.norm(centred, axis=1, keepdims=True)
    present, squares = np.isfinite(rows).astype(float), unit**2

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
    filled, present = np.nan_to_num(rows), np.isfinite(rows).astype(float)
    terms = filled**2 if metric == "euclidean" else np.abs(filled)

    def block(some: slice, rest: slice) -> np.ndarray:
        scale = length / (present[some] @ present[rest].T)
        if metric == "euclidean":
            sums = terms[some] @ present[rest].T + present[some] @ terms[rest].T
            return np.sqrt(scale * np.maximum(sums - 2 * filled[some] @ filled[rest].T, 0))
        facing = terms[some] @ (1 - present[rest]).T + (1 - present[some]) @ terms[rest].T
        return scale * (cdist(filled[some], filled[rest], "cityblock") - facing)

    return block


def blocked_distances() -> np.ndarray:
    block = correlations() if is_correlation else differences()
    condensed, filled = np.empty(count * (count - 1) // 2), 0
    for start in range(0, count, BLOCK):
        for offset, row in enumerate(block(slice(start, start + BLOCK), slice(start, None))):
            later = row[offset + 1 :]
            condensed[filled : filled + len(later)] = later
            filled += len(later)
    return condensed


def pandas_distances() -> np.ndarray:
    return 1 - pd.DataFrame(rows.T).corr("spearman").to_numpy()[np.triu_indices(count, 1)]


def scipy_distances() -> np.ndarray:
    names = {"euclidean": "euclidean", "manhattan": "cityblock", "uncentred": "cosine"}
    given = np.ascontiguousarray(pd.DataFrame(rows).rank(axis=1)) if metric == "spearman" else rows
    distances = pdist(given, names.get(metric, "correlation"))
    return 1 - np.abs(1 - distances) if metric == "absolute-pearson" else distances


def tree() -> dict[str, Any]:
    if has_gaps and metric == "spearman":
        name, distances = "pandas", pandas_distances()
    elif uses_blas:
        name, distances = "BLAS", blocked_distances()
    else:
        name, distances = "SciPy", scipy_distances()
    # Under a correlation these linkages use z-scores, whose distances are √(2p(1 − r)).
    scale = 1.0
    if is_correlation and linkage in ("ward", "centroid"):
        np.sqrt(distances, out=distances)
        scale = np.sqrt(2 * length)
    merges = fastcluster.linkage(distances, linkage, preserve_input=False)
    return {"heights": scale * merges[:, 2].sum(), "name": f"{name} and fastcluster"}


report(tree)
