//! Which of a patient's samples stands for that patient: the tumour, not the tissue beside it.

use heatweave_formats::{Candidate, Guess, Topic, Track};
use heatweave_science::require;
use itertools::Itertools;

use super::qualified;
use crate::{Context, Error, Result, Source, heading::Words};

/// In place of a kind of sample.
const FIRST: &str = "first";
/// The annotation that samples' names give.
const TISSUE: &str = "tissue by name";
const MOST_KINDS: usize = 8;

/// A name such as TCGA-OR-A5J1-01A, also as R respells it.
pub(super) struct Barcode {
    pub patient: String,
    sample_type: Option<u8>,
}

impl Barcode {
    pub fn of(name: &str) -> Option<Self> {
        let mut parts = name.split(['-', '.', '_']);
        let (project, site, patient) = parts.next_tuple()?;
        ["TCGA", "TARGET"]
            .iter()
            .any(|known| known.eq_ignore_ascii_case(project))
            .then(|| Self {
                patient: format!("{project}-{site}-{patient}").to_uppercase(),
                sample_type: parts.next().and_then(|part| part.get(..2)?.parse().ok()),
            })
    }
}

/// In order of preference.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Tissue {
    Primary,
    Unknown,
    Later,
    Normal,
}

impl Tissue {
    fn of(label: &str) -> Self {
        let words = Words::of(label);
        let is_tumour = words.any("tumor* tumour* cancer* carcinoma primary t tp");
        match Barcode::of(label).map(|barcode| barcode.sample_type) {
            Some(Some(1 | 3 | 9)) => Self::Primary,
            Some(Some(10..=19)) => Self::Normal,
            Some(Some(_)) => Self::Later,
            Some(None) => Self::Unknown,
            None if words.any(
                "normal adjacent adj healthy benign nontum* noncanc* peritum* paratum* nat",
            ) =>
            {
                Self::Normal
            }
            None if is_tumour && words.any("non para peri") => Self::Normal,
            None if words.any("metasta* recurren* relapse*") => Self::Later,
            None if is_tumour => Self::Primary,
            None if words.any("n nt") => Self::Normal,
            None => Self::Unknown,
        }
    }

    fn label(self) -> &'static str {
        ["tumour", "", "metastasis or recurrence", "normal"][self as usize]
    }
}

pub(super) fn is_normal(heading: &str) -> bool {
    heading.len() > 3 && Tissue::of(heading) == Tissue::Normal
}

/// The patient that a sample's name starts with: a barcode's, or the P7 of P7_tumour and P7N.
pub(super) fn patient_of(name: &str) -> Option<String> {
    let start = name.trim_end_matches(char::is_alphabetic);
    let is_tissue = Tissue::of(&name[start.len()..]) != Tissue::Unknown;
    let start = is_tissue.then(|| start.trim_end_matches(['_', '-', '.', ' ']).to_owned());
    Barcode::of(name).map(|barcode| barcode.patient).or(start)
}

/// What the names of samples say that they are.
pub(super) fn tissues_by_name(names: &[String]) -> Track {
    Track::new(
        TISSUE,
        names
            .iter()
            .map(|name| Tissue::of(name).label().to_owned())
            .collect(),
    )
}

fn differs(track: &Track, items: &[usize]) -> bool {
    !items.iter().map(|&item| &track.values[item]).all_equal()
}

/// The annotation that tells tumour from other tissue within most patients, with each item's tissue.
/// A subtype called "Normal-like" does not: it is the same on all of a patient's rows.
fn tissues<'a>(tracks: &[&'a Track], patients: &[Vec<usize>]) -> Option<(&'a Track, Vec<Tissue>)> {
    let few = tracks
        .iter()
        .filter(|track| track.spellings().nth(MOST_KINDS).is_none());
    let scored = few.map(|&track| {
        let tissues = track
            .values
            .iter()
            .map(|value| Tissue::of(value))
            .collect_vec();
        let is_told = |items: &&Vec<usize>| !items.iter().map(|&item| tissues[item]).all_equal();
        // A lone N is a no, or a stage of the nodes, unless a T stands against it.
        let is_sure = tissues.contains(&Tissue::Primary)
            || track
                .spellings()
                .any(|value| value.len() > 3 && Tissue::of(value) == Tissue::Normal);
        (
            if is_sure {
                patients.iter().filter(is_told).count()
            } else {
                0
            },
            track,
            tissues,
        )
    });
    let (told, track, tissues) = scored.rev().max_by_key(|scored| scored.0)?;
    (told > 0).then_some((track, tissues))
}

