use std::sync::Arc;

use heatweave_science::{
    Matrix, Ordered,
    distance::{DistanceMatrix, Metric, Profiles, distance_matrix},
    require,
    summary::Moments,
    text::{count, counted},
};
use heatweave_settings::Choice;
use ndarray::Axis;
use serde::{Deserialize, Serialize};

use super::{Fit, Grouping, Structure};
use crate::{
    Context, Result,
    data::{Data, Loaded, Side},
};

/// Sums of squares of larger values could overflow an `f32`.
const LARGEST_VALUE: f64 = 1e15;

/// So many rows of zeros are genes that were not detected.
const MANY_UNDETECTED: usize = 10;

/// The nearest metric under which a mean is the best centre.
pub(super) fn metric_with_means(metric: Metric) -> Metric {
    match metric {
        Metric::Manhattan => Metric::Euclidean,
        Metric::AbsolutePearson => Metric::Pearson,
        Metric::Kendall => Metric::Spearman,
        other => other,
    }
}

pub(super) fn notice_undefined<'a>(
    pairs: u64,
    first: Option<(usize, usize)>,
    noun: &str,
    name: impl Fn(usize) -> &'a str,
    context: &Context<'_>,
) {
    if let Some((a, b)) = first {
        context.notice(format!(
            "Given the largest distance seen, sharing too few values to have their own: {} of {noun}s, \
             such as {} and {}.",
            counted(pairs as usize, "pair"),
            name(a),
            name(b),
        ));
    }
}

/// What is to be clustered.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, clap::Args)]
pub struct Items {
    #[command(flatten)]
    pub data: Data,
    /// What to cluster
    #[arg(long = "of", value_enum, default_value_t)]
    pub side: Side,
    /// Compare samples on the values as given, without first centring each gene
    #[arg(long = "no-centring", action = clap::ArgAction::SetFalse)]
    pub centres_genes: bool,
    /// Cluster constant and nearly empty genes too
    #[arg(long = "every-gene")]
    #[serde(default)]
    pub keeps_every_gene: bool,
}

/// The items that can be clustered, one a row.
#[derive(Clone)]
pub struct Rows {
    table: Arc<Loaded>,
    side: Side,
    pub values: Matrix,
    /// The item behind each row.
    pub kept: Vec<u32>,
    pub has_missing: bool,
}

impl Items {
    pub async fn rows(&self, metric: Metric, context: &Context<'_>) -> Result<Rows> {
        let (table, side) = (context.get(&self.data).await?, self.side);
        let given = &table.dataset.values;
        let mut values = match side {
            Side::Genes => given.clone(),
            Side::Samples => Matrix::from_shape_fn(given.t().dim(), |(sample, gene)| {
                let mean = if self.centres_genes {
                    table.moments[gene].mean
                } else {
                    0.0
                };
                given[(gene, sample)] - mean as f32
            }),
        };
        let moments: Vec<Moments> = values
            .rows()
            .into_iter()
            .map(|row| Moments::of(row.iter().copied()))
            .collect();
        let (mut kept, empty): (Vec<usize>, Vec<usize>) =
            (0..moments.len()).partition(|&item| moments[item].count > 0);
        require!(
            !kept.is_empty(),
            "Every value in {} is missing, so there is nothing to cluster.",
            self.data.source.name
        );
        require!(
            metric.is_correlation()
                || moments
                    .iter()
                    .all(|item| item.mean.abs() + item.deviation < LARGEST_VALUE),
            "Some values are above {LARGEST_VALUE:e}, too large to measure distances with. Take logarithms first."
        );
        let name = |&item: &usize| table.axis(side).names[item].as_str();
        context.notice_about(
            "Set aside from clustering, having no values",
            side.noun(),
            empty.iter().map(name),
        );
        let is_flat = |&&item: &&usize| {
            moments[item].deviation == 0.0
                && (metric != Metric::Uncentred || moments[item].mean == 0.0)
        };
        if side == Side::Genes && !self.keeps_every_gene {
            let mut set_aside = |why: &str, is_unfit: &dyn Fn(usize) -> bool| {
                let (unfit, fit): (Vec<_>, Vec<_>) = kept.iter().partition(|&&gene| is_unfit(gene));
                if fit.len() > 1 {
                    let what = format!("Set aside from clustering, {why}");
                    context.notice_about(&what, "gene", unfit.iter().map(name));
                    kept = fit;
                }
            };
            set_aside("lacking over half of the values", &|gene| {
                2 * moments[gene].count < values.ncols()
            });
            // Without a correlation a constant row has a place, unless it is one of many undetected genes.
            let is_zero = |gene: usize| moments[gene].deviation == 0.0 && moments[gene].mean == 0.0;
            let has_undetected = values.ncols() > 1
                && (0..moments.len()).filter(|&gene| is_zero(gene)).count() >= MANY_UNDETECTED;
            set_aside("being constant", &|gene| {
                metric.is_correlation() && is_flat(&&gene) || has_undetected && is_zero(gene)
            });
        }
        if kept.len() < moments.len() {
            values = values.select(Axis(0), &kept).into_shared();
        }
        if metric.is_correlation() {
            let what = "Constant, so taken to have correlation 0 with all others";
            context.notice_about(what, side.noun(), kept.iter().filter(is_flat).map(name));
        }
        Ok(Rows {
            has_missing: kept
                .iter()
                .any(|&item| moments[item].count < values.ncols()),
            kept: kept.into_iter().map(|item| item as u32).collect(),
            table,
            side,
            values,
        })
    }

