//! One matrix from files that were opened together: a file for each sample, or a matrix among
//! tables that describe it.

use std::{collections::HashMap, rc::Rc};

use heatweave_science::{
    Matrix, Ordered, require,
    text::{count, counted, some_names},
};
use itertools::Itertools;

use super::{ReadMatrix, file_names::sample_names, names, quantity::Quantity};
use crate::{
    Axis, Candidate, Error, Guess, Lookup, Result, Topic, Track, TrackKind, limits,
    rows_name_samples,
};

/// The samples' annotation that holds their files' names, by which a sample sheet may know them.
pub const FILE_TRACK: &str = "file";

struct Part {
    number: usize,
    path: String,
    /// Without its genes, which a thousand files may share.
    read: ReadMatrix,
    genes: Rc<Axis>,
}

/// Parts that make one matrix: files of one sample each, or a single file.
struct Group(Vec<Part>);

#[derive(Default)]
pub struct Gathering {
    groups: Vec<Group>,
    cells: usize,
}

pub struct Gathered {
    pub read: ReadMatrix,
    /// The numbers of its files, and of those that hold other matrices.
    pub used: Vec<usize>,
    pub rivals: Vec<usize>,
}

impl Part {
    fn samples(&self) -> &[String] {
        &self.read.dataset.samples.names
    }

    fn is_one_sample(&self) -> bool {
        self.samples().len() == 1 && !self.read.is_annotation
    }

    /// What files of one sample have in common if one pipeline wrote them.
    fn kind(&self) -> (&Option<String>, Option<Quantity>, crate::Names, bool) {
        let reading = &self.read.reading;
        let quantity = Quantity::named_in(&reading.quantity);
        let has_fractions = quantity.is_none()
            && self
                .read
                .dataset
                .values
                .iter()
                .any(|x| x.fract().abs() > 0.0);
        (
            &reading.tool,
            quantity,
            reading.options.header,
            has_fractions,
        )
    }

    fn shares_genes(&self, genes: &Axis) -> bool {
        let known = Lookup::of_names(&self.genes.names);
        let shared = genes
            .names
            .iter()
            .filter(|name| !known.rows(name).is_empty());
        2 * shared.count() > genes.names.len().min(self.genes.names.len())
    }

    fn block(&self) -> Option<&Guess> {
        self.read
            .guesses
            .iter()
            .find(|guess| guess.topic == Topic::Block)
    }
}

impl Group {
    fn samples(&self) -> usize {
        self.0.iter().map(|part| part.samples().len()).sum()
    }

    /// Whether it could be expression, and not a log, a list of junctions or a table about genes.
    fn is_expression(&self) -> bool {
        let Part { read, genes, .. } = &self.0[0];
        let are_named = read.reading.options.row_names == crate::Names::Yes
            && 2 * genes.names.iter().unique().count() > genes.names.len();
        let is_mostly_text = self.0.len() == 1
            && read.reading.quantity.is_empty()
            && genes.tracks.len() > self.samples();
        self.samples() > 1 && are_named && !read.is_annotation && !is_mostly_text
    }

    fn candidate(&self) -> Candidate {
        let first = &self.0[0].path;
        match self.0.len() {
            1 => Candidate::named(first),
            files => Candidate::new(first, format!("{first} and {} like it", count(files - 1))),
        }
    }
}

impl Gathering {
    /// `number` is the caller's own, by which it learns which files were used.
    pub fn add(&mut self, number: usize, path: &str, mut read: ReadMatrix) -> Result<()> {
        self.cells += read.dataset.values.len();
        if self.cells > limits::MATRIX_CELLS {
            return Err(Error::too_many(limits::MATRIX_CELLS, "values"));
        }
        let genes = Rc::new(std::mem::take(&mut read.dataset.genes));
        let mut part = Part {
            number,
            path: path.to_owned(),
            read,
            genes,
        };
        let is_like = |group: &&mut Group| {
            let first = &group.0[0];
            part.is_one_sample()
                && first.is_one_sample()
                && first.kind() == part.kind()
                && (first.genes.names == part.genes.names || first.shares_genes(&part.genes))
        };
        match self.groups.iter_mut().find(is_like) {
            Some(Group(parts)) => {
                if parts[0].genes.names == part.genes.names {
                    part.genes = parts[0].genes.clone();
                }
                parts.push(part);
            }
            None => self.groups.push(Group(vec![part])),
        }
        Ok(())
    }

