//! The cells: painted into one buffer, where a pixel that covers several shows their mean, or one by
//! one in the export of a small map.

use std::{ops::Range, sync::Arc};

use super::{Arrangement, HeatMap, colour_scale::Shades, margin::Margin};
use crate::{Frame, Raster, Scene};

/// Rows in a block.
const BLOCK: usize = 16;
/// More cells than this make a slow file for drawing programs.
const MOST_VECTOR_CELLS: usize = 10_000;

/// The totals of each block of neighbouring rows, so that a frame of a whole genome need not read
/// every value again.
pub(super) struct Blocks {
    arrangement: Arc<Arrangement>,
    totals: Vec<Totals>,
}

/// For each sample, the sum and the number of some rows' values.
#[derive(Clone)]
struct Totals {
    sums: Vec<f32>,
    counts: Vec<f32>,
}

impl Totals {
    fn new(map: &HeatMap) -> Self {
        let zeros = vec![0.0; map.table.dataset.values.ncols()];
        Self {
            sums: zeros.clone(),
            counts: zeros,
        }
    }

    fn add_rows(&mut self, map: &HeatMap, positions: Range<usize>) {
        for &gene in &map.genes.arrangement.order[positions] {
            let row = map
                .table
                .dataset
                .values
                .row(gene as usize)
                .to_slice()
                .expect("row-major order");
            let [offset, scale] = map.colour_scale.rows[gene as usize];
            for ((sum, count), value) in self.sums.iter_mut().zip(&mut self.counts).zip(row) {
                *sum += if value.is_nan() {
                    0.0
                } else {
                    (value - offset) * scale
                };
                *count += if value.is_nan() { 0.0 } else { 1.0 };
            }
        }
    }

    fn set(&mut self, map: &HeatMap, positions: &Range<usize>) {
        self.sums.fill(0.0);
        self.counts.fill(0.0);
        if positions.len() < 2 * BLOCK {
            return self.add_rows(map, positions.clone());
        }
        let whole = positions.start.div_ceil(BLOCK)..positions.end / BLOCK;
        self.add_rows(map, positions.start..whole.start * BLOCK);
        self.add_rows(map, whole.end * BLOCK..positions.end);
        for block in &Blocks::of(map).totals[whole] {
            self.sums
                .iter_mut()
                .zip(&block.sums)
                .for_each(|(sum, more)| *sum += more);
            self.counts
                .iter_mut()
                .zip(&block.counts)
                .for_each(|(count, more)| *count += more);
        }
    }
}

impl Blocks {
    fn of(map: &HeatMap) -> Arc<Self> {
        let arrangement = &map.genes.arrangement;
        let mut kept = map
            .colour_scale
            .blocks
            .lock()
            .expect("painting does not panic");
        kept.take_if(|blocks| !Arc::ptr_eq(&blocks.arrangement, arrangement));
        let block = |block: usize| {
            let mut totals = Totals::new(map);
            totals.add_rows(map, block * BLOCK..(block + 1) * BLOCK);
            totals
        };
        let make = || {
            Arc::new(Self {
                arrangement: arrangement.clone(),
                totals: (0..arrangement.order.len() / BLOCK).map(block).collect(),
            })
        };
        kept.get_or_insert_with(make).clone()
    }
}

pub fn draw(scene: &mut Scene, map: &HeatMap, genes: &Margin, samples: &Margin) {
    let ramp = map.colour_scale.ramp(&scene.styling);
    let [rows, columns] = [(genes, &map.genes), (samples, &map.samples)].map(|(margin, axis)| {
        margin.shown.start as u32
            ..(margin.shown.end.ceil() as u32).min(axis.arrangement.order.len() as u32)
    });
    if !scene.frame.is_export || rows.len().saturating_mul(columns.len()) > MOST_VECTOR_CELLS {
        let shades = Shades::new(ramp, scene.frame.is_dark);
        return scene
            .rasters
            .push(paint(map, genes, samples, &shades, scene.frame));
    }
    // Each cell runs on under the next, so that no seam shows between them.
    let span = |margin: &Margin, position: u32| {
        let span = margin.span(&(position..position + 1));
        span.start..(span.end + 0.4).min(margin.along.end)
    };
    for row in rows {
        let gene = map.genes.arrangement.order[row as usize] as usize;
        for column in columns.clone() {
            let value = map.table.dataset.values[(
                gene,
                map.samples.arrangement.order[column as usize] as usize,
            )];
            let cell = genes.rect(span(genes, row), span(samples, column));
            scene.rect(cell, ramp.colour(map.colour_scale.shown(gene, value)));
        }
    }
}

fn paint(map: &HeatMap, genes: &Margin, samples: &Margin, shades: &Shades, frame: Frame) -> Raster {
    let mut raster = Raster::over(
        genes.rect(genes.along.clone(), samples.along.clone()),
        frame,
    );
    let width = raster.width;
    let (rows, columns) = (genes.steps(raster.height), samples.steps(width));
    let sample_order = &map.samples.arrangement.order;
    let runs: Vec<_> = columns
        .chunk_by(|a, b| a == b)
        .map(|run| (&sample_order[run[0].clone()], run.len()))
        .collect();
    let mut totals = Totals::new(map);
    for (y, positions) in rows
        .iter()
        .enumerate()
        .filter(|(_, positions)| !positions.is_empty())
    {
        if y > 0 && *positions == rows[y - 1] {
            raster
                .pixels
                .copy_within((y - 1) * width..y * width, y * width);
            continue;
        }
        totals.set(map, positions);
        let mut at = y * width;
        for &(samples, pixels) in &runs {
            let total = |of: &[f32]| {
                samples
                    .iter()
                    .map(|&sample| of[sample as usize])
                    .sum::<f32>()
            };
            if !samples.is_empty() {
                let mean = total(&totals.sums) / total(&totals.counts);
                raster.pixels[at..at + pixels].fill(shades.pixel(mean));
            }
            at += pixels;
        }
    }
    raster
}
