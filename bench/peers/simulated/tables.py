"""Tables, lists, sequences and motifs."""

import numpy as np

from .matrices import SAMPLES, matrix, named, seeded, tabbed


def labels(size: int) -> list[str]:
    return ["name\tcluster", *(tabbed(f"g{gene}", gene % 12) for gene in range(size))]


def pairings(size: int) -> list[str]:
    return ["name\tcluster", *(tabbed(f"g{gene}", gene // 10) for gene in range(size))]


def clinic(size: int) -> list[str]:
    random = seeded(size)
    rows = zip(
        named("s", size), random.geometric(0.03, size), random.integers(2, size=size), strict=True
    )
    return [
        "patient\tmonths\tdied\tarm\tage\tsite",
        *(
            tabbed(*row, "ab"[at % 2], random.integers(30, 90), f"site{at % 15}")
            for at, row in enumerate(rows)
        ),
    ]


def questionnaire(size: int) -> list[str]:
    answers = seeded(size).choice(["yes", "no"], (SAMPLES, size))
    return [
        tabbed("sample", *named("q", size)),
        *(tabbed(f"s{at}", *row) for at, row in enumerate(answers)),
    ]


def cls(size: int) -> list[str]:
    return [f"{size} 2 1", "# a b", " ".join(str(sample % 2) for sample in range(size))]


def genes(size: int) -> list[str]:
    return named("g", size)


def gmt(size: int) -> list[str]:
    random = seeded(size)
    members = (random.integers(5000, size=random.integers(10, 200)) for _ in range(size))
    return [
        tabbed(f"set{at}", "", *(f"g{gene}" for gene in some)) for at, some in enumerate(members)
    ]


def rates(size: int) -> list[str]:
    numbers = np.exp(seeded(size).normal([3, 10, 2, 4], 1, size=(size, 4)))
    return [
        "gene\tmRNA copies\tprotein copies\tmRNA half-life\tprotein half-life",
        *matrix(numbers)[1:],
    ]


def categories(size: int) -> list[str]:
    answers = seeded(size).choice(["red", "green", "blue"], (size, 12))
    return [
        tabbed("name", *named("q", 12)),
        *(tabbed(f"g{at}", *row) for at, row in enumerate(answers)),
    ]


def distances(size: int) -> list[str]:
    places = seeded(size).random(size)
    return [tabbed("", *genes(size)), *matrix(abs(places[:, None] - places))[1:]]


def fasta(size: int) -> list[str]:
    return [
        f">g{at}\n{''.join(row)}"
        for at, row in enumerate(seeded(size).choice(list("ACGT"), (size, 100)))
    ]


def jaspar(size: int) -> list[str]:
    motifs = seeded(size).integers(20, size=(size, 4, 12))
    return [
        f">g{at}\n" + "\n".join(tabbed(*row) for row in motif) for at, motif in enumerate(motifs)
    ]


def meme(size: int) -> list[str]:
    motifs = seeded(size).dirichlet([1] * 4, (size, 12)).round(3)
    heading = "MOTIF g%d\nletter-probability matrix: w= 12\n"
    return [
        heading % at + "\n".join(tabbed(*row) for row in motif) for at, motif in enumerate(motifs)
    ]


def ranking(size: int) -> list[str]:
    pairs = seeded(size).permutation(10 * size)[:size]
    return [
        tabbed(f"g{pair % 100}", f"g{pair // 100}", size - rank) for rank, pair in enumerate(pairs)
    ]


def gold(size: int) -> list[str]:
    return [
        tabbed(f"g{gene * step % 20}", f"g{gene}", 1) for gene in range(20, size) for step in (1, 7)
    ]


def statistics(size: int) -> list[str]:
    return ["gene\tt", *matrix(seeded(size).standard_t(3, (size, 1)))[1:]]


def regulons(size: int) -> list[str]:
    """So many regulators, each with 50 signed targets."""
    targets = seeded(size).integers(5000, size=50 * size)
    return [
        "regulator\ttarget\tweight",
        *(
            tabbed(f"g{at // 50}", f"g{gene}", (1, 1, -1)[at % 3])
            for at, gene in enumerate(targets)
        ),
    ]
