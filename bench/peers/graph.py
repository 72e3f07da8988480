"""igraph and mcl: FILE betweenness | girvan-newman | leiden | mcl."""

import gzip
import os
import subprocess
import sys
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import igraph
from common import report

CORES = os.cpu_count() or 1
path, job = sys.argv[1:]
packed = Path(path).read_bytes()
text = (gzip.decompress(packed) if path.endswith(".gz") else packed).decode()
graph = igraph.Graph.TupleList(line.split("\t")[:2] for line in text.splitlines())
weights = [float(line.split("\t")[2]) for line in text.splitlines()] if job == "leiden" else None
names = graph.vs["name"]


def from_sources(first: int) -> list[float]:
    return list(graph.betweenness(sources=range(first, len(names), CORES)))


def betweenness() -> dict[str, Any]:
    """igraph has one thread, so each core takes a share of the sources."""
    with get_context("fork").Pool(CORES) as pool:
        shares = pool.map(from_sources, range(CORES))
    return {"betweenness": dict(zip(names, map(sum, zip(*shares, strict=True)), strict=True))}


def girvan_newman() -> dict[str, Any]:
    return {"modularity": graph.community_edge_betweenness().as_clustering().modularity}


def leiden() -> dict[str, Any]:
    return {"modularity": graph.community_leiden("modularity", weights).modularity}


def mcl() -> dict[str, Any]:
    command = ["mcl", "-", "--abc", "-te", str(CORES), "-o", "-"]
    done = subprocess.run(command, input=text, capture_output=True, text=True, check=True)
    lines = enumerate(done.stdout.splitlines())
    return {"clusters": {name: cluster for cluster, line in lines for name in line.split("\t")}}


jobs = {"leiden": leiden, "betweenness": betweenness, "girvan-newman": girvan_newman, "mcl": mcl}
report(jobs[job])
