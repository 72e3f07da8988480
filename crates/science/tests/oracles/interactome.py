"""Centralities and Girvan-Newman from igraph, but closeness from networkx; modules from `mcl`;
odds from scikit-learn."""

import random
import subprocess

import fixture
import igraph
import networkx as nx
import numpy as np
from sklearn.naive_bayes import CategoricalNB

random.seed(7)
generator = np.random.default_rng(7)


def closeness(graph, lengths):
    """networkx measures the paths that arrive at a node, so the edges are turned round."""
    turned = nx.DiGraph() if graph.is_directed() else nx.Graph()
    turned.add_nodes_from(range(graph.vcount()))
    for at, (source, target) in enumerate(graph.get_edgelist()):
        turned.add_edge(target, source, length=lengths[at] if lengths else 1)
    return list(nx.closeness_centrality(turned, distance="length").values())


def centralities(graph, weighted):
    """Whole-number lengths give many tied paths."""
    lengths = [random.randint(1, 4) for _ in graph.es] if weighted else None
    strengths = [1 / length for length in lengths] if weighted else None
    is_simple = graph.is_connected()
    return {
        "nodes": graph.vcount(),
        "ends": graph.get_edgelist(),
        "directed": graph.is_directed(),
        "lengths": lengths,
        "betweenness": graph.betweenness(weights=lengths),
        "edge_betweenness": graph.edge_betweenness(weights=lengths),
        "closeness": closeness(graph, lengths),
        "harmonic": graph.harmonic_centrality(mode="out", weights=lengths, normalized=False),
        "eigenvector": graph.eigenvector_centrality(weights=strengths) if is_simple else None,
        "pagerank": graph.pagerank(weights=strengths),
        "distances": [None if np.isinf(d) else d for d in graph.distances(0, weights=lengths)[0]],
    }


def divisions(graph):
    best = graph.community_edge_betweenness().as_clustering()
    return {
        "nodes": graph.vcount(),
        "ends": graph.get_edgelist(),
        "labels": best.membership,
        "modularity": best.modularity,
    }


def flow_modules(graph, inflation):
    ends = graph.get_edgelist()
    strengths = [round(random.uniform(0.2, 1), 2) for _ in ends]
    text = "".join(f"{a}\t{b}\t{weight}\n" for (a, b), weight in zip(ends, strengths, strict=True))
    command = ["mcl", "-", "--abc", "-I", str(inflation), "-o", "-"]
    lines = subprocess.run(command, input=text, capture_output=True, text=True, check=True).stdout
    label = {int(node): at for at, line in enumerate(lines.splitlines()) for node in line.split()}
    return {
        "ends": ends,
        "strengths": strengths,
        "inflation": inflation,
        "labels": [label[node] for node in range(graph.vcount())],
    }


def odds():
    gold = generator.random(150) < 0.3
    values = np.column_stack([generator.binomial(top, 0.3 + 0.3 * gold) for top in (1, 1, 3)])
    connected = np.column_stack([2 * values[:, 0] + values[:, 1], values[:, 2]])

    def ratios(features):
        model = CategoricalNB(alpha=0.5, fit_prior=False).fit(features, gold)
        return np.exp(np.diff(model.predict_log_proba(features))[:, 0])

    return {
        "gold": gold,
        "values": values.T,
        "naive": ratios(values),
        "connected": ratios(connected),
    }


karate = igraph.Graph.Famous("Zachary")
graphs = [
    karate,
    igraph.Graph.Erdos_Renyi(45, m=50),
    igraph.Graph.Erdos_Renyi(27, m=70, directed=True),
    igraph.Graph.Lattice([5, 4], circular=False),
]
nearby = igraph.Graph.GRG(130, 0.13).connected_components().giant()
fixture.write(
    "interactome",
    ["igraph", "networkx", "scikit-learn"],
    {
        "centralities": [centralities(g, weighted) for g in graphs for weighted in (False, True)],
        "divisions": [divisions(karate), divisions(nearby)],
        "flows": [flow_modules(nearby, 1.5), flow_modules(igraph.Graph.Barabasi(150, 2), 2)],
        "odds": odds(),
    },
)
