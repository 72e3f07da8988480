//! The Interactome page's files, and what the user has said that they mean.

use heatweave_engine::{
    FileGuess, Source,
    interactome::{NetworkInput, ScoreFile},
};
use heatweave_formats::{Topic, network::ScoreMeaning};
use heatweave_settings::Choice;

use super::{Example, InteractomePage, InteractomeView, Origin, SteinerTab};

fn is_edited(before: Option<&Source>, after: Option<&Source>) -> bool {
    before
        .zip(after)
        .is_some_and(|(before, after)| before.key() == after.key())
}

/// Puts another file in a slot. What was said of the last stays only if this is an edit of it.
pub fn open_scores(slot: &mut Option<ScoreFile>, source: Option<Source>) {
    let kept = slot
        .take()
        .filter(|last| is_edited(Some(&last.source), source.as_ref()));
    *slot = source.map(|source| ScoreFile {
        source,
        is_saved: false,
        ..kept.unwrap_or_default()
    });
}

impl SteinerTab {
    pub fn open_targets(&mut self, targets: Option<Source>) {
        if !is_edited(self.targets.as_ref(), targets.as_ref()) {
            self.target_weights = None;
        }
        (self.targets, self.targets_are_saved) = (targets, false);
    }
}

impl InteractomePage {
    /// Takes another network, and drops the examples, the settings and the names that went with
    /// the last.
    pub fn open(&mut self, origin: Origin, file: Option<Source>) {
        let (network, steiner) = (&mut self.network, &mut self.steiner);
        if file.is_some() && file != network.file {
            for file in [
                &mut self.annotations,
                &mut steiner.targets,
                &mut self.kinases.sites,
            ] {
                file.take_if(|file| file.is_bundled());
            }
            for file in [
                &mut self.active.scores,
                &mut steiner.prizes,
                &mut steiner.mrna,
            ] {
                file.take_if(|file| file.source.is_bundled());
            }
        }
        if origin != network.origin || !is_edited(network.file.as_ref(), file.as_ref()) {
            network.reading = Default::default();
        }
        network.is_saved &= file == network.file;
        (network.origin, network.file, network.is_picked) = (origin, file, true);
        (self.shown, self.overview, self.paths, self.walks.nodes) = Default::default();
    }

    /// Opens a tab. One that looks for a user's own proteins needs the whole interactome, and one
    /// that draws or weighs a whole network the small one.
    pub fn show(&mut self, view: InteractomeView) {
        use InteractomeView::*;
        (self.view, self.shown) = (view, None);
        let built_in = [Example::small_network(), NetworkInput::human_interactome()];
        let in_use = self
            .network
            .file_in_use()
            .filter(|file| !self.network.is_picked && built_in.contains(file));
        let suited = &built_in[usize::from(matches!(view, Paths | Active | Steiner | Kinases))];
        if !matches!(view, Overview | Evidence) && in_use.is_some_and(|file| file != suited) {
            self.network.file = Some(suited.clone());
            (self.overview, self.walks.nodes) = Default::default();
        }
    }

    /// Makes the markers of the Differential page's contrast the only hits of the Steiner forest.
    pub fn join_contrast(&mut self) {
        self.show(InteractomeView::Steiner);
        let tab = &mut self.steiner;
        (
            tab.uses_contrast,
            tab.prizes,
            tab.more_prizes,
            tab.mrna,
            self.markers,
        ) = (true, None, None, None, None);
        tab.targets.take_if(|file| file.is_bundled());
    }

    /// The files that come from a project of format 1.
    pub(super) fn saved_files(&self) -> Vec<Source> {
        let (network, steiner) = (&self.network, &self.steiner);
        let scores = [
            &self.active.scores,
            &steiner.prizes,
            &steiner.more_prizes,
            &steiner.mrna,
        ];
        let scores = scores.into_iter().flatten().filter(|file| file.is_saved);
        let network = network.file.iter().filter(|_| network.is_saved);
        let targets = steiner.targets.iter().filter(|_| steiner.targets_are_saved);
        let files = scores.map(|file| &file.source).chain(network);
        files.chain(targets).cloned().collect()
    }

    pub fn answer(&mut self, asked: &FileGuess, value: &str) {
        let (topic, source) = (asked.guess.topic, Some(&asked.source));
        let (reading, text) = (&mut self.network.reading, Some(value.to_owned()));
        let steiner = &mut self.steiner;
        match topic {
            Topic::TargetWeights if steiner.targets.as_ref() == source => {
                steiner.target_weights = Choice::with_id(value)
            }
            _ if self.network.file.as_ref() != source => {}
            // What was said of one column does not hold for another.
            Topic::WeightColumn => {
                (reading.read.weight_column, reading.weights) = (text.clone(), None)
            }
            Topic::Weights => reading.weights = Choice::with_id(value),
            Topic::Direction => reading.direction = Choice::with_id(value).unwrap_or_default(),
            Topic::LetterCase => reading.read.letter_case = Choice::with_id(value),
            Topic::Species => reading.read.species = text.clone(),
            Topic::Interactions => reading.read.interactions = Choice::with_id(value),
            _ => {}
        }
        let files = match topic {
            Topic::MrnaColumn | Topic::MrnaMeaning => vec![&mut steiner.mrna],
            _ => vec![
                &mut self.active.scores,
                &mut steiner.prizes,
                &mut steiner.more_prizes,
            ],
        };
        for file in files
            .into_iter()
            .flatten()
            .filter(|file| file.source == asked.source)
        {
            match topic {
                Topic::ScoreColumn | Topic::MrnaColumn => {
                    (file.column, file.meaning) = (text.clone(), ScoreMeaning::Auto)
                }
                Topic::ScoreMeaning | Topic::MrnaMeaning => {
                    file.meaning = Choice::with_id(value).unwrap_or_default()
                }
                _ => {}
            }
        }
    }
}
