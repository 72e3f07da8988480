"""Writes simulated inputs of many shapes: FOLDER, then the names of files, each SHAPE-SIZE.

A shape is a function in simulated/ that takes the size, and gives the file's lines or its bytes.
"""

import sys
from pathlib import Path

from simulated import matrices, networks, stores, tables

shapes = vars(matrices) | vars(networks) | vars(stores) | vars(tables)
folder = Path(sys.argv[1])
# An interrupted run must not leave a folder that looks whole.
unfinished = folder.with_suffix(".part")
unfinished.mkdir(exist_ok=True)
for name in sys.argv[2:]:
    shape, size = name.split("-")
    content = shapes[shape](int(size))
    (unfinished / name).write_bytes(
        content if isinstance(content, bytes) else "\n".join([*content, ""]).encode()
    )
unfinished.rename(folder)
