//! What is written over the game: scores, keys, the message box and notices.

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Align2, Color32, FontId, vec2};

use super::{PANEL_WIDTH, egui_color, grouped, view::Backdrop};
use crate::scenes::battle::{Faction, War};
use crate::scenes::danmaku::{Boss, Health, Score};
use crate::scenes::{Scene, actors::Speech, cavern::Expedition};
use crate::{
    art,
    controls::Autopilot,
    guard::Guard,
    simulation::{Playback, TICKS_PER_SECOND},
};

const SHADE: Color32 = Color32::from_rgba_premultiplied(7, 7, 14, 215);
const SURROUND: Color32 = Color32::from_rgb(8, 8, 12);
const DIM: Color32 = Color32::from_rgb(175, 178, 200);
const MARGIN: f32 = 14.0;

#[derive(SystemParam)]
pub struct Games<'w, 's> {
    score: Option<Res<'w, Score>>,
    boss: Option<Single<'w, 's, (&'static Boss, &'static Health)>>,
    autopilot: Option<Res<'w, Autopilot>>,
    speech: Res<'w, Speech>,
    war: Res<'w, War>,
    expedition: Res<'w, Expedition>,
}

pub fn show(
    mut contexts: EguiContexts,
    scene: Res<State<Scene>>,
    games: Games,
    guard: Res<Guard>,
    playback: Res<Playback>,
    backdrop: Single<&Backdrop>,
    camera: Single<&Transform, With<Camera>>,
) -> Result {
    let context = contexts.ctx_mut()?;
    let window = context.viewport_rect();
    let [a, b] = [backdrop.0.min, backdrop.0.max].map(|corner| {
        let offset = (corner - camera.translation.xy()) / camera.scale.xy() / context.zoom_factor();
        window.center() + vec2(offset.x, -offset.y)
    });
    let world = egui::Rect::from_two_pos(a, b);
    let hud = Hud {
        painter: context.layer_painter(egui::LayerId::background()),
        area: world.intersect(window.with_max_x(window.max.x - PANEL_WIDTH)),
    };
    // Hides whatever has left the field.
    let surround = (window.size().max_elem(), SURROUND);
    hud.painter
        .rect_stroke(world, 0, surround, egui::StrokeKind::Outside);

    match **scene {
        Scene::Danmaku => hud.danmaku(&games),
        Scene::Actors => hud.actors(&games.speech),
        Scene::Battle => hud.battle(&games.war),
        Scene::Cavern => hud.cavern(&games),
    }
    if let Some(refusal) = guard.refusal {
        hud.notice(
            0.2,
            "Too much work: stopped",
            art::GOLD,
            &refusal.to_string(),
        );
    } else if playback.paused {
        hud.label(Align2::CENTER_TOP, 56.0, "Paused", 18.0, Color32::WHITE);
    }
    Ok(())
}

struct Hud {
    painter: egui::Painter,
    area: egui::Rect,
}

impl Hud {
    fn danmaku(&self, games: &Games) {
        self.keys("Arrows or WASD: move     Z: shoot     Shift: focus and pierce     X: bomb");
        let (Some(score), Some(boss)) = (&games.score, &games.boss) else {
            return;
        };
        let (boss, health) = **boss;
        let bar = self
            .area
            .shrink(MARGIN)
            .with_min_y(self.area.top() + 5.0)
            .with_max_y(self.area.top() + 9.0);
        self.painter.rect_filled(bar, 2, SHADE);
        let left = bar.with_max_x(bar.left() + bar.width() * health.share_of_spell());
        self.painter.rect_filled(left, 2, egui_color(art::PINK));

        let points = grouped(score.points);
        let (lives, bombs) = (
            "♥".repeat(score.lives as usize),
            "★".repeat(score.bombs as usize),
        );
        self.label(
            Align2::LEFT_TOP,
            4.0,
            &format!("Score {points}"),
            20.0,
            Color32::WHITE,
        );
        self.label(
            Align2::LEFT_TOP,
            35.0,
            &format!("Lives {lives}"),
            15.0,
            egui_color(art::RED),
        );
        self.label(
            Align2::LEFT_TOP,
            60.0,
            &format!("Bombs {bombs}"),
            15.0,
            egui_color(art::CYAN),
        );
        self.label(
            Align2::LEFT_TOP,
            85.0,
            &format!("Graze {}", grouped(score.grazes)),
            15.0,
            DIM,
        );
        self.label(
            Align2::RIGHT_TOP,
            4.0,
            boss.spell().name,
            20.0,
            egui_color(art::PINK),
        );
        self.invitation(games, 35.0);
        if score.lives == 0 {
            self.notice(
                0.55,
                "Game over",
                art::RED,
                &format!("{points} points. Press R to play again."),
            );
        }
    }

