"""umap-learn, on the same principal components, and the judge of both maps: FILE SIDE OUR_MAP."""

import json
import sys
import time

import numpy as np
import pandas as pd
from common import read_matrix
from sklearn.decomposition import PCA
from sklearn.neighbors import NearestNeighbors
from umap import UMAP

JUDGED, NEIGHBOURS = 3000, 15
path, side, ours = sys.argv[1:]
values = read_matrix(path).astype(np.float32)
rows = np.ascontiguousarray(values.T if side == "columns" else values)


def mapped() -> tuple[np.ndarray, np.ndarray]:
    scores = PCA(30, random_state=0).fit_transform(rows)
    # Without a seed it uses every core, and its approximate search is its faster one.
    umap = UMAP(n_neighbors=20, min_dist=0.3, force_approximation_algorithm=True)
    return scores, umap.fit_transform(scores)


def trustworthiness(scores: np.ndarray, places: np.ndarray) -> float:
    """Venna and Kaski's measure, from evenly spaced points to all others."""
    count = len(scores)
    judged = np.arange(0, count, max(1, count // JUDGED))
    near = NearestNeighbors(n_neighbors=NEIGHBOURS).fit(places).kneighbors(return_distance=False)
    intruded = 0
    for point in judged:
        away = ((scores - scores[point]) ** 2).sum(axis=1)
        ranks = (away[None, :] < away[near[point], None]).sum(axis=1)
        intruded += np.maximum(ranks - NEIGHBOURS, 0).sum()
    return 1 - 2 * intruded / (len(judged) * NEIGHBOURS * (2 * count - 3 * NEIGHBOURS - 1))


# The first run compiles it.
mapped()
start = time.perf_counter()
scores, theirs = mapped()
seconds = time.perf_counter() - start
maps = {"theirs": theirs, "ours": pd.read_csv(ours, sep="\t")[["x", "y"]].to_numpy()}
judged = {name: trustworthiness(scores, places) for name, places in maps.items()}
print(json.dumps({"seconds": seconds, **judged}))
