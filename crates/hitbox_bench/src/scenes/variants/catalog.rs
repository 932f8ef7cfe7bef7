//! Every variant, with its twin and its target.

use clap::{ValueEnum, builder::PossibleValue};

use super::{
    agreement::Agreement::{self, *},
    bullets::{Kind, bullets, crowd, region_query},
    contacts,
    detail::{
        self, Ask,
        Extra::{Far, Near},
    },
    game::{Game, Side},
    hierarchy, levels, melee, outlines, piles, rays, rooms, scenery, shots, sweeps, turnover,
};
use crate::scenes::caves::LARGE_MAP;

#[derive(Clone, Copy, Debug)]
pub struct Variant {
    pub name: &'static str,
    about: &'static str,
    /// What the twin is.
    pub beside: &'static str,
    /// How many there are of whatever the scene has most of.
    pub count: usize,
    /// The target for its cost, as a multiple of the twin's.
    pub at_most: Option<f64>,
    pub agreement: Agreement,
    build: fn(&mut Game),
}

impl Variant {
    pub fn game(&self, side: Side, count: usize, seed: u64) -> Game {
        Game::new(side, count, seed, self.build)
    }

    const fn bullets(
        name: &'static str,
        at_most: f64,
        agreement: Agreement,
        build: fn(&mut Game),
    ) -> Self {
        Self {
            name,
            about: "200,000 that face where they fly, and a player",
            beside: "upright circles",
            count: 200_000,
            at_most: Some(at_most),
            agreement,
            build,
        }
    }

    const fn crowd(
        name: &'static str,
        at_most: f64,
        agreement: Agreement,
        build: fn(&mut Game),
    ) -> Self {
        Self {
            about: "30,000 that face where they fly, and all detect each other",
            count: 30_000,
            ..Self::bullets(name, at_most, agreement, build)
        }
    }

    const fn finer(name: &'static str, build: fn(&mut Game)) -> Self {
        Self {
            name,
            about: "One kind of query on a polygon, a polyline, a compound and a map, of 2,000 pieces",
            beside: "a tenth of the pieces",
            count: 2000,
            at_most: Some(15.0),
            agreement: Unrelated,
            build,
        }
    }

    /// The target leaves room for a tree that is a little deeper.
    const fn longer(name: &'static str, build: fn(&mut Game)) -> Self {
        Self {
            about: "The same, with nine tenths of the pieces far away",
            beside: "only the near tenth",
            at_most: Some(1.3),
            agreement: Same,
            ..Self::finer(name, build)
        }
    }
}

impl ValueEnum for Variant {
    fn value_variants<'a>() -> &'a [Self] {
        VARIANTS
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        let help = format!("{}; beside {}", self.about, self.beside);
        Some(PossibleValue::new(self.name).help(help))
    }
}

