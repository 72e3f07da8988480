"""What the peers' scripts share."""

import json
import time
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

BRIEF = 0.02


def read_matrix(path: str) -> np.ndarray:
    return np.ascontiguousarray(pd.read_csv(path, sep="\t", index_col=0), dtype=float)


def report(job: Callable[[], dict[str, Any]]) -> None:
    """Times a job, and prints its answer with its seconds. A brief one is repeated."""
    start = time.perf_counter()
    answer, runs = job(), 1
    is_brief = time.perf_counter() - start < BRIEF
    while is_brief and time.perf_counter() - start < 10 * BRIEF:
        job()
        runs += 1
    seconds = (time.perf_counter() - start) / runs
    print(json.dumps({"seconds": seconds, **answer}, default=lambda array: array.tolist()))
