//! What differs from student to student.

use heatweave_engine::{
    Error, Result,
    data::{Side, Subset},
};
use heatweave_views::{project::Project, report::Subject};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

/// Few enough digits to read off a control.
const SEEDS: u64 = 9999;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Variation {
    has_seed: bool,
    subset: Option<(Side, u8)>,
}

/// From "seed, 80% of samples".
impl std::str::FromStr for Variation {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut variation = Self::default();
        for part in text.to_lowercase().split(',').map(str::trim) {
            let subset = || {
                let (percent, of) = part.split_once('%')?;
                let side = [Side::Genes, Side::Samples]
                    .into_iter()
                    .find(|side| of.contains(side.noun()))?;
                Some((
                    side,
                    percent
                        .trim()
                        .parse()
                        .ok()
                        .filter(|percent| (1..=100).contains(percent))?,
                ))
            };
            let unknown = || {
                Error::invalid(
                    "After “each:” write “seed”, “80% of samples” or “80% of genes”, or the seed and one of those.",
                )
            };
            match part {
                "seed" => variation.has_seed = true,
                _ => {
                    variation.subset = Some(
                        subset()
                            .filter(|_| variation.subset.is_none())
                            .ok_or_else(unknown)?,
                    )
                }
            }
        }
        Ok(variation)
    }
}

fn reseed(settings: &mut Value, seed: u64) {
    for (name, value) in settings.as_object_mut().into_iter().flatten() {
        match &**name {
            "seed" => *value = seed.into(),
            "report" | "coursework" | "styles" => {}
            _ => reseed(value, seed),
        }
    }
}

impl Variation {
    pub fn varies(self) -> bool {
        self != Self::default()
    }

    /// Gives a project the student's seeds, and their subset of the open dataset.
    pub fn apply(self, project: &mut Project, seed: u64) {
        if self.has_seed {
            let mut settings = json!(project);
            reseed(&mut settings, seed % SEEDS + 1);
            *project = Project::deserialize(settings).unwrap_or_else(|_| project.clone());
        }
        if let Some(data) = project.datasets.get_mut(project.current) {
            data.subset = self.subset.map(|(side, percent)| Subset {
                side,
                percent,
                seed,
            });
            let own = data
                .subset
                .map(|subset| (data.source.key().to_owned(), subset));
            project
                .coursework
                .assignment
                .iter_mut()
                .for_each(|set| set.subsets.extend(own.clone()));
        }
    }

    pub fn of_subject(self, mut subject: Subject, seed: u64) -> Subject {
        if self.varies() {
            self.apply(std::sync::Arc::make_mut(&mut subject.settings), seed);
            subject.pose = None;
        }
        subject
    }
}
