use std::sync::Arc;

use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::{
    OutputFile, Stage, Table, cluster, data, differential, interactome, layout, regulation,
    stage::apart,
};

/// A stage that the workers know by name. Listing it in [`Analysis`] implements this.
pub trait Listed {
    const NAME: &'static str;
}

/// A stage that the page or the command line can ask for. List it in [`Analysis`].
pub trait Method:
    Stage<Outcome: DeserializeOwned + Send + Sync>
    + Clone
    + DeserializeOwned
    + PartialEq
    + Send
    + Sync
    + Listed
{
    /// What the page sends to a worker.
    fn encoded(&self) -> Vec<u8> {
        postcard::to_stdvec(&(Self::NAME, self)).expect("settings are plain data")
    }

    /// The reverse of [`encoded`](Self::encoded). None for another method's bytes.
    fn decoded(bytes: &[u8]) -> Option<Self> {
        let (name, settings) = postcard::take_from_bytes::<&str>(bytes).ok()?;
        (name == Self::NAME).then(|| postcard::from_bytes(settings).ok())?
    }

    /// The outcome as tables. The command line prints the first.
    fn tables(&self, _outcome: &Arc<Self::Outcome>) -> Vec<Table> {
        Vec::new()
    }

    /// The outcome in other programs' formats.
    fn output_files(&self, _outcome: &Arc<Self::Outcome>) -> Vec<OutputFile> {
        Vec::new()
    }
}

/// Methods sentences as a paragraph, which ends by naming this version of Heatweave.
pub fn methods(sentences: &[String]) -> String {
    let ending = format!(
        "The analysis was done in Heatweave {}.",
        env!("CARGO_PKG_VERSION")
    );
    let words = sentences
        .iter()
        .chain([&ending])
        .flat_map(|sentence| sentence.split_whitespace());
    words.collect::<Vec<_>>().join(" ")
}

/// Does something with whichever method an [`Analysis`] turns out to be.
pub trait Visitor {
    type Output;

    fn visit<M: Method>(self, method: &M) -> impl Future<Output = Self::Output>;
}

