"""igraph and mcl: FILE betweenness | sampled | girvan-newman | leiden | mcl."""

import gzip
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

import igraph
from common import report

SAMPLED_SOURCES = 500
path, job = sys.argv[1:]
packed = Path(path).read_bytes()
text = (gzip.decompress(packed) if path.endswith(".gz") else packed).decode()
graph = igraph.Graph.TupleList(line.split("\t")[:2] for line in text.splitlines())
weights = [float(line.split("\t")[2]) for line in text.splitlines()] if job == "leiden" else None
names = graph.vs["name"]
reached = {names[node]: len(part) - 1 for part in graph.connected_components() for node in part}


def betweenness() -> dict[str, Any]:
    return {"betweenness": dict(zip(names, graph.betweenness(), strict=True))}


def sampled() -> dict[str, Any]:
    """Every source costs the same, so a sample gives the time. Closeness checks the searches."""
    graph.betweenness(sources=range(SAMPLED_SOURCES))
    # igraph leaves out the share of nodes within reach.
    pairs = zip(names[:5], graph.closeness(range(5)), strict=True)
    closeness = {name: value * reached[name] / (len(names) - 1) for name, value in pairs}
    return {"scale": len(names) / SAMPLED_SOURCES, "closeness": closeness, "reached": reached}


def girvan_newman() -> dict[str, Any]:
    return {"modularity": graph.community_edge_betweenness().as_clustering().modularity}


def leiden() -> dict[str, Any]:
    return {"modularity": graph.community_leiden("modularity", weights).modularity}


def mcl() -> dict[str, Any]:
    command = ["mcl", "-", "--abc", "-te", str(os.cpu_count()), "-o", "-"]
    done = subprocess.run(command, input=text, capture_output=True, text=True, check=True)
    lines = enumerate(done.stdout.splitlines())
    return {"clusters": {name: cluster for cluster, line in lines for name in line.split("\t")}}


jobs = {"leiden": leiden, "betweenness": betweenness, "sampled": sampled, "girvan-newman": girvan_newman, "mcl": mcl}
report(jobs[job])
