/// x to the right and y downwards, in CSS pixels.
pub type Point = [f32; 2];

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    pub left: f32,
    pub top: f32,
    pub right: f32,
    pub bottom: f32,
}

impl Rect {
    pub fn new([left, top]: Point, [width, height]: [f32; 2]) -> Self {
        Self {
            left,
            top,
            right: left + width,
            bottom: top + height,
        }
    }

    /// The rectangle with two opposite corners.
    pub fn between(a: Point, b: Point) -> Self {
        Self {
            left: a[0].min(b[0]),
            top: a[1].min(b[1]),
            right: a[0].max(b[0]),
            bottom: a[1].max(b[1]),
        }
    }

    pub fn around([x, y]: Point, radius: f32) -> Self {
        Self::new([x - radius, y - radius], [2.0 * radius; 2])
    }

    pub fn width(self) -> f32 {
        self.right - self.left
    }

    pub fn height(self) -> f32 {
        self.bottom - self.top
    }

    pub fn centre(self) -> Point {
        [
            self.left.midpoint(self.right),
            self.top.midpoint(self.bottom),
        ]
    }

    /// Smaller by `margin` on every side, or larger if it is negative.
    pub fn inset(self, margin: f32) -> Self {
        Self {
            left: self.left + margin,
            top: self.top + margin,
            right: self.right - margin,
            bottom: self.bottom - margin,
        }
    }

    pub fn moved(self, [x, y]: Point) -> Self {
        Self::new([self.left + x, self.top + y], [self.width(), self.height()])
    }

    /// The least rectangle that holds both.
    pub fn union(self, other: Self) -> Self {
        Self::between(
            [self.left.min(other.left), self.top.min(other.top)],
            [self.right.max(other.right), self.bottom.max(other.bottom)],
        )
    }

    pub fn nearest(self, [x, y]: Point) -> Point {
        [
            x.max(self.left).min(self.right),
            y.max(self.top).min(self.bottom),
        ]
    }

    pub fn contains(self, [x, y]: Point) -> bool {
        (self.left..=self.right).contains(&x) && (self.top..=self.bottom).contains(&y)
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.left < other.right
            && other.left < self.right
            && self.top < other.bottom
            && other.top < self.bottom
    }

    pub fn corners(self) -> [Point; 4] {
        [
            [self.left, self.top],
            [self.right, self.top],
            [self.right, self.bottom],
            [self.left, self.bottom],
        ]
    }

    /// The part of a segment that lies inside, if any.
    pub fn clip(self, [from, to]: [Point; 2]) -> Option<[Point; 2]> {
        if self.contains(from) && self.contains(to) {
            return Some([from, to]);
        }
        let (mut enter, mut leave) = (0.0_f32, 1.0_f32);
        for (axis, low, high) in [(0, self.left, self.right), (1, self.top, self.bottom)] {
            let run = to[axis] - from[axis];
            if run != 0.0 {
                let (a, b) = ((low - from[axis]) / run, (high - from[axis]) / run);
                (enter, leave) = (enter.max(a.min(b)), leave.min(a.max(b)));
            } else if !(low..=high).contains(&from[axis]) {
                return None;
            }
        }
        (enter <= leave).then(|| [enter, leave].map(|share| along(from, to, share)))
    }
}

pub fn along(from: Point, to: Point, share: f32) -> Point {
    [0, 1].map(|axis| from[axis] + share * (to[axis] - from[axis]))
}

pub fn distance(a: Point, b: Point) -> f32 {
    ((a[0] - b[0]).powi(2) + (a[1] - b[1]).powi(2)).sqrt()
}
