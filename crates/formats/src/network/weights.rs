//! From a file's edges to a simple graph, with a notice for everything that is changed on the way.

use heatweave_science::{
    interactome::{Meaning, Weighted, weights::positive_median},
    text::{counted, significant, some_names},
};

use super::{
    EdgeList,
    meaning::{CLAMPED_CONFIDENCE, STRING_SCALE},
};

impl EdgeList {
    pub(super) fn edge_name(&self, edge: usize) -> String {
        let [a, b] = self.ends[edge].map(|node| &self.nodes.names[node as usize]);
        format!("{a}–{b}")
    }

    fn notice(
        &self,
        edges: impl Iterator<Item = usize> + Clone,
        noun: &str,
        sentence: impl Fn(String) -> String,
    ) -> Option<String> {
        let count = edges.clone().count();
        let names = some_names(edges.take(5).map(|edge| self.edge_name(edge)));
        let more = if count > 5 { " and others" } else { "" };
        (count > 0).then(|| format!("{}: {names}{more}.", sentence(counted(count, noun))))
    }

    /// Brings confidences to the scale from 0 to 1.
    fn scale_confidences(&self, weights: &mut [f64], notices: &mut Vec<String>) {
        let strays = self.strays();
        strays.iter().for_each(|&edge| weights[edge] = f64::NAN);
        notices.extend(self.notice(strays.into_iter(), "confidence", |some| {
            format!("Set aside {some} above 1")
        }));
        let highest = weights.iter().copied().fold(0.0, f64::max);
        if self.has_two_scales() {
            let high = weights
                .iter_mut()
                .filter(|weight| **weight > CLAMPED_CONFIDENCE);
            high.for_each(|weight| *weight /= 100.0);
            notices.push("The scores from 10 up are read as confidences in per cent.".to_owned());
        } else if highest > CLAMPED_CONFIDENCE {
            let (scale, name) = match highest {
                ..=10.0 => (10.0, "on a scale of 10"),
                ..=100.0 => (100.0, "in per cent"),
                _ => (STRING_SCALE, "on STRING's scale of 1,000"),
            };
            weights.iter_mut().for_each(|weight| *weight /= scale);
            notices.push(format!("The scores are read as confidences {name}."));
        }
        let over = (0..weights.len()).filter(|&edge| weights[edge] > 1.0);
        notices.extend(self.notice(over, "confidence", |some| {
            format!("Lowered {some} just over 1 to 1")
        }));
        let over = weights.iter_mut().filter(|weight| **weight > 1.0);
        over.for_each(|weight| *weight = 1.0);
    }

    /// One weight an edge, none negative, and confidences from 0 to 1.
    fn tidy_weights(&self, meaning: Meaning, notices: &mut Vec<String>) -> Vec<f64> {
        if meaning == Meaning::Ignored {
            return vec![1.0; self.ends.len()];
        }
        let negative = (0..self.weights.len()).filter(|&edge| self.weights[edge] < 0.0);
        notices.extend(self.notice(negative, "negative weight", |some| {
            format!("Dropped the sign of {some}")
        }));
        let mut weights: Vec<f64> = self.weights.iter().map(|weight| weight.abs()).collect();
        if meaning == Meaning::Confidence {
            self.scale_confidences(&mut weights, notices);
        }
        if weights.iter().any(|weight| weight.is_nan()) {
            let median = positive_median(&weights);
            let sentence = |some| {
                format!(
                    "Gave the median weight, {}, to {some} without one",
                    significant(median, 3)
                )
            };
            let missing = (0..weights.len()).filter(|&edge| weights[edge].is_nan());
            notices.extend(self.notice(missing, "edge", sentence));
            let missing = weights.iter_mut().filter(|weight| weight.is_nan());
            missing.for_each(|weight| *weight = median);
        }
        weights
    }

    /// The simple graph, for a meaning that [`weight_meaning`](Self::weight_meaning) has given.
    pub fn weighted(
        &self,
        meaning: Meaning,
        directed: bool,
        notices: &mut Vec<String>,
    ) -> Weighted {
        let edges = self
            .ends
            .iter()
            .copied()
            .zip(self.tidy_weights(meaning, notices));
        let (weighted, dropped) = Weighted::new(self.nodes.names.len(), edges, directed, meaning);
        let mut report = |edges: &[u32], noun: &str, ending: &str| {
            let edges = edges.iter().map(|&edge| edge as usize);
            notices.extend(self.notice(edges, noun, |some| format!("Left out {some}{ending}")));
        };
        let kept = if meaning == Meaning::Ignored {
            ""
        } else {
            ", keeping the closer weight"
        };
        report(&dropped.loops, "self-loop", "");
        report(&dropped.repeats, "repeated edge", kept);
        let void = match meaning {
            Meaning::PValue => " with a p-value of 1",
            _ => " of weight 0",
        };
        report(&dropped.zeros, "edge", void);
        weighted
    }
}
