//! How genes and samples are clustered, which most of the page's views share.

use std::sync::Arc;

use heatweave_engine::{
    Table,
    cluster::{Algorithm, Clustering, Elbow, FuzzySettings, Grouping, Items, KMeans, Labelling},
    data::{Data, Loaded, Side},
};
use heatweave_science::{
    distance::Metric,
    embedding::CommunitySettings,
    hierarchy::Linkage,
    partition::{AffinitySettings, KMeansSettings, MapSettings},
};
use heatweave_settings::Options;

use super::ClusterPage;
use crate::{Computing, Done, Panel, Runner, View};

/// The elbow plot reaches at least this far.
const ELBOW_CLUSTERS: usize = 12;
const USUAL_CLUSTERS: usize = 6;
/// Unless the user says so, a small map gets no more clusters than leave each about so many genes.
const GENES_IN_A_CLUSTER: usize = 20;

heatweave_settings::choice! {
    pub enum ClusterMethod {
        Hierarchical("hierarchical", "Hierarchical", "Joins the closest two clusters, over and over, into a tree. Pure noise gives a tree too."),
        KMeans("k-means", "k-means", "Splits into K groups around their means. It finds K groups whether or not the data has them."),
        Fuzzy("fuzzy", "Fuzzy k-means", "Shares each item among K clusters, so that one lying between two belongs partly to both."),
        Medoids("k-medoids", "k-medoids", "Like k-means, but each centre is a real member. Works with any metric, and resists outliers."),
        Map("som", "Self-organising map", "Sets the clusters out as a map, each beside those that it resembles. See the grid under Profiles."),
        Affinity("affinity", "Affinity propagation", "Items vote for exemplars, so K is not fixed in advance; the preference steers it instead."),
        Leiden("leiden", "Leiden", "Finds communities in the graph of nearest neighbours, as is usual for single cells. It suits hundreds of items or more, and the resolution steers their number."),
    }
}

impl ClusterMethod {
    pub fn takes_k(self) -> bool {
        matches!(self, Self::KMeans | Self::Fuzzy | Self::Medoids)
    }
}

heatweave_science::with_defaults! {
    pub struct ClusterSettings {
        method: ClusterMethod,
        /// What the method is applied to. The other side gets a tree.
        side: Side = Side::Genes,
        metric: Metric,
        linkage: Linkage,
        optimal_order: bool,
        /// Without it, as many as suit the number of genes.
        gene_clusters: Option<usize>,
        sample_clusters: usize = 2,
        /// Affects the colours and the sample tree, but not the gene tree.
        centres_genes: bool = true,
        /// Whether constant and nearly empty genes are clustered too.
        keeps_every_gene: bool,
        /// Also for fuzzy k-means and k-medoids.
        k_means: KMeansSettings,
        fuzzifier: Option<f64>,
        map: MapSettings,
        affinity: AffinitySettings,
        /// Its neighbours are the UMAP's too.
        leiden: CommunitySettings,
        gap_references: usize = 20,
    }
}

/// One side's clusters: a partition, or a tree with its cut.
pub struct Clusters {
    pub found: Done<Clustering>,
    pub cut: usize,
}

impl Clusters {
    pub fn grouping(&self) -> &Arc<Grouping> {
        &self.found.outcome
    }

    pub fn labelling(&self, title: &str) -> Labelling {
        self.found.labelling(title, self.cut)
    }

    pub(crate) fn tables(&self) -> Vec<Table> {
        let noun = self.found.method.items.side.noun();
        self.grouping().tables(noun, Some(self.cut))
    }
}

/// Those of the side that the method is applied to, for the facts beside other views.
impl View for Clusters {
    type Inputs = (Data, ClusterPage);
    const PANELS: &[&str] = &[];

    fn compute((data, page): &Self::Inputs, runner: &impl Runner) -> Computing<Self> {
        page.clustering.run(data, page.clustering.side, runner)
    }

    fn panels(&self) -> Vec<Panel> {
        Vec::new()
    }
}

impl ClusterSettings {
    pub(super) fn items(&self, data: &Data, side: Side) -> Items {
        // Genes are clustered as given, so a change of centring must not ask for their tree again.
        Items {
            data: data.clone(),
            side,
            centres_genes: self.centres_genes && side == Side::Samples,
            keeps_every_gene: self.keeps_every_gene && side == Side::Genes,
        }
    }

