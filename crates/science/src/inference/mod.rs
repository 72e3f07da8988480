//! Regulatory networks from expression: each method ranks the pairs of a regulator and a target.
//!
//! Constant genes, and genes that lack most of their values, are set aside and reported.
//! Correlation and mutual information compare each pair on the samples that both genes have.

pub mod aracne;
mod bayesian;
pub(crate) mod best;
pub(crate) mod clr;
mod community;
pub mod distributions;
mod genes;
pub mod information;
pub mod known;
pub mod mindy;
pub(crate) mod pairs;
mod ranking;
pub mod regression;
pub mod scoring;
mod settings;
pub mod simulation;
mod tail;

pub use ranking::{DataQuality, Edge, Ranking, Settling, Sign};
pub use settings::{InferenceMethod, InferenceSettings};

use self::{
    genes::Genes,
    information::MutualInformationEstimator,
    pairs::Measure,
    regression::{
        Design, effects, forest::Forest, lasso::Lasso, least_squares::LeastSquares,
        tigress::Tigress,
    },
};
use crate::{Matrix, Pool, Result, distance::Metric};

/// Ranks edges between the rows of `data`, genes by samples. Without a list of `regulators`, any
/// gene may regulate any other. Memory grows with the data and with the edges kept.
pub async fn infer(
    data: &Matrix,
    regulators: Option<&[u32]>,
    settings: &InferenceSettings,
    pool: &Pool,
) -> Result<Ranking> {
    settings.check()?;
    let genes = Genes::new(data, regulators, settings.method)?;
    let kept = genes.directed_pairs().min(settings.most_edges as u64);
    pool.reserve(kept * 100, "Keeping so many edges", "Keep fewer edges.")?;
    let ranking = rank(&genes, settings, pool).await?;
    Ok(genes.restore(ranking))
}

async fn rank(genes: &Genes, settings: &InferenceSettings, pool: &Pool) -> Result<Ranking> {
    let (regulators, most) = (genes.regulators, settings.most_edges);
    let estimator = || {
        MutualInformationEstimator::new(genes.values.clone(), settings.estimation(), settings.seed)
    };
    let correlation = |metric| Measure::correlation(&genes.values, metric);
    let design = || Design::new(genes.values.view(), regulators);
    // CLR scores most pairs 0, and listing those would give them an order that means nothing.
    let floor = if settings.method == InferenceMethod::Clr {
        f32::MIN_POSITIVE
    } else {
        0.0
    };
    let pairwise = async |measure, pool: &Pool| {
        let edges = pairs::strongest(measure, regulators, most, floor, pool).await?;
        Ok(Ranking::undirected(edges))
    };
    match settings.method {
        InferenceMethod::Effects => effects::rank(genes, settings, pool).await,
        InferenceMethod::Pearson => pairwise(correlation(Metric::Pearson), pool).await,
        InferenceMethod::Spearman => pairwise(correlation(Metric::Spearman), pool).await,
        InferenceMethod::Information => pairwise(Measure::Information(estimator()), pool).await,
        InferenceMethod::Aracne => aracne::rank(genes, settings, pool).await,
        InferenceMethod::Clr => {
            let context = clr::context(estimator(), regulators, &pool.part(0.0..0.5)).await?;
            pairwise(Measure::InContext(context), &pool.part(0.5..1.0)).await
        }
        InferenceMethod::LeastSquares => {
            let fit = LeastSquares::new(design(), &pool.part(0.0..0.3)).await?;
            regression::rank(fit, most, &pool.part(0.3..1.0)).await
        }
        InferenceMethod::Lasso => {
            regression::rank(Lasso::new(design(), settings.penalty), most, pool).await
        }
        InferenceMethod::Tigress => {
            regression::rank(Tigress::new(design(), settings), most, pool).await
        }
        InferenceMethod::Genie3 => {
            regression::rank(Forest::new(design(), settings), most, pool).await
        }
        InferenceMethod::Bayesian => bayesian::rank(genes, settings, pool).await,
        InferenceMethod::Community => Box::pin(community::rank(genes, settings, pool)).await,
    }
}

/// The size of a job. Without a list of regulators, every gene is one.
#[derive(Clone, Copy, Debug)]
pub struct Size {
    pub genes: usize,
    pub regulators: usize,
    pub samples: usize,
}

impl Size {
    fn undirected_pairs(self) -> f64 {
        let regulators = self.regulators as f64;
        regulators * (self.genes as f64 - (regulators + 1.0) / 2.0)
    }
}

/// A rough time for [`infer`] on one core.
pub fn estimated_seconds(size: Size, settings: &InferenceSettings) -> f64 {
    let (pairs, targets) = (size.undirected_pairs(), size.genes as f64);
    let information = settings.estimation().nanoseconds_each(size.samples);
    let nanoseconds = match settings.method {
        InferenceMethod::Pearson | InferenceMethod::Spearman => {
            pairs * (4.0 + 0.08 * size.samples as f64)
        }
        InferenceMethod::Information => pairs * information,
        InferenceMethod::Clr => 2.0 * pairs * information,
        InferenceMethod::Aracne => (pairs * settings.bootstraps.max(1) as f64 + 1e5) * information,
        InferenceMethod::LeastSquares => targets * LeastSquares::nanoseconds(size),
        InferenceMethod::Effects => effects::nanoseconds(size),
        InferenceMethod::Lasso => targets * Lasso::nanoseconds(size),
        InferenceMethod::Tigress => targets * Tigress::nanoseconds(size, settings),
        InferenceMethod::Genie3 => targets * Forest::nanoseconds(size, settings.trees),
        InferenceMethod::Bayesian => bayesian::nanoseconds(size, settings),
        InferenceMethod::Community => {
            let members = settings.of_members();
            let single = members
                .iter()
                .filter(|member| member.method != settings.method);
            return single.map(|member| estimated_seconds(size, member)).sum();
        }
    };
    nanoseconds / 1e9
}
