//! Runs the benchmark as a user does, on scenes so small that it takes a moment.

use std::{
    fs,
    path::{Path, PathBuf},
    process::{Command, Output},
};

use serde_json::Value;

fn run(flags: &str, json: &Path) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_hitbox_bench"));
    command.args(flags.split(' ')).arg("--json").arg(json);
    command.output().unwrap()
}

fn scratch(name: &str) -> PathBuf {
    let name = format!("{}-{name}", std::process::id());
    Path::new(env!("CARGO_TARGET_TMPDIR")).join(name)
}

/// The tables and the JSON of a run that must succeed.
fn results(name: &str, flags: &str) -> (String, Value) {
    let path = scratch(name);
    let output = run(flags, &path);
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    let json = serde_json::from_str(&fs::read_to_string(&path).unwrap()).unwrap();
    fs::remove_file(path).unwrap();
    (String::from_utf8(output.stdout).unwrap(), json)
}

#[test]
fn every_suite_reaches_the_tables_and_the_json() {
    let flags = "--scenes horde --sizes 40 --frames 2 --suites boxes,nearest,frames,memory,lengths \
                 --contenders quadtree,double-loop,hitbox,hitbox-serial";
    let (tables, json) = results("all.json", flags);
    for title in [
        "Boxes",
        "Nearest",
        "Whole frames",
        "Our stages",
        "Our memory",
        "Lengths",
        "Targets",
    ] {
        assert!(tables.contains(&format!("## {title}")), "{tables}");
    }
    let frames = json["frames"].as_array().unwrap().iter();
    let contenders: Vec<&Value> = frames.map(|run| &run["contender"]).collect();
    assert_eq!(contenders, ["bare", "hitbox", "hitbox-serial"]);
    assert_eq!(json["nearest"][0]["pairs"], 40);
    let last_target = json["targets"].as_array().unwrap().last().unwrap();
    assert!(
        last_target["what"]
            .as_str()
            .unwrap()
            .contains("serial events")
    );
    assert_eq!(last_target["verdict"], "met");
}

#[test]
fn a_variant_runs_beside_its_twin_or_without_it() {
    let flags = "--variants terrain --sizes 100 --frames 2";
    let (tables, json) = results("twins.json", flags);
    assert!(tables.contains("beside segments"), "{tables}");
    let run = &json["variants"][0];
    assert_eq!([&run["own"]["frames"], &run["twin"]["frames"]], [2, 2]);
    assert_eq!(run["own"]["query_results"], run["twin"]["query_results"]);
    assert!(run["ratio"]["median"].is_f64());

    let (_, json) = results("alone.json", &format!("{flags} --no-twin"));
    let run = &json["variants"][0];
    assert!(run["twin"].is_null() && run["ratio"].is_null());
}

/// The meter counts every thread of a process, so it cannot be tested beside other tests.
#[test]
fn memory_is_charged_to_those_who_use_it() {
    let flags = "--suites boxes,memory --scenes bounce --sizes 300 --frames 3 \
                 --contenders quadtree,double-loop,hitbox";
    let (_, json) = results("memory.json", flags);
    let bytes = |value: &Value| value.as_i64().unwrap();
    assert!(
        bytes(&json["boxes"][0]["peak_bytes"]) >= 300 * 16,
        "the tree holds the boxes"
    );
    assert_eq!(
        json["boxes"][1]["peak_bytes"], 0,
        "the double loop holds nothing"
    );
    let plugin = &json["memory"][0];
    let without_messages = bytes(&plugin["peak_bytes_without_messages"]);
    assert!(
        (300 * 16..bytes(&plugin["peak_bytes"])).contains(&without_messages),
        "{plugin}"
    );
    assert!(bytes(&plugin["buffer_bytes"]) >= 300 * 16, "{plugin}");
    assert_eq!(plugin["buffer_bytes_messages_off"], 0);
}

