use clap::ValueEnum;
use hitbox_broadphase::Aabb;
use hitbox_scenes::{Scene, SceneKind};

use super::{baselines::double_loop, geometry::field, textbook::TextbookQuadtree, *};
use crate::{
    contender::Contender,
    measure::{
        options::options,
        race::{
            Checker,
            settings::{Entry, Setting},
            turn::aabb,
        },
    },
    pair::Pair,
};

#[test]
fn the_textbook_quadtree_finds_what_a_double_loop_finds() {
    for &kind in SceneKind::value_variants() {
        let scene = Scene::new(kind, 400, 3);
        let boxes: Vec<Aabb> = scene.actors().iter().map(aabb).collect();
        let mut expected = Vec::new();
        double_loop(&boxes, &mut expected);
        expected.sort_unstable();
        assert!(!expected.is_empty());
        for level in [0, 1, 3, 6, TextbookQuadtree::MAX_LEVEL] {
            let mut found = Vec::new();
            TextbookQuadtree::new(field(scene.actors()), level).find_pairs(&boxes, &mut found);
            (SamePairs.normalize(&boxes, Contender::Textbook, &mut found)).unwrap();
            assert_eq!(found, expected, "{kind} at level {level}");
        }
    }
}

/// Races a double loop against one whose answers are tampered with.
fn race_against(tamper: fn(&mut Vec<Pair>)) -> Result<Vec<Run>, String> {
    let suspect = Setting::new("", move || {
        move |boxes, pairs| {
            double_loop(boxes, pairs);
            tamper(pairs);
        }
    });
    let entries = vec![
        Entry::new(Contender::DoubleLoop, [Setting::new("", || double_loop)]),
        Entry::new(Contender::Textbook, [suspect]),
    ];
    let case = Case::new(SceneKind::Bounce, 30);
    race(case, entries, &SamePairs, &options("--frames 1"))
}

#[test]
fn the_order_of_pairs_does_not_matter() {
    let runs = race_against(|pairs| pairs.as_flattened_mut().reverse()).unwrap();
    assert!(runs[0].pairs > 0);
    assert_eq!(runs[0].pairs, runs[1].pairs);
}

#[test]
fn a_lost_repeated_or_invented_pair_fails_the_race() {
    let error = |tamper| race_against(tamper).unwrap_err();
    assert!(error(|pairs| _ = pairs.pop()).contains("disagrees"));
    assert!(error(|pairs| pairs.push(pairs[0])).contains("twice"));
    assert!(error(|pairs| *pairs = vec![[0, 1]]).contains("do not overlap"));
}

#[test]
fn only_a_peer_may_report_boxes_that_touch() {
    let boxes = [0.0, 1.0, 2.5].map(|x| Aabb {
        min: [x, 0.0],
        max: [x + 1.0, 1.0],
    });
    let normalized = |by, pair| {
        let mut answer = vec![pair];
        SamePairs
            .normalize(&boxes, by, &mut answer)
            .map(|()| answer)
    };
    assert_eq!(normalized(Contender::Parry, [0, 1]), Ok(Vec::new()));
    assert!(normalized(Contender::Parry, [1, 2]).is_err());
    assert!(normalized(Contender::Quadtree, [0, 1]).is_err());
}
