"""Consensus clustering by brute force on SciPy's trees, and scikit-learn's shrunken centroids."""

import fixture
import numpy as np
from scipy.cluster.hierarchy import cut_tree, linkage
from scipy.special import softmax
from sklearn.neighbors import NearestCentroid

random = np.random.default_rng(7)
classes = np.repeat([0, 1, 2], [9, 6, 5])
values = random.normal(size=(20, 30)) + 0.8 * random.normal(size=(3, 30))[classes]
values = (values * 64).round() / 64
new = (random.normal(size=(4, 30)) * 64).round() / 64

# Heatweave's subsamples for seed 1, each by the four samples that it leaves out.
LEFT_OUT = [
    [1, 3, 8, 13],
    [0, 1, 2, 16],
    [2, 3, 7, 12],
    [11, 14, 18, 19],
    [13, 14, 17, 19],
    [2, 9, 13, 19],
    [1, 6, 7, 10],
    [0, 5, 13, 17],
    [9, 10, 15, 16],
    [5, 6, 9, 15],
    [3, 5, 11, 14],
    [1, 6, 10, 14],
]


def consensus(method, clusters):
    together, drawn = np.zeros((2, 20, 20))
    for left_out in LEFT_OUT:
        rows = np.setdiff1d(np.arange(20), left_out)
        labels = cut_tree(linkage(values[rows], method), clusters).ravel()
        together[np.ix_(rows, rows)] += labels[:, None] == labels
        drawn[np.ix_(rows, rows)] += 1
    shares = (together / drawn)[np.tril_indices(20, -1)]
    ambiguity = np.mean((shares > 0.1) & (shares < 0.9))
    return {"linkage": method, "clusters": clusters, "shares": shares.round(6), "pac": ambiguity}


def shrunken(genes):
    means = np.array([values[classes == k].mean(axis=0) for k in range(3)])
    spread = np.sqrt(((values - means[classes]) ** 2).sum(axis=0) / 17)
    spread += np.median(spread)
    errors = np.sqrt(1 / np.bincount(classes) - 1 / 20)[:, None]
    contrasts = np.abs(means - values.mean(axis=0)) / errors / spread
    threshold = np.sort(contrasts.max(axis=0))[::-1][genes]
    centroids = NearestCentroid(shrink_threshold=threshold).fit(values, classes).centroids_
    scores = -(((new[:, None] - centroids) / spread) ** 2).sum(axis=2) / 2
    probabilities = softmax(scores + np.log(np.bincount(classes) / 20), axis=1)
    return {"genes": genes, "centroids": centroids, "probabilities": probabilities}


fixture.write(
    "subtypes",
    ["scipy", "scikit-learn"],
    {
        "values": values,
        "classes": classes,
        "new": new,
        "left_out": LEFT_OUT,
        "consensus": [
            consensus(method, clusters)
            for method in ["average", "ward", "complete", "single"]
            for clusters in [2, 5]
        ],
        "shrunken": [shrunken(5), shrunken(20)],
    },
)
