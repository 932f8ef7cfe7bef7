//! What the game has said of each layer, and of the values of an IntGrid.

use core::fmt;

use bevy::prelude::*;
use bevy_hitbox::{Collider, HitLayers};

/// A layer by its name, in any letter case, or only some values of an IntGrid layer.
///
/// Write it as `"Walls"`, or as `("Terrain", [1, 3])`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LdtkCells {
    layer: String,
    values: Option<Vec<i32>>,
}

impl From<&str> for LdtkCells {
    fn from(layer: &str) -> Self {
        let (layer, values) = (layer.into(), None);
        Self { layer, values }
    }
}

impl<Values: IntoIterator<Item = i32>> From<(&str, Values)> for LdtkCells {
    fn from((layer, values): (&str, Values)) -> Self {
        let (layer, values) = (layer.into(), Some(values.into_iter().collect()));
        Self { layer, values }
    }
}

impl fmt::Display for LdtkCells {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:?}", self.layer)?;
        (self.values.iter()).try_for_each(|values| write!(formatter, " with the values {values:?}"))
    }
}

impl LdtkCells {
    pub(crate) fn are_in(&self, layer: &str) -> bool {
        self.layer.trim().eq_ignore_ascii_case(layer)
    }

    /// Tiles and entities have no value.
    pub(crate) fn include(&self, value: Option<i32>) -> bool {
        (self.values.as_ref()).is_none_or(|own| value.is_some_and(|value| own.contains(&value)))
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Surface {
    Solid,
    OneWay,
    Shaped(Collider),
}

#[derive(Clone, Debug)]
pub(crate) struct Rule {
    pub cells: LdtkCells,
    pub surface: Surface,
    pub hit_layers: HitLayers,
}

#[derive(Resource, Clone, Debug, Default)]
pub(crate) struct Rules(pub Vec<Rule>);

impl Rules {
    /// The last one that names the value, or else the last that names the whole layer.
    pub fn of(&self, layer: &str, value: Option<i32>) -> Option<&Rule> {
        let fitting =
            (self.0.iter()).filter(|it| it.cells.are_in(layer) && it.cells.include(value));
        fitting.max_by_key(|it| it.cells.values.is_some())
    }
}
