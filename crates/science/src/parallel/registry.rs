//! Every [`Sharded`] type by name, so that another worker can rebuild a job from its bytes.

use super::{OWN_MESSAGE, Replica, Sharded, encode};
use crate::{distance::EachPair, inference::best::Sieve, *};

#[diagnostic::on_unimplemented(note = "add it to the list in parallel/registry.rs")]
pub trait Registered {
    const NAME: &'static str;
}

fn replica<J: Sharded>(bytes: &[u8]) -> Replica {
    let job: J = postcard::from_bytes(bytes).expect(OWN_MESSAGE);
    Box::new(move |items| encode(&job.run(items)))
}

macro_rules! register {
    ($($job:ty,)+) => {
        $(impl Registered for $job {
            const NAME: &'static str = stringify!($job);
        })+

        /// The reverse of [`Work::encode`](super::Work::encode).
        pub fn replicate(bytes: &[u8]) -> Replica {
            match postcard::take_from_bytes(bytes).expect(OWN_MESSAGE) {
                $((<$job>::NAME, job) => replica::<$job>(job),)+
                _ => unreachable!("{OWN_MESSAGE}"),
            }
        }
    };
}

register! {
    coexpression::network::Network,
    coexpression::network::Overlaps,
    differential::linear_model::Fits,
    differential::negative_binomial::Dispersions,
    differential::negative_binomial::Tests,
    embedding::neighbours::Search,
    gene_sets::null::Nulls,
    distance::matrix::Triangle,
    hierarchy::cophenetic::Pairs,
    hierarchy::incomplete::FirstRows,
    hierarchy::leaf_order::MinPlus,
    hierarchy::neighbours::Search,
    inference::clr::Backgrounds,
    inference::mindy::tails::Shuffles,
    inference::mindy::tails::Screen,
    inference::regression::effects::Effects,
    interactome::active::Shuffles,
    interactome::brandes::Brandes,
    interactome::function::Votes,
    interactome::function::Optimisations,
    interactome::function::similarity::Rings,
    interactome::kinases::Assignment,
    interactome::leiden::Restarts,
    interactome::mcl::Mcl,
    interactome::steiner::anneal::Round,
    interactome::steiner::resample::Reruns,
    interactome::steiner::resample::Pairs,
    partition::gap::Noise,
    partition::k_means::Restarts,
    pathways::learning::structure::Resamples,
    pathways::learning::tables::Expectation,
    pathways::paradigm::activities::Patients,
    prepare::impute::Estimates,
    survival::signature::Draws,
    validation::consensus::Resamples,
    validation::consensus::References,
    validation::silhouette::Widths,
    EachPair<distance::Categories>,
    EachPair<sequences::Motifs>,
    EachPair<sequences::Sequences>,
    Sieve<inference::known::Votes>,
    Sieve<inference::pairs::Pairs>,
    Sieve<inference::regression::forest::Forest>,
    Sieve<inference::regression::lasso::Lasso>,
    Sieve<inference::regression::least_squares::LeastSquares>,
    Sieve<inference::regression::tigress::Tigress>,
}