macro_rules! analyses {
    ($($(#[$attribute:meta])* $name:ident($method:ty),)+) => {
        /// Everything that can be asked of the engine. Each variant is a subcommand unless skipped.
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize, clap::Subcommand)]
        #[serde(rename_all = "kebab-case")]
        #[allow(clippy::large_enum_variant, reason = "there is one for each job")]
        pub enum Analysis {
            $($(#[$attribute])* $name($method),)+
        }

        $(impl Listed for $method {
            const NAME: &'static str = stringify!($name);
        })+

        impl Analysis {
            /// Whichever of them was [`encoded`](Method::encoded).
            pub fn decoded(bytes: &[u8]) -> Option<Self> {
                None$(.or_else(|| <$method>::decoded(bytes).map(Self::$name)))+
            }

            pub async fn visit<V: Visitor>(&self, visitor: V) -> V::Output {
                match self {
                    $(Self::$name(method) => apart(visitor.visit(method)).await,)+
                }
            }
        }
    };
}

analyses! {
    // Data
    /// Print a matrix as it is read
    Table(data::Data),
    /// Print the role that each column of a file is given, and why
    Roles(data::Roles),
    /// Print each sample's quartiles, extremes and count of missing values
    Distributions(data::Distributions),
    /// Print a matrix clustered on both sides as CDT, or its trees as GTR, ATR or Newick
    Cdt(data::TreeFiles),
    #[command(skip)]
    Removals(data::Removals),

    // Cluster
    /// Cluster genes or samples into a tree
    Tree(cluster::Hierarchical),
    /// Split genes or samples into K clusters by k-means
    Kmeans(cluster::KMeans),
    /// Share genes or samples among K clusters by fuzzy k-means
    Fuzzy(cluster::Fuzzy),
    /// Split genes or samples into K clusters by k-medoids
    Kmedoids(cluster::Medoids),
    /// Cluster a distance matrix, categories, sequences or motifs by k-medoids
    KmedoidsOf(cluster::OtherItems),
    /// Lay genes or samples on a self-organising map
    Som(cluster::Som),
    /// Cluster genes or samples by affinity propagation
    Affinity(cluster::Affinity),
    /// Cluster genes or samples as the communities of their graph of neighbours
    Leiden(cluster::Leiden),
    /// Print the genes that best mark each of the samples' Leiden clusters, or each group of an annotation
    GroupMarkers(cluster::GroupMarkers),
    /// Print the k-means sum of squares and mean silhouette for each K up to --clusters
    Elbow(cluster::Elbow),
    /// Print the gap statistic for each K up to --clusters
    Gap(cluster::GapStatistic),
    /// Print how well each gene or sample sits in its cluster
    Silhouette(cluster::Silhouette),
    /// Print a tree's cophenetic correlation, beside that of shuffled data
    Cophenetic(cluster::Cophenetic),
    /// Print how well each cluster comes back in subsamples
    Stability(cluster::Stability),
    /// Cluster many subsamples, and test their consensus against data without groups
    Consensus(cluster::Consensus),
    /// Learn to tell groups of samples apart, with cross-validation, and classify new samples
    Classify(cluster::Classify),
    /// Compare two clusterings, or a clustering and an annotation
    Agreement(cluster::Compare),
    /// Project genes or samples onto their principal components
    Pca(cluster::Pca),
    /// Map many genes or samples onto a plane, with neighbours kept together
    Umap(cluster::Umap),
    /// Print the genes that are most like one gene
    Nearest(cluster::NearestGenes),
    /// Print every correlation or distance between genes or between samples
    Similarity(cluster::Similarity),
    /// Print the distance between two genes under each metric
    Distance(cluster::GenePair),
    #[command(skip)]
    Clustering(cluster::Clustering),

    // Differential
    /// Print each sample's depth and principal components, with warnings about the experiment
    Quality(differential::Quality),
    /// Find the genes that differ between groups of samples, or follow a number
    Markers(differential::Markers),
    /// Print an R script that repeats `markers` with limma or DESeq2, or the two tables that it reads
    RScript(differential::RScript),
    /// Test a list of genes for enrichment in gene sets
    Enrich(differential::Enrich),
    /// Test gene sets against a whole ranking of genes, by GSEA and CAMERA
    Gsea(differential::Gsea),
    /// Score each regulator's activity in a ranking of genes, from its known targets
    #[command(name = "activity", alias = "activities")]
    Activities(differential::Activities),
    /// Score each regulator's activity in every sample
    SampleActivities(differential::SampleActivities),
    /// Score every sample for every gene set
    SetScores(differential::SetScores),
    #[command(skip)]
    Results(differential::Results),
    #[command(skip)]
    GeneValues(differential::GeneValues),
    #[command(skip)]
    OverRepresentation(differential::OverRepresentation),

    // Survival
    /// Compare the survival of groups of patients
    Survival(crate::survival::Survival),
    /// Test many gene signatures for survival, each against random gene sets
    Signatures(crate::survival::Screen),
    #[command(skip)]
    Patients(crate::survival::Patients),

    // Regulation
    /// Rank the edges of a regulatory network
    Infer(regulation::Infer),
    /// Score a ranking of edges against a gold standard
    Score(regulation::ScoreRanking),
    /// Run several inference methods and score each against a gold standard
    Compare(regulation::Compare),
    /// Compare the correlations of regulator–target, co-regulated and unrelated pairs
    Separation(regulation::Distribute),
    /// Find modules of co-expressed genes, as WGCNA does
    Coexpression(regulation::Coexpression),
    /// Print each such module's functions and likely regulators
    ModuleMeaning(regulation::ModuleMeaning),
    /// Rank the regulators of a list of genes by their known targets
    Regulators(regulation::LikelyRegulators),
    /// Find the genes that modulate a regulator, by MINDy
    Mindy(regulation::Mindy),
    /// Simulate expression from a known regulatory network
    Simulate(regulation::Simulate),
    #[command(skip)]
    KnownEdges(regulation::KnownEdges),
    #[command(skip)]
    ExpressionClusters(regulation::ExpressionClusters),

    // Pathways
    /// Give every node's posterior in a Bayesian network
    Query(crate::pathways::Query),
    /// Learn a Bayesian network's arrows from cases
    Learn(crate::pathways::Learn),
    /// Learn a Bayesian network's tables from cases, by EM if nodes are hidden
    Fit(crate::pathways::Fit),
    /// Simulate cases from a Bayesian network
    Sample(crate::pathways::Sample),
    /// Give a factor graph's marginals and messages
    Factors(crate::pathways::Factors),
    /// Infer each patient's activities within a pathway
    Paradigm(crate::pathways::Paradigm),
    /// Compare protein with mRNA across genes, and split its variance among four rates
    Abundances(crate::pathways::Abundances),
    /// Compare each gene's protein with its mRNA across samples
    Paired(crate::pathways::Paired),
    /// Model one gene's mRNA and protein over time
    Kinetics(crate::pathways::Kinetics),
    #[command(skip)]
    Model(crate::pathways::Model),

    // Interactome
    /// Summarise a network, or print its edges as they are read, with any MIscores
    Network(interactome::Overview),
    /// Find the shortest or most probable path between two nodes
    Path(interactome::ShortestPath),
    /// Print a power of the adjacency matrix, which counts walks
    Walks(interactome::Walks),
    /// Measure how central each node is, in six ways
    Centrality(interactome::NodeCentrality),
    /// Split a network into modules, and test each for enriched functions
    Modules(interactome::Modules),
    /// Predict the functions of unannotated proteins, and cross-validate the predictions
    Annotate(interactome::Annotate),
    /// Find connected regions with high scores
    Active(interactome::Active),
    /// Join hits by a Steiner tree or a prize-collecting forest
    Steiner(interactome::Steiner),
    /// Test whether two lists of hits overlap more or less than by chance
    Overlap(interactome::ListOverlap),
    /// Name the likely kinase of each phosphosite
    Kinases(interactome::Kinases),
    /// Predict interactions from a table of evidence and gold standards
    Interactions(interactome::Interactions),

    // For any page
    #[command(skip)]
    Layout(layout::Layout),
}
