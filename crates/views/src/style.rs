//! The user's edits of figures as a project holds them, and the columns that can style a network.

use std::{
    collections::{BTreeMap, HashMap},
    sync::Arc,
};

use heatweave_engine::{Cell, Context, Listed, Method, Result, Source, Stage, data::Loaded};
use heatweave_figures::{
    network::{Channel, Network},
    sheet::Part,
    style::{Edit, GroupEdits, Look, Styling},
};
use heatweave_formats::{Lookup, ReadOptions, Table, Track, folded};
use heatweave_settings::Choice;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::{Page, Panel, project::Project};

/// A table of more columns than this is a matrix, and describes no nodes.
const MOST_COLUMNS: usize = 24;

heatweave_science::with_defaults! {
    pub struct Styles {
        /// By [`Styles::key`].
        panels: BTreeMap<String, Look>,
        /// By [`Styles::scope`]: another dataset's “treated” is another group.
 groups: BTreeMap<String, GroupEdits>,
        /// The user's own columns about nodes or edges.
        table: Option<Source>,
    }
}

impl Styles {
    pub fn key(page: Page, panel: &str) -> String {
        format!("{}/{panel}", page.id())
    }

    pub fn scope(project: &Project) -> String {
        project
            .data()
            .map_or("", |data| data.source.key())
            .to_owned()
    }

    pub fn groups_of(&self, scope: &str) -> GroupEdits {
        self.groups.get(scope).cloned().unwrap_or_default()
    }

    pub fn set_groups(&mut self, scope: &str, mut groups: GroupEdits) {
        groups.retain(|_, edits| !edits.is_empty());
        self.groups.insert(scope.to_owned(), groups);
        self.groups.retain(|_, groups| !groups.is_empty());
    }

    pub fn look(&self, page: Page, panel: &str) -> Look {
        self.panels
            .get(&Self::key(page, panel))
            .cloned()
            .unwrap_or_default()
    }

    pub fn set_look(&mut self, page: Page, panel: &str, look: Look) {
        self.panels.insert(Self::key(page, panel), look);
        self.panels.retain(|_, look| *look != Look::default());
    }

    pub(crate) fn has_edits(&self) -> bool {
        !self.panels.is_empty() || !self.groups.is_empty()
    }

    pub(crate) fn uses_columns(&self, page: Page) -> bool {
        let mut own = self
            .panels
            .iter()
            .filter(|(key, _)| key.starts_with(page.id()));
        own.any(|(_, look)| look.columns.iter().any(Option::is_some))
    }

    /// With each one's panel.
    pub(crate) fn edits(&mut self) -> impl Iterator<Item = (&String, &mut Edit)> {
        let looks = self.panels.iter_mut();
        looks.flat_map(|(panel, look)| look.edits.values_mut().map(move |edit| (panel, edit)))
    }
}

/// Reads [`Styles::table`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ColumnFile(pub Source);

impl Stage for ColumnFile {
    type Outcome = Table;

    async fn run(&self, context: &Context<'_>) -> Result<Table> {
        context.table(&self.0, &ReadOptions::default()).await
    }
}

impl Listed for ColumnFile {
    const NAME: &str = "ColumnFile";
}

impl Method for ColumnFile {}

/// What all of a project's panels are styled with.
#[derive(Clone, Default)]
pub struct Stylist {
    pub groups: GroupEdits,
    pub dataset: Option<Arc<Loaded>>,
    pub own_columns: Option<Arc<Table>>,
}

/// Columns with a value for each of a network's nodes, and with one for each edge.
#[derive(Clone, Default, PartialEq)]
pub struct Columns {
    nodes: Vec<Track>,
    edges: Vec<Track>,
}

impl Columns {
    pub fn offered(&self, channel: Channel) -> impl Iterator<Item = &Track> {
        let columns = if channel.is_of_nodes() {
            &self.nodes
        } else {
            &self.edges
        };
        columns
            .iter()
            .filter(move |column| channel.can_show(column))
            .unique_by(|column| &column.name)
    }

