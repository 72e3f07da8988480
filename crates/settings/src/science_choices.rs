//! The labels and explanations of the algorithms' enums.

use heatweave_science::{
    distance::Metric,
    hierarchy::Linkage,
    inference::{
        InferenceMethod, distributions::Relation, information::Estimator, mindy::Mode,
        scoring::Rules,
    },
    interactome::{Meaning, centrality::Centrality, function::Annotator},
    pathways::{
        Solver,
        learning::{Binning, Criterion, Search},
        paradigm::{Assay, Calling, ComplexRule, Kind, Stage},
    },
    sequences::SequenceDistance,
    survival::Band,
};

crate::describe! {
    Metric {
        Pearson("Pearson", "1 − r: rows with the same shape are close, whatever their level and range."),
        Euclidean("Euclidean", "Straight-line distance. Level and range count, so one shape at two levels is far apart."),
        AbsolutePearson("Absolute Pearson", "1 − |r|: mirror images are close too, such as a repressor and its target."),
        Uncentred("Uncentred correlation", "Correlation measured from zero, not from the mean. Suits log ratios, where zero means no change."),
        Spearman("Spearman", "Pearson on ranks: follows any rising relation and resists outliers."),
        Manhattan("Manhattan", "The sum of absolute differences. Like Euclidean, but swayed less by one large difference."),
        Kendall("Kendall", "Counts the pairs of values that are in opposite order. Like Spearman, but steadier with ties, and slower."),
    }
    Linkage {
        Average("Average (UPGMA)", "The mean distance between the clusters' members: a middle way, and the usual choice."),
        Single("Single", "The closest pair of members. Stray points chain unrelated clusters together."),
        Complete("Complete", "The farthest pair of members. Gives tight clusters, and one outlier can delay a merge."),
        Centroid("Centroid (UPGMC)", "The distance between the clusters' means. A parent can lie lower than its child."),
        Ward("Ward", "Merges the pair that adds least variance. Favours round clusters of like size."),
        Divisive("Divisive (DIANA)", "Works from the top down, splitting the widest cluster each time. Good at the first few splits; needs every distance in memory."),
    }
    Relation {
        Direct("Regulator and target", "A known edge, in either direction."),
        Coregulated("Share a regulator", "Two targets of one regulator, with no edge between them."),
        Unrelated("Unrelated", "Neither linked nor co-regulated."),
    }
    Estimator {
        Adaptive("Adaptive partitioning", "Ranks both genes and keeps quartering the scatter plot wherever the points are uneven. Fast, with no bins to choose."),
        Splines("B-splines", "Shares each value among three neighbouring bins, so that chance positions near a boundary matter less. Good with few samples."),
        Bins("Equal bins", "Counts points in a fixed grid. Simple, but too high by about (bins − 1)² / 2n nats even for unrelated genes."),
    }
    Mode {
        Undetermined("undetermined", "The target's mean does not differ between the tails, or the targets disagree."),
        Activator("activator", "It moves the target the way that the regulator does."),
        Antagonist("antagonist", "It moves the target against the regulator."),
    }
    Rules {
        Dream5("DREAM5", "Reads the first 100,000 edges, and counts a pair only if its regulator has a known target and its target is in a known edge. Fair to an incomplete gold standard."),
        Dream4("DREAM4", "Counts every ordered pair of genes, and calls each one wrong that is not known. Suits a network that is known in full; areas come out lower."),
    }
    InferenceMethod {
        Effects("Sparse effects", "Weighs the ways of explaining each gene by a few regulators. Quick, and the most accurate here on simulated networks, but its edges are hypotheses, not proof."),
        Pearson("Pearson correlation", "Ranks pairs by |r|. Fast and signed, but two targets of one regulator correlate too, so many edges are indirect."),
        Spearman("Spearman correlation", "Correlation of ranks: follows any rising or falling relation and resists outliers. Many edges are indirect."),
        Information("Mutual information", "Detects dependence of any shape, even where r is 0. It gives neither direction nor sign, and needs many samples."),
        Aracne("ARACNe", "Keeps pairs with significant mutual information, then cuts the weakest edge of each triangle as indirect. That also cuts one true edge of a feed-forward loop."),
        Clr("CLR", "Asks how far a pair's mutual information stands out among each gene's other pairs, which discounts genes that resemble everything."),
        LeastSquares("Least squares", "Fits each gene as a weighted sum of the regulators. It spreads weight over many small, unstable coefficients unless samples far outnumber regulators."),
        Lasso("Lasso", "Least squares with a price on each coefficient, so that most become zero. Of several similar regulators it keeps one, not always the right one."),
        Tigress("TIGRESS", "Counts how often a regulator is among the first picked for a gene, over random halves of the samples. Steadier than one lasso fit, but still linear."),
        Genie3("GENIE3", "Predicts each gene with a random forest and credits the regulators that it splits on. Follows nonlinear effects and won DREAM4, but is slow and gives no sign."),
        Bayesian("Bayesian network", "Cuts each gene into two or three levels, searches for the acyclic network that explains them best, and counts how often resampling brings each arrow back. Levels lose information, and feedback cannot be shown."),
        Community("Community", "Orders edges by their mean rank over several methods. Rarely the best on one network, and rarely bad."),
    }
    Centrality {
        Betweenness("Betweenness", "How many of the shortest paths between other proteins pass through this one. It finds bottlenecks."),
        Degree("Degree", "The number of partners. Well-studied proteins have more, partly because people looked."),
        Closeness("Closeness", "One over the mean distance to the proteins within reach, times the share of all proteins that they are."),
        Harmonic("Harmonic", "The sum of one over the distance to every other protein, which stays fair across components."),
        Eigenvector("Eigenvector", "High for the partners of other high scorers. It favours the densest region."),
        PageRank("PageRank", "The share of its time that a random walker, who sometimes jumps anywhere, spends here."),
    }
    Annotator {
        Vote("Neighbourhood vote", "The commonest function among the known proteins within a few steps. It is silent when there are none."),
        Local("Local optimisation", "For each function, unknown proteins keep siding with most of their neighbours until none changes. It can stick where no single change helps."),
        Annealing("Simulated annealing", "As local optimisation, but it takes some bad steps early on to escape dead ends."),
        Cut("Minimum cut", "The exact best of what the other two search for: the labels with the fewest disagreeing edges."),
    }
    Meaning {
        Ignored("No weights", "Every edge counts the same, and a path's length is its number of steps."),
        Confidence("Confidence", "The probability that the edge is real, from 0 to 1, in per cent or on STRING's scale of 1,000. A path is as likely as the product of its edges."),
        Cost("Cost", "A length or a price: the lower, the closer the two ends."),
        Strength("Strength", "A score on any scale, such as a correlation or a BLAST score: the further from zero, the closer the two ends."),
        Plain("Cost for paths, strength for modules", "Each method's own custom: a cost for paths and Steiner trees, a strength for modules and function."),
        PValue("P-value", "The lower, the surer the edge. Its strength is −log₁₀ p."),
    }
    Binning {
        Quantiles("Equal counts", "Each level takes the same share of the cases, whatever the scale."),
        Widths("Equal widths", "Cuts the range into equal parts. One outlier can leave nearly all cases in one level."),
    }
    Criterion {
        Bdeu("BDeu", "The probability of the data with the tables averaged out. A larger prior sample size admits more arrows."),
        Bic("BIC", "The best fit, less a penalty for each free parameter. It keeps fewer arrows."),
    }
    Search {
        Automatic("Exact when small", "Exact for up to 12 variables, and hill climbing beyond."),
        Exact("Exact", "Finds the best graph of all, for up to 20 variables."),
        Climb("Hill climbing", "Adds, deletes or reverses one arrow at a time. It can stop at a graph that is only locally best."),
    }
    Assay {
        CopyNumber("Copy number", "Evidence on the genome."),
        Expression("Expression", "Evidence on the mRNA."),
        Methylation("Methylation", "Evidence on the genome, turned over: a methylated promoter acts like a lost copy."),
    }
    Calling {
        Automatic("To suit each table", "Against two for absolute copy numbers, by sign for other whole numbers from −2 to 2, over the whole table for log ratios, and otherwise gene by gene."),
        ByGene("Thirds of each gene", "Compares each patient with the others. It suits counts and intensities, and needs a fair number of patients."),
        WholeTable("Thirds of the whole table", "Suits log ratios to normal tissue, where 0 means the same for every gene."),
        Sign("By sign", "Negative is down, zero is normal and positive is up, as in GISTIC's calls."),
        Copies("Against two copies", "For absolute copy numbers: under 1.5 is down, and over 2.5 is up."),
    }
    Kind {
        Protein("Protein", "A gene and its product: the only kind that takes measurements."),
        Complex("Complex", "As active as its least active component."),
        Family("Family", "As active as its most active member."),
        Abstract("Process", "A process or a condition, such as apoptosis."),
        Chemical("Small molecule", "A metabolite, a messenger or a drug."),
        Rna("RNA", "A transcript that acts by itself, such as a microRNA."),
    }
    ComplexRule {
        MinMax("Min and max (the paper)", "As in Vaske et al. 2010: a complex follows its least active component, and a family its most active member."),
        Votes("Votes (the authors' code)", "As in the authors' released program and pipeline: each component or member votes like an activator."),
    }
    Stage {
        Genome("Genome", "The copies of the gene that can be transcribed."),
        Mrna("mRNA", "The transcript."),
        Protein("Protein", "The protein, active or not."),
        Activity("Activity", "What acts on other entities."),
    }
    Solver {
        Automatic("Exact where it fits", "A junction tree if its tables are small enough, and otherwise sum-product."),
        Exact("Junction tree", "Exact on any graph, at a cost exponential in the largest clique."),
        SumProduct("Sum-product", "Passes messages along the edges: exact without loops. With loops it counts some evidence twice, and may not converge."),
    }
    SequenceDistance {
        Edit("Edit distance", "The fewest insertions, deletions and substitutions that turn one sequence into the other."),
        Hamming("Hamming", "The positions that differ, for aligned sequences. Letters past the end of the shorter one count as different."),
    }
    Band {
        LogLog("Log-log", "Stays between 0 and 1 and holds up in small groups; lifelines draws this one."),
        Log("Log", "Cut off at 1; R's survfit draws this one."),
    }
}
