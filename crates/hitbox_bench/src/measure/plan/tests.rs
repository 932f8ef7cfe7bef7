use super::*;
use crate::measure::options::options;

fn plan(flags: &str) -> Vec<String> {
    options(flags).plan().iter().map(Job::to_string).collect()
}

#[test]
fn flags_narrow_the_plan() {
    assert_eq!(
        plan("--suites frames,nearest --scenes tiles,horde --sizes 50"),
        ["nearest: horde 50", "frames: tiles 50", "frames: horde 50"]
    );
    assert_eq!(
        plan("--scenes mixed --contenders hitbox-serial"),
        ["frames: mixed 100,000"]
    );
}

#[test]
fn variants_and_scenes_do_not_choose_each_other() {
    assert_eq!(
        plan("--variants chains,terrain"),
        ["variants: chains 10,000", "variants: terrain 10,000"]
    );
    assert_eq!(
        plan("--suites frames,variants --scenes tiles --variants chains --sizes 50"),
        ["frames: tiles 50", "variants: chains 50"]
    );
    let variants = |flags| {
        plan(flags)
            .iter()
            .filter(|job| job.starts_with("variants"))
            .count()
    };
    let all = Variant::value_variants().len();
    let flags = [
        "",
        "--suites variants --sizes 50",
        "--sizes 50",
        "--scenes tiles",
    ];
    assert_eq!(flags.map(variants), [all, all, 0, 0]);
}

#[test]
fn a_choice_that_leaves_nothing_is_refused() {
    let refusal = options("--suites nearest --scenes bounce").validate();
    assert!(refusal.unwrap_err().contains("nothing to run"));
}

#[test]
fn hopeless_contenders_run_only_on_request() {
    let case = Case::new(SceneKind::Bounce, 100_000);
    assert!(!options("").enters(Contender::DoubleLoop, case));
    assert!(options("--slow").enters(Contender::DoubleLoop, case));
}

#[test]
fn the_suites_of_levels_run_by_default_or_by_name() {
    assert_eq!(plan("--suites movers"), ["movers: 10,000"]);
    assert_eq!(
        plan("--suites polygons,tile-memory --sizes 500"),
        ["tile memory: 500", "polygons: 500"]
    );
    let has_movers = |flags| plan(flags).iter().any(|job| job.starts_with("movers"));
    let narrowed = ["--sizes 50", "--scenes tiles", "--variants chains"];
    assert!(has_movers("") && has_movers("--contenders avian"));
    assert_eq!(narrowed.map(has_movers), [false; 3]);
}

#[test]
fn the_suites_of_swarms_run_by_default_or_by_name() {
    assert_eq!(
        plan("--contenders swarm --barrages cave"),
        ["swarms: cave 200,000", "swarm memory: cave 200,000"]
    );
    assert_eq!(
        plan("--suites swarms --barrages curtain,enemies --sizes 50"),
        ["swarms: curtain 50", "swarms: enemies 50"]
    );
    let has_swarms = |flags| plan(flags).iter().any(|job| job.starts_with("swarm"));
    assert_eq!(["", "--sizes 50"].map(has_swarms), [true, false]);
}
