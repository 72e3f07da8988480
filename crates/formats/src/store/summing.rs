//! Pseudobulk: one column for each group of cells.

use std::collections::BTreeMap;

use heatweave_science::{
    Matrix, require,
    text::{count, counted, some_names},
};
use itertools::Itertools;

use super::{Layer, Store};
use crate::{
    Axis, Candidate, Dataset, Error, Guess, Result, Scale, Topic, Track, TrackKind, limits, quoted,
};

/// A sum of fewer cells is mostly noise.
const FEW_CELLS: usize = 10;
const MOST_GROUPS_OFFERED: usize = 2000;

/// The annotations that put cells into groups.
pub fn groupings(cells: &Axis) -> Vec<&Track> {
    let is_grouping = |track: &&Track| {
        let groups = track.spellings().take(MOST_GROUPS_OFFERED).count();
        let are_names = track.kind != TrackKind::Number
            || groups <= 50 && track.values.iter().all(|value| !value.contains('.'));
        let is_group = are_names && !cells.is_coordinate(track);
        is_group && (2..MOST_GROUPS_OFFERED).contains(&groups) && 2 * groups <= track.values.len()
    };
    cells.tracks.iter().filter(is_grouping).collect()
}

/// Each alone, and the chosen ones with one more or one fewer.
fn candidates(offered: &[&Track], chosen: &[&Track]) -> Vec<Candidate> {
    let unused = offered
        .iter()
        .filter(|track| chosen.iter().all(|other| other.name != track.name));
    let more = unused.map(|&track| [chosen, &[track]].concat());
    let fewer = (1..=chosen.len()).map(|kept| chosen[..kept].to_vec());
    let all = fewer
        .chain(more)
        .chain(offered.iter().map(|&track| vec![track]));
    let joined = |tracks: &[&Track], between| tracks.iter().map(|track| &track.name).join(between);
    all.map(|tracks| Candidate::new(joined(&tracks, "+"), joined(&tracks, " and ")))
        .unique_by(|candidate| candidate.value.clone())
        .collect()
}

fn named<'a>(cells: &'a Axis, names: &str) -> Result<Vec<&'a Track>> {
    if let Some(track) = cells.track(names) {
        return Ok(vec![track]);
    }
    let find = |name: &str| {
        cells.track(name.trim()).ok_or_else(|| {
            let known = groupings(cells).iter().map(|track| &track.name).join(", ");
            Error::Invalid(format!(
                "The cells have no annotation {}. Open a table that has it together with the matrix{}{known}.",
                quoted(name.trim()),
                if known.is_empty() { "" } else { ", or choose from " }
            ))
        })
    };
    names.split('+').map(find).collect()
}

impl Store {
    /// With a sentence for the methods. Values that are no counts are averaged.
    pub(super) fn summed(
        &mut self,
        layer: &Layer,
        by: Option<&str>,
        are_counts: bool,
        report: &dyn Fn(f64),
    ) -> Result<(Dataset, String)> {
        let (cells, offered) = (&self.cells, groupings(&self.cells));
        require!(
            by.is_some() || !offered.is_empty(),
            "No annotation says which cells belong together. Open a table of the cells together with the matrix, or one matrix for each sample."
        );
        let (chosen, reason) = match (by, &offered[..]) {
            (Some(names), _) => (named(cells, names)?, None),
            (None, [only]) => (
                vec![*only],
                Some("No other annotation groups the cells.".to_owned()),
            ),
            _ => {
                let question = "Which annotation tells the samples apart, such as the donor or the library? You can add the cell type afterwards.";
                return Err(
                    Guess::question(Topic::SumBy, candidates(&offered, &[]), question).into(),
                );
            }
        };
        let names = |between| chosen.iter().map(|track| &track.name).join(between);
        self.guesses.push(Guess::decided(
            Topic::SumBy,
            candidates(&offered, &chosen),
            &names("+"),
            reason,
        ));

        let (levels, labels): (Vec<_>, Vec<_>) = chosen.iter().map(|track| track.levels()).unzip();
        let mut groups = BTreeMap::<Vec<u32>, Vec<usize>>::new();
        for cell in 0..cells.names.len() {
            if let Some(key) = labels.iter().map(|labels| labels[cell]).collect() {
                groups.entry(key).or_default().push(cell);
            }
        }
        let genes = layer.genes.names.len();
        require!(
            !groups.is_empty() && groups.len() <= limits::SPARSE_AS_DENSE / genes,
            "That gives {}, and up to {} fit. Sum by other annotations.",
            counted(groups.len(), "sum"),
            count(limits::SPARSE_AS_DENSE / genes)
        );
        let mut group_of = vec![None; cells.names.len()];
        for (group, members) in groups.values().enumerate() {
            members
                .iter()
                .for_each(|&cell| group_of[cell] = Some(group));
        }
        let mut sums = ndarray::Array2::<f64>::zeros((groups.len(), genes));
        layer.for_each(report, |gene, cell, value| {
            if let Some(group) = group_of[cell] {
                sums[(group, gene)] += f64::from(value);
            }
        })?;

        let sizes = groups.values().map(Vec::len).collect_vec();
        let name = |key: &Vec<u32>| {
            key.iter()
                .zip(&levels)
                .map(|(&label, levels)| &levels[label as usize])
                .join("_")
        };
        let mut samples = cells.select(&groups.values().map(|members| members[0]).collect_vec());
        samples.names = groups.keys().map(name).collect();
        // Only what all of a group's cells agree on describes its sum.
        let mut agree = cells.tracks.iter().map(|track| {
            chosen.iter().any(|own| own.name == track.name)
                || groups
                    .values()
                    .all(|members| members.iter().map(|&cell| &track.values[cell]).all_equal())
        });
        samples
            .tracks
            .retain(|track| agree.next() == Some(true) && track.spellings().count() > 1);
        samples.tracks.push(Track {
            kind: TrackKind::Number,
            ..Track::new("cells", sizes.iter().map(usize::to_string).collect())
        });

        let summed: usize = sizes.iter().sum();
        if summed < cells.names.len() {
            self.notices.push(format!(
                "Left out {} with no {}.",
                counted(cells.names.len() - summed, "cell"),
                names(" or ")
            ));
        }
        let small = samples
            .names
            .iter()
            .zip(&sizes)
            .filter(|(_, size)| **size < FEW_CELLS)
            .map(|(name, _)| name)
            .collect_vec();
        if !small.is_empty() {
            self.notices.push(format!("Made of under {FEW_CELLS} cells, and so noisy: {}. Leave them out on the Data page.", some_names(small)));
        }
        if !are_counts {
            self.notices.push(format!("The layer {} holds no counts, so its values were averaged. Counts give a better test.", layer.name));
        }
        let divisor = |group: usize| if are_counts { 1.0 } else { sizes[group] as f64 };
        let values = Matrix::from_shape_fn((genes, sizes.len()), |(gene, group)| {
            (sums[(group, gene)] / divisor(group)) as f32
        });
        let verb = if are_counts {
            "counts of {} were summed"
        } else {
            "values of {} were averaged"
        };
        let made = format!(
            "The {} by {} (pseudobulk; Squair et al. 2021).",
            verb.replace("{}", &counted(summed, "cell")),
            names(" and ")
        );
        Ok((
            Dataset {
                values,
                genes: layer.genes.clone(),
                samples,
                scale: Scale::Unknown,
            },
            made,
        ))
    }
}
