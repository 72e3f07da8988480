//! The map of the samples, and the markers of the groups on it.

use std::sync::Arc;

use heatweave_engine::{
    Error,
    cluster::{Clustering, GroupMarkers, Labelling, Leiden, Placed, Umap},
    data::{Data, Loaded, Side},
};
use heatweave_figures::{
    cluster::{DotPlot, MapColours, SampleMap},
    colour::CLUSTER,
};
use heatweave_formats::{Embedding, Track, TrackKind, quoted};
use heatweave_science::embedding::UmapSettings;
use heatweave_settings::Options;
use serde::{Deserialize, Serialize};

use super::{ClusterPage, Clusters};
use crate::{Computing, Done, Halt, Panel, Runner, View};

/// What colours the map, and whose markers are shown.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum MapGroups {
    #[default]
    Leiden,
    /// Those of the heat map's samples.
    Clusters,
    /// One of numbers gives the colours, and leaves the groups to Leiden.
    Track(String),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct MapSettings {
    pub layout: UmapSettings,
    /// A map that came with the data, shown in place of a new one.
    pub stored: Option<String>,
    pub groups: MapGroups,
    /// If there is one, it gives the colours.
    pub gene: String,
}

impl MapGroups {
    pub fn can_colour(track: &Track) -> bool {
        track.kind == TrackKind::Number
            || Labelling::of_few(track, GroupMarkers::MOST_GROUPS).is_some()
    }

    fn track<'a>(&self, table: &'a Loaded) -> Computing<Option<&'a Track>> {
        let Self::Track(name) = self else {
            return Ok(None);
        };
        Ok(Some(table.sample_track(name)?))
    }
}

impl ClusterPage {
    fn map_clustering(&self, data: &Data) -> (Clustering, usize) {
        let settings = &self.clustering;
        if self.umap.groups == MapGroups::Clusters {
            return settings.of_samples(data);
        }
        let leiden = Leiden {
            items: settings.items(data, Side::Samples),
            settings: Options(settings.leiden.clone()),
        };
        (leiden.clustering(), 1)
    }

    fn umap(&self, data: &Data, frame: Option<usize>) -> Umap {
        Umap {
            items: self.clustering.items(data, Side::Samples),
            graph: Options(self.clustering.leiden.graph.clone()),
            layout: Options(self.umap.layout.clone()),
            frame,
        }
    }
}

fn stored_map(table: &Loaded, name: &str) -> heatweave_engine::Result<Arc<Placed>> {
    let samples = &table.dataset.samples;
    let found = samples
        .embeddings()
        .into_iter()
        .find(|map| map.name == name);
    let Embedding { axes, .. } = found.ok_or_else(|| {
        Error::invalid(format!(
            "The samples have no stored map {}. Choose another.",
            quoted(name)
        ))
    })?;
    let [xs, ys] = axes.map(|axis| axis.numbers().unwrap_or_default());
    let points = xs.into_iter().zip(ys).map(|(x, y)| [x as f32, y as f32]);
    let (items, positions): (Vec<u32>, _) = (0..)
        .zip(points)
        .filter(|(_, [x, y])| (x + y).is_finite())
        .unzip();
    let names = items
        .iter()
        .map(|&item| samples.names[item as usize].clone())
        .collect();
    Ok(Arc::new(Placed {
        items,
        positions,
        names,
    }))
}

/// All but the places.
struct Colouring {
    groups: Arc<Labelling>,
    colours: Arc<MapColours>,
    clusters: Option<Clusters>,
}

impl Colouring {
    fn new(page: &ClusterPage, table: &Done<Data>, runner: &impl Runner) -> Computing<Self> {
        let (MapSettings { groups, gene, .. }, data) = (&page.umap, &table.method);
        let track = groups.track(table)?;
        let (clustering, cut) = page.map_clustering(data);
        let key = (groups, &clustering, cut);
        let (groups, clusters) = match track.filter(|track| track.kind != TrackKind::Number) {
            Some(track) => (runner.memo(key, || Labelling::of_track(track)), None),
            None => {
                let clusters = Clusters {
                    found: runner.run(clustering.clone())?,
                    cut,
                };
                runner.describe(clusters.found.cut_sentence(Side::Samples, cut));
                (
                    runner.memo(key, || clusters.labelling(CLUSTER)),
                    Some(clusters),
                )
            }
        };
        let colours = if !gene.trim().is_empty() {
            let logged = runner.peek(data.logarithms_of(table))?;
            let (row, _) = logged.find_gene(gene.trim())?;
            runner.memo((key, gene), || {
                MapColours::of_values(
                    logged.label(Side::Genes, row).to_owned(),
                    logged.dataset.values.row(row).to_vec(),
                )
            })
        } else {
            runner.memo(key, || {
                match track.filter(|track| track.kind == TrackKind::Number) {
                    Some(track) => MapColours::of_values(
                        track.name.clone(),
                        track
                            .numbers()
                            .into_iter()
                            .flatten()
                            .map(|value| value as f32)
                            .collect(),
                    ),
                    None => MapColours::of_groups(&groups),
                }
            })
        };
        Ok(Self {
            groups,
            colours,
            clusters,
        })
    }
}

