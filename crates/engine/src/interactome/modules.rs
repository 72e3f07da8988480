//! Modules, by Markov clustering, edge betweenness or the Leiden algorithm.

use std::{collections::BTreeMap, sync::Arc};

use heatweave_science::{
    Ordered,
    enrichment::Overlap,
    interactome::{
        Graph, Groups, Meaning, Weighted,
        girvan_newman::{Divisions, girvan_newman, girvan_newman_seconds, modularity},
        leiden::{LeidenSettings, leiden},
        mcl::{MclFit, MclSettings, mcl, mcl_seconds, reserve_mcl},
    },
    require,
    text::{count, counted},
};
use heatweave_settings::Parameter;
use heatweave_settings::{Options, Parameters, choice};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{
    enrichment::{Enrichment, FDR, SMALLEST_TESTED, best_function, enrich},
    function::Annotations,
    network::{Network, NetworkInput},
    subgraph::{COLOURS, NodeStyle, Subgraph, closest_few},
    tables::{heading_if, summary, table},
};
use crate::{Context, Method, OutputFile, Result, Source, Stage, Table, row};

const MOST_MAPPED: usize = 80;
const MOST_DRAWN: usize = 300;

choice! {
    pub enum ModuleMethod {
        Mcl("mcl", "Markov clustering", "Finds regions that trap a random walker. Quick on a whole interactome, though a great hub can pull most of it into one module."),
        Betweenness("betweenness", "Girvan–Newman", "Keeps cutting the edge that most shortest paths cross. It gives a whole tree of modules, but suits only some thousands of edges."),
        Leiden("leiden", "Leiden", "Seeks the highest modularity, and keeps each module connected. The quickest, and hubs do not sway it, but small complexes merge unless the resolution is raised."),
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, clap::Args)]
pub struct Modules {
    #[command(flatten)]
    pub network: NetworkInput,
    #[arg(long, value_enum, default_value_t)]
    pub method: ModuleMethod,
    #[command(flatten)]
    pub mcl: Options<MclSettings>,
    #[command(flatten)]
    pub leiden: Options<LeidenSettings>,
    #[arg(long, default_value_t, help = Self::CLUSTERS.help)]
    pub clusters: usize,
    /// Functions to test each module for: a table of proteins and functions, GMT or GAF
    #[arg(long, value_name = "FILE")]
    pub annotations: Option<Source>,
    /// The module to draw alone.
    #[arg(skip)]
    pub shown: Option<usize>,
}

#[derive(Serialize)]
struct MarkovClustering(NetworkInput, MclSettings);

impl Stage for MarkovClustering {
    type Outcome = MclFit;

    async fn run(&self, context: &Context<'_>) -> Result<MclFit> {
        self.1.check()?;
        let network = context.get(&self.0).await?;
        let weighted = network.undirected(context);
        reserve_mcl(&weighted.graph, &context.pool)?;
        context.expect_seconds(mcl_seconds(&weighted.graph))?;
        let fit = mcl(
            &weighted.graph,
            &weighted.strengths(),
            &self.1,
            &context.pool,
        )
        .await?;
        let ties = fit.ties.iter().map(|&node| network.name(node));
        context.notice_about(
            "A tie between modules, settled for the one whose centre comes first in the file",
            "node",
            ties,
        );
        if !fit.converged {
            context.notice(format!(
                "MCL did not converge in {} iterations. A higher inflation converges sooner.",
                fit.rounds
            ));
        }
        if weighted.graph.nodes() > 1000
            && 2 * fit.modules.members[0].len() > weighted.graph.nodes()
        {
            let hub = network.hubs()[0];
            let (name, partners) = (
                network.name(hub),
                counted(weighted.graph.outgoing().degree(hub), "partner"),
            );
            context.notice(format!("One module holds most of the network. {name} has {partners}: set a hub limit below that, or raise the inflation."));
        }
        Ok(fit)
    }
}

#[derive(Serialize)]
struct LeidenModules(NetworkInput, LeidenSettings);

impl Stage for LeidenModules {
    type Outcome = Groups;

    async fn run(&self, context: &Context<'_>) -> Result<Groups> {
        self.1.check()?;
        let network = context.get(&self.0).await?;
        let weighted = network.undirected(context);
        context.expect_seconds(3e-7 * weighted.weights.len() as f64 * self.1.restarts as f64)?;
        Ok(leiden(
            &weighted.graph,
            &weighted.strengths(),
            &self.1,
            &context.pool,
        )
        .await?
        .groups)
    }
}

#[derive(Serialize)]
struct GirvanNewman(NetworkInput);

impl Stage for GirvanNewman {
    type Outcome = Divisions;

    async fn run(&self, context: &Context<'_>) -> Result<Divisions> {
        let network = context.get(&self.0).await?;
        let weighted = network.undirected(context);
        if weighted.meaning != Meaning::Ignored {
            context
                .notice("Girvan and Newman's method counts steps, and leaves the weights aside.");
        }
        context.expect_seconds(girvan_newman_seconds(&weighted.graph))?;
        Ok(girvan_newman(&weighted.graph, &context.pool).await?)
    }
}

