//! What a heading such as "LFQ intensity" or "est_counts" says has been measured.

use crate::vocabulary::{listed, words};

/// The best to analyse comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Quantity {
    /// Label-free quantification, which is normalised across runs.
    Lfq,
    Counts,
    Tpm,
    Cpm,
    Normalised,
    Fpkm,
    Intensity,
    /// Any other level of expression.
    Level,
    Ibaq,
    /// Of a group of samples.
    Mean,
    FoldChange,
    /// Said about a measurement: a p-value, a length, a standard error.
    Statistic,
}

/// The first line that has one of a heading's words decides.
const WORDS: [(Quantity, &str); 12] = [
    (Quantity::Lfq, "lfq maxlfq"),
    (
        Quantity::Statistic,
        "pval pvalue padj qval qvalue fdr detection conf stdev stderr deviation dispersion disp \
         variability length coverage peptides psms spectral nbeads narrays score pct sd sem se cv",
    ),
    (Quantity::Mean, "mean average avg"),
    (
        Quantity::FoldChange,
        "fold foldchange logfc log2fc lfc ratio",
    ),
    (Quantity::Ibaq, "ibaq"),
    (Quantity::Tpm, "tpm"),
    (Quantity::Cpm, "cpm rpm logcpm million"),
    (Quantity::Fpkm, "fpkm rpkm"),
    (
        Quantity::Normalised,
        "normalised normalized scaled corrected vst rlog",
    ),
    (
        Quantity::Intensity,
        "intensity intensities abundance abundances quantity area",
    ),
    (
        Quantity::Counts,
        "count counts readcount readcounts reads numreads frags unstranded stranded",
    ),
    (
        Quantity::Level,
        "signal expression expr value values ct cq dct ddct",
    ),
];

/// Words that only qualify a quantity, as in "expected_count".
const QUALIFIERS: &str = "raw est estimate estimated expected num read total gene uq internal external \
    first second forward reverse log log2 norm relative level of per mapped mi rna mirna";

/// Words that name samples too: a corrected line, chloroquine, Sprague–Dawley rats.
const WEAK: &str = "corrected scaled area signal value values ct cq sd sem se cv avg rpm";

impl Quantity {
    pub fn named_in(heading: &str) -> Option<Self> {
        let words = words(heading);
        let has = |list: &str| words.iter().any(|word| listed(word, list));
        let (quantity, _) = WORDS.into_iter().find(|(_, list)| has(list))?;
        Some(match quantity {
            // "P value", "MS/MS count", "Reporter intensity count" and "MAX_Signal".
            Self::Level if has("p q min max") => Self::Statistic,
            Self::Counts if has("ms peptide") => Self::Statistic,
            Self::Intensity | Self::FoldChange if has("count") => Self::Statistic,
            Self::Mean if has("signal") => Self::Level,
            Self::FoldChange if has("ratio") && has("normalized normalised") => Self::Normalised,
            Self::Normalised if has("count") && has("intensity abundances") => Self::Statistic,
            Self::Counts if has("norm") => Self::Normalised,
            quantity => quantity,
        })
    }

    /// As [`named_in`](Self::named_in), unless the heading may as well be a sample's.
    pub fn surely_named_in(heading: &str) -> Option<Self> {
        let is_sure =
            |word: &String| !listed(word, WEAK) && WORDS.iter().any(|(_, list)| listed(word, list));
        let is_p_value = || {
            Self::named_in(heading) == Some(Self::Statistic)
                && words(heading).contains(&"value".to_owned())
        };
        Self::named_in(heading).filter(|_| words(heading).iter().any(is_sure) || is_p_value())
    }

    /// The measurement that a heading names, if it names nothing else, such as a sample.
    pub fn alone_in(heading: &str) -> Option<Self> {
        let is_known = |word: &String| {
            listed(word, QUALIFIERS) || WORDS.iter().any(|(_, list)| listed(word, list))
        };
        Self::named_in(heading)
            .filter(|quantity| quantity.is_measurement() && words(heading).iter().all(is_known))
    }

    pub fn is_measurement(self) -> bool {
        self < Self::Mean
    }

    pub fn is_intensity(self) -> bool {
        matches!(self, Self::Lfq | Self::Intensity | Self::Ibaq)
    }

    /// Why it is taken before the others.
    pub fn merit(self) -> &'static str {
        match self {
            Self::Lfq => "LFQ intensities are made to be compared across samples.",
            Self::Counts => "Tests and normalisation work best from counts.",
            _ => "Of the file's blocks, this one suits a comparison of samples best.",
        }
    }
}
