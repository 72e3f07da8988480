//! mRNA against protein: across genes, across samples, and in one gene's kinetics.

use heatweave_engine::{
    FileGuess, Source, Stated,
    pathways::{AbundanceColumns, Abundances, Kinetics, LevelScales, Paired, Readings, Scatter},
};
use heatweave_figures::pathways as figures;
use heatweave_formats::Topic;
use heatweave_science::{
    pathways::kinetics::Rates,
    text::{count, significant},
};
use heatweave_settings::Options;

use crate::{Computing, Done, Fact, Halt, Panel, Runner, View, fact};

heatweave_settings::choice! {
    pub enum Subject {
        Genes("genes", "Many genes, one table", "Each gene's mRNA and protein copies, and perhaps their half-lives."),
        Samples("samples", "Two tables, many samples", "Whether a gene's protein follows its mRNA from sample to sample."),
        Model("model", "One gene's kinetics", "Four rates set the levels. The half-lives alone set how fast they respond."),
    }
}

heatweave_science::with_defaults! {
    pub struct ProteinSettings {
        subject: Subject,
        /// Without one, simulated genes.
        table: Option<Source>,
        columns: AbundanceColumns,
        /// Of mRNA and of protein in `table`.
        column_scales: [Stated; 2],
        /// Of the files `mrna` and `protein`.
        table_scales: [Stated; 2],
        readings: Readings,
        /// Without either, adrenal cancers.
        mrna: Option<Source>,
        protein: Option<Source>,
        /// Plotted across the samples; empty to plot the genes' means.
        gene: String = "G6PD".to_owned(),
        rates: Rates,
        hours: f64 = Kinetics::USUAL_HOURS,
    }
}

impl ProteinSettings {
    /// Takes a table of genes. One of the same name keeps the columns and scales that were chosen.
    pub fn open_table(&mut self, table: Option<Source>) {
        if self.table.as_ref().map(|old| &old.name) != table.as_ref().map(|new| &new.name) {
            (self.columns, self.column_scales) = Default::default();
        }
        self.table = table;
    }

    pub(super) fn answer(&mut self, asked: &FileGuess, value: &str) {
        self.readings
            .answer([&self.table, &self.mrna, &self.protein], asked, value);
        let scales = match self.subject {
            Subject::Samples => &mut self.table_scales,
            _ => &mut self.column_scales,
        };
        let (columns, column) = (&mut self.columns, Some(value.to_owned()));
        match asked.guess.topic {
            Topic::Mrna => (columns.mrna, scales[0]) = (column, Stated::default()),
            Topic::Protein => (columns.protein, scales[1]) = (column, Stated::default()),
            Topic::MrnaHalfLife => columns.mrna_half_life = column,
            Topic::ProteinHalfLife => columns.protein_half_life = column,
            _ => {}
        }
        scales[0].answer(Topic::MrnaScale, asked, value);
        scales[1].answer(Topic::ProteinScale, asked, value);
    }

    fn table_in_use(&self) -> Source {
        let example = || {
            Source::bundled(
                "models/rates_simulated.tsv",
                "Simulated genes, not measurements",
            )
        };
        self.table.clone().unwrap_or_else(example)
    }

    fn matrices_in_use(&self) -> Option<[Source; 2]> {
        Some(match (self.mrna.clone(), self.protein.clone()) {
            (None, None) => [
                Source::bundled(
                    "tcga_acc/mrna_rsem.tsv",
                    "Adrenal cancers of TCGA (Zheng et al. 2016): RNA-seq",
                ),
                Source::bundled("tcga_acc/protein_rppa.tsv", "antibody arrays"),
            ],
            (mrna, protein) => [mrna?, protein?],
        })
    }

    /// Those of the subject, among them any example that stands in for a file and is not stored.
    pub(crate) fn files_in_use(&self) -> Vec<Source> {
        match self.subject {
            Subject::Genes => vec![self.table_in_use()],
            Subject::Samples => self.matrices_in_use().into_iter().flatten().collect(),
            Subject::Model => Vec::new(),
        }
    }

    fn scales(&self, [mrna, protein]: &[Stated; 2], sources: [&Source; 2]) -> LevelScales {
        LevelScales {
            never_asks: sources
                .iter()
                .all(|source| self.readings.data(source).meaning.never_asks),
            mrna_scale: mrna.choice(sources[0]),
            protein_scale: protein.choice(sources[1]),
        }
    }
}

