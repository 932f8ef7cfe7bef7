//! Small projects, made from that of the example.

use serde_json::{Value, json};

/// It has the entity layer `Route`, and then the IntGrid `Terrain`.
pub const ROOM: &str = include_str!("../../../../assets/levels/room.ldtk");

/// Levels of 3 × 2 cells, with a digit for each cell of `Terrain`.
pub fn project(levels: &[[&str; 2]]) -> Value {
    let mut project: Value = serde_json::from_str(ROOM).unwrap();
    project["levels"] = json!(vec![&project["levels"][0]; levels.len()]);
    for (number, rows) in levels.iter().enumerate() {
        let level = &mut project["levels"][number];
        level["iid"] = json!(format!("level {number}"));
        (level["pxWid"], level["pxHei"]) = (json!(48), json!(32));
        level["layerInstances"][0]["entityInstances"] = json!([]);
        let layer = terrain(&mut project, number);
        (layer["__cWid"], layer["__cHei"]) = (json!(3), json!(2));
        layer["intGridCsv"] = rows.concat().chars().map(|it| it.to_digit(10)).collect();
    }
    project
}

pub fn terrain(project: &mut Value, level: usize) -> &mut Value {
    &mut project["levels"][level]["layerInstances"][1]
}

pub fn tile(x: i32, y: i32) -> Value {
    json!({ "px": [x, y], "src": [0, 0], "f": 0, "t": 0, "d": [0], "a": 1 })
}
