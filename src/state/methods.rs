use itertools::Itertools;

/// How one figure was made.
#[derive(Clone)]
pub struct Methods {
    /// The figure's description.
    pub figure: String,
    /// Empty if the figure does not come from the open dataset.
    pub dataset: String,
    /// A line for each analysis.
    pub analyses: String,
}

impl Methods {
    /// Tells of each dataset once, and then once of each analysis of it.
    pub fn paragraph(figures: &[Self]) -> String {
        let mut parts = Vec::new();
        for dataset in figures.iter().map(|figure| &figure.dataset).unique() {
            let own = figures.iter().filter(|figure| figure.dataset == *dataset);
            let analyses = own.flat_map(|figure| figure.analyses.lines()).unique();
            parts.push(dataset.clone());
            parts.extend(analyses.map(str::to_owned));
        }
        heatweave_engine::methods(&parts)
    }
}
