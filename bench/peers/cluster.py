"""The usual implementation of a clustering method, under Euclidean distance: FILE METHOD."""

import subprocess
import sys
from typing import Any

import kmedoids
import numpy as np
from common import read_matrix, report
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist
from sklearn.cluster import AffinityPropagation, KMeans
from sklearn.metrics import pairwise_distances

path, method = sys.argv[1:]
rows = read_matrix(path)
# Each method's package, and the call that gives its objective.
IN_R = {
    "fuzzy": ("e1071", "cmeans(x, 20, m = 1.1, iter.max = 1000)$withinerror * nrow(x)"),
    "som": ("kohonen", "sum(som(x, somgrid(8, 6))$distances)"),
    "divisive": ("cluster", "sum(diana(dist(x), diss = TRUE)$height)"),
}


def k_means() -> dict[str, Any]:
    fit = KMeans(20, n_init=10, random_state=0).fit(rows.astype(np.float32))
    return {"objective": fit.inertia_}


def k_medoids() -> dict[str, Any]:
    distances = pairwise_distances(rows.astype(np.float32))
    return {"objective": kmedoids.fasterpam(distances, 20, random_state=0).loss}


def affinity() -> dict[str, Any]:
    model = AffinityPropagation(damping=0.9, max_iter=1000, convergence_iter=100, random_state=0)
    return {"exemplars": model.fit(rows).cluster_centers_indices_}


def leaf_order() -> dict[str, Any]:
    distances = pdist(rows)
    tree = hierarchy.optimal_leaf_ordering(hierarchy.linkage(distances, "ward"), distances)
    steps = np.diff(rows[hierarchy.leaves_list(tree)], axis=0)
    return {"objective": np.linalg.norm(steps, axis=1).sum()}


if method in IN_R:
    package, call = IN_R[method]
    program = f"""
        x <- as.matrix(read.delim(commandArgs(TRUE), row.names = 1))
        library({package})
        set.seed(1)
        seconds <- system.time(objective <- {call})[["elapsed"]]
        cat(sprintf('{{"seconds": %f, "objective": %f}}', seconds, objective))
    """
    subprocess.run(["Rscript", "-e", program, path], check=True)
else:
    jobs = {"kmeans": k_means, "kmedoids": k_medoids, "affinity": affinity, "order": leaf_order}
    report(jobs[method])
