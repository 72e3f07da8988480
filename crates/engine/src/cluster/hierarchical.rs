use std::sync::Arc;

use heatweave_science::{
    distance::Metric,
    hierarchy::{
        Linkage, agglomerate, order_leaves, reserve_agglomeration, reserve_leaf_order,
        seconds_to_agglomerate,
    },
    require,
    text::counted,
};
use heatweave_settings::{Choice, one_of};
use serde::{Deserialize, Serialize};

use super::{Grouping, Items, Structure, items::notice_undefined};
use crate::{Context, Method, Result, Stage, Table};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, clap::Args)]
pub struct Hierarchical {
    #[command(flatten)]
    pub items: Items,
    /// The distance between two genes or samples
    #[arg(long, value_parser = one_of::<Metric>(), default_value_t)]
    pub metric: Metric,
    /// The distance between two clusters
    #[arg(long, value_parser = one_of::<Linkage>(), default_value_t)]
    pub linkage: Linkage,
    /// Flip branches so that neighbouring leaves are as alike as they can be
    #[arg(long)]
    #[serde(default)]
    pub optimal_order: bool,
    /// Cut the tree into this many clusters, and print those instead
    #[arg(long)]
    pub clusters: Option<usize>,
}

impl Stage for Hierarchical {
    type Outcome = Grouping;

    async fn run(&self, context: &Context<'_>) -> Result<Grouping> {
        let Self {
            metric, linkage, ..
        } = *self;
        let rows = self.items.rows(metric, context).await?;
        require!(
            self.clusters
                .is_none_or(|clusters| (1..=rows.kept.len()).contains(&clusters)),
            "A tree of {} can be cut into 1 to {} clusters, not {}.",
            counted(rows.kept.len(), self.items.side.noun()),
            rows.kept.len(),
            self.clusters.unwrap_or_default(),
        );
        if self.optimal_order {
            reserve_leaf_order(rows.kept.len(), &context.pool)?;
            let distances = rows
                .distances(metric, 60.0 + 0.02 * rows.kept.len() as f64, context)
                .await?;
            let unordered = Self {
                optimal_order: false,
                clusters: None,
                ..self.clone()
            };
            let mut grouping = Grouping::clone(&*context.get(&unordered).await?);
            if let Structure::Tree(tree) = &mut grouping.structure {
                *tree = order_leaves(tree, &distances, &context.pool.part(0.4..1.0)).await?;
            }
            context.describe(format!(
                "The leaves of the {} tree were put in optimal order (Bar-Joseph et al. 2001).",
                self.items.side.noun()
            ));
            return Ok(grouping);
        }
        reserve_agglomeration(rows.values.view(), metric, linkage, &context.pool)?;
        context.expect_seconds(seconds_to_agglomerate(rows.values.view(), metric, linkage))?;
        let built = agglomerate(rows.values.view(), metric, linkage, &context.pool).await?;
        notice_undefined(
            built.undefined,
            built.first_undefined,
            self.items.side.noun(),
            |row| rows.name(row),
            context,
        );
        context.describe(format!(
            "{} were clustered hierarchically by {} ({}){}.",
            self.items.phrase(&rows),
            tree_phrase(metric, linkage),
            if linkage == Linkage::Divisive {
                "Kaufman and Rousseeuw 1990"
            } else {
                "Müllner 2011"
            },
            if rows.has_missing {
                ", each pair on the values that both have"
            } else {
                ""
            },
        ));
        Ok(rows.grouped(Structure::Tree(built.tree)))
    }
}

impl Method for Hierarchical {
    fn tables(&self, grouping: &Arc<Grouping>) -> Vec<Table> {
        grouping.tables(self.items.side.noun(), self.clusters)
    }
}

/// Completes "clustered by".
pub(super) fn tree_phrase(metric: Metric, linkage: Linkage) -> String {
    let rule = match linkage {
        Linkage::Divisive => "divisive splitting".to_owned(),
        _ => format!("{} linkage", linkage.id().replace("ward", "Ward")),
    };
    format!("{} distance and {rule}", metric.label())
}
