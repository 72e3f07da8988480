//! The likely kinase of each phosphosite.

use heatweave_formats::network::{KinaseFamily, read_families, read_sites};
use heatweave_science::{
    interactome::{
        Meaning,
        kinases::{Assignment, Candidate, FAMILIES, Family, Motif},
        pick,
        weights::positive_median,
    },
    require,
    text::significant,
};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{
    excerpt::{Excerpt, Role},
    network::{Input, Network},
    report::{Listing, Report},
};
use crate::{Context, Result, Source, Stage};

const MOST_DRAWN: usize = 10;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, clap::Args)]
pub struct Kinases {
    #[command(flatten)]
    pub network: Input,
    /// On each line a protein, perhaps the site's name, and the sequence with the site in its middle
    #[arg(long, value_name = "FILE")]
    pub sites: Source,
    /// On each line a family, its motif such as R[KR]x[ST]*, and its kinases [default: 13 human families]
    #[arg(long, value_name = "FILE")]
    pub families: Option<Source>,
    /// The site to draw.
    #[arg(skip)]
    pub shown: Option<usize>,
}

#[derive(Serialize)]
pub struct Assigned {
    families: Vec<String>,
    /// Each site's protein, its name and its candidates.
    sites: Vec<(u32, String, Vec<Candidate>)>,
}

fn usual_families() -> Result<Vec<KinaseFamily>> {
    let family = |(name, motif, kinases): (&str, &str, &str)| {
        let kinases = kinases.split(' ').map(str::to_owned).collect();
        Ok(KinaseFamily {
            name: name.to_owned(),
            motif: Motif::new(motif)?,
            kinases,
        })
    };
    FAMILIES.into_iter().map(family).collect()
}

impl Stage for Kinases {
    type Outcome = Assigned;

    async fn run(&self, context: &Context<'_>) -> Result<Assigned> {
        let network = context.get(&self.network).await?;
        let sites = context.read_whole(&self.sites, read_sites).await?;
        let families = match &self.families {
            Some(file) => context.read_whole(file, read_families).await?,
            None => usual_families()?,
        };
        let kinases = families
            .iter()
            .flat_map(|family| &family.kinases)
            .cloned()
            .collect_vec();
        network.find_all(&kinases, "the kinase families", context)?;
        let substrates = sites
            .iter()
            .map(|site| site.substrate.clone())
            .collect_vec();
        let nodes = network.find_all(&substrates, &self.sites.name, context)?;
        let sites = nodes
            .into_iter()
            .zip(sites)
            .filter_map(|(node, site)| Some((node?, site)))
            .collect_vec();
        let mut lengths = network.weighted.lengths();
        if network.weighted.meaning != Meaning::Confidence {
            context.notice(
                "The network has no confidences, so a typical edge is taken to have probability ½.",
            );
            let scale = std::f64::consts::LN_2 / positive_median(&lengths);
            lengths.iter_mut().for_each(|length| *length *= scale);
        }
        let family = |family: &KinaseFamily| Family {
            motif: family.motif.clone(),
            members: family
                .kinases
                .iter()
                .filter_map(|name| network.find(name))
                .collect(),
        };
        let job = Assignment {
            graph: network.weighted.graph.clone(),
            lengths,
            families: families.iter().map(family).collect(),
            sites: sites
                .iter()
                .map(|(node, site)| (*node, site.peptide.clone()))
                .collect(),
        };
        context.expect_seconds(job.seconds())?;
        let found = sites.into_iter().zip(job.candidates(&context.pool).await?);
        let (sites, bare): (Vec<_>, Vec<_>) = found
            .map(|((node, site), found)| (node, site.name, found))
            .partition(|site| !site.2.is_empty());
        require!(
            !sites.is_empty(),
            "No site matches the motif of a kinase that has a path to it."
        );
        let bare = bare
            .iter()
            .map(|(node, site, _)| format!("{} {site}", network.name(*node)))
            .collect_vec();
        context.notice_about(
            "Matching the motif of no kinase with a path to it",
            "site",
            bare.iter().map(String::as_str),
        );
        Ok(Assigned {
            families: families.into_iter().map(|family| family.name).collect(),
            sites,
        })
    }
}