crate::inputs!(ProteinSettings: pathways.protein);

fn agreement(scatter: &Scatter) -> Vec<Fact> {
    let agreement = scatter.agreement;
    let spread = match scatter.is_logged[1] {
        true => format!("{}-fold", significant(10_f64.powf(agreement.spread), 2)),
        false => significant(agreement.spread, 3),
    };
    vec![
        fact("Points", count(agreement.line.x.count)),
        fact("R²", significant(agreement.line.correlation.powi(2), 2)),
        fact("Spearman correlation", significant(agreement.spearman, 2)),
        fact("Spread of protein (95%)", spread),
    ]
}

pub struct AcrossGenes(pub Done<Abundances>);

impl AcrossGenes {
    pub fn facts(&self) -> Vec<Fact> {
        agreement(&self.0.scatter)
    }
}

impl View for AcrossGenes {
    type Inputs = ProteinSettings;
    const PANELS: &[&str] = &["protein", "half-lives", "shares"];

    fn compute(settings: &ProteinSettings, runner: &impl Runner) -> Computing<Self> {
        let table = settings.table_in_use();
        let abundances = Abundances {
            scales: settings.scales(&settings.column_scales, [&table; 2]),
            table,
            columns: settings.columns.clone(),
            doubling_time: settings.rates.doubling_time,
        };
        runner.run(abundances).map(Self)
    }

    fn panels(&self) -> Vec<Panel> {
        let scatter = &self.0.scatter;
        let plots = [
            (
                "protein",
                Some(figures::scatter(scatter, &scatter.names, "gene", "")),
            ),
            ("half-lives", figures::half_lives(&self.0)),
            ("shares", figures::shares(&self.0)),
        ];
        let panel =
            |(name, plot): (_, Option<_>)| Some(Panel::new(name, plot?, self.0.tables()).small());
        plots.into_iter().filter_map(panel).collect()
    }
}

pub struct AcrossSamples {
    pub paired: Done<Paired>,
    gene: String,
}

impl AcrossSamples {
    /// Those that can be plotted across the samples.
    pub fn genes(&self) -> Vec<String> {
        self.paired.across_genes.names[..self.paired.genes.len()].to_vec()
    }

    pub fn facts(&self) -> Vec<Fact> {
        agreement(
            self.paired
                .gene(&self.gene)
                .unwrap_or(&self.paired.across_genes),
        )
    }
}

impl View for AcrossSamples {
    type Inputs = ProteinSettings;
    const PANELS: &[&str] = &["protein", "correlations"];

    fn compute(settings: &ProteinSettings, runner: &impl Runner) -> Computing<Self> {
        let [mrna, protein] = settings.matrices_in_use().ok_or(Halt::Lacking)?;
        let paired = runner.run(Paired {
            scales: settings.scales(&settings.table_scales, [&mrna, &protein]),
            readings: settings.readings.clone(),
            mrna,
            protein,
        })?;
        let gene = settings.gene.clone();
        Ok(Self { paired, gene })
    }

    fn panels(&self) -> Vec<Panel> {
        let panel = |name, plot| Panel::new(name, plot, self.paired.tables()).small();
        let mut panels = vec![panel(
            "protein",
            figures::paired_scatter(&self.paired, &self.gene),
        )];
        let histogram = figures::agreement_within_genes(&self.paired);
        panels.extend(histogram.map(|plot| panel("correlations", plot)));
        panels
    }
}

pub struct TimeCourse(Done<Kinetics>);

impl TimeCourse {
    pub fn facts(&self) -> Vec<Fact> {
        let steady = self.0.method.rates.steady_state();
        vec![
            fact("mRNAs", significant(steady.mrna, 4)),
            fact("Proteins", significant(steady.protein, 4)),
            fact(
                "Proteins per mRNA",
                significant(steady.protein / steady.mrna, 4),
            ),
        ]
    }
}

impl View for TimeCourse {
    type Inputs = ProteinSettings;
    const PANELS: &[&str] = &["kinetics"];

    fn compute(settings: &ProteinSettings, runner: &impl Runner) -> Computing<Self> {
        let (rates, hours) = (Options(settings.rates), settings.hours);
        runner.run(Kinetics { rates, hours }).map(Self)
    }

    fn panels(&self) -> Vec<Panel> {
        let plot = figures::time_course(&self.0.method.rates, &self.0);
        vec![Panel::new("kinetics", plot, self.0.tables()).small()]
    }
}
