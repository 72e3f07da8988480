"""Neighbours, UMAP's graph and curve, Leiden and Kendall's tau, on simulated data."""

import random

import igraph
import numpy as np
from fixture import write
from scipy.stats import kendalltau
from sklearn.manifold import trustworthiness
from sklearn.neighbors import NearestNeighbors
from umap import UMAP
from umap.umap_ import find_ab_params, fuzzy_simplicial_set

SIZE = 8
generator = np.random.default_rng(5)
centres = 3 * generator.normal(size=(4, 6))
points = (centres[np.arange(160) % 4] + generator.normal(size=(160, 6))).round(3)
distances, others = NearestNeighbors(n_neighbors=SIZE).fit(points).kneighbors(points)
fuzzy = fuzzy_simplicial_set(
    points, SIZE, 0, "euclidean", knn_indices=others, knn_dists=distances.astype(np.float32)
)[0].tocoo()
maps = [
    UMAP(n_neighbors=SIZE, min_dist=0.3, random_state=seed).fit_transform(points)
    for seed in range(5)
]

random.seed(2)
chances = [[0.3 if row == column else 0.03 for column in range(6)] for row in range(6)]
graph = igraph.Graph.SBM(pref_matrix=chances, block_sizes=[25] * 6)
weights = generator.uniform(0.2, 1, graph.ecount()).round(2).tolist()


def best_modularity(resolution):
    found = (
        graph.community_leiden("modularity", weights, resolution, n_iterations=-1)
        for _ in range(20)
    )
    return max(graph.modularity(each.membership, weights, resolution) for each in found)


rows = generator.integers(0, 6, size=(5, 70)).astype(float)
rows[generator.random(rows.shape) < 0.1] = np.nan
write(
    "embedding",
    ["umap-learn", "igraph", "scikit-learn", "scipy"],
    {
        "points": points,
        "others": others[:, 1:],
        "fuzzy": [
            [[a, b], round(float(weight), 5)]
            for a, b, weight in zip(fuzzy.row, fuzzy.col, fuzzy.data, strict=True)
            if a < b
        ],
        "curves": [[least, list(find_ab_params(1, least))] for least in (0, 0.1, 0.3, 1)],
        "trustworthiness": min(trustworthiness(points, each, n_neighbors=7) for each in maps),
        "edges": graph.get_edgelist(),
        "weights": weights,
        "modularities": [[each, best_modularity(each)] for each in (0.5, 1, 2)],
        "rows": [[None if np.isnan(value) else value for value in row] for row in rows],
        "taus": [[kendalltau(a, b, nan_policy="omit").statistic for b in rows] for a in rows],
    },
)
