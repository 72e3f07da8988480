//! The genes that best mark each of many groups of samples.

use std::sync::Arc;

use heatweave_science::{
    Ordered,
    embedding::CommunitySettings,
    markers::{InGroup, in_each_group},
    require,
};
use heatweave_settings::{Options, Parameter};
use serde::{Deserialize, Serialize};

use super::{Clustering, Items, Labelling, Leiden};
use crate::{
    Context, Method, Result, Stage, Table,
    data::{Data, Side},
    row,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, clap::Args)]
pub struct GroupMarkers {
    #[command(flatten)]
    pub data: Data,
    /// An annotation that gives the groups [default: the clusters that `leiden` finds]
    #[arg(long, value_name = "COLUMN")]
    pub track: Option<String>,
    #[command(flatten)]
    pub leiden: Options<CommunitySettings>,
    #[arg(long, default_value_t = Self::USUAL_TOP, help = Self::TOP.help)]
    pub top: usize,
    /// In place of Leiden, with the cut of a tree.
    #[arg(skip)]
    pub clustering: Option<(Clustering, usize)>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GroupMarker {
    pub name: String,
    pub label: String,
    pub in_groups: Vec<InGroup>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MarkersByGroup {
    pub title: String,
    pub levels: Vec<String>,
    /// For each level, from the largest effect down.
    pub markers: Vec<Vec<GroupMarker>>,
}

impl GroupMarkers {
    pub const USUAL_TOP: usize = 25;
    pub const MOST_GROUPS: usize = 100;
    const TOP: Parameter =
        Parameter::new("Markers", "How many to list for each group").within(1.0, 1000.0);

    async fn groups(&self, context: &Context<'_>) -> Result<Labelling> {
        if let Some(name) = &self.track {
            return Ok(Labelling::with_notice(
                context.get(&self.data).await?.sample_track(name)?,
                context,
            ));
        }
        let items = Items {
            data: self.data.clone(),
            side: Side::Samples,
            centres_genes: true,
            keeps_every_gene: false,
        };
        let leiden = Leiden {
            items,
            settings: self.leiden.clone(),
        };
        let (clustering, cut) = self.clustering.clone().unwrap_or((leiden.clustering(), 1));
        Ok(context.get(&clustering).await?.labelling("cluster", cut))
    }
}

impl Stage for GroupMarkers {
    type Outcome = MarkersByGroup;

    async fn run(&self, context: &Context<'_>) -> Result<MarkersByGroup> {
        Self::TOP.check("top", self.top as f64)?;
        let Labelling {
            title,
            levels,
            labels,
        } = self.groups(context).await?;
        require!(
            (2..=Self::MOST_GROUPS).contains(&levels.len()),
            "Markers need from 2 to {} groups, and there are {}. Change the resolution, or choose an annotation.",
            Self::MOST_GROUPS,
            levels.len()
        );
        let table = context
            .get(&self.data.in_logarithms(context).await?)
            .await?;
        let (values, names) = (&table.dataset.values, &table.dataset.genes.names);
        let contrasts = |gene: usize| in_each_group(values.row(gene), &labels, levels.len());
        let mut candidates = vec![Vec::new(); levels.len()];
        for gene in 0..values.nrows() {
            context
                .pool
                .checkpoint(gene as f64 / values.nrows() as f64)
                .await?;
            let raised = contrasts(gene)
                .into_iter()
                .zip(&mut candidates)
                .filter(|(own, _)| own.effect > 0.0);
            raised.for_each(|(own, list)| list.push((gene, own.effect)));
        }
        let best = |list: Vec<(usize, f64)>| {
            let ranked = list.ordered_by(|a, b| {
                b.1.total_cmp(&a.1)
                    .then_with(|| names[a.0].cmp(&names[b.0]))
            });
            let marker = |(gene, _): (usize, f64)| GroupMarker {
                name: names[gene].clone(),
                label: table.label(Side::Genes, gene).to_owned(),
                in_groups: contrasts(gene),
            };
            ranked.into_iter().take(self.top).map(marker).collect()
        };
        context.describe("Each group's markers are the genes with the largest standardised difference (Cohen's d) from all other samples.");
        Ok(MarkersByGroup {
            markers: candidates.into_iter().map(best).collect(),
            title,
            levels,
        })
    }
}

impl Method for GroupMarkers {
    fn tables(&self, found: &Arc<MarkersByGroup>) -> Vec<Table> {
        let rows = found
            .markers
            .iter()
            .enumerate()
            .flat_map(|(group, markers)| {
                markers.iter().map(move |marker| {
                    let InGroup {
                        means,
                        detected,
                        effect,
                    } = marker.in_groups[group];
                    row![
                        &found.levels[group],
                        &marker.name,
                        &marker.label,
                        effect,
                        means[0],
                        means[1],
                        detected[0],
                        detected[1]
                    ]
                })
            });
        let header = [
            "group",
            "gene",
            "label",
            "cohens_d",
            "mean",
            "mean_in_rest",
            "detected",
            "detected_in_rest",
        ];
        vec![Table::of_rows("group-markers", header, rows)]
    }
}
