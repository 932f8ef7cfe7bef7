//! What a game would write for itself.

use hitbox_broadphase::Aabb;
use hitbox_scenes::{ACTOR_WIDTH, Actor};

use super::{
    geometry::{field, level_for, overlap},
    textbook::TextbookQuadtree,
};
use crate::{
    contender::Contender,
    measure::race::settings::{Entry, Series, Setting},
    pair::Pair,
};

pub fn entries<'a>(actors: &[Actor]) -> [Entry<'a>; 2] {
    let field = field(actors);
    let levels = (0..=TextbookQuadtree::MAX_LEVEL).map(|level| {
        Setting::new(format!("level {level}"), move || {
            let mut tree = TextbookQuadtree::new(field, level);
            move |boxes, pairs| tree.find_pairs(boxes, pairs)
        })
    });
    let guess = level_for(2.0 * ACTOR_WIDTH, field);
    [
        Entry::new(Contender::DoubleLoop, [Setting::new("", || double_loop)]),
        Entry::new(Contender::Textbook, [Series::new(levels, guess)]),
    ]
}

pub fn double_loop(boxes: &[Aabb], pairs: &mut Vec<Pair>) {
    for (later, a) in boxes.iter().enumerate() {
        for (earlier, b) in boxes[..later].iter().enumerate() {
            if overlap(a, b) {
                pairs.push([earlier as u32, later as u32]);
            }
        }
    }
}
