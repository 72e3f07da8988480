use std::fmt;

use heatweave_settings::{Choice, choice};
use serde::{Deserialize, Serialize};

choice! {
    pub enum Separator {
        Auto("auto", "Automatic", "Whichever splits the lines into a regular table."),
        Tab("tab", "Tab", "As pasted from a spreadsheet, and in .tsv and most .txt files."),
        Comma("comma", "Comma", "As in most .csv files."),
        Semicolon("semicolon", "Semicolon", "As in .csv files from countries with a decimal comma."),
        Space("space", "Space", "Any run of spaces or tabs, as R writes and people type."),
        Bar("bar", "Bar", "The sign |, as in a Markdown table."),
    }
}

choice! {
    pub enum Decimal {
        Auto("auto", "Automatic", "Whichever the numbers in the file settle."),
        Point("point", "Point", "1.5 is one and a half; 2,310 is over two thousand."),
        Comma("comma", "Comma", "1,5 is one and a half; 2.310 is over two thousand."),
    }
}

choice! {
    pub enum Names {
        Auto("auto", "Automatic", "Names if they look like names, values if they look like values."),
        Yes("yes", "Names", "Names, even if they are numbers."),
        No("no", "Values", "Values like the rest; names are made up by counting."),
    }
}

/// Corrections to how a table is read. The default decides everything from the file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, clap::Args)]
#[serde(default)]
pub struct ReadOptions {
    /// What stands between the cells of a line
    #[arg(long, value_enum, default_value_t)]
    pub separator: Separator,
    /// The decimal mark
    #[arg(long, value_enum, default_value_t)]
    pub decimal: Decimal,
    /// Whether the first row holds names
    #[arg(long, value_enum, default_value_t)]
    pub header: Names,
    /// Whether the first column holds names
    #[arg(long, value_enum, default_value_t)]
    pub row_names: Names,
    /// Samples are rows and genes are columns
    #[arg(long)]
    pub transpose: bool,
    /// The sheet of a workbook, by name or by number from 1 [default: the first large one]
    #[arg(long)]
    pub sheet: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Format {
    #[default]
    Table,
    Gct,
    GeoSeries,
    GeoDataSet,
    Cluster3,
    FeatureCounts,
    Gctx,
    AnnData,
    Loom,
    CellRanger,
    MatrixMarket,
}

impl Format {
    /// Whether it is read as rows and columns of text, which [`ReadOptions`] can correct.
    pub fn is_sheet(self) -> bool {
        !matches!(
            self,
            Self::Gctx | Self::AnnData | Self::Loom | Self::CellRanger | Self::MatrixMarket
        )
    }
}

/// How a matrix was read. It displays as, say, "semicolon-separated with decimal commas".
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Reading {
    pub format: Format,
    /// The options with every automatic one decided.
    pub options: ReadOptions,
    /// All the sheets of a workbook; none for text.
    pub sheets: Vec<String>,
    /// What the headings say has been measured; empty if they do not say.
    pub quantity: String,
    /// The program that wrote a file of one sample, if the file shows that.
    pub tool: Option<String>,
    /// How many files of one sample each make the matrix; 0 if it came whole.
    pub files: usize,
    /// Sentences on how single cells were summed or filtered; empty if they were not.
    pub made: String,
    pub are_cells: bool,
    /// As not among the most variable.
    pub genes_left_out: usize,
}

impl fmt::Display for Reading {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if self.files > 0 {
            let from = self.tool.as_ref().map(|tool| format!(", from {tool}"));
            return write!(
                out,
                "{} files of one sample each{}",
                self.files,
                from.unwrap_or_default()
            );
        }
        match (self.format, &self.options.sheet) {
            (_, Some(sheet)) => write!(out, "the sheet {}", crate::quoted(sheet)),
            (Format::Table, _) => write!(out, "{}-separated", self.options.separator.id()),
            (Format::Gct, _) => out.write_str("GCT"),
            (Format::GeoSeries, _) => out.write_str("a GEO series matrix"),
            (Format::GeoDataSet, _) => out.write_str("a GEO DataSet"),
            (Format::Cluster3, _) => out.write_str("PCL or CDT"),
            (Format::FeatureCounts, _) => out.write_str("featureCounts output"),
            (Format::Gctx, _) => out.write_str("GCTX"),
            (Format::AnnData, _) => out.write_str("h5ad"),
            (Format::Loom, _) => out.write_str("loom"),
            (Format::CellRanger, _) => out.write_str("10x HDF5"),
            (Format::MatrixMarket, _) => out.write_str("Matrix Market"),
        }?;
        if self.options.decimal == Decimal::Comma {
            out.write_str(" with decimal commas")?;
        }
        if self.options.transpose {
            out.write_str(", samples in rows")?;
        }
        Ok(())
    }
}
