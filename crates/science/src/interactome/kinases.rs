//! Names the kinase of a phosphosite in the manner of NetworKIN (Linding et al. 2007): a motif
//! picks the family, and closeness in the network the member. A candidate's score is its motif
//! score times the probability of its best path to the substrate.

use std::ops::Range;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{Dijkstra, Graph, Path};
use crate::{Error, Ordered, Pool, Result, Sharded, bulk, require};

/// Textbook consensus motifs and their human kinases: family, motif, members.
pub const FAMILIES: [(&str, &str, &str); 13] = [
    ("ATM/ATR", "[ST]*Q", "ATM ATR PRKDC SMG1"),
    ("CDK", "[ST]*Px[KR]", "CDK1 CDK2 CDK3 CDK4 CDK5 CDK6"),
    (
        "MAPK",
        "Px[ST]*P",
        "MAPK1 MAPK3 MAPK7 MAPK8 MAPK9 MAPK10 MAPK11 MAPK12 MAPK13 MAPK14",
    ),
    (
        "Proline-directed",
        "[ST]*P",
        "CDK1 CDK2 CDK5 CDK7 CDK9 MAPK1 MAPK3 MAPK8 MAPK9 MAPK14 GSK3B HIPK2 DYRK2 MTOR",
    ),
    ("PKA", "R[KR]x[ST]*", "PRKACA PRKACB PRKACG PRKG1"),
    (
        "AKT/RSK",
        "RxRxx[ST]*",
        "AKT1 AKT2 AKT3 SGK1 RPS6KB1 RPS6KA1 RPS6KA3",
    ),
    ("PKC", "[ST]*x[KR]", "PRKCA PRKCB PRKCG PRKCD PRKCE PRKCZ"),
    ("CaMK2", "Rxx[ST]*", "CAMK2A CAMK2B CAMK2D CAMK2G"),
    ("CHK", "LxRxx[ST]*", "CHEK1 CHEK2 MAPKAPK2 PRKD1"),
    ("CK2", "[ST]*xx[DE]", "CSNK2A1 CSNK2A2"),
    ("GSK3", "[ST]*xxx[ST]P", "GSK3A GSK3B"),
    ("PLK", "[DEN]x[ST]*[FILMV]", "PLK1 PLK2 PLK3"),
    ("SRC", "[DE]x[ILV]Y*", "SRC FYN LCK LYN YES1 ABL1"),
];

/// The residues allowed at each position, a bit a letter, around the phosphorylated one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Motif {
    positions: Vec<u32>,
    site: usize,
}

const ANY: u32 = u32::MAX;

fn bit(residue: u8) -> u32 {
    1 << (residue.to_ascii_uppercase().wrapping_sub(b'A') & 31)
}

impl Motif {
    /// Reads `R[KR]x[ST]*`: x is any residue, and the star follows the phosphorylated one.
    pub fn new(pattern: &str) -> Result<Self> {
        let invalid = || {
            Error::Invalid(format!(
                "Cannot read the motif “{pattern}”. Write it like R[KR]x[ST]*, with a star after the phosphorylated residue."
            ))
        };
        let (mut positions, mut site) = (Vec::new(), None);
        let mut letters = pattern.bytes();
        while let Some(letter) = letters.next() {
            match letter {
                b'x' | b'X' | b'.' => positions.push(ANY),
                b'[' => {
                    let inside = letters.by_ref().take_while(|&letter| letter != b']');
                    positions.push(
                        inside
                            .filter(u8::is_ascii_alphabetic)
                            .fold(0, |all, letter| all | bit(letter)),
                    );
                }
                b'*' => site = positions.len().checked_sub(1),
                b'-' | b' ' => {}
                _ if letter.is_ascii_alphabetic() => positions.push(bit(letter)),
                _ => return Err(invalid()),
            }
        }
        let site = site
            .filter(|_| !positions.contains(&0))
            .ok_or_else(invalid)?;
        Ok(Self { positions, site })
    }

    /// How rarely random residues match, in bits.
    fn information(&self) -> f64 {
        let fixed = self.positions.iter().filter(|&&allowed| allowed != ANY);
        fixed
            .map(|allowed| (20.0 / f64::from(allowed.count_ones())).log2())
            .sum()
    }

