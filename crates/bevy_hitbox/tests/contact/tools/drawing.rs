//! One area, and every way to write it as a collider.

use crate::contact::models::clearance::Solid;
use crate::contact::models::maps::{cells, random_rows, shape_of};
use crate::contact::*;

/// How far the other cells of a larger map are from the area, in cells.
const MARGIN: u32 = 61;

/// An area of whole cells (`#`) and halves (`/`, `L`, `7` and `F`), as in [`tiles`].
#[derive(Clone, Debug)]
pub struct Drawing {
    pub rows: Vec<String>,
    pub cell: Vec2,
    /// Where its lower left corner is.
    pub corner: Vec2,
}

/// One way to write an area.
#[derive(Clone)]
pub struct Form {
    pub name: &'static str,
    pub collider: Collider,
}

impl Drawing {
    pub fn new(rows: &[impl AsRef<str>], cell: Vec2) -> Self {
        Self {
            rows: rows.iter().map(|row| row.as_ref().into()).collect(),
            cell,
            corner: Vec2::ZERO,
        }
    }

    /// A centered rectangle, with a seam along each axis.
    pub fn block(width: f32, height: f32) -> Self {
        Self::new(&["##", "##"], vec2(width, height) / 2.0).centered()
    }

    /// A centered area of up to 4 × 4 cells of 4. Many are rectangles, convex, or have a hole.
    pub fn random(rng: &mut Rng) -> Self {
        let extent = uvec2(rng.u32(2..=4), rng.u32(2..=4));
        let drawn = |rows: &[&str]| rows.iter().map(|&row| row.to_owned()).collect();
        let mut rows: Vec<String> = match rng.u8(..10) {
            0..3 => random_rows(rng, extent, 1.0, "#"),
            3 => drawn(&["/#L", "##F"]),
            4 => drawn(&["####", "#..#", "#.##", "###."]),
            5..8 => random_rows(rng, extent, 0.7, "#"),
            _ => random_rows(rng, extent, 0.8, "####/L7F"),
        };
        if cells(&rows).next().is_none() {
            rows[0].replace_range(..1, "#");
        }
        Self::new(&rows, Vec2::splat(4.0)).centered()
    }

    pub fn centered(self) -> Self {
        let corner = self.extent().as_vec2() * self.cell / -2.0;
        Self { corner, ..self }
    }

    pub fn moved(self, by: Vec2) -> Self {
        let corner = self.corner + by;
        Self { corner, ..self }
    }

    pub fn scaled(&self, unit: f32) -> Self {
        Self {
            rows: self.rows.clone(),
            cell: self.cell * unit,
            corner: self.corner * unit,
        }
    }

    pub fn extent(&self) -> UVec2 {
        uvec2(self.rows[0].len() as u32, self.rows.len() as u32)
    }

    pub fn map(&self) -> Collider {
        tiles(&self.rows, self.cell).with_offset(self.corner)
    }

    /// Every form that can hold the area, the simplest first.
    pub fn forms(&self) -> Vec<Form> {
        let rings = self.rings();
        let polygon = |rings: Vec<Vec<IVec2>>| {
            let mut rings = rings.iter().map(|ring| self.points(ring));
            Collider::polygon_with_holes(rings.next().unwrap(), rings).unwrap()
        };
        let corners: Option<Vec<_>> =
            (rings.as_ref()).map(|rings| rings.iter().map(|ring| corners_of(ring)).collect());
        let outline = (corners.as_ref()).filter(|rings| rings.len() == 1);
        let convex =
            outline.and_then(|rings| Collider::convex_polygon(self.points(&rings[0])).ok());
        let is_full = self.rows.concat().chars().all(|sign| sign == '#');
        let forms = [
            (
                "a rectangle",
                is_full.then(|| self.rectangle(IVec2::ZERO, self.extent().as_ivec2())),
            ),
            ("a convex polygon", convex),
            ("a polygon", corners.map(polygon)),
            ("a polygon with points in line", rings.map(polygon)),
            ("a compound of cells", Some(compound(self.cell_shapes()))),
            ("a compound of triangles", Some(self.triangles())),
            ("a compound that overlaps", Some(self.overlapping_parts())),
            ("tiles", Some(self.map())),
            ("a part of a larger map", Some(self.larger_map())),
        ];
        let form =
            |(name, collider): (_, Option<_>)| collider.map(|collider| Form { name, collider });
        forms.into_iter().filter_map(form).collect()
    }

    /// A game for each form, and one with a collider for each cell, in which the mover must find no
    /// seams either.
    pub fn levels(&self, pose: Transform) -> impl Iterator<Item = Game> + use<> {
        let forms = self.forms().into_iter();
        let whole = forms.map(|form| (form.name, vec![form.collider]));
        let levels = whole.chain([("separate cells", self.cell_shapes())]);
        levels.map(move |(name, colliders)| {
            println!("as {name}, at {} {}", pose.translation, pose.rotation);
            Game::of(colliders.into_iter().map(|collider| (collider, pose)))
        })
    }