#[test]
fn the_suites_of_levels_reach_the_tables_and_the_json() {
    let flags = "--suites movers,polygons,masks --sizes 200 --frames 2 --contenders hitbox-serial";
    let (tables, json) = results("levels.json", flags);
    assert!(tables.contains("## Movers") && tables.contains("## Polygons"));
    assert_eq!(json["movers"][0]["frames"], 2);
    assert_eq!(json["polygons"][0]["points"], 200);
    assert!(tables.contains("## Masks") && json["masks"][3]["pixels"] == 200);

    let (tables, json) = results(
        "cells.json",
        "--suites tile-memory --sizes 90000 --frames 4",
    );
    assert!(tables.contains("## Tile maps"), "{tables}");
    let bytes = |name: &str| json["tile_memory"][0][name].as_i64().unwrap();
    assert!((90_000 / 8..3 * 90_000).contains(&bytes("map_bytes")));
    assert!(bytes("other_bytes") > 0);
}

#[test]
fn swarms_and_entities_find_the_same_hits_in_every_barrage_that_stops_its_shots() {
    let flags =
        "--suites swarms,swarm-memory --barrages curtain,enemies,cave --sizes 3000 --frames 2";
    let (tables, json) = results("swarms.json", flags);
    assert!(tables.contains("## Swarms: whole frames") && tables.contains("## Swarms: memory"));
    let runs = json["swarms"].as_array().unwrap();
    assert_eq!(runs.len(), 3 * 4);
    for scene in runs.chunks(4) {
        assert!(scene[0]["hits"].as_u64().unwrap() > 0, "{}", scene[0]);
        assert!(scene.iter().all(|run| run["hits"] == scene[0]["hits"]));
    }
    assert!(json["swarm_memory"][0]["peak_bytes"].as_i64().unwrap() >= 3000 * 16);
}

#[test]
fn a_horde_is_also_run_with_a_grid_and_with_each_feature() {
    let flags = "--suites swarms --barrages dense --sizes 400 --frames 2";
    let (_, json) = results("horde.json", flags);
    let runs = json["swarms"].as_array().unwrap().iter();
    let contenders: Vec<&Value> = runs.map(|run| &run["contender"]).collect();
    let expected = [
        "swarm",
        "swarm-serial",
        "hand-written",
        "swept-swarm",
        "hit-once-swarm",
        "scaled-swarm",
    ];
    assert_eq!(contenders, expected);
}

#[test]
fn a_bad_flag_or_path_is_named() {
    let narrow = "--suites frames --scenes bounce --sizes 9 --frames 1 --contenders hitbox";
    let in_a_file = Path::new(env!("CARGO_MANIFEST_PATH")).join("results.json");
    for (flags, json, cause) in [
        ("--scenes bouncy", scratch("unused"), "bouncy"),
        ("--variants chain", scratch("unused"), "chains"),
        ("--sizes 0", scratch("unused"), "--sizes"),
        (
            "--suites nearest --scenes tiles",
            scratch("unused"),
            "nothing to run",
        ),
        (narrow, in_a_file, "cannot write"),
    ] {
        let output = run(flags, &json);
        assert!(!output.status.success(), "{flags}");
        assert!(
            String::from_utf8_lossy(&output.stderr).contains(cause),
            "{flags}"
        );
    }
}

#[test]
fn the_crowds_keep_apart_alike_on_any_number_of_threads_and_have_their_targets() {
    let flags = "--suites crowds --sizes 60 --frames 2 --contenders hitbox,hitbox-serial";
    let (tables, json) = results("crowds.json", flags);
    for text in [
        "## Crowds",
        "tile level 60",
        "cost / open field 60",
        "bytes an agent",
    ] {
        assert!(tables.contains(text), "{tables}");
    }
    let runs = json["crowds"][0].as_array().unwrap();
    assert_eq!(runs.len(), 8);
    for pair in runs.chunks(2) {
        assert_eq!(pair[0]["overlaps"], pair[1]["overlaps"]);
        let overlap = pair[0]["overlaps"]["mean"].as_f64().unwrap();
        assert!(overlap > 0.0 && overlap < 0.2, "{overlap}");
    }
}