    fn matches(&self, peptide: &Peptide) -> bool {
        self.positions.iter().enumerate().all(|(at, &allowed)| {
            let residue = (peptide.site + at)
                .checked_sub(self.site)
                .and_then(|at| peptide.residues.get(at));
            allowed == ANY || residue.is_some_and(|&residue| allowed & bit(residue) != 0)
        })
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Peptide {
    residues: Vec<u8>,
    site: usize,
}

impl Peptide {
    /// The site is the residue before a star, or else the only small letter, or else the middle one.
    pub fn new(sequence: &str) -> Result<Self> {
        let is_residue = |letter: &u8| letter.is_ascii_alphabetic() || b"_-".contains(letter);
        let residues: Vec<u8> = sequence.bytes().filter(is_residue).collect();
        let starred = sequence
            .split_once('*')
            .map(|(before, _)| before.bytes().filter(is_residue).count());
        let small: Vec<usize> = (0..residues.len())
            .filter(|&at| residues[at].is_ascii_lowercase())
            .collect();
        let site = match (starred, &small[..]) {
            (Some(count), _) => count.checked_sub(1),
            (None, &[only]) => Some(only),
            _ => (residues.len() % 2 == 1).then_some(residues.len() / 2),
        };
        let site = site.filter(|&site| b"STY".contains(&residues[site].to_ascii_uppercase()));
        require!(
            site.is_some(),
            "Cannot tell which S, T or Y of “{sequence}” is phosphorylated. Put it in the middle, or a star after it."
        );
        Ok(Self {
            residues,
            site: site.unwrap_or(0),
        })
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Family {
    pub motif: Motif,
    pub members: Vec<u32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Candidate {
    pub kinase: u32,
    pub family: usize,
    /// The motif's information as a share of the most telling motif that matches the site.
    pub motif_score: f64,
    /// From the kinase to the substrate.
    pub path: Path,
    pub score: f64,
}

/// Sites to assign, each a substrate and its peptide.
#[derive(Serialize, Deserialize)]
pub struct Assignment {
    pub graph: Graph,
    /// −ln of each edge's probability.
    #[serde(with = "bulk")]
    pub lengths: Vec<f64>,
    pub families: Vec<Family>,
    pub sites: Vec<(u32, Peptide)>,
}

impl Assignment {
    /// For each site, the matching kinases that have a path to it, best first. A kinase is never
    /// its own candidate: the empty path would always win.
    pub async fn candidates(&self, pool: &Pool) -> Result<Vec<Vec<Candidate>>> {
        let mut sites: Vec<Vec<Candidate>> = vec![Vec::new(); self.sites.len()];
        pool.for_each(self, |found| {
            for (site, candidate) in found {
                sites[site].push(candidate);
            }
        })
        .await?;
        let best_first = |candidates: Vec<Candidate>| candidates.highest_first(|one| one.score);
        Ok(sites.into_iter().map(best_first).collect())
    }

    /// The rough time that [`candidates`](Self::candidates) takes on one core.
    pub fn seconds(&self) -> f64 {
        self.items() as f64 * self.nanoseconds_each() / 1e9
    }

    /// Searches start from these, which are far fewer than the sites of a phosphoproteome.
    fn kinases(&self) -> impl Iterator<Item = u32> {
        let members = self.families.iter().flat_map(|family| &family.members);
        members.copied().unique()
    }

    /// Each site that a kinase is a candidate for, by the most telling of its motifs that match.
    fn sites_of(&self, kinase: u32) -> Vec<(usize, Candidate)> {
        let search = Dijkstra::finished(&self.graph, &self.lengths, kinase);
        let motifs = self.families.iter().map(|family| &family.motif);
        let information = motifs.map(Motif::information).collect_vec();
        let all = (0..self.families.len()).highest_first(|&family| information[family]);
        let mut own = all.clone();
        own.retain(|&family| self.families[family].members.contains(&kinase));
        let candidate = |(site, (substrate, peptide)): (usize, &(u32, Peptide))| {
            let matches = |&&family: &&usize| self.families[family].motif.matches(peptide);
            let (&family, &best) = (own.iter().find(matches)?, all.iter().find(matches)?);
            let path = search
                .path_to(&self.graph, *substrate)
                .filter(|_| *substrate != kinase)?;
            let motif_score = information[family] / information[best].max(f64::MIN_POSITIVE);
            let score = motif_score * (-path.length).exp();
            Some((
                site,
                Candidate {
                    kinase,
                    family,
                    motif_score,
                    path,
                    score,
                },
            ))
        };
        self.sites
            .iter()
            .enumerate()
            .filter_map(candidate)
            .collect()
    }
}

impl Sharded for Assignment {
    type Output = Vec<(usize, Candidate)>;

    fn items(&self) -> usize {
        self.kinases().count()
    }

    fn nanoseconds_each(&self) -> f64 {
        30.0 * self.lengths.len() as f64 + 100.0 * self.sites.len() as f64
    }

    fn run(&self, items: Range<usize>) -> Self::Output {
        let kinases = self.kinases().take(items.end).skip(items.start);
        kinases.flat_map(|kinase| self.sites_of(kinase)).collect()
    }
}