    /// The first of a group's blocks, if its files would each choose another. Counts of both strands
    /// come first, and suit any library.
    pub fn block_for_all(&self) -> Option<Guess> {
        let differs = |group: &&Group| {
            !group
                .0
                .iter()
                .filter_map(Part::block)
                .map(|guess| (guess.candidates.clone(), guess.chosen()))
                .all_equal()
        };
        let group = self.groups.iter().filter(differs).find(|group| {
            group
                .0
                .iter()
                .map(|part| part.block().map(|guess| &guess.candidates))
                .all_equal()
        })?;
        let candidates = group.0[0].block()?.candidates.clone();
        let (first, reason) = (
            candidates[0].value.clone(),
            "The files differ in their strandedness.".to_owned(),
        );
        Some(Guess::decided(
            Topic::Block,
            candidates,
            &first,
            Some(reason),
        ))
    }

    /// None if no file was added. `stated` names one of several matrices.
    pub fn finish(self, stated: Option<&str>) -> Result<Option<Gathered>> {
        let describes_another = |group: &Group| {
            let is_described = |other: &Group| {
                let (own, other) = (&group.0[0], &other.0[0]);
                own.number != other.number && rows_name_samples(&own.genes.names, other.samples())
            };
            self.groups.iter().any(is_described)
        };
        let sheets = self
            .groups
            .iter()
            .map(|group| self.groups.len() > 1 && describes_another(group))
            .collect_vec();
        let size = |(group, is_sheet): &(Group, bool)| {
            if *is_sheet {
                0.0
            } else {
                (group.samples() * group.0[0].genes.names.len()) as f64
            }
        };
        let groups = self.groups.into_iter().zip(sheets).highest_first(size);
        let most_files = groups
            .iter()
            .map(|(group, _)| group.0.len())
            .max()
            .unwrap_or(0);
        // Beside files of one sample each, a small table of numbers is a summary or a sample sheet.
        let genes = groups
            .iter()
            .find(|(group, _)| group.0.len() == most_files)
            .map_or(0, |(group, _)| group.0[0].genes.names.len());
        let is_matrix = |(group, is_sheet): &(Group, bool)| {
            !is_sheet
                && group.is_expression()
                && (most_files == 1 || 4 * group.0[0].genes.names.len() > genes)
        };
        let (matrices, others): (Vec<_>, Vec<_>) = groups.into_iter().partition(is_matrix);
        let mut matrices = matrices.into_iter().map(|(group, _)| group).collect_vec();
        let candidates = matrices.iter().map(Group::candidate).collect_vec();
        let chosen =
            match candidates.len() {
                0 => others.into_iter().next().map(|(group, _)| group),
                1 => matrices.pop(),
                _ => {
                    let place = candidates
                        .iter()
                        .position(|candidate| Some(candidate.value.as_str()) == stated);
                    let question = "These files hold several matrices. Which is to be opened?";
                    Some(matrices.remove(place.ok_or_else(|| {
                        Guess::question(Topic::Matrix, candidates.clone(), question)
                    })?))
                }
            };
        let Some(Group(parts)) = chosen else {
            return Ok(None);
        };
        let numbers = |parts: &[Part]| parts.iter().map(|part| part.number).collect_vec();
        let (used, first) = (numbers(&parts), parts[0].path.clone());
        let mut read = side_by_side(parts)?;
        read.guesses.extend(
            (candidates.len() > 1).then(|| Guess::decided(Topic::Matrix, candidates, &first, None)),
        );
        let rivals = matrices
            .iter()
            .flat_map(|group| numbers(&group.0))
            .collect();
        Ok(Some(Gathered { read, used, rivals }))
    }
}

