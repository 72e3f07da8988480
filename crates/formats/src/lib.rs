//! Heatweave's readers and writers: bytes to data and back.
//!
//! Any file may be gzipped, and in any encoding. Tables are read through a `Sheet`; other formats
//! through `Lines`, `open_text` or `read_text`.

mod archive;
mod cls;
mod dataset;
mod error;
mod gene_list;
mod gene_sets;
mod guess;
pub mod heading;
mod items;
mod join;
mod label;
pub mod limits;
mod lookup;
mod matrix;
mod models;
pub mod network;
mod number;
mod options;
mod regulation;
mod results;
mod sheet;
mod source;
mod store;
mod table;
mod track;
mod vocabulary;
mod write;

pub use archive::{Member, could_hold_data, members};
pub use dataset::{Axis, Dataset, Embedding, Scale, Side};
pub use error::{Error, Result, quoted};
pub use gene_list::GeneList;
pub use gene_sets::{GeneSet, read_collection, read_gene_sets};
pub use guess::{Candidate, Decision, Guess, Topic};
pub use items::{ItemFormat, Items, Traits, read_items};
pub use join::{Joined, join, join_by, rows_name_samples};
pub use label::folded;
pub use lookup::{Found, Lookup, first_symbol};
pub use matrix::{
    Gathered, Gathering, MatrixOptions, Preview, PreviewColumn, PreviewRow, ReadMatrix, Role,
    RoleRule, StatedScale, Zeros, preview, read_matrix,
};
pub use models::{
    ReadPathway, read_bif, read_factor_graph, read_pathway, write_bif, write_factor_graph,
};
use number::{DecimalEvidence, is_missing_text};
pub use number::{is_number, is_word, parse_number};
pub use options::{Decimal, Format, Names, ReadOptions, Reading, Separator};
pub use regulation::{NamedEdges, read_gold_standard, read_ranking};
pub use results::{ResultsTable, read_results};
use sheet::{Line, Lines, Record, Sheet};
use source::open_text;
pub use source::read_text;
pub use store::{CellOptions, Cells, NamedFile, Seekable, Store, open_store};
pub use table::{Table, read_table};
pub use track::{Track, TrackKind};
pub use vocabulary::{heads_names, listed, plain_heading, words};
pub use write::{
    TsvWriter, newick, tsv_cell, write_atr, write_cdt, write_gct, write_gct_1_2, write_gtr,
};