    /// The rows, scaled so that Euclidean distance between them follows the metric. `work` is the
    /// job ahead, in runs of k-means times their clusters.
    pub(super) async fn points(
        &self,
        asked: Metric,
        work: f64,
        context: &Context<'_>,
    ) -> Result<Rows> {
        let metric = metric_with_means(asked);
        if metric != asked {
            let [asked, used] = [asked, metric].map(Choice::label);
            context.notice(format!(
                "A method built on means has no {asked} form, so it used {used} distance."
            ));
        }
        let mut rows = self.rows(metric, context).await?.by_name();
        context.expect_seconds(rows.seconds_with_means(work))?;
        if metric.is_correlation() {
            rows.values = Profiles::new(rows.values.view(), metric).into_values();
            for mut row in rows.values.rows_mut() {
                let present = row.iter().filter(|value| !value.is_nan()).count();
                row *= (present as f32).sqrt();
            }
        }
        Ok(rows)
    }

    /// The subject of a methods sentence: "The 980 genes that remained after setting aside 20 …".
    pub(super) fn phrase(&self, rows: &Rows) -> String {
        let (kept, all) = (rows.kept.len(), rows.all_names().len());
        let mut phrase = format!("The {}", counted(kept, self.side.noun()));
        if kept < all {
            phrase += &format!(
                " that were not constant or mostly missing ({} set aside)",
                count(all - kept)
            );
        }
        if self.side == Side::Samples && self.centres_genes {
            phrase += ", after centring each gene on its mean,";
        }
        phrase
    }
}

impl Rows {
    pub fn name(&self, row: usize) -> &str {
        &self.table.axis(self.side).names[self.kept[row] as usize]
    }

    pub(super) fn all_names(&self) -> &[String] {
        &self.table.axis(self.side).names
    }

    pub(super) fn select(&self, rows: &[usize]) -> Self {
        Self {
            values: self.values.select(Axis(0), rows).into_shared(),
            kept: rows.iter().map(|&row| self.kept[row]).collect(),
            ..self.clone()
        }
    }

    pub(super) fn retain(&mut self, keeps: impl Fn(usize) -> bool) {
        *self = self.select(&Vec::from_iter(
            (0..self.kept.len()).filter(|&row| keeps(self.kept[row] as usize)),
        ));
    }

    /// For methods that draw rows at random, so that the order of the file changes nothing.
    pub(super) fn by_name(&self) -> Self {
        self.select(&by_name(&self.values, &|row| self.name(row)))
    }

    /// More rows take more rounds to settle, and each row has its bounds to keep besides its values.
    pub(super) fn seconds_with_means(&self, work: f64) -> f64 {
        let (items, length) = (self.values.nrows() as f64, self.values.ncols() as f64);
        let nanoseconds = (items.sqrt() / 16.0).max(2.5);
        1e-9 * nanoseconds * items * (length + 20.0) * work
    }

    pub(super) fn seconds_with_distances(&self, metric: Metric, nanoseconds: f64) -> f64 {
        let (items, length) = self.values.dim();
        (nanoseconds + metric.nanoseconds_each(length, self.has_missing)) * (items as f64).powi(2)
            / 2e9
    }

    /// Every distance, for a job that will then spend so many nanoseconds on each pair. It fills
    /// the progress bar to 0.4.
    pub(super) async fn distances(
        &self,
        metric: Metric,
        nanoseconds: f64,
        context: &Context<'_>,
    ) -> Result<DistanceMatrix> {
        DistanceMatrix::reserve(self.kept.len(), &context.pool)?;
        context.expect_seconds(self.seconds_with_distances(metric, nanoseconds))?;
        let distances = distance_matrix(
            Profiles::new(self.values.view(), metric),
            &context.pool.part(0.0..0.4),
        )
        .await?;
        notice_undefined(
            distances.undefined,
            distances.first_undefined,
            self.side.noun(),
            |row| self.name(row),
            context,
        );
        Ok(distances)
    }

    pub fn grouped(self, structure: Structure) -> Grouping {
        Grouping {
            names: self.table.axis(self.side).names.clone(),
            kept: self.kept,
            structure,
            fit: None,
        }
    }

    /// With the rows back in the order of the file.
    pub(super) fn partitioned(mut self, labels: &[u32], mut fit: Fit) -> Grouping {
        let order = (0..labels.len()).lowest_first(|&row| self.kept[row].into());
        let items = Vec::from_iter(order.iter().map(|&row| self.kept[row]));
        for exemplar in &mut fit.exemplars {
            *exemplar = items.partition_point(|&item| item < self.kept[*exemplar as usize]) as u32;
        }
        if !fit.memberships.is_empty() {
            fit.memberships = fit.memberships.select(Axis(0), &order).into_shared();
        }
        self.kept = items;
        Grouping {
            fit: Some(fit),
            ..self.grouped(Structure::Labels(
                order.iter().map(|&row| labels[row]).collect(),
            ))
        }
    }
}

/// The rows in order of their names, and namesakes in order of their values.
pub(crate) fn by_name<'a>(values: &Matrix, name: &dyn Fn(usize) -> &'a str) -> Vec<usize> {
    let bits = |row: usize| values.row(row).into_iter().map(|value| value.to_bits());
    (0..values.nrows()).ordered_by(|&a, &b| name(a).cmp(name(b)).then_with(|| bits(a).cmp(bits(b))))
}
