//! Single cells, filtered and cut to their most variable genes, in three passes over the file.

use heatweave_science::{
    prepare::{log_normalised, variable_for_their_mean},
    require,
    text::{count, counted},
};
use itertools::Itertools;

use super::{CellOptions, Layer, Store};
use crate::{Candidate, Dataset, Guess, Result, Scale, Topic, Track, TrackKind, limits};

const USUAL_GENES: usize = 2000;
const USUAL_LEAST_DETECTED: usize = 200;
/// With fewer genes than this, a file is a panel, in which a sound cell may show few.
const WHOLE_GENOME: usize = 10_000;
/// The default keeps no more values than this, which leaves room to work on them.
const USUAL_VALUES: usize = 100_000_000;

#[derive(Clone, Copy, Default)]
pub(super) struct Depth {
    total: f64,
    mitochondrial: f64,
    detected: usize,
}

impl Depth {
    fn mitochondrial_percent(&self) -> f64 {
        100.0 * self.mitochondrial / self.total.max(f64::MIN_POSITIVE)
    }
}

pub(super) fn depths(
    layer: &Layer,
    cells: usize,
    are_counts: bool,
    report: impl Fn(f64),
) -> Result<Vec<Depth>> {
    let symbols = layer
        .genes
        .symbols()
        .map_or(&layer.genes.names, |symbols| &symbols.values);
    let is_mitochondrial = symbols
        .iter()
        .map(|name| are_counts && name.to_ascii_uppercase().starts_with("MT-"))
        .collect_vec();
    let mut depths = vec![Depth::default(); cells];
    layer.for_each(report, |gene, cell, value| {
        let (depth, value) = (&mut depths[cell], f64::from(value.max(0.0)));
        (depth.total, depth.detected) = (depth.total + value, depth.detected + 1);
        depth.mitochondrial += if is_mitochondrial[gene] { value } else { 0.0 };
    })?;
    Ok(depths)
}

impl Store {
    /// Shows a number as a guess among some usual ones, and gives it.
    fn number(
        &mut self,
        topic: Topic,
        stated: Option<usize>,
        (usual, reason): (usize, &str),
        others: &[usize],
    ) -> usize {
        let value = stated.unwrap_or(usual);
        let all = others.iter().copied().chain([value]).sorted().dedup();
        let candidates = all.map(|number| Candidate::new(number.to_string(), count(number)));
        self.guesses.push(Guess::decided(
            topic,
            candidates,
            &value.to_string(),
            stated.is_none().then(|| reason.to_owned()),
        ));
        value
    }

    /// The cells that pass, and a phrase for the test.
    pub(super) fn sound_cells(
        &mut self,
        depths: &[Depth],
        genes: usize,
        options: &CellOptions,
    ) -> Result<(Vec<usize>, String)> {
        let usual = match genes {
            WHOLE_GENOME.. => (
                USUAL_LEAST_DETECTED,
                "With fewer, it is more likely an empty droplet than a cell.",
            ),
            _ => (1, "The file has only some of the genes."),
        };
        let least = self.number(
            Topic::MinGenes,
            options.min_genes,
            usual,
            &[1, 50, 100, 200, 500, 1000],
        );
        let most = match depths.iter().any(|cell| cell.mitochondrial > 0.0) {
            true => self.number(
                Topic::MaxMito,
                options.max_mito,
                (
                    100,
                    "The limit that suits depends on the tissue, so none is set.",
                ),
                &[5, 10, 20, 30, 100],
            ),
            false => {
                require!(
                    options.max_mito.is_none(),
                    "No counts are of genes named MT-…, so none can be told to be mitochondrial. Set no limit on them."
                );
                100
            }
        };
        let kept = depths
            .iter()
            .positions(|cell| cell.detected >= least && cell.mitochondrial_percent() <= most as f64)
            .collect_vec();
        let mut test = format!("at least {} detected", counted(least, "gene"));
        if most < 100 {
            test += &format!(" and at most {most}% mitochondrial counts");
        }
        if kept.len() < 3 {
            let richest = depths.iter().map(|cell| cell.detected).max().unwrap_or(0);
            let lower = [richest / 4, 1]
                .into_iter()
                .filter(|&lower| (1..least).contains(&lower))
                .dedup();
            let lower = lower
                .map(|lower| Candidate::named(&lower.to_string()))
                .collect_vec();
            let problem = format!(
                "Under three cells have {test}; the richest has {}.",
                counted(richest, "gene")
            );
            require!(
                !lower.is_empty() && richest < least,
                "{problem} Loosen the limits."
            );
            return Err(Guess::question(
                Topic::MinGenes,
                lower,
                problem + " How many genes should a cell need?",
            )
            .into());
        }
        Ok((kept, test))
    }

