//! The parts that pages are made of.

mod controls;
mod dataset;
mod dialog;
mod downloads;
mod example_buttons;
mod export;
mod figure;
mod file_input;
mod gene_sets;
mod guesses;
mod network;
mod offers;
mod page;
mod reading;
mod roles;
mod selection;
mod status;
mod table;

pub use controls::{
    Choose, Chosen, CopyButton, More, Number, Pick, Seed, Slider, Text, Toggle, choices, named,
};
pub use dataset::DatasetPanel;
pub use dialog::Dialog;
pub use downloads::{Download, TreeDownloads};
pub use example_buttons::{ExampleButtons, Opener};
pub use export::UsesDataset;
pub use figure::{FigureData, FigureView};
pub use file_input::{FileButton, FileSetting, PasteBox, dropped_file, dropped_files};
pub use gene_sets::{GeneSetPicker, KEPT_SETS, join_in_forest, kept_library, unused_name};
pub use network::NetworkView;
pub use page::{Aside, Facts, Needs, Page, Section, Settings, Tabs, fact};
pub use reading::ReadingLine;
pub use selection::{Names, SelectionPanel};
pub use status::Results;
pub use table::{TableDownload, TableView};
