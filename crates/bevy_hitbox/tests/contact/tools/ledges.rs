//! Platforms in every form, solid and one-way.

use crate::contact::*;

/// It is 64 wide, and the middle of its top is at its origin.
#[derive(Clone)]
pub struct Ledge {
    pub name: String,
    collider: Collider,
    /// Whether it has a [`OneWayCollider`].
    is_marked: bool,
}

impl Ledge {
    pub fn solid(thickness: f32) -> Vec<Self> {
        let ledge = |form: Form| Self {
            name: form.name.into(),
            collider: form.collider,
            is_marked: false,
        };
        let forms = drawing("####", thickness).forms();
        forms.into_iter().map(ledge).collect()
    }

    pub fn one_way(thickness: f32) -> Vec<Self> {
        let marked = Self::solid(thickness).into_iter().map(|ledge| Self {
            name: format!("{} that is one-way", ledge.name),
            is_marked: true,
            ..ledge
        });
        let cells = Self {
            name: "one-way cells".into(),
            collider: drawing("----", thickness).map(),
            is_marked: false,
        };
        marked.chain([cells]).collect()
    }

    pub fn spawn(&self, world: &mut World, top: Vec2) -> Entity {
        (world.spawn((self.collider.clone(), placed(top))))
            .insert_if(OneWayCollider::default(), self.is_marked)
            .id()
    }

    /// A game with only this in it, after its first pass.
    pub fn game(&self, top: Vec2) -> (Game, Entity) {
        println!("on {}", self.name);
        let mut game = Game::of([]);
        let ledge = self.spawn(&mut game, top);
        game.pass();
        (game, ledge)
    }
}

fn drawing(row: &str, thickness: f32) -> Drawing {
    Drawing::new(&[row], vec2(16.0, thickness)).moved(vec2(-32.0, -thickness))
}