    /// With a sentence for the methods. Counts are normalised by the depth of all genes, not just those kept.
    pub(super) fn most_variable(
        &mut self,
        layer: &Layer,
        options: &CellOptions,
        are_counts: bool,
        report: &dyn Fn(f64),
    ) -> Result<(Dataset, String)> {
        let pass = |done: f64| move |share: f64| report((done + share) / 3.0);
        let (genes, all_cells) = (layer.genes.names.len(), self.cells.names.len());
        let depths = depths(layer, all_cells, are_counts, pass(0.0))?;
        let (cells, test) = self.sound_cells(&depths, genes, options)?;
        let usual = match USUAL_VALUES / cells.len() {
            USUAL_GENES.. => (USUAL_GENES, "Those that vary most for their level."),
            fitting => (
                (fitting / 100 * 100).max(100),
                "Those that vary most for their level, and as many as suit so many cells.",
            ),
        };
        let fitting = limits::MATRIX_CELLS / cells.len();
        let offered = [500, 1000, 2000, 3000, 5000]
            .into_iter()
            .filter(|&number| number <= fitting)
            .collect_vec();
        let wanted = self.number(
            Topic::VariableGenes,
            options.variable_genes,
            usual,
            &offered,
        );
        require!(
            (1..=fitting).contains(&wanted.min(genes)),
            "With {}, from 1 to {} fit. Keep that many, or fewer cells.",
            counted(cells.len(), "cell"),
            counted(fitting, "gene")
        );

        let mut column_of = vec![None; all_cells];
        cells
            .iter()
            .enumerate()
            .for_each(|(column, &cell)| column_of[cell] = Some(column));
        // Most counts are small, and a logarithm takes longer than the rest of a pass.
        let mut recent = (usize::MAX, [f32::NAN; 16]);
        let mut level = |cell: usize, value: f32| {
            if !are_counts {
                return value;
            }
            if recent.0 != cell {
                recent = (cell, [f32::NAN; 16]);
            }
            let exact = || log_normalised(value, depths[cell].total);
            match recent
                .1
                .get_mut(value as usize)
                .filter(|_| value == (value as u8).into())
            {
                Some(known) => {
                    if known.is_nan() {
                        *known = exact();
                    }
                    *known
                }
                None => exact(),
            }
        };
        let mut sums = vec![[0.0; 2]; genes];
        layer.for_each(pass(1.0), |gene, cell, value| {
            if column_of[cell].is_some() && !value.is_nan() {
                let level = f64::from(level(cell, value));
                sums[gene] = [sums[gene][0] + level, sums[gene][1] + level * level];
            }
        })?;
        let moments = sums
            .iter()
            .map(|sums| sums.map(|sum| sum / cells.len() as f64));
        let mut kept = variable_for_their_mean(
            &moments
                .map(|[mean, square]| [mean, square - mean * mean])
                .collect_vec(),
            wanted,
        );
        require!(
            !kept.is_empty(),
            "No gene varies among these cells, so there is nothing to keep."
        );
        let (variable, mut also) = (kept.len(), String::new());
        if !options.also_genes.is_empty() {
            let lookup = crate::Lookup::new(&layer.genes);
            for name in &options.also_genes {
                require!(
                    !lookup.rows(name).is_empty(),
                    "The file has no gene {}. Check its spelling.",
                    crate::quoted(name)
                );
                kept.extend(lookup.rows(name));
            }
            kept = kept.into_iter().sorted().dedup().collect();
            also = format!(", with {}", options.also_genes.join(", "));
        }
        let mut row_of = vec![None; genes];
        kept.iter()
            .enumerate()
            .for_each(|(row, &gene)| row_of[gene] = Some(row));
        let mut values = ndarray::Array2::zeros((kept.len(), cells.len()));
        layer.for_each(pass(2.0), |gene, cell, value| {
            if let Some(place) = row_of[gene].zip(column_of[cell]) {
                values[place] = level(cell, value);
            }
        })?;

        let mut samples = self.cells.select(&cells);
        let measured = |name: &str, of: fn(&Depth) -> f64| {
            let values = cells
                .iter()
                .map(|&cell| ((100.0 * of(&depths[cell])).round() / 100.0).to_string());
            Track {
                kind: TrackKind::Number,
                ..Track::new(name, values.collect())
            }
        };
        if are_counts {
            samples.tracks.extend([
                measured("total counts", |cell| cell.total),
                measured("genes detected", |cell| cell.detected as f64),
            ]);
            samples.tracks.extend(
                depths
                    .iter()
                    .any(|cell| cell.mitochondrial > 0.0)
                    .then(|| measured("mitochondrial %", Depth::mitochondrial_percent)),
            );
        }
        let logged = if are_counts {
            ", scaled to 10,000 counts each and transformed to log2(x + 1)"
        } else {
            ""
        };
        let made = format!(
            "Of {}, the {} with {test} were kept{logged}. Of {}, the {} whose variance most exceeded that of genes of like mean were kept{also}.",
            counted(all_cells, "cell"),
            count(cells.len()),
            counted(genes, "gene"),
            count(variable)
        );
        self.notices.push(made.clone());
        Ok((
            Dataset {
                values: values.into(),
                genes: layer.genes.select(&kept),
                samples,
                scale: Scale::Unknown,
            },
            made,
        ))
    }
}