fn side_by_side(mut parts: Vec<Part>) -> Result<ReadMatrix> {
    if let [only] = &mut parts[..] {
        let mut read = std::mem::take(&mut only.read);
        read.dataset.genes = Rc::unwrap_or_clone(std::mem::take(&mut only.genes));
        if read.is_of_one_sample {
            read.dataset.samples.names = sample_names(&[&only.path]);
            read.notices.push(format!(
                "This file holds one sample{}. Open it together with the other samples' files, or in a zip with them, to make a matrix.",
                read.reading.tool.as_ref().map(|tool| format!(", from {tool}")).unwrap_or_default()
            ));
        }
        return Ok(read);
    }
    // The nth row of a name in one file meets its nth row in the others.
    let (mut places, mut genes) = (HashMap::new(), Axis::default());
    let mut rows_of = Vec::<Rc<Vec<usize>>>::new();
    for (at, part) in parts.iter().enumerate() {
        if at > 0 && Rc::ptr_eq(&part.genes, &parts[0].genes) {
            rows_of.push(rows_of[0].clone());
            continue;
        }
        let mut seen = HashMap::<&str, usize>::new();
        let rows = part.genes.names.iter().map(|name| {
            // Files counted against two releases of Ensembl differ in the ids' versions.
            let id = name
                .split_once('.')
                .filter(|_| name.starts_with("ENS"))
                .map_or(name.as_str(), |(id, _)| id);
            let nth = *seen.entry(id).and_modify(|times| *times += 1).or_default();
            *places.entry((id, nth)).or_insert_with(|| {
                genes.names.push(name.clone());
                genes.names.len() - 1
            })
        });
        rows_of.push(Rc::new(rows.collect()));
    }
    require!(
        genes.names.len().saturating_mul(parts.len()) <= limits::MATRIX_CELLS,
        "Together these files have more than {} values, which is the limit. Open fewer of them.",
        count(limits::MATRIX_CELLS)
    );
    let mut values = ndarray::Array2::from_elem((genes.names.len(), parts.len()), f32::NAN);
    for (sample, (part, rows)) in parts.iter().zip(&rows_of).enumerate() {
        for (&row, &value) in rows.iter().zip(&part.read.dataset.values) {
            values[(row, sample)] = value;
        }
    }
    // Numbers such as an effective length differ from sample to sample.
    for track in parts[0]
        .genes
        .tracks
        .iter()
        .filter(|track| track.kind != TrackKind::Number)
    {
        let mut track = track.clone();
        track.values.resize(genes.names.len(), String::new());
        genes.tracks.push(track);
    }

    let paths = parts.iter().map(|part| part.path.as_str()).collect_vec();
    let headings = parts.iter().map(|part| &part.samples()[0]);
    let are_headed =
        parts.iter().all(|part| !part.read.is_of_one_sample) && headings.clone().all_unique();
    let mut samples = Axis {
        names: if are_headed {
            headings.cloned().collect()
        } else {
            sample_names(&paths)
        },
        tracks: vec![Track::new(
            FILE_TRACK,
            paths
                .iter()
                .map(|path| crate::label::composed((*path).to_owned()))
                .collect(),
        )],
    };
    samples.tracks[0].kind = TrackKind::Text;
    let notices = parts.iter().flat_map(|part| &part.read.shared_notices);
    let mut notices = notices.unique().cloned().collect_vec();
    if !samples.names.iter().all_unique() {
        samples
            .names
            .iter_mut()
            .zip(1..)
            .for_each(|(name, number)| *name = format!("{name} {number}"));
        notices.push("The files' names do not tell the samples apart, so they are numbered. Zip the samples' folders and open that.".to_owned());
    }
    names::review(&mut samples.names, "sample", &mut notices);
    let lacking = parts
        .iter()
        .filter(|part| part.genes.names.len() < genes.names.len());
    let lacking = lacking.map(|part| &part.path).collect_vec();
    if !lacking.is_empty() {
        notices.push(format!(
            "Genes that {} do not list are missing there: {}.",
            counted(lacking.len(), "file"),
            some_names(lacking)
        ));
    }
    let files = parts.len();
    let mut read = parts.swap_remove(0).read;
    (
        read.dataset.values,
        read.dataset.genes,
        read.dataset.samples,
    ) = (Matrix::from(values), genes, samples);
    (read.notices, read.reading.files) = (notices, files);
    Ok(read)
}