fn table(
    name: &str,
    rows: &[(u32, &String, &Candidate)],
    families: &[String],
    network: &Network,
) -> Listing {
    let each = || rows.iter().map(|row| row.2);
    Listing::new(name)
        .nodes("substrate", rows.iter().map(|row| row.0))
        .texts("site", rows.iter().map(|row| row.1))
        .nodes("kinase", each().map(|candidate| candidate.kinase))
        .texts(
            "family",
            each().map(|candidate| &families[candidate.family]),
        )
        .numbers("score", each().map(|candidate| candidate.score))
        .numbers("motif", each().map(|candidate| candidate.motif_score))
        .texts(
            "path",
            each().map(|candidate| {
                candidate
                    .path
                    .nodes
                    .iter()
                    .map(|&node| network.name(node))
                    .join(" → ")
            }),
        )
}

impl Kinases {
    pub async fn report(&self, context: &Context<'_>) -> Result<Report> {
        let network = context.get(&self.network).await?;
        let assigned = context
            .get(&Self {
                shown: None,
                ..self.clone()
            })
            .await?;
        let Assigned { families, sites } = &*assigned;
        let best = sites
            .iter()
            .map(|(node, site, found)| (*node, site, &found[0]))
            .collect_vec();
        let all = sites
            .iter()
            .flat_map(|(node, site, found)| found.iter().map(move |one| (*node, site, one)))
            .collect_vec();
        let mut report = Report::new(network.names());
        report.show(table("kinases", &best, families, &network));
        report
            .listings
            .push(table("candidates", &all, families, &network));
        report.groups = best.iter().map(|row| row.2.path.nodes.clone()).collect();

        let (substrate, site, found) = self.shown.and_then(|at| sites.get(at)).unwrap_or(&sites[0]);
        let (site, found) = (
            format!("{} {site}", network.name(*substrate)),
            &found[..found.len().min(MOST_DRAWN)],
        );
        report.fact("Site", &site);
        for candidate in found {
            report.number(
                &format!(
                    "{} ({})",
                    network.name(candidate.kinase),
                    families[candidate.family]
                ),
                candidate.score,
            );
        }
        let edges = found
            .iter()
            .flat_map(|candidate| candidate.path.edges.clone())
            .unique()
            .collect_vec();
        let nodes = pick(network.weighted.graph.ends(), &edges)
            .into_iter()
            .flatten()
            .unique()
            .collect_vec();
        let excerpt = Excerpt::new(
            format!(", from candidate kinases to {site}"),
            &network.weighted,
            &nodes,
            &edges,
            found[0].path.edges.len(),
        );
        report.excerpts.push(excerpt.styled(|_, member| {
            let place = found
                .iter()
                .position(|candidate| candidate.kinase == member.node);
            member.detail = place.map_or(String::new(), |at| {
                format!("Score {}", significant(found[at].score, 3))
            });
            (member.role, member.size) = match place {
                _ if member.node == *substrate => {
                    (Role::new(&site, Some(0)).shaped(2), found[0].score)
                }
                Some(0) => (
                    Role::new("likeliest kinase", Some(1)).shaped(1),
                    found[0].score,
                ),
                Some(at) => (
                    Role::new("its motif matches too", Some(2)).shaped(1),
                    found[at].score,
                ),
                None => (Role::new("on the way", None), 0.0),
            };
        }));
        Ok(report)
    }

    pub fn paragraph(&self) -> String {
        let families = self
            .families
            .as_ref()
            .map_or("Heatweave's consensus motifs", |file| &file.name);
        format!(
            "{} Kinases for the sites in {} were ranked by the score of a matching motif from {families} times the probability of their best path to the substrate.",
            self.network.paragraph(),
            self.sites.name
        )
    }
}