/// The largest modules, each drawn as its best connected member and linked to its nearest two.
fn module_map(graph: &Graph, modules: &Groups, hubs: &[u32]) -> Subgraph {
    let hubs = &hubs[..hubs.len().min(MOST_MAPPED)];
    let mut between = BTreeMap::new();
    for ends in graph.ends() {
        let [a, b] = ends.map(|node| modules.labels[node as usize]);
        if a != b && (a.max(b) as usize) < hubs.len() {
            *between.entry([a.min(b), a.max(b)]).or_insert(0.0) += 1.0;
        }
    }
    let affinity = |(ends, edges): &([u32; 2], f64)| {
        edges
            / ends
                .iter()
                .map(|&end| modules.members[end as usize].len() as f64)
                .product::<f64>()
    };
    let mut links = between.highest_first(affinity);
    let mut is_needed = closest_few(hubs.len(), 2);
    links.retain(|(ends, _)| is_needed(*ends));
    let links = links
        .into_iter()
        .map(|(ends, edges)| (ends.map(|end| hubs[end as usize]), edges));
    let (map, _) = Weighted::new(graph.nodes(), links, false, Meaning::Strength);
    let edges = Vec::from_iter(0..map.weights.len() as u32);
    Subgraph {
        weight_name: "interactions".to_owned(),
        ..Subgraph::new(
            ", a node for each of the largest modules",
            &map,
            hubs,
            &edges,
            0,
        )
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct ModulesResult {
    pub names: Vec<String>,
    /// Each node's module.
    pub labels: Vec<u32>,
    /// From the largest down, each with its nodes from the highest degree down.
    pub modules: Vec<Vec<u32>>,
    pub modularity: f64,
    /// Girvan and Newman's tree.
    pub divisions: Option<Arc<Divisions>>,
    /// By module, and then by p-value.
    enriched: Vec<Enrichment>,
    pub subgraph: Arc<Subgraph>,
}

impl Modules {
    async fn partition(&self, context: &Context<'_>) -> Result<(Groups, Option<Arc<Divisions>>)> {
        if self.method == ModuleMethod::Mcl {
            require!(
                self.clusters == 0,
                "MCL finds its own number of modules. Change --inflation instead."
            );
            let fit = context
                .get(&MarkovClustering(self.network.clone(), self.mcl.0.clone()))
                .await?;
            return Ok((fit.modules.clone(), None));
        }
        if self.method == ModuleMethod::Leiden {
            require!(
                self.clusters == 0,
                "Leiden finds its own number of modules. Change --resolution instead."
            );
            let modules = context
                .get(&LeidenModules(self.network.clone(), self.leiden.0.clone()))
                .await?;
            return Ok((Groups::clone(&modules), None));
        }
        let divisions = context.get(&GirvanNewman(self.network.clone())).await?;
        let modules = divisions.cut(if self.clusters == 0 {
            divisions.best()
        } else {
            self.clusters
        });
        let cut = modules.members.len();
        if self.clusters != 0 && cut != self.clusters {
            context.notice(format!("Cut into {cut}: there can be no fewer modules than components, and no more than nodes."));
        }
        Ok((modules, Some(divisions)))
    }

    fn subgraph(
        &self,
        network: &Network,
        modules: &Groups,
        ranked: &[Vec<u32>],
        enriched: &[Enrichment],
    ) -> Subgraph {
        let weighted = &network.weighted;
        let describe = |module: usize| {
            format!(
                "Module {}: {}\n{}",
                module + 1,
                counted(ranked[module].len(), "protein"),
                best_function(enriched, module).map_or("", |test| &test.function)
            )
        };
        let coloured = |module: usize| match module < COLOURS {
            true => NodeStyle::new(format!("module {}", module + 1), Some(module)),
            false => NodeStyle::new("smaller modules", None),
        };
        let chosen = self.shown.filter(|&module| module < ranked.len());
        let alone = chosen.map(|module| {
            let members = &ranked[module];
            let part = if members.len() > MOST_DRAWN {
                format!("the best connected of the {} in ", count(members.len()))
            } else {
                String::new()
            };
            Subgraph::among(
                format!(", {part}module {}", module + 1),
                weighted,
                &members[..members.len().min(MOST_DRAWN)],
                &[],
            )
        });
        let drawn = alone.or_else(|| Subgraph::whole(", coloured by module", weighted));
        let is_map = drawn.is_none();
        let hubs = ranked.iter().map(|members| members[0]).collect_vec();
        drawn
            .unwrap_or_else(|| module_map(&weighted.graph, modules, &hubs))
            .styled(network.names(), |index, node| {
                let module = modules.labels[index] as usize;
                (node.style, node.detail) = (coloured(module), describe(module));
                node.group = chosen.is_none().then_some(module);
                if is_map {
                    node.size = (ranked[module].len() as f64).sqrt();
                    node.style =
                        NodeStyle::new("module, named by its best connected protein", Some(0));
                } else if chosen.is_some() {
                    node.style =
                        NodeStyle::new(format!("module {}", module + 1), Some(module % COLOURS));
                }
            })
    }
}

impl Modules {
    pub const CLUSTERS: Parameter = Parameter::new(
        "Number of modules",
        "Girvan and Newman's tree is cut into this many; 0 takes the highest modularity",
    );
}

impl Stage for Modules {
    type Outcome = ModulesResult;
    const IS_CACHED: bool = false;

    async fn run(&self, context: &Context<'_>) -> Result<ModulesResult> {
        let network = context.get(&self.network).await?;
        let (modules, divisions) = self.partition(context).await?;
        let mut ranked = vec![Vec::new(); modules.members.len()];
        for node in network.hubs() {
            ranked[modules.labels[node as usize] as usize].push(node);
        }
        let known = match &self.annotations {
            Some(file) => {
                context
                    .get(&Annotations(self.network.clone(), file.clone()))
                    .await?
            }
            None => Arc::default(),
        };
        let enriched = enrich(&modules, &known, context).await?;
        let betweenness = "edge betweenness without weights (Girvan and Newman 2002)";
        let method = match (self.method, self.clusters) {
            (ModuleMethod::Mcl, _) => format!(
                "Markov clustering (van Dongen 2000) with inflation {}",
                self.mcl.inflation
            ),
            (ModuleMethod::Leiden, _) => format!(
                "the Leiden algorithm (Traag, Waltman and van Eck 2019) at resolution {} (best of {}; seed {})",
                self.leiden.resolution,
                counted(self.leiden.restarts, "start"),
                self.leiden.seed
            ),
            (_, 0) => format!("{betweenness}, cut at the highest modularity"),
            _ => betweenness.to_owned(),
        };
        context.describe(format!(
            "The network was split into {} by {method}.",
            counted(ranked.len(), "module")
        ));
        if let Some(Source { name, .. }) = &self.annotations {
            let sets = counted(known.len(), "gene set");
            context.describe(format!("Each module of {SMALLEST_TESTED} or more nodes was tested for enrichment in {sets} from {name} by the hypergeometric test against all nodes, at a false discovery rate of {FDR} (Benjamini and Hochberg 1995)."));
        }
        Ok(ModulesResult {
            names: network.names().to_vec(),
            modularity: modularity(&network.undirected(context).graph, &modules.labels),
            subgraph: self.subgraph(&network, &modules, &ranked, &enriched).into(),
            labels: modules.labels,
            modules: ranked,
            divisions,
            enriched,
        })
    }
}

impl Method for Modules {
    fn tables(&self, found: &Arc<ModulesResult>) -> Vec<Table> {
        let mut tables = vec![table(
            "clusters",
            &["name", "cluster"],
            (found, found.names.len()),
            |found, node| row![&found.names[node], found.labels[node] + 1],
        )];
        if let Some(divisions) = &found.divisions {
            let cuts = (divisions.components..).zip(&divisions.modularities);
            let rows = cuts.map(|(clusters, &modularity)| row![clusters, modularity]);
            tables.push(Table::of_rows(
                "modularity",
                ["clusters", "modularity"],
                rows,
            ));
            let merges = divisions.tree.merges.iter();
            let rows = merges.map(|merge| row![merge.left, merge.right, merge.height, merge.size]);
            tables.push(Table::of_rows(
                "tree",
                ["left", "right", "height", "size"],
                rows,
            ));
        }
        let is_tested = self.annotations.is_some();
        let rows = found.enriched.iter().map(|test| {
            let Overlap {
                shared, annotated, ..
            } = test.overlap;
            row![
                test.module + 1,
                &test.function,
                shared,
                annotated,
                test.p,
                test.q
            ]
        });
        let header = ["cluster", "set", "overlap", "size", "p", "q"];
        tables.extend(is_tested.then(|| Table::of_rows("enrichment", header, rows)));
        let header = [
            "cluster",
            "size",
            heading_if(is_tested, "function"),
            heading_if(is_tested, "q"),
            "members",
        ];
        tables.push(table(
            "modules",
            &header,
            (found, found.modules.len()),
            |found, at| {
                let best = best_function(&found.enriched, at);
                let (function, q) = best.map_or(("", f64::NAN), |test| (&test.function, test.q));
                let mut members = found.modules[at]
                    .iter()
                    .map(|&node| &found.names[node as usize]);
                row![at + 1, members.len(), function, q, members.join(" ")]
            },
        ));
        tables.push(summary([
            ("modules", found.modules.len() as f64),
            ("largest", found.modules[0].len() as f64),
            ("modularity", found.modularity),
        ]));
        tables
    }

    fn output_files(&self, found: &Arc<ModulesResult>) -> Vec<OutputFile> {
        found.subgraph.output_files()
    }
}