    /// A table is about edges if its first two columns name their ends, and else about the nodes in its first.
    fn add(
        &mut self,
        network: &Network,
        header: &[String],
        rows: usize,
        row: &dyn Fn(usize) -> Vec<String>,
    ) {
        // A probe's node has its symbol for a label, and its id below that.
        let names = network
            .nodes
            .iter()
            .zip(0..)
            .flat_map(|(node, at)| [&node.detail, &node.label].map(|name| (folded(name), at)));
        let nodes: HashMap<String, u32> = names.filter(|(name, _)| !name.is_empty()).collect();
        let (mut of_nodes, mut of_pairs) = (HashMap::new(), HashMap::new());
        for at in (0..rows).rev() {
            let cells = row(at);
            let [first, second] =
                [0, 1].map(|column| nodes.get(&folded(cells.get(column)?)).copied());
            of_nodes.extend(first.map(|node| (node, at)));
            of_pairs.extend(
                first
                    .zip(second)
                    .filter(|(a, b)| a != b)
                    .map(|ends| (ends, at)),
            );
        }
        let of_edge = |ends: (u32, u32)| {
            of_pairs
                .get(&ends)
                .or(of_pairs.get(&(ends.1, ends.0)))
                .copied()
        };
        let edge_rows = network
            .edges
            .iter()
            .map(|edge| of_edge((edge.source, edge.target)))
            .collect_vec();
        let (columns, found, keys) = match edge_rows.iter().flatten().count() {
            matched if matched > 0 && 2 * of_pairs.len() >= of_nodes.len() => {
                (&mut self.edges, edge_rows, 2)
            }
            _ => (
                &mut self.nodes,
                (0..network.nodes.len() as u32)
                    .map(|node| of_nodes.get(&node).copied())
                    .collect(),
                1,
            ),
        };
        let found = found
            .into_iter()
            .map(|at| at.map(row).unwrap_or_default())
            .collect_vec();
        for (column, name) in header.iter().enumerate().skip(keys) {
            let values = found
                .iter()
                .map(|cells| cells.get(column).cloned().unwrap_or_default());
            columns.push(Track::new(name, values.collect()));
        }
    }
}

impl Stylist {
    /// The user's own columns, those of the panel's tables, and the annotations of the dataset's genes.
    pub fn columns(&self, panel: &Panel) -> Option<Columns> {
        let (network, mut columns) = (panel.figure.network()?, Columns::default());
        if let Some(own) = &self.own_columns {
            let header = own
                .columns
                .iter()
                .map(|column| column.name.clone())
                .collect_vec();
            let row = |at: usize| {
                own.columns
                    .iter()
                    .map(|column| column.values[at].clone())
                    .collect()
            };
            columns.add(network, &header, own.lines.len(), &row);
        }
        let text = |cell| match cell {
            Cell::Text(text) => text,
            Cell::Number(number) if number.is_finite() => number.to_string(),
            Cell::Single(number) if number.is_finite() => number.to_string(),
            _ => String::new(),
        };
        for table in panel
            .tables
            .iter()
            .filter(|table| table.header.len() <= MOST_COLUMNS && table.name != "matrix")
        {
            columns.add(network, &table.header, table.rows, &|at| {
                table.row(at).into_iter().map(text).collect()
            });
        }
        for genes in self.dataset.iter().map(|table| &table.dataset.genes) {
            let lookup = Lookup::new(genes);
            let rows = network
                .nodes
                .iter()
                .map(|node| lookup.rows(&node.label).first().copied())
                .collect_vec();
            let aligned = |track: &Track| {
                track.with_values(
                    rows.iter()
                        .map(|row| row.map_or(String::new(), |row| track.values[row].clone()))
                        .collect(),
                )
            };
            columns.nodes.extend(genes.tracks.iter().map(aligned));
        }
        let degrees = network
            .edges
            .iter()
            .flat_map(|edge| [edge.source, edge.target])
            .counts();
        let degrees = (0..network.nodes.len() as u32)
            .map(|node| degrees.get(&node).unwrap_or(&0).to_string());
        let degrees = Track::new("edges drawn", degrees.collect());
        columns.nodes.push(Track {
            kind: heatweave_formats::TrackKind::Number,
            ..degrees
        });
        Some(columns)
    }

    pub fn part(&self, panel: &Panel, look: Look) -> Part {
        let mut styling = Styling::new(
            look,
            &self.groups,
            self.dataset.as_ref().map(|table| &table.dataset),
        );
        let chosen = &styling.look.columns;
        if let Some(columns) = chosen
            .iter()
            .any(Option::is_some)
            .then(|| self.columns(panel))
            .flatten()
        {
            styling.columns = std::array::from_fn(|at| {
                let mut offered = columns.offered(Channel::ALL[at]);
                offered
                    .find(|column| Some(&column.name) == chosen[at].as_ref())
                    .cloned()
                    .map(Arc::new)
            });
        }
        Part {
            figure: panel.figure.clone(),
            styling: Arc::new(styling),
        }
    }
}