pub struct UmapPlot {
    pub map: SampleMap,
    pub clusters: Option<Clusters>,
}

impl UmapPlot {
    fn new(
        page: &ClusterPage,
        table: Done<Data>,
        placed: Arc<Placed>,
        colouring: Option<Colouring>,
    ) -> Self {
        let name = page
            .umap
            .stored
            .as_deref()
            .map_or("UMAP".to_owned(), |name| {
                name.trim_start_matches("X_")
                    .to_uppercase()
                    .replace("TSNE", "t-SNE")
            });
        let (groups, colours) = colouring
            .as_ref()
            .map(|own| (own.groups.clone(), own.colours.clone()))
            .unzip();
        Self {
            map: SampleMap {
                name,
                table: table.outcome,
                placed,
                groups,
                colours,
                selected: Vec::new(),
                lasso: Vec::new(),
            },
            clusters: colouring.and_then(|own| own.clusters),
        }
    }

    fn places(
        page: &ClusterPage,
        table: &Done<Data>,
        runner: &impl Runner,
    ) -> Computing<Arc<Placed>> {
        let Some(name) = &page.umap.stored else {
            return Ok(runner.run(page.umap(&table.method, None))?.outcome);
        };
        runner.describe(format!(
            "The samples are drawn at the coordinates that the data holds as {name}."
        ));
        Ok(Result::clone(
            &runner.memo((&table.method, name), || stored_map(table, name)),
        )?)
    }
}

impl View for UmapPlot {
    type Inputs = (Data, ClusterPage);
    const PANELS: &[&str] = &["umap"];

    fn compute((data, page): &Self::Inputs, runner: &impl Runner) -> Computing<Self> {
        let table = runner.run(data.clone())?;
        let (colouring, placed) = (
            Colouring::new(page, &table, runner),
            Self::places(page, &table, runner),
        );
        Ok(Self::new(page, table, placed?, Some(colouring?)))
    }

    /// The latest frame, in colour as soon as the groups are known.
    fn preview(
        (data, page): &Self::Inputs,
        runner: &impl Runner,
        earlier: Option<&Self>,
    ) -> Option<Self> {
        let table = runner.run(data.clone()).ok()?;
        let placed = match Self::places(page, &table, runner) {
            Err(Halt::Pending) => {
                let frames = (0..Umap::FRAMES)
                    .map_while(|frame| runner.peek(page.umap(data, Some(frame))).ok());
                frames.last()?.outcome
            }
            placed => placed.ok()?,
        };
        let colouring = Colouring::new(page, &table, runner);
        let is_recolouring = matches!(colouring, Err(Halt::Pending))
            && earlier.is_some_and(|earlier| Arc::ptr_eq(&earlier.map.placed, &placed));
        (!is_recolouring).then(|| Self::new(page, table, placed, colouring.ok()))
    }

    fn panels(&self) -> Vec<Panel> {
        let clusters = self.clusters.iter().flat_map(Clusters::tables);
        let tables = [self.map.placed.table()].into_iter().chain(clusters);
        vec![Panel::new("umap", self.map.clone(), tables)]
    }
}

pub struct MapMarkers(Done<GroupMarkers>);

impl MapMarkers {
    pub fn plot(&self) -> DotPlot {
        DotPlot(self.0.outcome.clone())
    }
}

impl View for MapMarkers {
    type Inputs = (Data, ClusterPage);
    const PANELS: &[&str] = &["dot-plot"];

    fn compute((data, page): &Self::Inputs, runner: &impl Runner) -> Computing<Self> {
        let table = runner.peek(data.clone())?;
        let track = page
            .umap
            .groups
            .track(&table)?
            .filter(|track| track.kind != TrackKind::Number);
        let markers = GroupMarkers {
            data: data.clone(),
            track: track.map(|track| track.name.clone()),
            leiden: Options(Default::default()),
            top: GroupMarkers::USUAL_TOP,
            clustering: track.is_none().then(|| page.map_clustering(data)),
        };
        runner.run(markers).map(Self)
    }

    fn panels(&self) -> Vec<Panel> {
        vec![Panel::new("dot-plot", self.plot(), self.0.tables())]
    }
}