    fn actors(&self, speech: &Speech) {
        self.keys("Arrows or WASD: walk     Z: swing the sword, and villagers answer");
        if let Some(line) = speech.line {
            self.notice(0.84, speech.speaker, art::GOLD, line);
        }
    }

    fn battle(&self, war: &War) {
        self.keys("Z: join Blue     X: join Red     Arrows or WASD: move     Shift: swing");
        for (faction, corner) in Faction::BOTH
            .into_iter()
            .zip([Align2::LEFT_TOP, Align2::RIGHT_TOP])
        {
            let (bases, kills) = (war.bases[faction as usize], war.kills[faction as usize]);
            let text = format!(
                "{faction:?}    bases {bases}    kills {}",
                grouped(kills as usize)
            );
            self.label(corner, 0.0, &text, 18.0, egui_color(faction.color()));
        }
        if let Some(winner) = war.winner() {
            self.notice(
                0.55,
                &format!("{winner:?} wins"),
                winner.color(),
                "The next war starts soon.",
            );
        }
    }

    fn cavern(&self, games: &Games) {
        self.keys("Arrows or WASD: run     Z: jump     Down: drop     X: swing and dig");
        let expedition = &games.expedition;
        let seconds = expedition.ticks as f32 / TICKS_PER_SECOND as f32;
        let [gems, all, squashed] = [
            expedition.gems,
            expedition.gems_in_level,
            expedition.slimes_squashed,
        ]
        .map(grouped);
        let tally = format!("Gems {gems} of {all}    Squashed {squashed}    {seconds:.0} s");
        self.label(Align2::CENTER_TOP, -6.0, &tally, 16.0, Color32::WHITE);
        if expedition.hearts > 0 {
            let hearts = "♥".repeat(expedition.hearts as usize);
            self.label(Align2::LEFT_TOP, -6.0, &hearts, 16.0, egui_color(art::RED));
        }
        self.invitation(games, -6.0);
        if expedition.is_won() {
            let result = format!("It took {seconds:.1} seconds. The next try starts soon.");
            self.notice(0.3, "Every gem found", art::GOLD, &result);
        } else if expedition.is_lost() {
            self.notice(0.3, "Game over", art::RED, "The next try starts soon.");
        }
    }

    fn invitation(&self, games: &Games, drop: f32) {
        if games.autopilot.is_some() {
            let text = "Autopilot. Press a key to play";
            self.label(Align2::RIGHT_TOP, drop, text, 15.0, egui_color(art::GOLD));
        }
    }

    fn keys(&self, keys: &str) {
        self.label(
            Align2::CENTER_BOTTOM,
            6.0,
            &format!("{keys}     R: restart     P: pause"),
            13.0,
            DIM,
        );
    }

    /// Shaded text, `drop` below a corner or an edge's middle.
    fn label(&self, anchor: Align2, drop: f32, text: &str, size: f32, color: Color32) {
        let text = self
            .painter
            .layout_no_wrap(text.into(), FontId::proportional(size), color);
        let area = self.area.shrink(MARGIN).translate(vec2(0.0, drop));
        let place = anchor.align_size_within_rect(text.size(), area);
        self.painter
            .rect_filled(place.expand2(vec2(7.0, 3.0)), 4, SHADE);
        self.painter.galley(place.min, text, color);
    }

    /// A framed box, `depth` of the way down.
    fn notice(&self, depth: f32, title: &str, color: Color, body: &str) {
        let color = egui_color(color);
        let width = (self.area.width() - 4.0 * MARGIN).min(560.0);
        let title = self
            .painter
            .layout(title.into(), FontId::proportional(22.0), color, width);
        let body = self.painter.layout(
            body.into(),
            FontId::proportional(17.0),
            Color32::WHITE,
            width,
        );
        let to_body = vec2(0.0, title.size().y + 6.0);
        let size = title.size().max(to_body + body.size());
        let place = egui::Rect::from_center_size(self.area.lerp_inside([0.5, depth]), size);
        self.painter.rect(
            place.expand(MARGIN),
            8,
            SHADE,
            (1.5, color),
            egui::StrokeKind::Outside,
        );
        self.painter.galley(place.min, title, color);
        self.painter.galley(place.min + to_body, body, color);
    }
}
