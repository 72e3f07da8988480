"""Network inference in NumPy and scikit-learn, on every core: METHOD PATH REGULATORS.

The table's first rows are its regulators. The answer has a score from each regulator to each gene.
"""

import sys
from collections.abc import Callable

import numpy as np
from common import read_matrix, report
from joblib import Parallel, delayed
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import LassoCV, lars_path
from sklearn.model_selection import PredefinedSplit

TREES = 30


def halvings(size: int) -> np.ndarray:
    """For each depth and rank, whether the rank goes to the upper half of its cell."""
    rank, side, planes = np.arange(size), np.full(size, size), []
    for _ in range(size.bit_length() + 1):
        lower = (side + 1) // 2
        upper = rank >= lower
        rank, side = rank - upper * lower, np.where(upper, side - lower, lower)
        planes.append(upper)
    return np.array(planes, dtype=np.int8)


def information(ranks: np.ndarray, target: np.ndarray, /) -> np.ndarray:
    """Adaptive partitioning of a target against all regulators at once, a depth at a time."""
    count, size = ranks.shape
    x, y = ranks.ravel(), np.tile(target, count)
    cell, owner = np.repeat(np.arange(count), size), np.arange(count)
    sides, total = np.full((count, 2), size), np.zeros(count)
    for depth, upper in enumerate(halvings(size)):
        quarter = 4 * cell + 2 * upper[x] + upper[y]
        counts = np.bincount(quarter, minlength=4 * len(owner)).reshape(-1, 4)
        points = counts.sum(1)
        uneven = 4 * (counts**2).sum(1) > points * (points + 7.815)
        splits = uneven & (points > 2) | (depth == 0)
        leaf = ~splits & (points > 0)
        terms = points[leaf] * np.log2(points[leaf] * size / sides[leaf].prod(1))
        total += np.bincount(owner[leaf], terms, count)
        if not splits.any():
            break
        inside = splits[cell]
        x, y = x[inside], y[inside]
        cell = 4 * (np.cumsum(splits) - 1)[cell[inside]] + quarter[inside] % 4
        owner = np.repeat(owner[splits], 4)
        sides = ((sides[splits, None] + [[1, 1], [1, 0], [0, 1], [0, 0]]) // 2).reshape(-1, 2)
    return total / size


def forest(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    trees = RandomForestRegressor(TREES, max_features="sqrt").fit(x, y).estimators_
    sums = [tree.tree_.compute_feature_importances(normalize=False) for tree in trees]
    return np.array(sums).mean(0)


def validated(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    folds = PredefinedSplit(np.arange(len(y)) % 5)
    return np.array(abs(LassoCV(alphas=30, eps=0.01, cv=folds).fit(x, y).coef_))


def tigress(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    random, score = np.random.default_rng(1), np.zeros(x.shape[1])
    for _ in range(100):
        weighted = x * random.uniform(0.2, 1, x.shape[1])
        for half in np.array_split(random.permutation(len(y)), 2):
            a, b = weighted[half], y[half]
            entered = lars_path(a - a.mean(0), b - b.mean(), method="lar", max_iter=5)[1]
            score[entered] += np.arange(5, 0, -1)[: len(entered)] / 1000
    return score


FITS: dict[str, Callable[[np.ndarray, np.ndarray], np.ndarray]] = {
    "genie3": forest,
    "lasso": validated,
    "tigress": tigress,
}


def scores(method: str, regulators: np.ndarray, target: np.ndarray, row: int) -> np.ndarray:
    """A regulator is left out of its own model."""
    others = np.arange(len(regulators)) != row
    found = np.zeros(len(regulators))
    if method == "information":
        found[others] = information(regulators[others], target)
    else:
        found[others] = FITS[method](regulators[others].T, target)
    return found


if __name__ == "__main__":
    method, values = sys.argv[1], read_matrix(sys.argv[2])
    if method == "information":
        values = values.argsort(1).argsort(1)
    else:
        values = (values - values.mean(1, keepdims=True)) / values.std(1, keepdims=True)
    given = values[: int(sys.argv[3])]
    jobs = [delayed(scores)(method, given, target, row) for row, target in enumerate(values)]
    with Parallel(n_jobs=-1) as parallel:
        # The workers start, and load their libraries, before the clock does.
        parallel(jobs[:4])
        report(lambda: {"scores": parallel(jobs)})
