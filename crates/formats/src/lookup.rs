//! From names as people type them to rows.

use std::{collections::HashMap, sync::OnceLock};

use heatweave_science::text::{counted, some_names};
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::{Axis, Track, label::folded, plain_heading};

/// Finds rows by name or by symbol. The closest match wins: as typed, then in any case, then by
/// symbol, then as R, a spreadsheet or a database version may have changed the name.
#[derive(Clone, Debug, Default)]
pub struct Lookup {
    exact: Index,
    symbols: Index,
    /// These two are made when a name is first not found as typed.
    any_case: OnceLock<Index>,
    /// With the name that each respelling stands for; none if it fits several.
    respelled: OnceLock<HashMap<String, Option<Box<str>>>>,
}

/// Nearly every name has one row, which then takes no allocation.
type Index = HashMap<Box<str>, SmallVec<usize, 2>>;

/// The outcome of looking up a list.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Found {
    /// Each row once, in the order of the list. A symbol gives all its probes.
    pub rows: Vec<usize>,
    pub missing: Vec<String>,
}

impl Found {
    /// "2 genes not found: A, B.", if any was not.
    pub fn notice(&self, noun: &str) -> Option<String> {
        let (number, names) = (counted(self.missing.len(), noun), some_names(&self.missing));
        (!self.missing.is_empty()).then(|| format!("{number} not found: {names}."))
    }
}

impl Axis {
    /// The track that holds gene symbols, if there is one.
    pub fn symbols(&self) -> Option<&Track> {
        const OTHER_NAMES: [&str; 9] = [
            "featurename",
            "genename",
            "externalgenename",
            "geneshortname",
            "identifier",
            "sym",
            "gene",
            "hugo",
            "hgnc",
        ];
        let headed = |suits: fn(&str) -> bool| {
            self.tracks
                .iter()
                .find(|track| suits(&plain_heading(&track.name)))
        };
        // GCT and CDT files often keep symbols under Description or NAME, but as often sentences.
        let is_symbols = |track: &&Track| {
            let first = || {
                track
                    .values
                    .iter()
                    .filter(|value| !value.is_empty())
                    .take(200)
            };
            let is_short =
                10 * first().filter(|value| value.contains(' ')).count() < first().count();
            is_short && 2 * first().unique().count() > first().count()
        };
        headed(|heading| heading.contains("symbol"))
            .or_else(|| headed(|heading| OTHER_NAMES.contains(&heading)))
            .or_else(|| {
                headed(|heading| heading == "description" || heading == "name").filter(is_symbols)
            })
    }
}

/// The first of a cell such as `HBA1 /// HBA2`.
pub fn first_symbol(symbols: &str) -> &str {
    each_symbol(symbols).next().unwrap_or_default()
}

fn each_symbol(symbols: &str) -> impl Iterator<Item = &str> {
    let parts = symbols
        .split("//")
        .flat_map(|part| part.split([';', ',', '|']));
    parts.map(|symbol| symbol.trim_matches([' ', '/']))
}

fn add(index: &mut Index, key: String, row: usize) {
    let rows = index.entry(key.into()).or_default();
    if rows.last() != Some(&row) {
        rows.push(row);
    }
}

/// What is left of a name whatever happened to it: `X01.a` and `01-A` are one, as are `S_01` and
/// `s1`, `ENSG01.5` and `ENSG01`, `runs/a.bam` and `a`.
fn respell(name: &str) -> String {
    let lower = folded(name);
    let mut name = lower.as_str();
    if let Some(path) = name
        .strip_suffix(".bam")
        .or_else(|| name.strip_suffix(".cel"))
    {
        let file = path.rsplit('/').next().unwrap_or(path);
        name = file
            .trim_end_matches("aligned.sortedbycoord.out")
            .trim_end_matches(".sorted");
    }
    if ["ens", "nm_", "nr_"]
        .iter()
        .any(|database| name.starts_with(database))
    {
        name = name.split('.').next().unwrap_or(name);
    }
    name = name
        .strip_prefix('x')
        .filter(|rest| rest.starts_with(|sign: char| sign.is_ascii_digit()))
        .unwrap_or(name);
    if name
        .trim_end_matches(".0")
        .bytes()
        .all(|byte| byte.is_ascii_digit())
        && name.len() > 1
    {
        name = name.trim_end_matches(".0").trim_start_matches('0');
    }
    // Signs such as those of CD4+ and CD4- at the end tell names apart, so they stay.
    let (stem, end) = name.split_at(name.trim_end_matches(['+', '-']).len());
    let signs = stem.chars().collect_vec();
    let runs = signs.chunk_by(|a, b| {
        a.is_alphabetic() && b.is_alphabetic() || a.is_numeric() && b.is_numeric()
    });
    let words = runs
        .filter(|run| run[0].is_alphanumeric())
        .map(String::from_iter);
    // The zeros of S01 only pad it, but those of 0.05 count.
    let mut is_after_number = false;
    let unpadded = words.map(|word| {
        let is_padded =
            !std::mem::replace(&mut is_after_number, word.starts_with(char::is_numeric));
        let short = word.trim_start_matches('0');
        if is_padded && !short.is_empty() {
            short.to_owned()
        } else {
            word
        }
    });
    { unpadded }.join(".") + end
}

