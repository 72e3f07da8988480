//! Each page's controls and gestures.

mod cluster;
mod data;
mod differential;
mod interactome;
pub mod learn;
pub mod pathways;
mod regulation;
mod report;
pub mod survival;

use heatweave_views::Page;
use leptos::prelude::*;

use crate::loading::later;

pub fn view(page: Page) -> AnyView {
    match page {
        Page::Data => later!(|| data::page()),
        Page::Cluster => cluster::page(),
        Page::Differential => later!(|| differential::page()),
        Page::Survival => later!(|| survival::page()),
        Page::Regulation => later!(|| regulation::page()),
        Page::Pathways => later!(|| pathways::page()),
        Page::Interactome => later!(|| interactome::page()),
        Page::Report => later!(|| report::page()),
        Page::Learn => later!(|| learn::page()),
    }
}
