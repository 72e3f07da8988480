"""Network inference in NumPy and scikit-learn, on every core: METHOD PATH REGULATORS.

The table's first rows are its regulators. The answer has a score from each regulator to each gene.
"""

import sys

import numpy as np
from common import read_matrix, report
from joblib import Parallel, delayed
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import lars_path, lasso_path

TREES = 30
BATCHES = 8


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


class Lasso:
    """LassoCV's work, with each fold's Gram matrix made once for all targets."""

    def __init__(self, x: np.ndarray) -> None:
        folds = np.arange(len(x)) % 5
        self.x, self.trains = x, [folds != fold for fold in range(5)] + [folds >= 0]
        self.centred = [x - x[train].mean(0) for train in self.trains]
        self.parts = [x[train] for x, train in zip(self.centred, self.trains, strict=True)]
        self.grams = [part.T @ part for part in self.parts]

    def path(self, fold: int, others: np.ndarray, y: np.ndarray, alphas: np.ndarray) -> np.ndarray:
        x, gram = self.parts[fold], self.grams[fold]
        if not others.all():
            x, gram = x[:, others], gram[np.ix_(others, others)]
        found = lasso_path(x, y, alphas=alphas, precompute=gram, Xy=y @ x, check_input=False)
        return np.array(found[1])

    def validated(self, others: np.ndarray, y: np.ndarray) -> np.ndarray:
        alphas = abs(y @ self.x)[others].max() / len(y) * np.geomspace(1, 0.01, 30)
        errors = np.zeros(len(alphas))
        for fold, train in enumerate(self.trains[:5]):
            centred = y - y[train].mean()
            path = self.path(fold, others, centred[train], alphas)
            predicted = self.centred[fold][~train][:, others] @ path
            errors += ((predicted - centred[~train, None]) ** 2).mean(0)
        return np.array(abs(self.path(5, others, y, alphas[: errors.argmin() + 1])[:, -1]))


def tigress(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    random, score = np.random.default_rng(1), np.zeros(x.shape[1])
    for _ in range(100):
        weighted = x * (0.2 + 0.8 * random.random(x.shape[1], np.float32))
        for half in np.array_split(random.permutation(len(y)), 2):
            a, b = weighted[half], y[half]
            entered = lars_path(a - a.mean(0), b - b.mean(), method="lar", max_iter=5)[1]
            score[entered] += np.arange(5, 0, -1)[: len(entered)] / 1000
    return score


def scores(method: str, regulators: np.ndarray, values: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """A regulator is left out of its own model."""
    found = np.zeros((len(rows), len(regulators)))
    lasso = Lasso(regulators.T) if method == "lasso" else None
    for own, row, target in zip(found, rows, values, strict=True):
        others = np.arange(len(regulators)) != row
        if lasso:
            own[others] = lasso.validated(others, target)
        elif method == "information":
            own[others] = information(regulators[others], target)
        else:
            own[others] = (forest if method == "genie3" else tigress)(regulators[others].T, target)
    return found


if __name__ == "__main__":
    method, values = sys.argv[1], read_matrix(sys.argv[2])
    if method == "information":
        values = values.argsort(1).argsort(1)
    else:
        values = (values - values.mean(1, keepdims=True)) / values.std(1, keepdims=True)
        values = values.astype(np.float32)
    given, rows = values[: int(sys.argv[3])], np.arange(len(values))
    with Parallel(n_jobs=-1) as parallel:

        def run(rows: np.ndarray) -> np.ndarray:
            batches = np.array_split(rows, BATCHES)
            jobs = (delayed(scores)(method, given, values[some], some) for some in batches)
            return np.vstack(parallel(jobs))

        # The workers start, and load their libraries, before the clock does.
        run(rows[:BATCHES])
        report(lambda: {"scores": run(rows)})