/// Whether one name has + where the other has −, as `WT+LPS` and `WT-LPS` do.
fn have_opposite_signs(a: &str, b: &str) -> bool {
    let marks = |name: &str| {
        let separators = name
            .split(char::is_alphanumeric)
            .filter(|signs| !signs.is_empty());
        separators
            .map(|signs| (signs.contains('+'), signs.contains(['-', '−', '–'])))
            .collect_vec()
    };
    let is_signed = |(plus, minus): (bool, bool)| plus || minus;
    marks(a)
        .into_iter()
        .zip(marks(b))
        .any(|(a, b)| a != b && is_signed(a) && is_signed(b))
}

impl Lookup {
    /// By the names of an axis and by its [symbols](Axis::symbols).
    pub fn new(axis: &Axis) -> Self {
        let mut lookup = Self::of_names(&axis.names);
        for (row, symbols) in axis
            .symbols()
            .into_iter()
            .flat_map(|track| track.values.iter().enumerate())
        {
            for symbol in each_symbol(symbols) {
                add(&mut lookup.symbols, folded(symbol), row);
            }
        }
        lookup
    }

    pub fn of_names(names: &[impl AsRef<str>]) -> Self {
        let mut exact = Index::with_capacity(names.len());
        for (row, name) in names.iter().enumerate() {
            add(&mut exact, name.as_ref().to_owned(), row);
        }
        Self {
            exact,
            ..Self::default()
        }
    }

    fn any_case(&self) -> &Index {
        self.any_case.get_or_init(|| {
            let mut index = Index::with_capacity(self.exact.len());
            for (name, rows) in &self.exact {
                index
                    .entry(folded(name).into())
                    .or_default()
                    .extend(rows.iter());
            }
            index.values_mut().for_each(|rows| rows.sort_unstable());
            index
        })
    }

    fn by_respelling(&self, name: &str) -> Option<&SmallVec<usize, 2>> {
        let respelled = self.respelled.get_or_init(|| {
            let mut names = HashMap::with_capacity(self.exact.len());
            for name in self.exact.keys() {
                let entry = names.entry(respell(name));
                entry
                    .and_modify(|known| *known = None)
                    .or_insert_with(|| Some(name.clone()));
            }
            names
        });
        let key = Some(respell(name)).filter(|key| !key.is_empty())?;
        let known = respelled.get(&key)?.as_ref()?;
        self.exact
            .get(known)
            .filter(|_| !have_opposite_signs(known, name))
    }

    /// The rows of a name, and how loosely it matches them: 0 as typed.
    fn closest(&self, name: &str) -> (u8, &[usize]) {
        let name = name.trim();
        let get = |index, key: &str| Index::get(index, key).filter(|_| !key.is_empty());
        let by_case = || {
            let lower = folded(name);
            get(self.any_case(), &lower).or_else(|| get(&self.symbols, &lower))
        };
        let found = (get(&self.exact, name).map(|rows| (0, rows)))
            .or_else(|| Some((1, by_case()?)))
            .or_else(|| Some((2, self.by_respelling(name)?)));
        found.map_or((u8::MAX, &[]), |(looseness, rows)| (looseness, rows))
    }

    /// The rows of this name or symbol, in order; none if it is unknown.
    pub fn rows(&self, name: &str) -> &[usize] {
        self.closest(name).1
    }

    /// The rows of each of some different things. A row that matches one name closely is not given
    /// to another that it matches loosely, and a loose match never serves two names.
    pub fn pair(&self, names: &[impl AsRef<str>]) -> Vec<&[usize]> {
        let found = names
            .iter()
            .map(|name| self.closest(name.as_ref()))
            .collect_vec();
        // For each row, its closest match and the name that has it; none if several do.
        let mut claims = HashMap::<usize, (u8, Option<&str>)>::new();
        for (name, &(looseness, rows)) in names.iter().map(AsRef::as_ref).zip(&found) {
            for &row in rows.iter().take(10) {
                let claim = claims.entry(row).or_insert((looseness, Some(name)));
                if looseness < claim.0 {
                    *claim = (looseness, Some(name));
                } else if looseness == claim.0 && claim.1 != Some(name) {
                    claim.1 = None;
                }
            }
        }
        let is_own = |name: &str, (looseness, rows): (u8, &[usize])| {
            looseness == 0 || rows.iter().take(10).all(|row| claims[row].1 == Some(name))
        };
        let kept = names.iter().zip(found);
        kept.map(|(name, found)| {
            if is_own(name.as_ref(), found) {
                found.1
            } else {
                &[]
            }
        })
        .collect()
    }

    pub fn find_all(&self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Found {
        let (mut rows, mut missing) = (Vec::new(), Vec::new());
        for name in names {
            match self.rows(name.as_ref()) {
                [] => missing.push(name.as_ref().to_owned()),
                found => rows.extend_from_slice(found),
            }
        }
        Found {
            rows: rows.into_iter().unique().collect(),
            missing: missing.into_iter().unique().collect(),
        }
    }
}