    /// How many clusters a side's tree is cut into.
    pub fn clusters(&self, side: Side, table: &Loaded) -> usize {
        let usual = (table.dataset.genes.names.len() / GENES_IN_A_CLUSTER).clamp(2, USUAL_CLUSTERS);
        side.pick(self.gene_clusters.unwrap_or(usual), self.sample_clusters)
    }

    pub fn cut(&mut self, side: Side, clusters: usize) {
        match side {
            Side::Genes => self.gene_clusters = Some(clusters),
            Side::Samples => self.sample_clusters = clusters,
        }
    }

    fn method_of(&self, side: Side) -> ClusterMethod {
        if side == self.side {
            self.method
        } else {
            ClusterMethod::Hierarchical
        }
    }

    /// The K that the elbow plot shows as chosen, and that a click on it sets.
    pub fn chosen_k(&self, side: Side, table: &Loaded) -> usize {
        if self.method_of(side).takes_k() {
            self.k_means.clusters
        } else {
            self.clusters(side, table)
        }
    }

    /// The K holds whichever method is chosen next.
    pub fn choose_k(&mut self, side: Side, clusters: usize) {
        self.cut(side, clusters);
        if self.method == ClusterMethod::Hierarchical {
            self.side = side;
        }
        if side == self.side {
            self.k_means.clusters = clusters;
            if self.method != ClusterMethod::Hierarchical && !self.method.takes_k() {
                self.method = ClusterMethod::KMeans;
            }
        }
    }

    /// All that decides a side's clusters and their numbers.
    pub fn partition(&self, data: &Data, side: Side) -> (Clustering, Option<usize>) {
        let cut = side.pick(self.gene_clusters, Some(self.sample_clusters));
        (
            self.clustering(data, side),
            cut.filter(|_| !self.method_of(side).takes_k()),
        )
    }

    pub fn clustering(&self, data: &Data, side: Side) -> Clustering {
        let algorithm = match self.method_of(side) {
            ClusterMethod::Hierarchical => Algorithm::Tree {
                linkage: self.linkage,
                optimal_order: self.optimal_order,
            },
            ClusterMethod::KMeans => Algorithm::KMeans(self.k_means.clone()),
            ClusterMethod::Fuzzy => Algorithm::Fuzzy(FuzzySettings {
                start: self.k_means.clone(),
                fuzzifier: self.fuzzifier,
            }),
            ClusterMethod::Medoids => Algorithm::Medoids(self.k_means.clone()),
            ClusterMethod::Leiden => Algorithm::Leiden(self.leiden.clone()),
            ClusterMethod::Map => Algorithm::Map(self.map.clone()),
            ClusterMethod::Affinity => Algorithm::Affinity(self.affinity.clone()),
        };
        Clustering {
            items: self.items(data, side),
            metric: self.metric,
            algorithm,
        }
    }

    pub fn elbow(&self, data: &Data, side: Side) -> Elbow {
        let wanted = if self.method_of(side).takes_k() {
            self.k_means.clusters
        } else {
            1
        };
        let clusters = wanted.clamp(1, 1000).next_multiple_of(ELBOW_CLUSTERS);
        let settings = KMeansSettings {
            clusters,
            ..self.k_means
        };
        Elbow {
            largest: KMeans {
                items: self.items(data, side),
                metric: self.metric,
                settings: Options(settings),
            },
        }
    }

    /// The samples' clustering and its cut, for other pages.
    pub fn of_samples(&self, data: &Data) -> (Clustering, usize) {
        (self.clustering(data, Side::Samples), self.sample_clusters)
    }

    /// A tree is asked for uncut, so that moving the cut never clusters again.
    pub(crate) fn run(&self, data: &Data, side: Side, runner: &impl Runner) -> Computing<Clusters> {
        let found = runner.run(self.clustering(data, side))?;
        let cut = self
            .clusters(side, &*runner.peek(data.clone())?)
            .clamp(1, found.kept.len());
        runner.describe(found.cut_sentence(side, cut));
        Ok(Clusters { found, cut })
    }
}
