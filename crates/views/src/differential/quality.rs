//! The samples, before any test.

use heatweave_engine::differential::Quality;
use heatweave_figures::differential as figures;
use heatweave_formats::{Track, TrackKind};

use super::Experiment;
use crate::{Computing, Done, Halt, Panel, Runner, View};

pub struct SampleQuality {
    pub report: Done<Quality>,
    shapes: Option<String>,
}

impl SampleQuality {
    /// Without a choice, the factor that best explains a component, after the groups.
    pub fn shapes(&self) -> Option<&Track> {
        let report = &self.report;
        let mut others = report
            .associations
            .iter()
            .filter(|found| Some(&found.track) != report.groups.as_ref())
            .filter_map(|found| report.samples.track(&found.track));
        match &self.shapes {
            Some(name) => report.samples.track(name),
            None => others.find(|track| {
                track.kind == TrackKind::Factor
                    && track.spellings().count() <= 5
                    && !track.values.contains(&String::new())
            }),
        }
    }
}

impl View for SampleQuality {
    type Inputs = Experiment;
    const PANELS: &[&str] = &["sample-map", "depths", "components"];

    fn compute(experiment: &Experiment, runner: &impl Runner) -> Computing<Self> {
        let data = experiment.data.clone().ok_or(Halt::Lacking)?;
        let groups = Experiment::groups(&experiment.page.contrast, &*runner.peek(data.clone())?);
        let track = Option::from(groups).filter(|name: &String| !name.is_empty());
        Ok(Self {
            report: runner.run(Quality { data, track })?,
            shapes: experiment.page.shapes.clone(),
        })
    }

    fn panels(&self) -> Vec<Panel> {
        let (report, tables) = (&self.report, || self.report.tables());
        let explained = (!report.associations.is_empty()).then(|| {
            Panel::new(
                "components",
                figures::Associations(report.outcome.clone()),
                tables(),
            )
            .small()
        });
        let always = [
            Panel::new(
                "sample-map",
                figures::sample_map(report, self.shapes()),
                tables(),
            ),
            Panel::new("depths", figures::depths(report), tables()).small(),
        ];
        always.into_iter().chain(explained).collect()
    }
}
