"""parmigene's mutual information, from the table's first rows to all: MATRIX REGULATORS."""

import subprocess
import sys

PROGRAM = """
    x <- as.matrix(read.delim(commandArgs(TRUE)[1], row.names = 1))
    regulators <- x[seq_len(as.integer(commandArgs(TRUE)[2])), ]
    seconds <- system.time(found <- parmigene::knnmi.cross(regulators, x))[["elapsed"]]
    rows <- paste0("[", apply(found, 2, paste, collapse = ","), "]", collapse = ",")
    cat(sprintf('{"seconds": %f, "scores": [%s]}', seconds, rows))
"""
subprocess.run(["Rscript", "-e", PROGRAM, *sys.argv[1:]], check=True)
