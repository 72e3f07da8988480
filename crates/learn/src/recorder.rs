//! A demonstration's way to ask for its settings and to record its steps.

use std::sync::Arc;

use heatweave_engine::{
    Context, Error, Result, Source,
    data::{Data, Loaded},
};
use heatweave_science::{Pool, require};
use heatweave_settings::Choice;
use serde::{Deserialize, Serialize};

use super::{Board, Demonstration, picture::Panel};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Control {
    Slider {
        label: String,
        default: f64,
        /// The lowest value, the highest, and the step between values.
        scale: [f64; 3],
    },
    /// The first option is the default.
    Menu { label: String, options: Vec<String> },
}

impl Control {
    pub fn label(&self) -> &str {
        let (Self::Slider { label, .. } | Self::Menu { label, .. }) = self;
        label
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Step {
    /// What has just happened.
    pub sentence: String,
    /// Only the first can be touched.
    pub panels: Vec<Panel>,
    /// Shown under the figure, and there for a lesson's prose to quote.
    pub values: Vec<(String, String)>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Playback {
    pub controls: Vec<Control>,
    /// At least one.
    pub steps: Vec<Step>,
}

impl Playback {
    /// The nearest step to one that is counted from 0 at the start, or from −1 at the end.
    pub fn position(&self, step: i32) -> usize {
        let steps = self.steps.len() as i32;
        (if step < 0 { steps + step } else { step }).clamp(0, steps - 1) as usize
    }
}

pub struct Recorder<'a> {
    pub board: &'a Board,
    pub context: &'a Context<'a>,
    pub pool: &'a Pool,
    asked: &'a Demonstration,
    playback: Playback,
}

impl<'a> Recorder<'a> {
    pub fn new(asked: &'a Demonstration, context: &'a Context<'a>) -> Self {
        Self {
            board: &asked.board,
            context,
            pool: &context.pool,
            asked,
            playback: Playback::default(),
        }
    }

    /// Adds a slider to the figure, and gives its value.
    pub fn slider(&mut self, label: &str, default: f64, scale: [f64; 3]) -> Result<f64> {
        let [low, high, _] = scale;
        let value = self
            .asked
            .setting(label)
            .map_or(default, |text| text.parse().unwrap_or(f64::NAN));
        require!(
            (low..=high).contains(&value),
            "{label} must be a number from {low} to {high}."
        );
        let label = label.to_owned();
        self.playback.controls.push(Control::Slider {
            label,
            default,
            scale,
        });
        Ok(value)
    }

    pub fn count(&mut self, label: &str, default: u16, scale: [u16; 3]) -> Result<usize> {
        Ok(self.slider(label, default.into(), scale.map(f64::from))? as usize)
    }

    /// A slider for another draw of the random numbers.
    pub fn seed(&mut self) -> Result<u64> {
        Ok(self.count("Random draw", 1, [1, 20, 1])? as u64)
    }

    /// Adds a menu to the figure, and gives the position of the chosen option.
    pub fn menu(&mut self, label: &str, options: &[impl ToString]) -> Result<usize> {
        self.menu_of(label, options.iter().map(ToString::to_string).collect())
    }

    fn menu_of(&mut self, label: &str, options: Vec<String>) -> Result<usize> {
        let chosen = self.asked.setting(label).map_or(Some(0), |text| {
            options.iter().position(|option| option == text)
        });
        let chosen = chosen.ok_or_else(|| {
            Error::invalid(format!("{label} must be one of: {}.", options.join(", ")))
        });
        let label = label.to_owned();
        self.playback
            .controls
            .push(Control::Menu { label, options });
        chosen
    }

    pub fn choice<T: Choice>(&mut self, label: &str, among: &[T]) -> Result<T> {
        let options = among.iter().map(|choice| choice.label().to_owned());
        Ok(among[self.menu_of(label, options.collect())?])
    }

    /// The bundled file that the figure names as its model.
    pub fn model(&self) -> Source {
        Source::bundled(&self.asked.model, &self.asked.model)
    }

    /// A bundled dataset with its table of samples, if it has one. Its notices are dropped.
    pub async fn example(&self, folder: &str, has_samples: bool) -> Result<Arc<Loaded>> {
        let file = |name: &str| Source::bundled(&format!("{folder}/{name}"), folder);
        let data = Data {
            joins: has_samples
                .then(|| file("samples.tsv"))
                .into_iter()
                .collect(),
            ..Data::new(file("expression.tsv.gz"))
        };
        Ok(self.context.answer(&data).await?.outcome)
    }

    /// One of the app's own examples, as its pages open it.
    pub fn dataset(&self, id: &str) -> Result<Data> {
        let mut project = heatweave_views::project::Project::default();
        crate::open_dataset(&mut project, id)?;
        Ok(project.datasets.remove(0))
    }

    /// An analysis's outcome, without its notices.
    pub async fn run<S: heatweave_engine::Stage>(&self, stage: &S) -> Result<Arc<S::Outcome>> {
        Ok(self.context.answer(stage).await?.outcome)
    }

    pub fn show(
        &mut self,
        sentence: impl Into<String>,
        panels: Vec<Panel>,
        values: &[(&str, String)],
    ) {
        self.playback.steps.push(Step {
            sentence: sentence.into(),
            panels,
            values: owned(values),
        });
    }

    pub fn finish(self) -> Result<Playback> {
        for (label, _) in &self.asked.settings {
            let is_known = self
                .playback
                .controls
                .iter()
                .any(|control| control.label() == label);
            require!(
                is_known,
                "The {} figure has no control named {label}.",
                self.asked.name
            );
        }
        Ok(self.playback)
    }
}

fn owned(values: &[(&str, String)]) -> Vec<(String, String)> {
    values
        .iter()
        .map(|(name, value)| ((*name).to_owned(), value.clone()))
        .collect()
}

/// To so many decimals, with a true minus sign, which a rounded zero never has.
pub fn fixed(value: f64, decimals: usize) -> String {
    if value.is_nan() {
        return "none".to_owned();
    }
    let digits = format!("{:.decimals$}", value.abs());
    let is_negative = value < 0.0 && digits.contains(|digit| !matches!(digit, '0' | '.'));
    if is_negative {
        format!("−{digits}")
    } else {
        digits
    }
}

pub fn percent(share: f64) -> String {
    let is_extreme = share > 0.0 && share < 1.0 && !(0.01..0.99).contains(&share);
    fixed(100.0 * share, usize::from(is_extreme)) + "%"
}

/// To two digits, without the powers of ten that would trip a beginner.
pub fn p_value(p: f64) -> String {
    if p < 1e-9 {
        return "under 0.000000001".to_owned();
    }
    fixed(p, (1.0 - p.log10().floor()) as usize)
}
