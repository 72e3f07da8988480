//! Modules of co-expressed genes, and how they go with what is known of the samples.

use std::sync::Arc;

use heatweave_formats::{Axis, GeneSet, TrackKind};
use heatweave_science::{
    Matrix, Ordered, bulk,
    coexpression::{ModuleSettings, Network, PowerFit, dynamic_cut, eigengenes, merge_close},
    differential::t_tails,
    hierarchy::{Linkage, Tree, link_distances},
    prepare::{GENES, select},
    require,
    summary::Line,
    text::{count, counted},
};
use heatweave_settings::{Options, Parameters};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::{
    Cell, Context, Method, Result, Stage, Table,
    cluster::Labelling,
    data::{Data, Side},
    row,
};

const FEWEST_SAMPLES: usize = 6;
/// With fewer, correlations are mostly noise.
const ENOUGH_SAMPLES: usize = 15;
const MOST_LEVELS: usize = 6;
const MOST_TRAITS: usize = 12;
const HUBS: usize = 8;
/// A gene that correlates less with its eigengene is noise that lay on the branch.
const LEAST_MEMBERSHIP: f32 = 0.3;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, clap::Args)]
pub struct Coexpression {
    #[command(flatten)]
    pub data: Data,
    #[command(flatten)]
    pub settings: Options<ModuleSettings>,
}

/// A number of the samples, or one level of a factor.
#[derive(Debug, Serialize, Deserialize)]
pub struct Trait {
    pub name: String,
    /// Its correlation with each eigengene, and the p-value.
    pub correlations: Vec<[f64; 2]>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct GeneModules {
    /// Those that were used, with their labels.
    pub genes: Axis,
    pub labels: Vec<String>,
    pub samples: Axis,
    /// From the largest. Each has its genes' correlations with its eigengene, from the hub outwards.
    pub modules: Vec<Vec<(u32, f32)>>,
    /// One row a module, as z-scores.
    #[serde(with = "bulk::matrix")]
    pub eigengenes: Matrix,
    pub traits: Vec<Trait>,
    pub fits: Vec<PowerFit>,
    pub power: usize,
}

impl GeneModules {
    pub fn name(module: usize) -> String {
        format!("M{}", module + 1)
    }

    pub fn hubs(&self, module: usize) -> impl Iterator<Item = &str> {
        self.modules[module]
            .iter()
            .take(HUBS)
            .map(|(gene, _)| &*self.labels[*gene as usize])
    }

    pub fn gene_set(&self, module: usize) -> GeneSet {
        let rows = self.modules[module]
            .iter()
            .map(|(gene, _)| *gene)
            .collect_vec();
        let set = GeneSet::of_rows(format!("module {}", Self::name(module)), &self.genes, &rows);
        // Its marks of repeated names would count among the genes used, not those of the table.
        GeneSet {
            repeats: Default::default(),
            ..set
        }
    }
}

fn traits(samples: &Axis, eigengenes: &Matrix) -> Vec<Trait> {
    let numbers = samples.tracks.iter().flat_map(|track| match track.kind {
        TrackKind::Number => {
            Vec::from_iter(track.numbers().map(|values| (track.name.clone(), values)))
        }
        TrackKind::Factor => Labelling::of_few(track, MOST_LEVELS).map_or(Vec::new(), |groups| {
            let is = |level: usize| {
                groups.labels.iter().map(move |label| {
                    label.map_or(f64::NAN, |label| f64::from(label as usize == level))
                })
            };
            let levels = groups
                .levels
                .iter()
                .enumerate()
                .skip(usize::from(groups.levels.len() == 2));
            levels
                .map(|(at, level)| (format!("{}: {level}", track.name), is(at).collect()))
                .collect()
        }),
        TrackKind::Text => Vec::new(),
    });
    let correlated = numbers.map(|(name, values): (_, Vec<f64>)| {
        let test = |eigengene: ndarray::ArrayView1<f32>| {
            let line = Line::through(
                values
                    .iter()
                    .zip(eigengene)
                    .map(|(x, &y)| (*x, f64::from(y))),
            );
            let (r, freedom) = (line.correlation, line.x.count as f64 - 2.0);
            [
                r,
                t_tails(r * (freedom / (1.0 - r * r).max(1e-15)).sqrt(), freedom),
            ]
        };
        Trait {
            name,
            correlations: eigengenes.rows().into_iter().map(test).collect(),
        }
    });
    let best = |found: &Trait| {
        found
            .correlations
            .iter()
            .map(|[_, p]| *p)
            .fold(f64::NAN, f64::min)
    };
    let mut found = correlated
        .filter(|found| !best(found).is_nan())
        .lowest_first(best);
    found.truncate(MOST_TRAITS);
    found
}

/// The part that takes long, which no setting of the cut changes.
#[derive(Serialize)]
struct OverlapTree {
    data: Data,
    genes: usize,
    is_signed: bool,
    power: Option<usize>,
}

#[derive(Serialize)]
struct Overlapped {
    rows: Vec<usize>,
    network: Network,
    fits: Vec<PowerFit>,
    power: usize,
    distances: heatweave_science::distance::DistanceMatrix,
    tree: Tree,
}

impl Stage for OverlapTree {
    type Outcome = Overlapped;

