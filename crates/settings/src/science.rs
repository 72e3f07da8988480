//! The declarations of the algorithms' parameters.

use std::ops::Bound::{Excluded, Included};

use heatweave_science::{
    coexpression::ModuleSettings,
    embedding::{CommunitySettings, NeighbourSettings, UmapSettings},
    inference::{
        InferenceSettings, information::MOST_BINS, mindy::MindySettings,
        simulation::SimulationSettings,
    },
    interactome::{
        active::{ActiveSettings, LARGEST_MODULE},
        bayes::BayesSettings,
        function::FunctionSettings,
        leiden::LeidenSettings,
        mcl::MclSettings,
        steiner::SteinerSettings,
    },
    partition::{AffinitySettings, KMeansSettings, MapSettings},
    pathways::{
        QuerySettings,
        kinetics::Rates,
        learning::{StructureSettings, TableSettings},
        paradigm::ParadigmSettings,
    },
    survival::SignatureSettings,
    validation::consensus::{ConsensusSettings, MOST_CLUSTERS},
};

use crate::{
    Control::{LogSlider, Slider},
    Parameter, parameters,
};

const fn new(label: &'static str, help: &'static str) -> Parameter {
    Parameter::new(label, help)
}

const fn share(label: &'static str, help: &'static str) -> Parameter {
    new(label, help).within(0.0, 1.0).shown(Slider(0.0, 1.0))
}

pub const SEED: Parameter = new("Seed", "The same seed always gives the same result");
const RESOLUTION: Parameter = new(
    "Resolution",
    "Higher gives more and smaller clusters. No value is the true one",
)
.within(0.001, 100.0)
.shown(LogSlider(0.05, 5.0));
const RESTARTS: Parameter = new(
    "Restarts",
    "A random start can end in a poor local optimum, so the best of this many is kept",
)
.within(1.0, 1000.0);
pub const GAP_REFERENCES: Parameter = new(
    "Reference sets for the gap",
    "How many sets of uniform noise to compare with",
)
.within(2.0, 1000.0)
.terse();
pub const LEVELS: Parameter =
    new("Levels", "The most levels to cut a measurement into").within(2.0, 20.0);
pub const HOURS: Parameter = new(
    "Hours switched on",
    "How long the gene is on, starting from nothing; it is then off for as long",
)
.above(0.0)
.terse();
pub const FUZZIFIER: Parameter = new("Fuzzifier", "Near 1 is crisp. The textbook 2 blurs all clusters into one when there are many columns [default: suited to the table's size]").within(1.001, 10.0).shown(Slider(1.01, 3.0));

