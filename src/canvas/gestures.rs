use heatweave_figures::{Frame, Point};
use web_sys::{KeyboardEvent, MouseEvent, PointerEvent, WheelEvent};

/// A press that moves less than this, in pixels, is a click.
const SLOP: f32 = 4.0;
const KEY_STEP: f32 = 60.0;
const KEY_ZOOM: f32 = 1.5;
/// Less than the width of a cluster's band, so that no step passes over it.
const POINTER_STEP: f32 = 10.0;

/// What the user means, whether by mouse, touch or keyboard.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Gesture {
    /// `adds` is true with Shift held.
    Click {
        at: Point,
        adds: bool,
    },
    /// One step of a drag that began at `start`. On its first step, `from` is `start`.
    Drag {
        start: Point,
        from: Point,
        to: Point,
        adds: bool,
    },
    DragEnd,
    /// Moves the content.
    Pan(Point),
    Zoom {
        about: Point,
        factor: f32,
    },
    Reset,
}

/// The pointers that are down on a canvas.
#[derive(Default)]
pub struct Pointers {
    down: Vec<(i32, Point)>,
    start: Point,
    has_moved: bool,
}

impl Pointers {
    pub fn point(event: &MouseEvent) -> Point {
        [event.offset_x() as f32, event.offset_y() as f32]
    }

    pub fn is_pressed(&self) -> bool {
        !self.down.is_empty()
    }

    pub fn press(&mut self, event: &PointerEvent) {
        self.has_moved = self.is_pressed();
        self.start = Self::point(event);
        self.down.push((event.pointer_id(), self.start));
    }

    /// One finger only pans, unless `finger_drags`: a swipe is far more often meant to scroll.
    pub fn travel(&mut self, event: &PointerEvent, finger_drags: bool) -> Vec<Gesture> {
        let Some(index) = self
            .down
            .iter()
            .position(|(id, _)| *id == event.pointer_id())
        else {
            return Vec::new();
        };
        let (from, to) = (self.down[index].1, Self::point(event));
        let apart = |a: Point, b: Point| (a[0] - b[0]).hypot(a[1] - b[1]);
        self.has_moved |= apart(self.start, to) > SLOP;
        if !self.has_moved {
            return Vec::new();
        }
        self.down[index].1 = to;
        if self.down.len() == 1 && event.pointer_type() == "touch" && !finger_drags {
            return vec![Gesture::Pan([0, 1].map(|axis| to[axis] - from[axis]))];
        }
        if self.down.len() == 1 {
            return vec![Gesture::Drag {
                start: self.start,
                from,
                to,
                adds: event.shift_key(),
            }];
        }
        let other = self.down[usize::from(index == 0)].1;
        let about = [0, 1].map(|axis| to[axis].midpoint(other[axis]));
        let factor = apart(to, other).max(SLOP) / apart(from, other).max(SLOP);
        vec![
            Gesture::Pan([0, 1].map(|axis| (to[axis] - from[axis]) / 2.0)),
            Gesture::Zoom { about, factor },
        ]
    }

    pub fn release(&mut self, event: &PointerEvent) -> Option<Gesture> {
        let was_pressed = self.is_pressed();
        self.down.retain(|(id, _)| *id != event.pointer_id());
        let is_click = was_pressed && !self.has_moved && event.type_() == "pointerup";
        match is_click {
            true => Some(Gesture::Click {
                at: self.start,
                adds: event.shift_key(),
            }),
            false => was_pressed.then_some(Gesture::DragEnd),
        }
    }
}

impl Gesture {
    pub fn of_wheel(event: &WheelEvent) -> Self {
        let unit = if event.delta_mode() == WheelEvent::DOM_DELTA_PIXEL {
            1.0
        } else {
            16.0
        };
        let [across, down] = [event.delta_x(), event.delta_y()].map(|delta| unit * delta as f32);
        if across.abs() > down.abs() {
            return Self::Pan([-across, 0.0]);
        }
        // A pinch on a touchpad arrives as small steps with Control held.
        let speed = if event.ctrl_key() { 0.01 } else { 0.003 };
        Self::Zoom {
            about: Pointers::point(event),
            factor: (-down * speed).clamp(-0.7, 0.7).exp(),
        }
    }

    pub fn zoom_step(frame: Frame, inwards: bool) -> Self {
        Self::Zoom {
            about: frame.area().centre(),
            factor: if inwards { KEY_ZOOM } else { 1.0 / KEY_ZOOM },
        }
    }

    pub fn of_key(event: &KeyboardEvent, frame: Frame) -> Option<Self> {
        if event.ctrl_key() || event.meta_key() || event.alt_key() {
            return None;
        }
        if let Some(way) = arrow(event) {
            return Some(Self::Pan(way.map(|along| -KEY_STEP * along)));
        }
        Some(match event.key().as_str() {
            "+" | "=" => Self::zoom_step(frame, true),
            "-" => Self::zoom_step(frame, false),
            "0" | "Escape" => Self::Reset,
            _ => return None,
        })
    }
}

fn arrow(event: &KeyboardEvent) -> Option<Point> {
    Some(match event.key().as_str() {
        "ArrowLeft" => [-1.0, 0.0],
        "ArrowRight" => [1.0, 0.0],
        "ArrowUp" => [0.0, -1.0],
        "ArrowDown" => [0.0, 1.0],
        _ => return None,
    })
}

/// A pointer worked by keys, so that whatever a mouse can do to a figure, a keyboard can.
#[derive(Clone, Copy)]
pub struct KeyPointer {
    pub at: Point,
    /// Where it took hold, while it drags.
    pub start: Option<Point>,
}

impl KeyPointer {
    pub const OFFER: &str = "Enter shows a pointer.";
    pub const KEYS: &str =
        "Arrows move, finely with Shift. Enter clicks. Space takes hold and lets go. Escape ends.";

    /// The pointer after a key, and what that does. None if the key is not one of its own.
    pub fn after_key(
        before: Option<Self>,
        event: &KeyboardEvent,
        frame: Frame,
    ) -> Option<(Option<Self>, Option<Gesture>)> {
        let (key, is_shifted) = (event.key(), event.shift_key());
        let Some(Self { at, start }) = before else {
            let first = Self {
                at: frame.area().centre(),
                start: None,
            };
            return (key == "Enter").then_some((Some(first), None));
        };
        Some(match &*key {
            "Escape" => (None, None),
            "Enter" => (
                before,
                Some(Gesture::Click {
                    at,
                    adds: is_shifted,
                }),
            ),
            " " => (
                Some(Self {
                    at,
                    start: start.xor(Some(at)),
                }),
                start.map(|_| Gesture::DragEnd),
            ),
            _ => {
                let (way, size) = (arrow(event)?, [frame.width, frame.height]);
                let step = if is_shifted { 1.0 } else { POINTER_STEP };
                let to = [0, 1].map(|axis| (at[axis] + step * way[axis]).min(size[axis]).max(0.0));
                let drag = start.map(|start| Gesture::Drag {
                    start,
                    from: at,
                    to,
                    adds: false,
                });
                (Some(Self { at: to, start }), drag)
            }
        })
    }
}
