"""SciPy's trees for every metric and linkage, and R's distances where values are missing."""

import fixture
import numpy as np
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import pdist, squareform
from scipy.stats import kendalltau, rankdata

random = np.random.default_rng(7)
profiles = random.normal(size=(4, 60))
rows = (profiles[random.integers(4, size=30)] + random.normal(size=(30, 60)) + 3).round(3)

distances = {
    "euclidean": pdist(rows),
    "manhattan": pdist(rows, "cityblock"),
    "pearson": pdist(rows, "correlation"),
    "absolute-pearson": 1 - np.abs(1 - pdist(rows, "correlation")),
    "uncentred": pdist(rows, "cosine"),
    "spearman": pdist(rankdata(rows, axis=1), "correlation"),
    "kendall": pdist(rows, lambda a, b: 1 - kendalltau(a, b).statistic),
}
trees = []
for metric, given in distances.items():
    for method in ["single", "complete", "average", "centroid", "ward"]:
        on_z_scores = method in ("centroid", "ward") and metric not in ("euclidean", "manhattan")
        merges = linkage(np.sqrt(2 * rows.shape[1] * given) if on_z_scores else given, method)
        trees.append({"metric": metric, "linkage": method, "merges": merges.round(8)})

gappy = [[None if random.random() < 0.2 else round(v, 1) for v in row[:16]] for row in rows[:12]]
pairwise = fixture.run_r(
    """
    correlation <- function(method) 1 - cor(t(input), use = "pairwise", method = method)
    list(
      euclidean = as.matrix(dist(input)), manhattan = as.matrix(dist(input, "manhattan")),
      pearson = correlation("pearson"), spearman = correlation("spearman"),
      kendall = correlation("kendall")
    )
    """,
    gappy,
)
pairwise = [[metric, squareform(np.array(d), checks=False)] for metric, d in pairwise.items()]
fixture.write(
    "agglomeration", ["scipy"], {"rows": rows, "trees": trees, "gappy": gappy, "pairwise": pairwise}
)
