//! The views that map an experiment's scores or hits to the network.

use heatweave_engine::{
    Source,
    differential::{DesignSettings, MarkerSettings, Markers, NO_SUBJECT},
    interactome::{Active, NetworkInput, ScoreFile, Steiner, SteinerInput, USUAL_HITS},
};
use heatweave_figures::interactome::shuffles;
use heatweave_formats::network::{NetworkFormat, SIGNIFICANT};
use heatweave_science::{
    interactome::{Meaning, active::ActiveSettings, steiner::SteinerSettings},
    text::{counted, significant},
};
use heatweave_settings::Options;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{Findings, Rows, Tab};
use crate::{Computing, Done, Inputs, Runner, differential::Contrast, project::Project};

fn markers(project: &Project) -> Option<Markers> {
    let (track, group) = project.interactome.markers.clone()?;
    let settings = MarkerSettings {
        design: DesignSettings {
            track: track.into(),
            group: Some(group),
            subject: Some(NO_SUBJECT.to_owned()),
            test: project.differential.contrast.design.test,
            ..DesignSettings::default()
        },
        ..MarkerSettings::default()
    };
    Some(Markers {
        data: project.data()?.clone(),
        settings,
        clusters: None,
    })
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ActiveTab {
    pub scores: Option<ScoreFile>,
    #[serde(rename = "active")]
    pub settings: ActiveSettings,
}

impl Inputs for Active {
    fn of(project: &Project) -> Option<Self> {
        let (tab, markers) = (project.interactome.active.clone(), markers(project));
        let file = match markers {
            Some(_) => ScoreFile::default(),
            None => tab.scores?,
        };
        Some(Self {
            network: Inputs::of(project)?,
            scores: file.source,
            column: file.column,
            scores_are: file.meaning,
            settings: Options(tab.settings),
            markers,
            shown: project.interactome.shown,
        })
    }
}

impl Tab for Active {
    const LISTED: &str = "subnetworks";

    fn show(found: &Done<Self>, out: &mut Findings, runner: &impl Runner) -> Computing<()> {
        let (subnetworks, shuffled) = (&found.activity.subnetworks, &found.activity.shuffled);
        out.network("network", &found.subgraph, runner)?;
        let group = |at: usize| (format!("Subnetwork {}", at + 1), found.members(at));
        out.rows = Rows::Groups((0..subnetworks.len()).map(group).collect());
        out.count("Subnetworks", subnetworks.len());
        if !shuffled.is_empty() {
            let significant = subnetworks.iter().filter(|it| it.p <= 0.05).count();
            out.count("With p up to 0.05", significant);
            let scores = subnetworks.iter().map(|it| it.score).collect_vec();
            out.chart("shuffles", shuffles(shuffled, &scores), "subnetworks");
        }
        Ok(())
    }
}

heatweave_science::with_defaults! {
    pub struct SteinerTab {
        prizes: Option<ScoreFile>,
        more_prizes: Option<ScoreFile>,
        top_hits: usize = USUAL_HITS,
        highest_p: f64 = SIGNIFICANT,
        mrna: Option<ScoreFile>,
        /// Whether the markers of the Differential page's contrast stand in for that file.
        uses_contrast: bool,
        targets: Option<Source>,
        target_weights: Option<Meaning>,
        /// Whether they are from a project of format 1, and so keep their reading unasked.
        targets_are_saved: bool,
        #[serde(rename = "steiner")]
        settings: SteinerSettings,
        contrast: bool,
        other_edges: bool,
    }
}

impl Inputs for Steiner {
    fn of(project: &Project) -> Option<Self> {
        let (network, tab) = (NetworkInput::of(project)?, &project.interactome.steiner);
        let (markers, mrna) = (markers(project), tab.mrna.as_ref());
        let prizes = || tab.prizes.iter().chain(&tab.more_prizes);
        let name = network.source.name.to_lowercase();
        let has_hits = name.trim_end_matches(".gz").ends_with(".stp")
            || network.settings.read.format == NetworkFormat::Stp
            || prizes().next().is_some()
            || markers.is_some()
            || mrna.is_some()
            || tab.uses_contrast;
        has_hits.then(|| Self {
            input: SteinerInput {
                network,
                prizes: prizes().map(|file| file.source.clone()).collect(),
                column: prizes()
                    .map(|file| file.column.clone().unwrap_or_default())
                    .collect(),
                scores_are: prizes().map(|file| file.meaning).collect(),
                top: tab.top_hits,
                highest_p: tab.highest_p,
                mrna: mrna.map(|file| file.source.clone()),
                mrna_column: mrna.and_then(|file| file.column.clone()),
                mrna_scores_are: mrna.map(|file| file.meaning).unwrap_or_default(),
                target_weights: tab.target_weights,
                targets: tab.targets.clone(),
                markers,
                results: None,
                thresholds: MarkerSettings::default(),
            },
            settings: Options(tab.settings.clone()),
            contrast: tab.contrast,
            other_edges: tab.other_edges,
        })
    }
}

impl Tab for Steiner {
    const LISTED: &str = "nodes";

    fn show(found: &Done<Self>, out: &mut Findings, runner: &impl Runner) -> Computing<()> {
        out.network("network", &found.subgraph, runner)?;
        out.network("shortest-paths", found.shortest_paths.as_ref(), runner)?;
        out.tuning = Some(found.forest.tuning);
        out.count("Hits", found.hits());
        out.count("Hits joined", found.hits_joined());
        out.count("Steiner nodes", found.steiner_nodes());
        out.count("Trees", found.forest.trees());
        out.number("Objective", found.forest.objective);
        out.number("Lower bound", found.forest.lower_bound);
        let gap = found.optimality_gap();
        out.fact(
            "Optimality gap",
            gap.as_deref().unwrap_or("unknown: a first answer"),
        );
        for (lists, overlap) in found.overlaps.iter().take(3) {
            let (side, p) = match overlap.shared as f64 > overlap.expected() {
                true => ("many", overlap.at_least()),
                false => ("few", overlap.at_most()),
            };
            let test = format!(
                "{}; p = {} for so {side}",
                overlap.shared,
                significant(p, 2)
            );
            out.fact(&format!("In {lists}"), test);
        }
        if let Some(union) = &found.shortest_paths {
            let (nodes, edges) = (
                counted(union.nodes.len(), "node"),
                counted(union.edges.len(), "edge"),
            );
            out.fact("Shortest paths", format!("{nodes}, {edges}"));
        }
        Ok(())
    }

    fn with_contrast(mut self, contrast: Contrast) -> Self {
        (self.input.results, self.input.thresholds) =
            (Some(contrast.tests.method), contrast.settings);
        self
    }

    fn draft(&self) -> Option<Self> {
        let mut draft = self.clone();
        (draft.contrast, draft.other_edges) = (false, false);
        (draft.settings.effort, draft.settings.resamples) = (0.0, 0);
        Some(draft)
    }
}