/// Each patient's rows without those of other tissue, where some are of the tumour.
pub(super) fn tumour_rows(
    tracks: &[&Track],
    patients: &[Vec<usize>],
    stated: Option<&str>,
) -> Vec<Vec<usize>> {
    let is_stated = |row: usize| {
        tracks
            .iter()
            .any(|track| Some(&*qualified(&track.name, &track.values[row])) == stated)
    };
    let tissues = tissues(tracks, patients);
    let rank = |&row: &usize| {
        (
            stated.is_some() && !is_stated(row),
            tissues.as_ref().map(|found| found.1[row]),
        )
    };
    patients
        .iter()
        .map(|rows| rows.iter().copied().min_set_by_key(rank))
        .collect()
}

/// One of each patient's samples. `tracks` annotate the samples, and `source` is the file to ask about.
pub(super) fn choose(
    names: &[String],
    tracks: &[&Track],
    patients: &[Vec<usize>],
    stated: Option<&str>,
    source: &Source,
    context: &Context,
) -> Result<Vec<Option<usize>>> {
    let by_name = tissues_by_name(names);
    let tracks = [&by_name]
        .into_iter()
        .chain(tracks.iter().copied())
        .collect_vec();
    // A barcode is sure even where no patient has two samples.
    let everyone = [patients.concat()];
    let are_barcodes = names.iter().any(|name| Barcode::of(name).is_some());
    let found = tissues(&tracks[..1], &everyone)
        .filter(|_| are_barcodes)
        .or_else(|| tissues(&tracks, patients));
    let tells_apart = |track: &&&Track| {
        found
            .as_ref()
            .is_some_and(|found| found.0.name == track.name)
            || track.spellings().nth(MOST_KINDS).is_none()
                && patients.iter().any(|samples| differs(track, samples))
    };
    let kinds = tracks
        .iter()
        .filter(tells_apart)
        .flat_map(|&track| track.spellings().map(move |value| (track, value)));
    let kinds = kinds.collect_vec();
    let candidates = kinds.iter().map(|(track, value)| {
        let label = if track.name == TISSUE {
            (*value).clone()
        } else {
            format!("{}: {value}", track.name)
        };
        Candidate::new(qualified(&track.name, value), label)
    });
    let candidates = candidates
        .chain([Candidate::new(FIRST, "Each patient's first")])
        .collect_vec();
    let each = |rank: &dyn Fn(usize) -> Option<Tissue>| {
        let best = |samples: &Vec<usize>| {
            samples
                .iter()
                .filter_map(|&sample| Some((rank(sample)?, sample)))
                .min()
        };
        patients
            .iter()
            .map(|samples| best(samples).map(|best| best.1))
            .collect_vec()
    };
    let first = || each(&|_| Some(Tissue::Unknown));
    let (value, reason, chosen) = match (stated, found) {
        (Some(FIRST), _) => (FIRST.to_owned(), None, first()),
        (Some(stated), _) => {
            let is_stated = |sample: usize| {
                tracks
                    .iter()
                    .any(|track| qualified(&track.name, &track.values[sample]) == stated)
            };
            let chosen = each(&|sample| is_stated(sample).then_some(Tissue::Unknown));
            require!(
                chosen.iter().any(Option::is_some),
                "No patient has a sample with {stated}. Choose among: {}.",
                candidates
                    .iter()
                    .map(|candidate| &candidate.value)
                    .join(", ")
            );
            (stated.to_owned(), None, chosen)
        }
        (None, Some((track, tissues))) => {
            let best = (0..names.len())
                .filter(|&sample| !track.values[sample].is_empty())
                .min_by_key(|&sample| tissues[sample]);
            let reason =
                "Each patient counts once, by the tumour; normal tissue is never used.".to_owned();
            let chosen =
                each(&|sample| Some(tissues[sample]).filter(|&tissue| tissue != Tissue::Normal));
            (
                qualified(&track.name, &track.values[best.unwrap_or(0)]),
                Some(reason),
                chosen,
            )
        }
        (None, None) if kinds.is_empty() => return Ok(first()),
        (None, None) => {
            let question = "Some patients have several samples, and each patient counts once. Which sample is to be used?";
            return Err(Error::question(
                source,
                Guess::question(Topic::Sample, candidates, question),
            ));
        }
    };
    context.guess(
        source,
        Guess::decided(Topic::Sample, candidates, &value, reason),
    );
    Ok(chosen)
}
