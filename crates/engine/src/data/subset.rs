//! A random part of a dataset, by which each student of a class gets answers of their own.

use heatweave_science::{Ordered, random::stream, text::counted};
use itertools::Itertools;
use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::{Loaded, Side, also_describe, prepare::keep};
use crate::{Context, Result};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Subset {
    pub side: Side,
    pub percent: u8,
    pub seed: u64,
}

impl Subset {
    /// Samples are drawn within each group of the main factor, which keeps at least two.
    pub(super) fn apply(self, table: &mut Loaded, context: &Context) -> Result<()> {
        let items = table.axis(self.side).names.len();
        let factor = table.main_factor().filter(|_| self.side == Side::Samples);
        let groups = factor.map_or_else(|| vec![None; items], |factor| factor.levels().1);
        let mut random = stream(self.seed, 0);
        let draws = (0..items).map(|_| random.random::<f64>()).collect_vec();
        let drawn = |members: Vec<usize>| {
            let kept = (members.len() * usize::from(self.percent) + 50) / 100;
            members
                .into_iter()
                .lowest_first(|&item| draws[item])
                .into_iter()
                .take(kept.max(2))
        };
        let mut kept = (0..items)
            .into_group_map_by(|&item| groups[item])
            .into_values()
            .flat_map(drawn)
            .collect_vec();
        kept.sort_unstable();
        keep(&mut table.dataset, self.side, &kept, "Your own subset")?;
        let part = format!("{} of the {items}", counted(kept.len(), self.side.noun()));
        context.notice(format!(
            "This is your own subset for the assignment: {part}."
        ));
        also_describe(
            &format!("{part} were drawn at random (seed {}).", self.seed),
            context,
        );
        Ok(())
    }
}
