//! The views of a network's own structure: its degrees, paths, walks, hubs and modules.

use heatweave_engine::interactome::{
    ModuleMethod, Modules, NodeCentrality, Overview, ShortestPath, Walks,
};
use heatweave_figures::interactome::{Dendrogram, WalkMatrix, degrees, modularity};
use heatweave_science::{
    interactome::{centrality::Centrality, leiden::LeidenSettings, mcl::MclSettings, pick},
    text::count,
};
use heatweave_settings::{Choice, Options};
use serde::{Deserialize, Serialize};

use super::{Findings, Rows, Tab};
use crate::{Computing, Done, Inputs, Runner, project::Project};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct OverviewTab {
    pub around: String,
}

impl Inputs for Overview {
    fn of(project: &Project) -> Option<Self> {
        let (network, around) = (
            Inputs::of(project)?,
            project.interactome.overview.around.clone(),
        );
        Some(Self { network, around })
    }
}

impl Tab for Overview {
    const LISTED: &str = "nodes";

    fn show(found: &Done<Self>, out: &mut Findings, runner: &impl Runner) -> Computing<()> {
        out.network("network", found.subgraph.as_ref(), runner)?;
        out.chart("degrees", degrees(&found.degree_distribution()), "degrees");
        out.count("Nodes", found.names.len());
        out.count("Edges", found.network.weights.len());
        out.count("Components", found.component_sizes.len());
        out.count("Largest component", found.component_sizes[0]);
        out.number("Mean degree", found.mean_degree());
        let is_directed = found.network.graph.is_directed();
        out.fact(
            "Direction",
            if is_directed {
                "Directed"
            } else {
                "Undirected"
            },
        );
        out.fact("Weights", found.network.meaning.label());
        if let Some((centre, partners)) = &found.partners {
            out.count(&format!("Partners of {centre}"), partners.len());
        }
        Ok(())
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct PathsTab {
    pub from: String,
    pub to: String,
}

impl Inputs for ShortestPath {
    fn of(project: &Project) -> Option<Self> {
        let (network, PathsTab { from, to }) =
            (Inputs::of(project)?, project.interactome.paths.clone());
        Some(Self { network, from, to })
    }
}

impl Tab for ShortestPath {
    const LISTED: &str = "steps";

    fn show(path: &Done<Self>, out: &mut Findings, runner: &impl Runner) -> Computing<()> {
        out.fact("From", &path.nodes[0]);
        out.fact("To", &path.nodes[path.weights.len()]);
        out.count("Steps", path.weights.len());
        out.number("Cost", path.cost);
        out.number("Probability", path.probability);
        out.network("network", &path.subgraph, runner)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct WalksTab {
    #[serde(rename = "walk_steps")]
    pub steps: usize,
    #[serde(rename = "walk_nodes")]
    pub nodes: Vec<String>,
}

impl Default for WalksTab {
    fn default() -> Self {
        let nodes = Vec::new();
        Self { steps: 1, nodes }
    }
}

impl Inputs for Walks {
    fn of(project: &Project) -> Option<Self> {
        let WalksTab { steps, nodes } = project.interactome.walks.clone();
        Some(Self {
            network: Inputs::of(project)?,
            steps,
            nodes,
        })
    }
}

impl Tab for Walks {
    const LISTED: &str = "walks";

    fn show(walks: &Done<Self>, out: &mut Findings, _: &impl Runner) -> Computing<()> {
        out.chart("walks", WalkMatrix(walks.outcome.clone()), "walks");
        let (shown, all) = (walks.names.len(), count(walks.network_nodes));
        out.fact("Nodes shown", format!("{shown} of {all}"));
        let product = walks.is_weighted.then_some("the product of its weights");
        out.fact("A walk counts as", product.unwrap_or("1"));
        Ok(())
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct CentralityTab {
    #[serde(rename = "centrality")]
    pub by: Centrality,
    #[serde(rename = "weighted_centrality")]
    pub weighted: bool,
}

impl Inputs for NodeCentrality {
    fn of(project: &Project) -> Option<Self> {
        let CentralityTab { by, weighted } = project.interactome.centrality;
        Some(Self {
            network: Inputs::of(project)?,
            by,
            weighted,
        })
    }
}

impl Tab for NodeCentrality {
    const LISTED: &str = "centralities";

    fn show(found: &Done<Self>, out: &mut Findings, runner: &impl Runner) -> Computing<()> {
        let values = found.centralities.of(found.method.by);
        for &node in found.order.iter().take(5) {
            out.number(&found.names[node as usize], values[node as usize]);
        }
        out.network("network", &found.subgraph, runner)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ModulesTab {
    #[serde(rename = "module_method")]
    pub method: ModuleMethod,
    pub mcl: MclSettings,
    pub leiden: LeidenSettings,
    /// Where Girvan and Newman's tree is cut.
    #[serde(rename = "module_count")]
    pub clusters: usize,
}

impl Inputs for Modules {
    fn of(project: &Project) -> Option<Self> {
        let (page, tab) = (&project.interactome, &project.interactome.modules);
        let has_tree = tab.method == ModuleMethod::Betweenness;
        Some(Self {
            network: Inputs::of(project)?,
            method: tab.method,
            mcl: Options(tab.mcl.clone()),
            leiden: Options(tab.leiden.clone()),
            clusters: if has_tree { tab.clusters } else { 0 },
            annotations: page.annotations.clone(),
            shown: page.shown,
        })
    }
}

impl Tab for Modules {
    const LISTED: &str = "modules";

    fn show(found: &Done<Self>, out: &mut Findings, runner: &impl Runner) -> Computing<()> {
        out.network("network", &found.subgraph, runner)?;
        if let Some(divisions) = &found.divisions {
            let curve = modularity(divisions, found.modules.len());
            out.chart("modularity", curve, "modularity");
            let tree = Dendrogram(found.outcome.clone(), divisions.clone());
            out.chart("dendrogram", tree, "tree");
        }
        let modules = found.modules.iter().zip(1..);
        let modules =
            modules.map(|(nodes, at)| (format!("Module {at}"), pick(&found.names, nodes)));
        out.rows = Rows::Groups(modules.collect());
        out.count("Modules", found.modules.len());
        out.count("Largest", found.modules[0].len());
        out.number("Modularity", found.modularity);
        Ok(())
    }
}
