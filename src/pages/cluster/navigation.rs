//! Panning and zooming any heat map.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use heatweave_engine::data::Side;
use heatweave_figures::{
    Point,
    heat_map::{HeatMap, Layout, Region, Window},
};
use leptos::prelude::*;

use super::state::SIDES;
use crate::{
    canvas::Gesture,
    state::{App, app},
};

/// The positions left in view around something that was searched for: few enough to name each.
const POSITIONS_AROUND: f64 = 40.0;

/// The part of each axis that is in view. It holds for as long as the map's orders do.
#[derive(Clone, Copy)]
pub struct Viewport {
    app: App,
    name: &'static str,
    orders: Memo<u64>,
}

impl Viewport {
    pub fn new(
        name: &'static str,
        map: impl Fn() -> Option<HeatMap> + Send + Sync + 'static,
    ) -> Self {
        let orders = Memo::new(move |_| {
            let map = map();
            let orders = map
                .as_ref()
                .map(|map| SIDES.map(|side| &map.axis(side).arrangement.order));
            BuildHasherDefault::<DefaultHasher>::new().hash_one(orders)
        });
        Self {
            app: app(),
            name,
            orders,
        }
    }

    fn windows(self) -> [Window; 2] {
        match self.app.zooms.read().get(self.name) {
            Some(&(orders, windows)) if orders == self.orders.get() => windows,
            _ => [Window::WHOLE; 2],
        }
    }

    pub fn frame(self, mut map: HeatMap) -> HeatMap {
        [map.genes.window, map.samples.window] = self.windows();
        map
    }

    pub fn reset(self) {
        self.app.zooms.write().remove(self.name);
    }

    fn change(self, side: Side, change: impl FnOnce(Window) -> Window) {
        let (orders, mut windows) = untrack(|| (self.orders.get(), self.windows()));
        windows[side.pick(0, 1)] = change(windows[side.pick(0, 1)]);
        self.app.zooms.write().insert(self.name, (orders, windows));
    }

    pub fn go_to(self, side: Side, position: u32, positions: usize) {
        let length = (POSITIONS_AROUND / positions as f64).min(1.0);
        self.change(side, |_| {
            Window { start: 0.0, length }.centred((f64::from(position) + 0.5) / positions as f64)
        });
    }

    pub fn follow(self, gesture: Gesture, map: &HeatMap, layout: &Layout) {
        let pan = |[x, y]: Point| {
            for (side, share) in SIDES
                .into_iter()
                .zip([y / layout.cells.height(), x / layout.cells.width()])
            {
                self.change(side, |window| window.panned(-f64::from(share)));
            }
        };
        match (gesture, layout.overview) {
            (
                Gesture::Click { at: start @ to, .. } | Gesture::Drag { start, to, .. },
                Some(area),
            ) if area.contains(start) => {
                let shares = [
                    (to[1] - area.top) / area.height(),
                    (to[0] - area.left) / area.width(),
                ];
                for (side, share) in SIDES.into_iter().zip(shares) {
                    self.change(side, |window| window.centred(share.into()));
                }
            }
            (Gesture::Click { .. }, _) => {}
            (Gesture::Drag { from, to, .. }, _) => pan([to[0] - from[0], to[1] - from[1]]),
            (Gesture::Pan(by), _) => pan(by),
            (Gesture::Zoom { about, factor }, _) => {
                for side in SIDES
                    .into_iter()
                    .filter(|&side| zooms(map, layout, side, about, factor))
                {
                    let (share, items) = (
                        layout.margin(side).share(about),
                        map.axis(side).arrangement.order.len(),
                    );
                    self.change(side, |window| window.zoomed(factor.into(), share, items));
                }
            }
            (Gesture::DragEnd, _) => {}
            (Gesture::Reset, _) => self.reset(),
        }
    }
}

/// Over a margin, only that axis zooms. Over the cells the more crowded axis goes first, so that
/// gene names appear before any sample leaves the view.
fn zooms(map: &HeatMap, layout: &Layout, side: Side, about: [f32; 2], factor: f32) -> bool {
    if let Some(Region::Tree { side: under, .. } | Region::Margin(under, _)) = layout.region(about)
    {
        return under == side;
    }
    let [own, other] = [side, side.other()].map(|side| layout.margin(side).pitch());
    if factor > 1.0 {
        own <= other || other > 14.0 && own < 2.0 * other
    } else {
        own >= other / 2.0 || map.axis(side.other()).window.length == 1.0
    }
}
