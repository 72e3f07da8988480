//! One gene against another, a point for each sample.

use heatweave_engine::{
    cluster::Labelling,
    data::{Loaded, Side},
    regulation::Modulated,
};
use heatweave_science::{distance::Metric, text::significant};
use itertools::Itertools;

use crate::{
    Colour, Panels,
    chart::Scale,
    legend,
    legend::Symbol,
    plot::{Plot, Series, Style},
    text::number,
};

/// The axes span all the samples, so that plots of some of them can be compared.
fn plot(
    table: &Loaded,
    genes: [u32; 2],
    samples: &[usize],
    style: impl FnOnce(Series) -> Series,
) -> (Plot, String) {
    let rows = genes.map(|gene| table.dataset.values.row(gene as usize));
    let [x, y] = genes.map(|gene| table.label(Side::Genes, gene as usize));
    let [across, up] = rows.map(|row| samples.iter().map(|&sample| row[sample]).collect_vec());
    let r = format!(
        "r = {}",
        number(1.0 - Metric::Pearson.between(&across, &up), 2)
    );
    let points = across.iter().zip(&up).map(|(&x, &y)| [x.into(), y.into()]);
    let (radius, opacity) = if samples.len() > 1000 {
        (1.3, 0.3)
    } else {
        (2.6, 0.75)
    };
    let series = Series::new(
        Style::Points(Symbol::Disc, radius),
        Colour::ACCENT.faded(opacity),
        points,
    )
    .names(
        samples
            .iter()
            .map(|&sample| table.dataset.samples.names[sample].clone()),
    );
    let scale = |label: &str, axis: usize| {
        Scale::new(label).fitted(rows[axis].iter().map(|&value| value.into()))
    };
    let description = format!("Scatter plot of {y} against {x}, {r}");
    (
        Plot::new(description, scale(x, 0), scale(y, 1), vec![style(series)]),
        r,
    )
}

/// Samples are coloured by their first track with a few groups, which often explains an edge.
pub fn scatter(table: &Loaded, genes: [u32; 2]) -> Plot {
    let samples = &table.dataset.samples;
    let grouped = samples
        .tracks
        .iter()
        .find_map(|track| Labelling::of_few(track, 5));
    let (colours, keys) = grouped
        .map(|groups| legend::of_groups(&groups, Symbol::Disc))
        .unwrap_or_default();
    let coloured = |series: Series| {
        let opacity = series.colour.opacity;
        series.colours(colours.iter().map(|colour| colour.faded(opacity)))
    };
    plot(
        table,
        genes,
        &(0..samples.names.len()).collect_vec(),
        coloured,
    )
    .0
    .keys(keys)
}

/// The regulator against one target, where a modulator is low and where it is high.
pub fn tails(table: &Loaded, result: &Modulated, modulator: usize, link: usize) -> Option<Panels> {
    let modulator = result.found.modulators.get(modulator)?;
    let link = modulator.links.get(link)?;
    let [name, regulator, target] = [modulator.gene, result.regulator, link.target]
        .map(|gene| table.label(Side::Genes, gene as usize));
    let plots = [(0, "low", Colour::DOWN), (1, "high", Colour::UP)].map(|(tail, level, colour)| {
        let samples = modulator.tails[tail]
            .iter()
            .map(|&sample| sample as usize)
            .collect_vec();
        let coloured = |series: Series| Series {
            colour: colour.faded(series.colour.opacity),
            ..series
        };
        let (plot, r) = plot(table, [result.regulator, link.target], &samples, coloured);
        (
            format!(
                "{name} {level}: {} bits, {r}",
                significant(link.information[tail].into(), 2)
            ),
            plot,
        )
    });
    Some(Panels {
        description: format!(
            "Scatter plots of {target} against {regulator}, where {name} is low and where it is high"
        ),
        plots: plots.into(),
        keys: Vec::new(),
    })
}