    async fn run(&self, context: &Context<'_>) -> Result<Overlapped> {
        let (table, pool) = (self.data.logged(context).await?, &context.pool);
        let samples = table.dataset.values.ncols();
        let instead = "With few samples, see which regulators changed under Regulators, on the Differential page.";
        require!(
            samples >= FEWEST_SAMPLES,
            "Modules need at least {FEWEST_SAMPLES} samples, and there are {samples}. {instead}"
        );
        if samples < ENOUGH_SAMPLES {
            context.notice(format!("Correlations in under {ENOUGH_SAMPLES} samples are mostly noise, and so are their modules. {instead}"));
        }
        // By name and then by spread, so that the order of the file's rows changes nothing.
        let names = &table.dataset.genes.names;
        let usable = (0..names.len()).filter(|&row| {
            table.moments[row].deviation > 0.0 && 2 * table.moments[row].count > samples
        });
        let mut rows = usable
            .ordered_by(|&a, &b| names[a].cmp(&names[b]))
            .highest_first(|&row| table.moments[row].deviation);
        rows.truncate(self.genes);
        require!(
            rows.len() >= 10,
            "Modules need at least 10 genes that vary and have most of their values, and there are {}.",
            rows.len()
        );
        if rows.len() < names.len() {
            context.notice(format!(
                "Modules were sought in the {} most variable of {}.",
                count(rows.len()),
                counted(names.len(), "gene")
            ));
        }
        let network = Network::new(
            select(&table.dataset.values, GENES, &rows).view(),
            self.is_signed,
        );
        network.reserve_overlap(pool)?;
        context.expect_seconds(network.seconds_to_overlap())?;
        let fits = network.power_fits(&pool.part(0.0..0.1)).await?;
        let (power, why) = match (self.power, Network::fitting_power(&fits)) {
            (Some(power), _) => (power, ""),
            (_, Some(power)) => (power, ", the lowest with a scale-free fit of 0.85"),
            _ => {
                context.notice("No power makes the network scale-free, as when groups or batches of samples differ strongly. The usual one for so many samples was taken.");
                (
                    network.usual_power(),
                    ", as none gave a scale-free fit of 0.85",
                )
            }
        };
        let distances = network
            .overlap_distances(power, &pool.part(0.1..0.9))
            .await?;
        let tree =
            link_distances(distances.clone(), Linkage::Average, &pool.part(0.9..1.0)).await?;
        context.describe(format!(
            "The {} were clustered by average linkage on their topological overlap in {} network (WGCNA; Langfelder and Horvath 2008) of power {power}{why}.",
            counted(rows.len(), "most variable gene"),
            if self.is_signed { "a signed" } else { "an unsigned" }
        ));
        Ok(Overlapped {
            rows,
            network,
            fits,
            power,
            distances,
            tree,
        })
    }
}

impl Stage for Coexpression {
    type Outcome = GeneModules;