parameters! {
    ModuleSettings {
        genes: new("Most variable genes", "Modules are sought among this many genes; twice as many take eight times as long").within(10.0, 10_000.0),
        unsigned: new("Join opposite genes", "Make the network unsigned, so that genes that move oppositely share a module"),
        power: new("Power", "Correlations are raised to this [default: the lowest that makes the network scale-free]").within(1.0, 30.0),
        smallest_module: new("Smallest module", "The fewest genes in a module").at_least(3.0).terse(),
        sensitivity: new("Sensitivity", "Higher splits the tree into more and smaller modules").within(0.0, 4.0).shown(Slider(0.0, 4.0)),
        merge_above: share("Merge above", "Modules whose eigengenes correlate above this are merged"),
    }
    KMeansSettings {
        clusters: new("Clusters, K", "The number of clusters, K").shown(LogSlider(1.0, 200.0)).terse(),
        restarts: RESTARTS,
        seed: SEED,
    }
    ConsensusSettings {
        most_clusters: new("Test up to", "Every number of clusters from 2 to this is tested").within(2.0, MOST_CLUSTERS as f64).terse(),
        resamples: new("Resamples", "How many subsamples of 80% to cluster").within(10.0, 1e4).terse(),
        references: new("References", "Tables without groups to compare with; 39 allow a p-value of 0.025, and 0 gives none").within(0.0, 1000.0).terse(),
        seed: SEED,
    }
    NeighbourSettings {
        components: new("Principal components", "Neighbours are sought in this many components, which leaves most noise out").within(2.0, 200.0),
        neighbours: new("Neighbours", "The size of each neighbourhood. Fewer bring out small groups, and more the larger shape").within(3.0, 200.0),
        scale_genes: new("Scale each gene", "Give every gene the same weight, as Seurat does: z-scores, capped at 10"),
    }
    CommunitySettings {
        resolution: RESOLUTION,
        restarts: RESTARTS,
        seed: SEED,
        ..graph
    }
    LeidenSettings {
        resolution: RESOLUTION,
        restarts: RESTARTS,
        seed: SEED,
    }
    UmapSettings {
        min_distance: share("Minimum distance", "How tightly the map packs its points. It changes the look, and no cluster"),
        epochs: new("Epochs", "Rounds of settling [default: 500, or 200 for over 10,000 points]").within(10.0, 10_000.0),
        seed: SEED,
    }
    MapSettings {
        across: new("Across", "Units across the grid").within(1.0, 20.0).terse(),
        down: new("Down", "Units down the grid").within(1.0, 20.0).terse(),
    }
    AffinitySettings {
        preference: share("Preference", "How readily an item becomes an exemplar, as a quantile of the similarities. Higher gives more clusters"),
        damping: new("Damping", "The share of each old message that is kept. Raise it if the clusters do not converge").within(0.5, 0.99).shown(Slider(0.5, 0.99)),
    }
    SignatureSettings {
        random_sets: new("Random sets", "Random gene sets to draw for each size of signature").within(0.0, 1e6).terse(),
        scale_genes: new("Scale genes", "Scale each gene to unit variance, which gives all the same weight in a score"),
        seed: SEED,
    }
    InferenceSettings {
        method: new("Method", "How to score a pair of genes"),
        most_edges: new("Most edges kept", "Keep at most this many of the best edges").at_least(1.0).terse(),
        estimator: new("Estimator", "How to estimate mutual information [default: splines for CLR, otherwise adaptive]"),
        bins: new("Bins", "Bins for each gene, when mutual information is estimated by bins or splines").within(3.0, MOST_BINS as f64).terse(),
        significance: new("Significance", "ARACNe's accepted chance of even one edge between independent genes").range(Excluded(0.0), Included(1.0)),
        uncorrected: new("Apply it to each pair", "Leave ARACNe's significance uncorrected. That finds more edges in a small study, and lets that share of unrelated pairs through"),
        tolerance: new("Tolerance", "ARACNe spares a triangle's weakest edge if it is within this share of the next; 1 cuts none").within(0.0, 1.0),
        bootstraps: new("Bootstraps", "Keep the edges that recur over 10 or more resamplings; 100 is usual. At 0, ARACNe runs once and the Bayesian network takes 50").within(0.0, 1e4),
        penalty: new("Penalty", "The lasso's price of a standardised coefficient [default: cross-validated for each gene]").range(Excluded(0.0), Included(1.0)),
        #[arg(visible_alias = "halvings")]
        subsamples: new("Subsamples", "How many times TIGRESS splits the samples into random halves. More give steadier scores").within(1.0, 2000.0),
        steps: new("Steps", "Regulators that TIGRESS picks on each half of the samples").within(1.0, 50.0),
        trees: new("Trees", "GENIE3's trees for each gene. 100 give a fair first look in a tenth of the time").within(1.0, 1e5),
        #[arg(value_delimiter = ',')]
        members: new("Members of the community", "The methods that a community combines, separated by commas"),
        seed: SEED,
    }
    MindySettings {
        tail: new("Share in each tail", "The share of the samples in each of a candidate's tails. Smaller tails differ more in the modulator").range(Excluded(0.0), Included(0.5)),
        significance: new("Significance", "The accepted chance of even one false link, over all candidates and targets").range(Excluded(0.0), Included(1.0)),
        least_range: new("Least range", "The least difference between the means of a candidate's tails [default: the lower quartile of all genes' standard deviations]"),
        seed: SEED,
    }
    SimulationSettings {
        genes: new("Genes", "Genes in all, regulators and modulators included").terse(),
        regulators: new("Number of regulators", "How many of the genes are regulators").at_least(1.0).terse(),
        samples: new("Samples", "Steady states to measure").at_least(3.0).shown(LogSlider(10.0, 5000.0)).terse(),
        noise: new("Noise", "The standard deviation of a measurement, in log2 units").within(0.0, 10.0).shown(Slider(0.0, 2.0)),
        knockouts: share("Knock-outs", "The share of the samples that lack one regulator"),
        loops: share("Feed-forward loops", "The chance that a gene's next regulator is linked to its first"),
        modulators: new("Planted modulators", "Genes M1, M2 and so on, each of which switches one of the largest regulators on or off without changing its mRNA"),
        hidden_activity: share("Hidden activity", "The share of the variance in a regulator's activity that its mRNA does not show. Raise it and watch every method fail"),
        seed: new("Simulator seed", "Another seed gives another network"),
    }
    QuerySettings {
        solver: new("Solver", "How to compute the posteriors"),
        rounds: new("Maximum iterations", "The most rounds of sum-product on a graph with loops").at_least(1.0).terse(),
        tolerance: new("Tolerance", "Sum-product has converged when no message changes by more than this").within(0.0, 1.0),
        damping: new("Damping", "The share of each old message that is kept once 20 rounds have not converged").range(Included(0.0), Excluded(1.0)),
    }
    StructureSettings {
        criterion: new("Score", "The score that graphs are compared by"),
        prior_size: new("Prior sample size", "BDeu's equivalent sample size").above(0.0).terse(),
        search: new("Search", "How to look for the best graph"),
        max_parents: new("Most parents", "The most parents of one node").terse(),
        restarts: new("Restarts", "Further climbs, each from a perturbed copy of the best graph").terse(),
        resamples: new("Resamples", "Bootstrap resamples, which give each link's confidence").within(0.0, 1e5).terse(),
        seed: SEED,
    }
    TableSettings {
        pseudocount: new("Pseudocount", "Added to every count, so that what was never seen stays possible").at_least(0.0),
        em_rounds: new("Rounds of EM", "The most rounds of EM from one start"),
        em_starts: new("Starts of EM", "Starts of EM with a hidden node: the network's own tables, then random ones"),
    }
    ParadigmSettings {
        epsilon: new("Epsilon", "The chance that a variable disobeys the vote of its parents").within(1e-9, 0.5),
        em_rounds: new("Rounds of EM", "The most rounds of EM, which learns how often each kind of call is right; 0 keeps that at 80%"),
        permutations: new("Pseudo-patients", "The size of the null, in which each gene takes the data of a random gene and patient [default: 1,000, or none for a pathway of over 1,000 entities]"),
        seed: SEED,
        ..query
    }
    Rates {
        transcription: new("Transcription (mRNAs an hour)", "mRNA molecules made an hour").above(0.0).shown(LogSlider(0.01, 1000.0)).terse(),
        mrna_half_life: new("mRNA half-life (hours)", "Half-life of the mRNA, in hours").above(0.0).shown(LogSlider(0.05, 100.0)).terse(),
        translation: new("Translation (per mRNA an hour)", "Protein molecules made from each mRNA an hour").above(0.0).shown(LogSlider(0.1, 1e4)).terse(),
        protein_half_life: new("Protein half-life (hours)", "Half-life of the protein, in hours").above(0.0).shown(LogSlider(0.1, 2000.0)).terse(),
        doubling_time: new("Doubling time (hours)", "Hours in which the cells double, which dilutes both molecules [default: the cells do not divide]").above(0.0),
    }
    MclSettings {
        inflation: new("Inflation", "MCL's inflation, usually 1.4 to 6. Higher gives smaller modules").range(Excluded(1.0), Included(30.0)).shown(Slider(1.2, 6.0)),
    }
    FunctionSettings {
        steps: new("Steps to vote from", "How many steps away a protein may be to vote").within(1.0, 6.0).terse(),
        folds: new("Folds", "Known proteins are hidden in this many groups, one at a time, to measure accuracy").within(2.0, 100.0),
        seed: SEED,
    }
    ActiveSettings {
        modules: new("Subnetworks", "How many subnetworks to look for; they do not overlap").within(1.0, 50.0).terse(),
        largest: new("Largest size", "The most proteins in one").within(2.0, LARGEST_MODULE as f64).shown(Slider(2.0, LARGEST_MODULE as f64)).terse(),
        steps: new("Annealing steps", "Annealing steps from each of four starts").within(1.0, 1e6).terse(),
        shuffles: new("Shuffles", "Searches on shuffled scores, for the p-values. With 99, none is below 0.01").within(0.0, 1e5),
        seed: SEED,
    }
    SteinerSettings {
        beta: new("β", "Multiplies the prizes: higher takes in more hits [default: 1, or enough for the median prize to pay for a few edges]").within(0.0, 1e12).terse(),
        #[arg(conflicts_with = "one_tree")]
        omega: new("ω", "The price of each tree: higher gives fewer [default: too high for any hit to stand alone]").within(0.0, 1e12).terse(),
        one_tree: new("One tree only", "Find the best single tree, not a forest").terse(),
        hub_penalty: new("Hubs", "Makes edges between hubs dearer, tenfold for each step; 0 turns it off [default: 3 from 5,000 nodes, else 0]").within(0.0, 12.0).terse(),
        effort: new("Effort", "About how many seconds of one core to spend improving the first answer; 0 keeps that").within(0.0, 3600.0),
        resamples: new("Resamples", "Try 50. Robustness is how often a node stays under noisy costs; specificity, how seldom it turns up for other hits of similar degree").within(0.0, 1e4),
        seed: SEED,
    }
    BayesSettings {
        #[arg(long = "group", value_name = "A+B")]
        groups: new("Fully connected groups", "Sources that share biases, joined by +, to be fully connected; repeat for more groups"),
        bins: new("Bins", "A numeric source with more distinct values is cut into this many equally full bins").within(2.0, 100.0),
        pseudocount: new("Pseudocount", "Added to every count, so that an empty cell gives no infinite ratio").above(0.0).terse(),
        prior: new("Prior: one pair in", "One in this many of all pairs of proteins, not of the gold standards, is expected to interact").above(1.0),
        folds: new("Folds", "Gold pairs are held out in this many groups, one at a time").within(2.0, 100.0).terse(),
        seed: SEED,
    }
}
