use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};

use crate::{Ordered, Result, random::stream, require, text::significant};

/// A patient's group or stratum, numbered from 0, if it is known.
pub type Group = Option<u32>;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Patient {
    pub position: usize,
    pub stratum: u32,
    pub time: f64,
    pub event: bool,
}

/// The patients whose outcome is known.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cohort {
    /// By stratum, then latest first, so that one sweep builds up each set at risk.
    patients: Vec<Patient>,
    listed: usize,
}

impl Cohort {
    /// Takes each patient's follow-up time and whether it ended in the event. A patient with a
    /// time of NaN or no flag is left out. `name` words a position for a message.
    pub fn new(
        times: &[f64],
        events: &[Option<bool>],
        name: impl Fn(usize) -> String,
    ) -> Result<Self> {
        let mut patients = Vec::new();
        for (position, (&time, &event)) in times.iter().zip(events).enumerate() {
            let Some(event) = event.filter(|_| !time.is_nan()) else {
                continue;
            };
            require!(
                (0.0..f64::INFINITY).contains(&time),
                "The time of {} is {}, but a follow-up time must be 0 or more. Correct it, or \
                 leave it empty to leave the patient out.",
                name(position),
                significant(time, 6)
            );
            patients.push(Patient {
                position,
                stratum: 0,
                time: time.abs(),
                event,
            });
        }
        require!(
            !patients.is_empty(),
            "No patient has both a time and an event. Check that the right columns are chosen."
        );
        Ok(Self::sorted(patients, times.len()))
    }

    fn sorted(patients: Vec<Patient>, listed: usize) -> Self {
        let patients =
            patients.ordered_by(|a, b| a.stratum.cmp(&b.stratum).then(b.time.total_cmp(&a.time)));
        Self { patients, listed }
    }

    /// The patients whose position passes a test.
    pub fn only(&self, keep: impl Fn(usize) -> bool) -> Self {
        let kept = self.patients.iter().filter(|one| keep(one.position));
        Self {
            patients: kept.copied().collect(),
            listed: self.listed,
        }
    }

    /// A cohort in which tests and fits compare patients only with others of their stratum.
    pub fn stratified(&self, strata: &[Group]) -> Self {
        self.restratified(|position| strata[position])
    }

    pub(super) fn restratified(&self, stratum: impl Fn(usize) -> Group) -> Self {
        let placed =
            |one: &Patient| stratum(one.position).map(|stratum| Patient { stratum, ..*one });
        Self::sorted(
            self.patients.iter().filter_map(placed).collect(),
            self.listed,
        )
    }

    /// Deals the outcomes out at random within each stratum, so that nothing predicts them.
    pub fn shuffled(&self, seed: u64) -> Self {
        let mut shuffled = self.clone();
        let mut random = stream(seed, 0);
        for stratum in shuffled
            .patients
            .chunk_by_mut(|a, b| a.stratum == b.stratum)
        {
            let mut positions: Vec<usize> = stratum.iter().map(|one| one.position).collect();
            positions.shuffle(&mut random);
            for (patient, position) in stratum.iter_mut().zip(positions) {
                patient.position = position;
            }
        }
        shuffled
    }

    pub fn patients(&self) -> usize {
        self.patients.len()
    }

    pub fn events(&self) -> usize {
        self.patients.iter().filter(|one| one.event).count()
    }

    /// The positions of the patients in the cohort, ascending.
    pub fn positions(&self) -> Vec<usize> {
        let mut positions: Vec<usize> = self.patients.iter().map(|one| one.position).collect();
        positions.sort_unstable();
        positions
    }

    /// The positions that were listed but are not in the cohort, ascending.
    pub fn left_out(&self) -> Vec<usize> {
        let kept = self.positions();
        let absent = |position: &usize| kept.binary_search(position).is_err();
        (0..self.listed).filter(absent).collect()
    }

    pub(super) fn listed(&self) -> usize {
        self.listed
    }

    /// For each stratum, the patients who share each time, latest first.
    pub(super) fn strata(&self) -> impl Iterator<Item = impl Iterator<Item = &[Patient]>> {
        let strata = self.patients.chunk_by(|a, b| a.stratum == b.stratum);
        strata.map(|stratum| stratum.chunk_by(|a, b| a.time == b.time))
    }
}