    async fn run(&self, context: &Context<'_>) -> Result<GeneModules> {
        self.settings.check()?;
        let ModuleSettings {
            genes,
            unsigned,
            power,
            smallest_module,
            sensitivity,
            merge_above,
        } = self.settings.0.clone();
        let table = self.data.logged(context).await?;
        let found = context
            .get(&OverlapTree {
                data: self.data.clone(),
                genes,
                is_signed: !unsigned,
                power,
            })
            .await?;
        let (unit, branches) = (
            found.network.genes(),
            dynamic_cut(&found.tree, &found.distances, smallest_module, sensitivity),
        );
        require!(
            !branches.is_empty(),
            "No branch of {smallest_module} genes stands out. Allow smaller modules, or raise the sensitivity."
        );
        let modules =
            merge_close(unit, branches, merge_above, &context.pool.part(1.0..1.0)).await?;
        let eigengenes = eigengenes(unit, &modules);
        let memberships = modules
            .iter()
            .zip(eigengenes.rows())
            .map(|(module, eigengene)| {
                module
                    .iter()
                    .map(|&gene| (gene, unit.row(gene as usize).dot(&eigengene)))
                    .filter(|(_, r)| (if unsigned { r.abs() } else { *r }) >= LEAST_MEMBERSHIP)
                    .highest_first(|(_, r)| r.abs().into())
            });
        let modules = memberships.collect_vec();
        context.describe(format!(
            "The dynamic hybrid cut (Langfelder, Zhang and Horvath 2008; at least {smallest_module} genes, sensitivity {sensitivity}, no second stage) and merging above an eigengene correlation of {merge_above} gave {}, from which genes with a membership under {LEAST_MEMBERSHIP} were dropped.",
            counted(modules.len(), "module")
        ));
        let eigengenes = Matrix::from(eigengenes * (unit.ncols() as f32).sqrt());
        Ok(GeneModules {
            genes: table.dataset.genes.select(&found.rows),
            labels: found
                .rows
                .iter()
                .map(|&row| table.label(Side::Genes, row).to_owned())
                .collect(),
            samples: table.dataset.samples.clone(),
            traits: traits(&table.dataset.samples, &eigengenes),

            fits: found.fits.clone(),
            power: found.power,
            modules,
            eigengenes,
        })
    }
}

impl Method for Coexpression {
    fn tables(&self, found: &Arc<GeneModules>) -> Vec<Table> {
        let names = || (0..found.modules.len()).map(GeneModules::name);
        let members = found.modules.iter().zip(names()).flat_map(|(genes, name)| {
            genes.iter().map(move |&(gene, r)| {
                row![
                    &found.genes.names[gene as usize],
                    &found.labels[gene as usize],
                    &name,
                    r
                ]
            })
        });
        let samples = found
            .samples
            .names
            .iter()
            .zip(found.eigengenes.columns())
            .map(|(name, values)| {
                [
                    row![name],
                    values.iter().map(|&value| Cell::from(value)).collect(),
                ]
                .concat()
            });
        let traits = found.traits.iter().flat_map(|own| {
            names()
                .zip(&own.correlations)
                .map(|(name, [r, p])| row![name, &own.name, *r, *p])
        });
        let powers = found
            .fits
            .iter()
            .map(|found| row![found.power, found.fit, found.mean_connectivity]);
        let mut clusters = vec![0; found.labels.len()];
        for (number, genes) in (1_usize..).zip(&found.modules) {
            genes
                .iter()
                .for_each(|&(gene, _)| clusters[gene as usize] = number);
        }
        vec![
            Table::of_rows(
                "module-clusters",
                ["name", "cluster"],
                found
                    .genes
                    .names
                    .iter()
                    .zip(clusters)
                    .map(|(name, cluster)| row![name, cluster]),
            ),
            Table::of_rows(
                "module-genes",
                ["gene", "label", "module", "membership"],
                members,
            ),
            Table::of_rows(
                "eigengenes",
                ["sample".to_owned()].into_iter().chain(names()),
                samples,
            ),
            Table::of_rows(
                "module-traits",
                ["module", "trait", "correlation", "p"],
                traits,
            ),
            Table::of_rows(
                "powers",
                ["power", "scale_free_fit", "mean_connectivity"],
                powers,
            ),
        ]
    }
}