const VARIANTS: &[Variant] = &[
    Variant::bullets("bullets-circles", 1.3, SameButForRounding, |game| {
        bullets(game, Kind::Circles)
    }),
    Variant::bullets("bullets-rectangles", 2.0, AboutAsMany, |game| {
        bullets(game, Kind::Rectangles)
    }),
    Variant::bullets("bullets-capsules", 2.0, AboutAsMany, |game| {
        bullets(game, Kind::Capsules)
    }),
    Variant::bullets("bullets-ellipses", 2.0, AboutAsMany, |game| {
        bullets(game, Kind::Ellipses)
    }),
    Variant::bullets("bullets-hexagons", 3.0, AboutAsMany, |game| {
        bullets(game, Kind::Hexagons)
    }),
    Variant::bullets("bullets-children", 2.5, SameButForRounding, |game| {
        bullets(game, Kind::Children)
    }),
    Variant::bullets("bullets-swept", 2.5, More, |game| {
        bullets(game, Kind::Swept)
    }),
    Variant::crowd("crowd-circles", 1.2, SameButForRounding, |game| {
        crowd(game, Kind::Circles)
    }),
    Variant::crowd("crowd-rectangles", 2.0, AboutAsMany, |game| {
        crowd(game, Kind::Rectangles)
    }),
    Variant::crowd("crowd-capsules", 2.0, AboutAsMany, |game| {
        crowd(game, Kind::Capsules)
    }),
    Variant::crowd("crowd-ellipses", 4.0, AboutAsMany, |game| {
        crowd(game, Kind::Ellipses)
    }),
    Variant::crowd("crowd-hexagons", 3.5, AboutAsMany, |game| {
        crowd(game, Kind::Hexagons)
    }),
    Variant::crowd("crowd-children", 1.6, SameButForRounding, |game| {
        crowd(game, Kind::Children)
    }),
    Variant::crowd("crowd-swept", 2.0, More, |game| crowd(game, Kind::Swept)),
    Variant {
        name: "terrain",
        about: "1,000 actors, each casting a ray, on a static polyline of 10,000 points",
        beside: "segments",
        count: 10_000,
        at_most: Some(1.5),
        agreement: Same,
        build: outlines::terrain,
    },
    Variant {
        name: "slanted-walls",
        about: "20,000 balls among 16 long slanted static walls",
        beside: "upright walls",
        count: 20_000,
        at_most: Some(3.0),
        agreement: AboutAsMany,
        build: scenery::slanted_walls,
    },
    Variant {
        name: "region-query",
        about: "200,000 bullets and one region query",
        beside: "no query",
        count: 200_000,
        at_most: Some(1.3),
        agreement: Same,
        build: region_query,
    },
    Variant {
        name: "despawned-tile",
        about: "100,000 static tiles, one despawned each frame",
        beside: "none despawned",
        count: 100_000,
        at_most: Some(1.5),
        agreement: Fewer,
        build: scenery::despawned_tile,
    },
    Variant {
        name: "chains",
        about: "10,000 colliders in chains of 100 parents",
        beside: "chains of 2",
        count: 10_000,
        at_most: Some(1.5),
        agreement: SameButForRounding,
        build: hierarchy::chains,
    },
    Variant {
        name: "late-spawn",
        about: "1,000 colliders spawned after 2 million other entities",
        beside: "an empty world",
        count: 1000,
        at_most: Some(1.3),
        agreement: Same,
        build: hierarchy::late_spawn,
    },
    Variant {
        name: "rooms",
        about: "200 rooms of 110 colliders at the same coordinates, each in its own `HitSpace`",
        beside: "rooms laid apart",
        count: 22_000,
        at_most: Some(1.5),
        agreement: SameEvents,
        build: rooms::rooms,
    },
    Variant {
        name: "many-layers",
        about: "A pile of 10,000 bullets, with 200 other `HitLayers` values in use",
        beside: "20 values",
        count: 10_000,
        at_most: Some(3.0),
        agreement: Same,
        build: piles::many_layers,
    },
    Variant {
        name: "hexagon-pile",
        about: "A pile of 10,000 hexagons that all detect each other",
        beside: "a pile of circles",
        count: 10_000,
        at_most: Some(5.0),
        agreement: AboutAsMany,
        build: piles::hexagons,
    },
    Variant {
        name: "pile",
        about: "100,000 circles that move on one spot, and all detect each other",
        beside: "a tenth as many",
        count: 100_000,
        at_most: None,
        agreement: Unrelated,
        build: piles::jostling,
    },
    Variant {
        name: "swept-pile",
        about: "The same with `Swept`",
        beside: "an unswept pile",
        count: 100_000,
        at_most: None,
        agreement: Unrelated,
        build: piles::swept,
    },
    Variant {
        name: "nearest-in-pile",
        about: "2,000 calls of `nearest` at a pile of 2,000, with one `HitOrder` far away",
        beside: "no order",
        count: 2000,
        at_most: Some(1.3),
        agreement: Same,
        build: piles::nearest,
    },
    Variant {
        name: "dug-cell",
        about: "Changing one cell of a cave of 4096 × 4096, in which 10 actors roam",
        beside: "64 × 64 cells",
        count: LARGE_MAP,
        at_most: Some(2.0),
        agreement: SameButForRounding,
        build: levels::dug_cell,
    },
    Variant {
        name: "grid-rays",
        about: "10,000 rays across the halls of a tile map, over 100 cells long on average",
        beside: "a grid walk",
        count: 10_000,
        at_most: Some(2.0),
        agreement: SameButForGrazes,
        build: rays::across_halls,
    },
    Variant {
        name: "long-coast",
        about: "10,000 actors along a concave polygon of 100,000 points",
        beside: "1,000 points",
        count: 100_000,
        at_most: Some(2.0),
        agreement: AboutAsMany,
        build: levels::long_coast,
    },
    Variant {
        name: "turnover",
        about: "Bounce 100,000, with one in a thousand despawned and spawned in each frame",
        beside: "no spawning",
        count: 100_000,
        at_most: None,
        agreement: Same,
        build: turnover::bounce,
    },
    Variant {
        name: "hit-order",
        about: "Bounce 100,000, with a `HitOrder` on every collider, in a random order",
        beside: "no order",
        count: 100_000,
        at_most: Some(1.2),
        agreement: Same,
        build: melee::ordered,
    },
    Variant {
        name: "hit-once",
        about: "100,000 shots with `HitOnce` that pierce 20,000 monsters",
        beside: "no `HitOnce`",
        count: 100_000,
        at_most: Some(1.5),
        agreement: Fewer,
        build: |game| melee::piercing_shots(game, 0),
    },
    Variant {
        name: "hit-once-late",
        about: "The same after three seconds of flight, at 60 frames a second",
        beside: "no `HitOnce`",
        count: 100_000,
        at_most: Some(1.5),
        agreement: Fewer,
        build: |game| melee::piercing_shots(game, 180),
    },
    Variant {
        name: "turning-swords",
        about: "1,000 swords with `Swept::turning()` among 30,000 actors",
        beside: "unswept swords",
        count: 30_000,
        at_most: Some(3.0),
        agreement: More,
        build: melee::turning_swords,
    },
    Variant {
        name: "grid-sight",
        about: "10,000 lines of sight, up to 12 cells long, in the tunnels of a tile map",
        beside: "a grid walk",
        count: 10_000,
        at_most: Some(3.0),
        agreement: SameButForGrazes,
        build: rays::lines_of_sight,
    },
    Variant {
        name: "bouncing-shots",
        about: "30,000 small shots that bounce in the tunnels of a tile map",
        beside: "a look at the cells",
        count: 30_000,
        at_most: Some(3.0),
        agreement: SameButForCorners,
        build: shots::bouncing,
    },
    Variant {
        name: "short-casts",
        about: "30,000 casts of a small circle, up to half a cell long, over empty cells",
        beside: "a look at the cells",
        count: 30_000,
        at_most: Some(3.0),
        agreement: Same,
        build: shots::short_casts,
    },
    Variant {
        name: "short-rays",
        about: "30,000 rays, up to half a cell long, over empty cells",
        beside: "a look at the cells",
        count: 30_000,
        at_most: Some(3.0),
        agreement: Same,
        build: shots::short_rays,
    },
    Variant {
        name: "swept-outlines",
        about: "200 swept concave outlines of 100 corners, which move 2 in a frame",
        beside: "unswept outlines",
        count: 200,
        at_most: Some(5.0),
        agreement: More,
        build: sweeps::outlines,
    },
    Variant {
        name: "shifted-sweeps",
        about: "3,000 swept circles that all detect each other, and are all shifted by 5,000",
        beside: "unshifted ones",
        count: 3000,
        at_most: Some(3.0),
        agreement: SameButForRounding,
        build: sweeps::shifted,
    },
    Variant {
        name: "buried-bullet",
        about: "One swept bullet inside the rock of a map of 1024 × 1024",
        beside: "64 × 64 cells",
        count: 1024 * 1024,
        at_most: Some(1.5),
        agreement: Same,
        build: sweeps::buried_bullet,
    },
    Variant {
        name: "wheel-in-housing",
        about: "A wheel of 1,000 corners with `Swept::turning()`, 5 away from its housing",
        beside: "100 corners",
        count: 1000,
        at_most: Some(15.0),
        agreement: Same,
        build: sweeps::wheel_in_housing,
    },
    Variant {
        name: "deep-contact",
        about: "One contact of two jagged polygons of 3,200 corners",
        beside: "320 corners",
        count: 3200,
        at_most: Some(15.0),
        agreement: Unrelated,
        build: contacts::deep_in_a_polygon,
    },
    Variant {
        name: "round-ellipse",
        about: "100 contacts of a round ellipse and a circle on one spot",
        beside: "1 apart",
        count: 100,
        at_most: Some(2.0),
        agreement: Unrelated,
        build: contacts::round_ellipse,
    },
    Variant {
        name: "polyline-overlaps",
        about: "`Collider::overlaps` of two polylines of 4,000 points side by side",
        beside: "a pass",
        count: 4000,
        at_most: Some(2.0),
        agreement: Unrelated,
        build: contacts::polylines_side_by_side,
    },
    Variant {
        name: "lone-lasers",
        about: "100 polylines of 128 points that change in every frame, with nothing near",
        beside: "unchanged ones",
        count: 100,
        at_most: Some(2.0),
        agreement: Same,
        build: outlines::lone_lasers,
    },
    Variant::finer("finer-overlaps", |game| {
        detail::ground(game, Near, Ask::Overlaps)
    }),
    Variant::finer("finer-contacts", |game| {
        detail::ground(game, Near, Ask::Contacts)
    }),
    Variant::finer("finer-parts", |game| detail::ground(game, Near, Ask::Parts)),
    Variant::finer("finer-nearest", |game| {
        detail::ground(game, Near, Ask::Nearest)
    }),
    Variant::finer("finer-rays", |game| detail::ground(game, Near, Ask::Rays)),
    Variant::finer("finer-casts", |game| detail::ground(game, Near, Ask::Casts)),
    Variant::finer("finer-moves", |game| detail::ground(game, Near, Ask::Moves)),
    Variant::longer("longer-overlaps", |game| {
        detail::ground(game, Far, Ask::Overlaps)
    }),
    Variant::longer("longer-contacts", |game| {
        detail::ground(game, Far, Ask::Contacts)
    }),
    Variant::longer("longer-parts", |game| detail::ground(game, Far, Ask::Parts)),
    Variant::longer("longer-nearest", |game| {
        detail::ground(game, Far, Ask::Nearest)
    }),
    Variant::longer("longer-rays", |game| detail::ground(game, Far, Ask::Rays)),
    Variant::longer("longer-casts", |game| detail::ground(game, Far, Ask::Casts)),
    Variant::longer("longer-moves", |game| detail::ground(game, Far, Ask::Moves)),
    Variant {
        name: "two-polylines",
        about: "Two polylines of 1,000 points side by side, and 100 balls",
        beside: "segments",
        count: 1000,
        at_most: None,
        agreement: Same,
        build: outlines::two_polylines,
    },
    Variant {
        name: "large-polygon",
        about: "10,000 balls on a convex polygon of 1,000 corners",
        beside: "16 corners",
        count: 10_000,
        at_most: None,
        agreement: AboutAsMany,
        build: outlines::large_polygon,
    },
    Variant {
        name: "lasers-over-tiles",
        about: "100 turning lasers over 100,000 static tiles",
        beside: "moving squares",
        count: 100_000,
        at_most: None,
        agreement: AboutAsMany,
        build: scenery::lasers_over_tiles,
    },
    Variant {
        name: "lasers-over-points",
        about: "100 turning lasers over 100,000 moving points",
        beside: "moving circles",
        count: 100_000,
        at_most: None,
        agreement: SameButForRounding,
        build: scenery::lasers_over_points,
    },
    Variant {
        name: "zero-scale-pile",
        about: "10,000 capsules at scale 0 on one spot",
        beside: "a pile of circles",
        count: 10_000,
        at_most: None,
        agreement: Unrelated,
        build: piles::zero_scale,
    },
    Variant {
        name: "swept-volley",
        about: "10,000 swept shots that fly side by side at 500 a pass",
        beside: "a pile of circles",
        count: 10_000,
        at_most: None,
        agreement: Unrelated,
        build: piles::swept_volley,
    },
    Variant {
        name: "swept-block",
        about: "The same in a square of 100 × 100, where each path crosses most others' boxes",
        beside: "a pile of circles",
        count: 10_000,
        at_most: None,
        agreement: Unrelated,
        build: piles::swept_block,
    },
];
