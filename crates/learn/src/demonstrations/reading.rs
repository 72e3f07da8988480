//! From a table of numbers to a clustered heat map.

use heatweave_engine::data::Side;
use heatweave_science::{
    distance::Metric,
    hierarchy::{Linkage, agglomerate},
    summary::Moments,
};

use super::{kit::*, patients::track};

const GENES: [&str; 8] = [
    "CD19", "CD3D", "CD79B", "LCK", "HLA-DRA", "ZAP70", "CD74", "MAL",
];
/// Far apart in the table, whose last quarter is of T cells.
const SAMPLES: [usize; 8] = [3, 100, 110, 20, 120, 40, 60, 126];

pub async fn heat_map(recorder: &mut Recorder<'_>) -> Result<()> {
    let limit = recorder.slider("Full colour at", 2.5, [0.25, 8.0, 0.25])?;
    let table = recorder
        .run(&recorder.dataset("all_chiaretti_1000")?)
        .await?;
    let rows = GENES
        .iter()
        .filter_map(|gene| {
            table
                .labels(Side::Genes)
                .iter()
                .position(|label| label == gene)
        })
        .collect_vec();
    let values = Matrix::from_shape_fn((rows.len(), SAMPLES.len()), |(row, column)| {
        table.dataset.values[(rows[row], SAMPLES[column])]
    });
    let centred = Matrix::from_shape_fn(values.dim(), |cell| {
        values[cell] - Moments::of(values.row(cell.0).iter().copied()).mean as f32
    });
    let mut orders = Vec::new();
    for items in [centred.view(), centred.t()] {
        orders.push(
            agglomerate(items, Metric::Pearson, Linkage::Average, recorder.pool)
                .await?
                .tree
                .order(),
        );
    }
    let lineages = &track(&table.dataset.samples.tracks, "lineage")?.values;
    let steps = [
        (
            "Expression, on a log scale",
            "Each row is a gene and each column a patient. A number says how much of that gene's mRNA was found.",
        ),
        (
            "Above or below the gene's mean",
            "Each gene's own mean is taken off. Red is more than that gene usually has, and blue is less.",
        ),
        (
            "Like rows together",
            "The rows are put in a new order, with like genes together. No number has changed.",
        ),
        (
            "Like columns together",
            "So are the columns. Two kinds of patient appear.",
        ),
        (
            "The diagnoses",
            "Only now are the diagnoses uncovered: leukaemias of B cells, and of T cells.",
        ),
    ];
    for (step, (title, sentence)) in steps.into_iter().enumerate() {
        let row = |at: usize| {
            if step >= 2 {
                orders[0][at] as usize
            } else {
                at
            }
        };
        let column = |at: usize| {
            if step >= 3 {
                orders[1][at] as usize
            } else {
                at
            }
        };
        let genes = (0..rows.len())
            .map(|at| table.label(Side::Genes, rows[row(at)]).to_owned())
            .collect_vec();
        let name = |at: usize| {
            if step == 4 {
                lineages[SAMPLES[column(at)]].clone()
            } else {
                format!("P{}", column(at) + 1)
            }
        };
        let (shown, full) = if step == 0 {
            (&values, f64::INFINITY)
        } else {
            (&centred, limit)
        };
        let cell = |down: usize, across: usize| f64::from(shown[(row(down), column(across))]);
        let panel = Panel::table(
            title,
            [&genes, &(0..SAMPLES.len()).map(name).collect_vec()],
            full,
            &cell,
        );
        recorder.show(
            sentence,
            vec![panel],
            &[
                ("Genes", rows.len().to_string()),
                ("Patients", SAMPLES.len().to_string()),
            ],
        );
    }
    Ok(())
}
