//! The parts that pages are made of.

mod controls;
mod course;
mod dataset;
mod dialog;
mod downloads;
mod example_buttons;
pub mod export;
mod figure;
mod file_input;
mod folders;
mod gene_sets;
mod guesses;
pub mod lessons;
mod menu;
mod network;
mod offers;
mod page;
mod parameters;
mod paste_box;
mod reading;
mod roles;
mod selection;
mod sortable_table;
mod status;
mod table;
mod terms;

pub use controls::{
    Choose, Chosen, CopyButton, More, Number, Pick, Slider, Text, TextArea, Toggle, choices, named,
    once,
};
pub use dataset::DatasetPanel;
pub use dialog::Dialog;
pub use downloads::{Download, Downloads};
pub use example_buttons::{ExampleButtons, Opener, is_available};
pub use figure::FigureView;
pub use file_input::{FileButton, FileSetting, dropped_file, dropped_files, files_button};
pub use gene_sets::{GeneSetPicker, KEPT_SETS, join_in_forest, kept_library, unused_name};
pub use heatweave_views::fact;
pub use menu::{ConditionMenu, Menu, options};
pub use paste_box::PasteBox;

pub use course::CoursePicker;
pub use network::NetworkView;
pub use page::{Aside, Facts, Needs, Page, Section, Settings, Tabs};
pub use parameters::Declared;
pub(crate) use parameters::control;
pub use reading::ReadingLine;
pub use selection::{Names, SelectionPanel};
pub use sortable_table::SortableTable;
pub use status::Results;
pub use table::TableView;
pub use terms::{Meaning, glossed};
