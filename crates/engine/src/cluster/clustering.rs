use std::sync::Arc;

use heatweave_science::{
    distance::Metric,
    embedding::CommunitySettings,
    hierarchy::{Linkage, seconds_to_agglomerate},
    partition::{
        AffinitySettings, KMeansSettings, MapSettings, Propagation, affinity_propagation,
        estimated_fuzzifier, fuzzy_k_means, k_means, k_medoids, self_organising_map,
    },
    text::{counted, significant},
};
use heatweave_settings::{Choice, Options, Parameters};
use serde::{Deserialize, Serialize};

use super::{
    Fit, FuzzySettings, Grouping, Hierarchical, Items, Leiden,
    items::{Rows, metric_with_means},
    leiden, neighbours,
};
use crate::{Context, Method, Result, Stage, Table};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Algorithm {
    Tree {
        linkage: Linkage,
        optimal_order: bool,
    },
    KMeans(KMeansSettings),
    Fuzzy(FuzzySettings),
    Medoids(KMeansSettings),
    Map(MapSettings),
    Affinity(AffinitySettings),
    Leiden(CommunitySettings),
}

/// Genes or samples clustered by any method. A tree is left uncut.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Clustering {
    pub items: Items,
    pub metric: Metric,
    pub algorithm: Algorithm,
}

impl Stage for Clustering {
    type Outcome = Grouping;

    async fn run(&self, context: &Context<'_>) -> Result<Grouping> {
        match &self.algorithm {
            Algorithm::Tree { .. } => {}
            Algorithm::KMeans(settings) | Algorithm::Medoids(settings) => settings.check()?,
            Algorithm::Fuzzy(settings) => settings.check()?,
            Algorithm::Map(settings) => settings.check()?,
            Algorithm::Affinity(settings) => settings.check()?,
            Algorithm::Leiden(settings) => {
                let leiden = Leiden {
                    items: self.items.for_neighbours(),
                    settings: Options(settings.clone()),
                };
                return Ok(Grouping::clone(&*context.get(&leiden).await?));
            }
        }
        if let Some(tree) = self.tree() {
            return Ok(Grouping::clone(&*context.get(&tree).await?));
        }
        let (items, rows) = (&self.items, self.rows(context).await?);
        let (labels, fit, details) = self.partition(&rows, context).await?;
        context.describe(format!(
            "{} were clustered by {} ({details}){}.",
            items.phrase(&rows),
            self.phrase(),
            if rows.has_missing {
                ", on the values that are present"
            } else {
                ""
            }
        ));
        if !fit.converged {
            let remedy = match self.algorithm {
                Algorithm::Affinity(_) => "Raise the damping.",
                _ => "Try fewer clusters.",
            };
            context.notice(format!(
                "The clusters had not converged when the rounds ran out. {remedy}"
            ));
        }
        Ok(rows.partitioned(&labels, fit))
    }
}

impl Clustering {
    /// For a method with means, its work in runs of k-means times their clusters.
    fn work(&self) -> Option<f64> {
        match &self.algorithm {
            Algorithm::KMeans(settings) => {
                Some(settings.clusters as f64 * settings.restarts as f64)
            }
            Algorithm::Fuzzy(FuzzySettings { start, .. }) => {
                Some(start.clusters as f64 * (start.restarts as f64 + 15.0))
            }
            Algorithm::Map(settings) => Some(4.0 * settings.across as f64 * settings.down as f64),
            _ => None,
        }
    }

    /// For a method that takes every distance, the nanoseconds that it then spends on each pair.
    fn nanoseconds_a_pair(&self) -> f64 {
        match &self.algorithm {
            Algorithm::Medoids(settings) => 6.0 * settings.restarts as f64,
            _ => 1500.0,
        }
    }

    /// A rough time for one run on one core.
    pub(super) fn seconds(&self, rows: &Rows) -> f64 {
        match (self.tree(), self.work()) {
            _ if let Algorithm::Leiden(settings) = &self.algorithm => {
                neighbours::seconds(rows, &settings.graph)
            }
            (Some(tree), _) => {
                seconds_to_agglomerate(rows.values.view(), self.metric, tree.linkage)
            }
            (_, Some(work)) => rows.seconds_with_means(work),
            _ => rows.seconds_with_distances(self.metric, self.nanoseconds_a_pair()),
        }
    }

    /// What [`partition`](Self::partition) takes.
    pub(super) async fn rows(&self, context: &Context<'_>) -> Result<Rows> {
        match self.work() {
            _ if let Algorithm::Leiden(settings) = &self.algorithm => {
                self.items
                    .rows_for_neighbours(&settings.graph, context)
                    .await
            }
            Some(work) => self.items.points(self.metric, work, context).await,
            None => Ok(self.items.rows(self.metric, context).await?.by_name()),
        }
    }

