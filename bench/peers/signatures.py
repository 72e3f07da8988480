"""Random 100-gene signatures by NumPy and lifelines: EXPRESSION SAMPLES SETS."""

import sys
from multiprocessing import get_context
from typing import Any

import numpy as np
import pandas as pd
from common import read_matrix, report
from lifelines.statistics import logrank_test
from threadpoolctl import threadpool_limits

expression = read_matrix(sys.argv[1])
samples = pd.read_csv(sys.argv[2], sep="\t")
times, events = samples["time"].to_numpy(), samples["event"].to_numpy()


def p_value(centred: np.ndarray) -> float:
    # The genes' small covariance matrix is the quickest way to the first component.
    scores = np.linalg.eigh(centred @ centred.T)[1][:, -1] @ centred
    scores *= np.sign(scores @ centred.mean(axis=0))
    high = scores > np.median(scores)
    return float(logrank_test(times[high], times[~high], events[high], events[~high]).p_value)


def test() -> dict[str, Any]:
    centred = expression - expression.mean(axis=1, keepdims=True)
    random = np.random.default_rng(1)
    draws = (random.choice(len(centred), 100, replace=False) for _ in range(int(sys.argv[3])))
    with get_context("fork").Pool() as pool:
        p_values = np.array(pool.map(p_value, [centred[genes] for genes in draws]))
    return {"p": p_value(centred[:100]), "significant": np.mean(p_values < 0.05)}


# Threads only slow matrices this small.
with threadpool_limits(1):
    report(test)
