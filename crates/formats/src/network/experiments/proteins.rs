//! The proteins of a file of experiments. Yeast's CDC42 is not the human one.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use heatweave_science::Ordered;
use itertools::Itertools;
use smallvec::SmallVec;

use crate::{Axis, Candidate, Error, Guess, Result, Topic, Track, limits, quoted};

const ALL_SPECIES: &str = "all";

/// A protein as one row names it.
pub(super) struct Mention<'a> {
    pub identifier: &'a str,
    /// Its species' number in NCBI's taxonomy, and that species' name. Either may be missing.
    pub species: [&'a str; 2],
}

struct Protein {
    identifier: String,
    taxon: Option<u32>,
    /// What people call it, if that is not its identifier.
    label: String,
    /// With | between them.
    other_names: String,
}

#[derive(Default)]
pub(super) struct Proteins {
    all: Vec<Protein>,
    by_identifier: HashMap<String, SmallVec<u32, 2>>,
    /// Each taxon's name and its number of proteins.
    species: BTreeMap<u32, (String, usize)>,
}

impl Proteins {
    pub fn len(&self) -> usize {
        self.all.len()
    }

    /// The protein's number. `names` gives the label and the other names of a new one.
    pub fn number(&mut self, mention: Mention, names: impl FnOnce() -> [String; 2]) -> Result<u32> {
        let Mention {
            identifier,
            species,
        } = mention;
        let taxon = species[0].parse().ok();
        let namesakes = self.by_identifier.get(identifier).into_iter().flatten();
        let known = namesakes.copied().find(|&number| {
            let own = self.all[number as usize].taxon;
            own == taxon || own.is_none() || taxon.is_none()
        });
        let number = known.unwrap_or(self.all.len() as u32);
        if known.is_none() {
            if self.all.len() == limits::ROWS {
                return Err(Error::too_many(limits::ROWS, "nodes"));
            }
            let ([label, other_names], identifier) = (names(), identifier.to_owned());
            self.by_identifier
                .entry(identifier.clone())
                .or_default()
                .push(number);
            self.all.push(Protein {
                identifier,
                taxon: None,
                label,
                other_names,
            });
        }
        if let (own @ None, Some(taxon)) = (&mut self.all[number as usize].taxon, taxon) {
            *own = Some(taxon);
            let name = || match species[1] {
                "" | "-" => format!("taxon {taxon}"),
                name => name.to_owned(),
            };
            self.species.entry(taxon).or_insert_with(|| (name(), 0)).1 += 1;
        }
        Ok(number)
    }

    /// Chemicals have no species, and go with any.
    pub fn is_of(&self, protein: u32, taxon: Option<u32>) -> bool {
        let own = self.all[protein as usize].taxon;
        own.zip(taxon).is_none_or(|(own, taxon)| own == taxon)
    }

    /// The one taxon to keep, if any, and the guess to show where there are several.
    pub fn species(&self, stated: Option<&str>) -> Result<(Option<u32>, Option<Guess>)> {
        let species = self.species.iter().highest_first(|(_, own)| own.1 as f64);
        let each = species
            .iter()
            .map(|(taxon, own)| Candidate::new(taxon.to_string(), &own.0));
        let all = Candidate::new(ALL_SPECIES, "All, kept apart");
        let candidates = [all].into_iter().chain(each).collect_vec();
        let wanted = stated.unwrap_or(ALL_SPECIES);
        let is_wanted =
            |one: &&Candidate| one.value == wanted || one.label.eq_ignore_ascii_case(wanted);
        let Some(value) = candidates
            .iter()
            .find(is_wanted)
            .map(|one| one.value.clone())
        else {
            let question = format!(
                "The file has no species {}. Which is meant?",
                quoted(wanted)
            );
            return Err(Guess::question(Topic::Species, candidates, question).into());
        };
        let guess = (species.len() > 1).then(|| {
            let reason = format!(
                "The file has {} species, and a name that several share is a node in each.",
                species.len()
            );
            Guess::decided(
                Topic::Species,
                candidates,
                &value,
                stated.is_none().then_some(reason),
            )
        });
        Ok((value.parse().ok(), guess))
    }

    /// These proteins as nodes. A shared name goes to the species with the most proteins, and the
    /// others get their species after it or, within one species, their identifier.
    pub fn axis(&self, numbers: &[u32]) -> Axis {
        let proteins = numbers
            .iter()
            .map(|&number| &self.all[number as usize])
            .collect_vec();
        let species = |protein: &Protein| protein.taxon.and_then(|taxon| self.species.get(&taxon));
        let size = |&node: &usize| species(proteins[node]).map_or(0.0, |own| own.1 as f64);
        let (mut names, mut taken) = (vec![String::new(); proteins.len()], HashSet::default());
        let mut owners = HashMap::default();
        for node in (0..proteins.len()).highest_first(size) {
            let protein @ Protein {
                identifier,
                label,
                taxon,
                ..
            } = proteins[node];
            let mut name = if label.is_empty() { identifier } else { label }.clone();
            let owner = *owners.entry(name.clone()).or_insert(taxon);
            if let Some((species, _)) = species(protein).filter(|_| owner != taxon) {
                let without_strain = species.split(" (").next().unwrap_or(species);
                name = format!("{name} ({without_strain})");
            }
            while !taken.insert(name.clone()) {
                name = format!("{name} ({identifier})");
            }
            names[node] = name;
        }
        let other_names = proteins.iter().map(|protein| protein.other_names.clone());
        let tracks = vec![Track::new("symbols", other_names.collect())];
        Axis { names, tracks }
    }
}