    /// The cells, for an oracle.
    pub fn solids(&self) -> Vec<Solid> {
        let solid =
            |piece: Vec<IVec2>| Solid::new(self.points(&piece).iter().map(|at| at.as_dvec2()), 0.0);
        self.pieces().map(solid).collect()
    }

    fn points(&self, on_grid: &[IVec2]) -> Vec<Vec2> {
        let point = |at: &IVec2| self.corner + at.as_vec2() * self.cell;
        on_grid.iter().map(point).collect()
    }

    /// The corners of each cell's shape on the grid, counterclockwise.
    fn pieces(&self) -> impl Iterator<Item = Vec<IVec2>> {
        cells(&self.rows).map(|(cell, sign)| {
            let square = [IVec2::ZERO, IVec2::X, IVec2::ONE, IVec2::Y];
            let mut corners = square.map(|step| cell.as_ivec2() + step).to_vec();
            if let Some(missing) = "7FL/".find(sign) {
                corners.remove(missing);
            }
            corners
        })
    }

    /// The outline and then the holes, unless there are islands or a ring touches another.
    fn rings(&self) -> Option<Vec<Vec<IVec2>>> {
        let all: Vec<_> = self.pieces().flat_map(|piece| edges_of(&piece)).collect();
        let mut edges = all.clone();
        edges.retain(|&(start, end)| !all.contains(&(end, start)));
        let forks = |at: IVec2| edges.iter().filter(|edge| edge.0 == at).count() > 1;
        if edges.iter().any(|edge| forks(edge.0)) {
            return None;
        }
        let mut rings = Vec::new();
        while let Some(&(mut at, _)) = edges.first() {
            let mut ring = Vec::new();
            while let Some(next) = edges.iter().position(|edge| edge.0 == at) {
                ring.push(at);
                at = edges.swap_remove(next).1;
            }
            rings.push(ring);
        }
        let area =
            |ring: &Vec<IVec2>| -> i32 { edges_of(ring).iter().map(|(a, b)| a.perp_dot(*b)).sum() };
        rings.sort_by_key(|ring| -area(ring));
        rings[1..]
            .iter()
            .all(|ring| area(ring) < 0)
            .then_some(rings)
    }

    fn rectangle(&self, first: IVec2, extent: IVec2) -> Collider {
        let size = extent.as_vec2() * self.cell;
        let center = self.points(&[first])[0] + size / 2.0;
        Collider::rectangle(size.x, size.y).with_offset(center)
    }

    fn cell_shapes(&self) -> Vec<Collider> {
        let shape = |piece: Vec<IVec2>| match piece.len() {
            4 => self.rectangle(piece[0], IVec2::ONE),
            _ => Collider::convex_polygon(self.points(&piece)).unwrap(),
        };
        self.pieces().map(shape).collect()
    }

    /// Each whole cell has a slanted seam.
    fn triangles(&self) -> Collider {
        let fan = |piece: Vec<IVec2>| {
            (2..piece.len()).map(move |last| [piece[0], piece[last - 1], piece[last]])
        };
        let triangle = |at: [IVec2; 3]| Collider::convex_polygon(self.points(&at)).unwrap();
        compound(self.pieces().flat_map(fan).map(triangle))
    }

    /// The cells in reverse, and a bar over every two whole cells that lie side by side.
    fn overlapping_parts(&self) -> Collider {
        let whole = cells(&self.rows).filter(|&(_, sign)| sign == '#');
        let whole: Vec<_> = whole.map(|(cell, _)| cell.as_ivec2()).collect();
        let bars = (whole.iter())
            .filter(|&&cell| whole.contains(&(cell + IVec2::X)))
            .map(|&cell| self.rectangle(cell, ivec2(2, 1)));
        compound(bars.chain(self.cell_shapes().into_iter().rev()))
    }

    /// The margin puts the area across the lines at which a map may be cut into chunks.
    fn larger_map(&self) -> Collider {
        let extent = self.extent() + 2 * MARGIN;
        let mut map = HitTileMap::new(extent, self.cell);
        for (cell, sign) in cells(&self.rows) {
            let tile = match sign {
                '#' => HitTile::Solid,
                _ => map.add_shape(shape_of(sign, self.cell)).unwrap(),
            };
            map.set(cell + MARGIN, tile);
        }
        for far in [UVec2::ZERO, extent - 1] {
            map.set(far, HitTile::Solid);
        }
        Collider::tiles(map).with_offset(self.corner - self.cell * MARGIN as f32)
    }
}

/// A compound of shapes that their own offsets place.
pub fn compound(parts: impl IntoIterator<Item = Collider>) -> Collider {
    Collider::compound(parts.into_iter().map(|part| (Isometry2d::IDENTITY, part)))
}

fn edges_of(ring: &[IVec2]) -> Vec<(IVec2, IVec2)> {
    let ends = ring.iter().cycle().skip(1);
    ring.iter().copied().zip(ends.copied()).collect()
}

/// A ring less its points in line.
fn corners_of(ring: &[IVec2]) -> Vec<IVec2> {
    let at = |index: usize| ring[index % ring.len()];
    let bends =
        |&index: &usize| (at(index) - at(index - 1)).perp_dot(at(index + 1) - at(index)) != 0;
    (1..=ring.len()).filter(bends).map(at).collect()
}