    /// The labels of some rows by a method without a tree, with its details for the methods.
    pub(super) async fn partition(
        &self,
        rows: &Rows,
        context: &Context<'_>,
    ) -> Result<(Vec<u32>, Fit, String)> {
        let (metric, pool) = (self.metric, &context.pool);
        Ok(match &self.algorithm {
            Algorithm::Tree { .. } => unreachable!("a tree is cut, not partitioned"),
            Algorithm::Leiden(settings) => {
                let (graph, _) = neighbours::search(rows, &settings.graph, pool).await?;
                let found = leiden::communities(&graph, settings, pool).await?;
                (found.groups.labels, Fit::default(), String::new())
            }
            Algorithm::KMeans(settings) => {
                let found = k_means(&rows.values, settings, pool).await?;
                let fit = Fit {
                    objectives: found.objectives,
                    ..Fit::new(found.converged, [("sum_of_squares", found.sum_of_squares)])
                };
                (
                    found.labels,
                    fit,
                    format!(
                        "seeded by k-means++, Arthur and Vassilvitskii 2007, with spare centres merged; {}",
                        starts(settings)
                    ),
                )
            }
            Algorithm::Fuzzy(FuzzySettings {
                start,
                fuzzifier: given,
            }) => {
                let fuzzifier = given.unwrap_or_else(|| estimated_fuzzifier(rows.values.dim()));
                let found = fuzzy_k_means(&rows.values, start, fuzzifier, pool).await?;
                let is_even = |share: &f32| (share * start.clusters as f32 - 1.0).abs() < 0.1;
                if start.clusters > 1 && found.memberships.iter().all(is_even) {
                    context.notice("Every membership is about 1/K, so the clusters have merged. Lower the fuzzifier.");
                }
                let fit = Fit {
                    memberships: found.memberships,
                    ..Fit::new(
                        found.converged,
                        [("objective", found.objective), ("fuzzifier", fuzzifier)],
                    )
                };
                let rule = if given.is_none() {
                    ", by the formula of Schwämmle and Jensen 2010"
                } else {
                    ""
                };
                let details = format!(
                    "Bezdek 1981; fuzzifier {}{rule}; started from k-means, {}",
                    significant(fuzzifier, 4),
                    starts(start)
                );
                (found.labels, fit, details)
            }
            Algorithm::Map(settings) => {
                let found = self_organising_map(&rows.values, settings, pool).await?;
                let fit = Fit {
                    grid: Some([settings.across, settings.down]),
                    ..Fit::new(found.converged, [("sum_of_squares", found.sum_of_squares)])
                };
                (
                    found.labels,
                    fit,
                    "Kohonen 2013; batch training from the first two principal components"
                        .to_owned(),
                )
            }
            Algorithm::Medoids(settings) => {
                let distances = rows
                    .distances(metric, self.nanoseconds_a_pair(), context)
                    .await?;
                let found = k_medoids(&distances, settings, &pool.part(0.4..1.0)).await?;
                (
                    found.labels.clone(),
                    Fit::of_medoids(found),
                    faster_pam(settings),
                )
            }
            Algorithm::Affinity(settings) => {
                Propagation::reserve(rows.kept.len(), pool)?;
                let distances = rows
                    .distances(metric, self.nanoseconds_a_pair(), context)
                    .await?;
                // 1 − r is already in proportion to a squared distance.
                let squared = metric == Metric::Euclidean;
                let found =
                    affinity_propagation(&distances, squared, settings, &pool.part(0.4..1.0))
                        .await?;
                let fit = Fit {
                    exemplars: found.exemplars,
                    ..Fit::new(found.converged, [("rounds", found.rounds as f64)])
                };
                let details = format!(
                    "Frey and Dueck 2007; preference at quantile {} of the similarities; damping {}; {} found",
                    settings.preference,
                    settings.damping,
                    counted(fit.exemplars.len(), "cluster")
                );
                (found.labels, fit, details)
            }
        })
    }

    pub fn tree(&self) -> Option<Hierarchical> {
        let Algorithm::Tree {
            linkage,
            optimal_order,
        } = self.algorithm
        else {
            return None;
        };
        Some(Hierarchical {
            items: self.items.clone(),
            metric: self.metric,
            linkage,
            optimal_order,
            clusters: None,
        })
    }

    /// The metric that the algorithm works with, which for some is not the one asked for.
    pub fn usable_metric(&self) -> Metric {
        match self.algorithm {
            Algorithm::KMeans(_) | Algorithm::Fuzzy(_) | Algorithm::Map(_) => {
                metric_with_means(self.metric)
            }
            Algorithm::Leiden(_) => self.items.side.pick(Metric::Pearson, Metric::Euclidean),
            _ => self.metric,
        }
    }

    /// Completes "clustered by …".
    pub fn phrase(&self) -> String {
        let metric = self.usable_metric().label();
        let with_k = |name: &str, settings: &KMeansSettings| {
            format!(
                "{name} with K = {} and {metric} distance",
                settings.clusters
            )
        };
        match &self.algorithm {
            Algorithm::Tree { linkage, .. } => {
                super::hierarchical::tree_phrase(self.usable_metric(), *linkage)
            }
            Algorithm::KMeans(settings) => with_k("k-means", settings),
            Algorithm::Fuzzy(settings) => with_k("fuzzy k-means", &settings.start),
            Algorithm::Medoids(settings) => with_k("k-medoids", settings),
            Algorithm::Map(MapSettings { across, down }) => {
                format!("a {across} × {down} self-organising map with {metric} distance")
            }
            Algorithm::Leiden(settings) => format!("Leiden at resolution {}", settings.resolution),
            Algorithm::Affinity(_) => format!("affinity propagation with {metric} distance"),
        }
    }
}

pub(super) fn faster_pam(settings: &KMeansSettings) -> String {
    format!(
        "FasterPAM, Schubert and Rousseeuw 2021; {}",
        starts(settings)
    )
}

pub(super) fn starts(settings: &KMeansSettings) -> String {
    format!(
        "best of {}; seed {}",
        counted(settings.restarts, "start"),
        settings.seed
    )
}

impl Method for Clustering {
    fn tables(&self, grouping: &Arc<Grouping>) -> Vec<Table> {
        grouping.tables(self.items.side.noun(), None)
    }
}
