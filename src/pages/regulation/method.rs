//! The settings of the methods in use.

use heatweave_science::{
    Choice,
    inference::{
        InferenceMethod::{self, *},
        InferenceSettings,
        information::Estimator,
    },
};
use leptos::prelude::*;

use crate::{
    state::{Setting, field},
    widgets::{Choose, Number, Seed, Toggle},
};

/// A box to tick for each method.
#[component]
pub fn MethodList(
    label: &'static str,
    chosen: Setting<Vec<InferenceMethod>>,
    #[prop(optional)] without: Option<InferenceMethod>,
) -> impl IntoView {
    let tick = move |&method: &InferenceMethod| {
        let set = move |is_chosen| {
            let before = chosen.peek();
            let keeps = |other: &InferenceMethod| {
                if *other == method {
                    is_chosen
                } else {
                    before.contains(other)
                }
            };
            chosen.set(InferenceMethod::ALL.iter().copied().filter(keeps).collect());
        };
        view! {
            <label class="toggle" title=method.about()>
                <input type="checkbox" prop:checked=move || chosen.with(|chosen| chosen.contains(&method)) on:change:target=move |event| set(event.target().checked()) />
                {method.label()}
            </label>
        }
    };
    let methods = InferenceMethod::ALL
        .iter()
        .filter(|&&method| Some(method) != without);
    view! { <div class="control" role="group" aria-label=label><strong>{label}</strong>{methods.map(tick).collect_view()}</div> }
}

#[component]
pub fn MethodSettings(
    settings: Setting<InferenceSettings>,
    #[prop(into)] in_use: Signal<Vec<InferenceMethod>>,
) -> impl IntoView {
    let members = field!(settings, members);
    let uses = move |methods: &'static [InferenceMethod]| {
        move || {
            let mut used = in_use.get();
            if used.contains(&Community) {
                used.extend(members.get());
            }
            methods.iter().any(|method| used.contains(method))
        }
    };
    let estimator = settings.map(
        |settings| settings.estimation().estimator,
        |settings, estimator| settings.estimator = Some(estimator),
    );
    let is_binned = move || estimator.get() != Estimator::Adaptive || uses(&[Clr])();
    let penalty = field!(settings, penalty).or_zero();
    view! {
        <Show when=uses(&[Community])><MethodList label="Members of the community" chosen=members without=Community /></Show>
        <Show when=uses(&[Information, Aracne, Clr])>
            <Choose label="Estimator" value=estimator />
            <Show when=is_binned><Number label="Bins" value=field!(settings, bins) range=3.0..=32.0 /></Show>
        </Show>
        <Show when=uses(&[Aracne])>
            <Number label="Significance" value=field!(settings, significance) range=1e-12..=1.0 about="The accepted chance of even one edge between independent genes." />
            <Toggle label="Apply it to each pair" value=field!(settings, uncorrected) about="Finds more edges in a small study, and lets that share of unrelated pairs through." />
            <Number label="Tolerance" value=field!(settings, tolerance) range=0.0..=1.0 about="Spares a triangle's weakest edge if it is within this share of the next." />
        </Show>
        <Show when=uses(&[Aracne, Bayesian])>
            <Number label="Bootstraps" value=field!(settings, bootstraps) range=0.0..=10_000.0 about="Keeps the edges that recur over 10 or more resamplings; 100 is usual. At 0, ARACNe runs once and the Bayesian network takes 50." />
        </Show>
        <Show when=uses(&[Lasso])>
            <Number label="Penalty" value=penalty range=0.0..=1.0 about="The price of a coefficient. At 0, each gene's is chosen by cross-validation." />
        </Show>
        <Show when=uses(&[Tigress])>
            <Number label="Halvings" value=field!(settings, halvings) range=1.0..=2000.0 about="More give steadier scores." />
            <Number label="Steps" value=field!(settings, steps) range=1.0..=50.0 about="Regulators picked on each half of the samples." />
        </Show>
        <Show when=uses(&[Genie3])>
            <Number label="Trees" value=field!(settings, trees) range=1.0..=100_000.0 about="For each gene. 100 give a fair first look in a tenth of the time." />
        </Show>
        <Number label="Most edges kept" value=field!(settings, most_edges) range=1.0..=1e7 />
        <Seed value=field!(settings, seed) />
    }
}
