use std::{
    io::{self, Write},
    iter::{once, repeat_n},
    ops::Range,
};

use super::TsvWriter;
use crate::Dataset;

/// Some rows of GCT 1.3, which keeps every track, after the heading if they start at the first.
pub fn write_gct(out: impl Write, dataset: &Dataset, rows: Range<usize>) -> io::Result<()> {
    let Dataset {
        values,
        genes,
        samples,
        ..
    } = dataset;
    let mut table = TsvWriter::new(out);
    if rows.start == 0 {
        table.out.write_all(b"#1.3\n")?;
        let sizes = [
            genes.names.len(),
            samples.names.len(),
            genes.tracks.len(),
            samples.tracks.len(),
        ];
        table.row(sizes.map(|size| size.to_string()))?;
        table.texts(once("id").chain(genes.tracks.iter().map(|track| track.name.as_str())))?;
        table.row(&samples.names)?;
        for track in &samples.tracks {
            table.texts(once(track.name.as_str()).chain(repeat_n("na", genes.tracks.len())))?;
            table.row(&track.values)?;
        }
    }
    for gene in rows {
        table.texts(
            once(&genes.names[gene]).chain(genes.tracks.iter().map(|track| &track.values[gene])),
        )?;
        table.values(values.row(gene).iter().copied(), "NA")?;
        table.end_row()?;
    }
    Ok(())
}

/// The same as GCT 1.2, the version that GSEA opens. Its one annotation holds the genes' symbols, and
/// a missing value is an empty cell.
pub fn write_gct_1_2(out: impl Write, dataset: &Dataset, rows: Range<usize>) -> io::Result<()> {
    let (genes, samples) = (&dataset.genes, &dataset.samples.names);
    let mut table = TsvWriter::new(out);
    if rows.start == 0 {
        table.out.write_all(b"#1.2\n")?;
        table.row([genes.names.len(), samples.len()].map(|size| size.to_string()))?;
        table.texts(["NAME", "Description"])?;
        samples.iter().try_for_each(|name| table.unquoted(name))?;
        table.end_row()?;
    }
    let symbols = genes.symbols();
    for gene in rows {
        let symbol = symbols.map(|track| track.values[gene].as_str());
        table.unquoted(&genes.names[gene])?;
        table.unquoted(symbol.filter(|symbol| !symbol.is_empty()).unwrap_or("na"))?;
        table.values(dataset.values.row(gene).iter().copied(), "")?;
        table.end_row()?;
    }
    Ok(())
}
