"""Networks and models, whose size is their number of nodes, and what is known about the nodes."""

import functools
from collections.abc import Iterable

import numpy as np

from .matrices import matrix, seeded, tabbed
from .tables import genes

Pairs = Iterable[tuple[int, int]]


def edges(pairs: Pairs) -> list[str]:
    random = seeded(0)
    return [
        "from\tto\tconfidence",
        *(f"g{a}\tg{b}\t{0.2 + 0.8 * random.random():.3f}" for a, b in pairs),
    ]


@functools.cache
def hub_pairs(size: int) -> list[tuple[int, int]]:
    """Each node links to five earlier ones, the earliest most often."""
    later = np.repeat(np.arange(1, size), 5)
    earlier = (later * seeded(size).random(later.size) ** 2).astype(int)
    return list(zip(later.tolist(), earlier.tolist(), strict=True))


def grid_pairs(size: int) -> list[tuple[int, int]]:
    side = int(size**0.5)
    across = [(node - 1, node) for node in range(size) if node % side]
    return across + [(node - side, node) for node in range(side, size)]


def hubs(size: int) -> list[str]:
    return edges(hub_pairs(size))


def chain(size: int) -> list[str]:
    return edges((node - 1, node) for node in range(1, size))


def star(size: int) -> list[str]:
    return edges((0, node) for node in range(1, size))


def shared(size: int) -> list[str]:
    return edges((hub, node) for hub in range(5) for node in range(5, size))


def islands(size: int) -> list[str]:
    return edges((node, node // 4 * 4 + (node + 1) % 4) for node in range(size))


def grid(size: int) -> list[str]:
    return [f"g{a}\tg{b}" for a, b in grid_pairs(size)]


def adjacency(size: int) -> list[str]:
    return [tabbed("", *genes(size)), *matrix(seeded(size).random((size, size)) < 0.02, "%d")[1:]]


def sif(size: int) -> list[str]:
    return [f"g{a}\tpp\tg{b}" for a, b in hub_pairs(size)]


def string(size: int) -> list[str]:
    links = (f"9606.P{a} 9606.P{b} {150 + (a + b) % 850}" for a, b in hub_pairs(size))
    return ["protein1 protein2 combined_score", *links]


def graphml(size: int) -> list[str]:
    nodes = (f'<node id="n{node}"><data key="name">g{node}</data></node>' for node in range(size))
    links = (f'<edge source="n{a}" target="n{b}"/>' for a, b in hub_pairs(size))
    return ['<graphml><key id="name" for="node"/><graph>', *nodes, *links, "</graph></graphml>"]


def mitab(size: int) -> list[str]:
    method, kind = 'psi-mi:"MI:0018"(two hybrid)', 'psi-mi:"MI:0915"(physical association)'
    return [
        tabbed(
            f"uniprotkb:P{a}",
            f"uniprotkb:P{b}",
            *"----",
            method,
            "-",
            f"pubmed:{a % 99}",
            *"--",
            kind,
            *"---",
        )
        for a, b in hub_pairs(size)
    ]


def biogrid(size: int) -> list[str]:
    symbols = ["Official Symbol Interactor A", "Official Symbol Interactor B"]
    header = tabbed("ID", *symbols, "Experimental System", "Experimental System Type", "Pubmed ID")
    return [
        header,
        *(
            tabbed(a, f"g{a}", f"g{b}", "Two-hybrid", "physical", a % 99)
            for a, b in hub_pairs(size)
        ),
    ]


def stp(size: int) -> list[str]:
    links = (f"E {a + 1} {b + 1} {1 + a * b % 9}" for a, b in hub_pairs(size))
    terminals = (f"TP {node} 12" for node in range(1, size, 50))
    return ["SECTION Graph", f"Nodes {size}", *links, "END", "SECTION Terminals", *terminals, "END"]


def prizes(size: int) -> list[str]:
    return ["gene\tprize", *(tabbed(f"g{node}", 2 + node % 7) for node in range(1, size, 23))]


def chances(size: int) -> list[str]:
    return [
        "gene\tp",
        *(tabbed(f"g{node}", p**2) for node, p in enumerate(seeded(size).random(size))),
    ]


def functions(size: int) -> list[str]:
    return [
        "protein\tfunction",
        *(tabbed(f"g{node}", f"f{node % 14}") for node in range(size) if node % 5),
    ]


def gaf(size: int) -> list[str]:
    terms = enumerate(seeded(size).integers(size // 4, size=5 * size))
    rows = (
        tabbed("DB", f"P{at // 5}", f"g{at // 5}", "", f"GO:{term}", "-", "IDA", *"-" * 10)
        for at, term in terms
    )
    return ["!gaf-version: 2.2", *rows]


def sites(size: int) -> list[str]:
    sides = seeded(size).choice(list("ADEKLPQRST"), (size, 2, 7))
    return [
        tabbed(f"g{at}", f"S{at}", "S".join(map("".join, both))) for at, both in enumerate(sides)
    ]


def kinome(size: int) -> list[str]:
    return [
        *hubs(size),
        *(f"{kinase}\tg{at}\t0.9" for at, kinase in enumerate(["AKT1", "CDK1", "ATM", "MAPK1"])),
    ]


def assays(size: int) -> list[str]:
    random = seeded(size)
    truths = random.random(size) < 0.1
    seen = (random.random((size, 3)) < 0.05 + 0.4 * truths[:, None]).astype(int)
    rows = enumerate(zip(truths.astype(int), seen, random.normal(truths).round(2), strict=True))
    return [
        "a\tb\tgold\ty2h\tpulldown\tprocess\tcoexpression",
        *(
            tabbed(f"g{at // 300}", f"p{at % 300}", truth, *found, level)
            for at, (truth, found, level) in rows
        ),
    ]


def bif(size: int, arrows: Pairs) -> Iterable[str]:
    parents: list[list[str]] = [[] for _ in range(size)]
    for parent, child in arrows:
        parents[child].append(f"g{parent}")
    for node, some in enumerate(parents):
        yield f"variable g{node} {{ type discrete [ 2 ] {{ off, on }}; }}"
        on = np.linspace(0.2, 0.7, 2 ** len(some))
        yield f"probability ( g{node} | {', '.join(some)} ) {{ table {tabbed(*1 - on, *on)}; }}"


def bif_chain(size: int) -> Iterable[str]:
    return bif(size, ((node - 1, node) for node in range(1, size)))


def bif_star(size: int) -> Iterable[str]:
    return bif(size, ((0, node) for node in range(1, size)))


def bif_grid(size: int) -> Iterable[str]:
    return bif(size, grid_pairs(size))


def factors(size: int) -> list[str]:
    return ["bias(g0) = 1 3", *(f"f{a}_{b}(g{a}, g{b}) = 5 4 4 5" for a, b in grid_pairs(size))]


def cases_of(rows: int, columns: int, first: int) -> list[str]:
    states = np.cumsum(seeded(rows).random((rows, columns)) < 0.3, axis=1) % 2
    return [
        tabbed(*genes(columns)[first:]),
        *(tabbed(*row[first:]) for row in np.array(["off", "on"])[states]),
    ]


def cases(size: int) -> list[str]:
    """Of g1 to g11, so that g0 is hidden."""
    return cases_of(size, 12, 1)


def variables(size: int) -> list[str]:
    return cases_of(500, size, 0)


def pathway(size: int) -> list[str]:
    links = (
        tabbed(f"g{b}", f"g{a}", ["-a>", "-t>", "-a|"][a % 3]) for a, b in hub_pairs(size)[::4]
    )
    return [*(f"protein\tg{node}" for node in range(size)), *links]
