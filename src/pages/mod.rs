//! The pages, in the order of the header.

mod cluster;
mod data;
mod interactome;
mod learn;
pub mod pathways;
mod regulation;
pub mod survival;

pub use learn::lesson_link;
use leptos::prelude::*;

use crate::loading::later;

pub struct Entry {
    /// Its address, after `#/`.
    pub id: &'static str,
    pub title: &'static str,
    pub view: fn() -> AnyView,
}

/// The page that an address without one shows.
pub const FIRST: &str = "cluster";

pub const PAGES: &[Entry] = &[
    Entry {
        id: "data",
        title: "Data",
        view: || later!(|| data::page()),
    },
    Entry {
        id: "cluster",
        title: "Cluster",
        view: cluster::page,
    },
    Entry {
        id: "survival",
        title: "Survival",
        view: || later!(|| survival::page()),
    },
    Entry {
        id: "regulation",
        title: "Regulation",
        view: || later!(|| regulation::page()),
    },
    Entry {
        id: "pathways",
        title: "Pathways",
        view: || later!(|| pathways::page()),
    },
    Entry {
        id: "interactome",
        title: "Interactome",
        view: || later!(|| interactome::page()),
    },
    Entry {
        id: "learn",
        title: "Learn",
        view: || later!(|| learn::page()),
    },
];
