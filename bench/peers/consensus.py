"""Usage: consensus.py MATRIX"""

import subprocess
import sys

PROGRAM = """
    x <- as.matrix(read.delim(commandArgs(TRUE)[1], row.names = 1))
    library(ConsensusClusterPlus)
    pdf(NULL)
    # Its plots are no part of the job.
    run <- ConsensusClusterPlus:::ccRun
    seconds <- system.time(capture.output(suppressMessages({
        x <- x - rowMeans(x)
        counted <- run(d = as.matrix(1 - cor(x)), maxK = 6, repCount = 1000, diss = TRUE, pItem = 0.8,
                       pFeature = 1, innerLinkage = "average", clusterAlg = "hc", distance = "pearson",
                       verbose = FALSE)
        clusters <- cutree(hclust(as.dist(1 - counted[[2]]), "average"), 2)
    })))[["elapsed"]]
    cat(sprintf('{"seconds": %f, "clusters": [%s]}', seconds, paste(clusters, collapse = ",")))
"""
subprocess.run(["Rscript", "-e", PROGRAM, *sys.argv[1:]], check=True)
