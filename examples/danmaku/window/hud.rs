//! What is written over the game: scores, keys, the message box and notices.

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Align2, Color32, vec2};

use super::overlay::{Icon, Overlay};
use super::{egui_rect, grouped, keyboard, layout::Layout, view::Backdrop};
use crate::scenes::battle::{Faction, MAX_TICKS, Outcome, REINFORCED_TICKS, Unit, War};
use crate::scenes::danmaku::{Boss, Health, Score};
use crate::scenes::{Player, Scene, actors::Speech, cavern::Expedition};
use crate::simulation::{Playback, TICKS_PER_SECOND};
use crate::{art, controls::Autopilot, guard::Guard};

const SURROUND: Color32 = Color32::from_rgb(8, 8, 12);
const DIM: Color = Color::srgb_u8(175, 178, 200);

#[derive(SystemParam)]
pub struct Games<'w, 's> {
    score: Option<Res<'w, Score>>,
    boss: Option<Single<'w, 's, (&'static Boss, &'static Health)>>,
    autopilot: Option<Res<'w, Autopilot>>,
    speech: Res<'w, Speech>,
    war: Res<'w, War>,
    champion: Option<Single<'w, 's, (&'static Unit, &'static Faction), With<Player>>>,
    expedition: Res<'w, Expedition>,
}

pub fn show(
    mut contexts: EguiContexts,
    scene: Res<State<Scene>>,
    games: Games,
    (guard, playback): (Res<Guard>, Res<Playback>),
    layout: Res<Layout>,
    backdrop: Single<&Backdrop>,
    camera: Single<&Transform, With<Camera>>,
) -> Result {
    let context = contexts.ctx_mut()?;
    let viewport = context.viewport_rect();
    let [a, b] = [backdrop.0.min, backdrop.0.max].map(|corner| {
        let offset = (corner - camera.translation.xy()) / camera.scale.xy() / layout.zoom;
        viewport.center() + vec2(offset.x, -offset.y)
    });
    let world = egui::Rect::from_two_pos(a, b);
    let painter = context.layer_painter(egui::LayerId::background());
    // Hides whatever has left the field.
    let surround = (viewport.size().max_elem(), SURROUND);
    painter.rect_stroke(world, 0, surround, egui::StrokeKind::Outside);

    let mut overlay = Overlay::new(painter, world.intersect(egui_rect(layout.game)));
    if layout.is_roomy() {
        let keys = keyboard::keys(**scene).collect::<Vec<_>>().join("     ");
        overlay.label(Align2::CENTER_BOTTOM, &keys, 13.0, DIM);
    }
    match **scene {
        Scene::Danmaku => games.danmaku(&mut overlay),
        Scene::Actors => games.actors(&overlay),
        Scene::Battle => games.battle(&mut overlay),
        Scene::Cavern => games.cavern(&mut overlay),
    }
    if let Some(refusal) = guard.refusal {
        overlay.notice(
            0.3,
            "Too much work: stopped",
            art::GOLD,
            &refusal.to_string(),
        );
    } else if playback.paused {
        overlay.label(Align2::CENTER_TOP, "Paused", 18.0, Color::WHITE);
    }
    Ok(())
}

impl Games<'_, '_> {
    fn danmaku(&self, overlay: &mut Overlay) {
        let (Some(score), Some(boss)) = (&self.score, &self.boss) else {
            return;
        };
        let (boss, health) = **boss;
        overlay.gauge(health.share_of_spell(), art::PINK);

        let (left, points) = (Align2::LEFT_TOP, grouped(score.points));
        let lives = vec![Icon::Heart; score.lives as usize];
        let bombs = vec![Icon::Star; score.bombs as usize];
        overlay.label(left, &format!("Score {points}"), 20.0, Color::WHITE);
        overlay.label_with_icons(left, "Lives ", 15.0, art::RED, &lives);
        overlay.label_with_icons(left, "Bombs ", 15.0, art::CYAN, &bombs);
        overlay.label(left, &format!("Graze {}", grouped(score.grazes)), 15.0, DIM);
        overlay.label(Align2::RIGHT_TOP, boss.spell().name, 20.0, art::PINK);
        self.invitation(overlay);
        if score.lives == 0 {
            let result = format!("{points} points. Press R to play again.");
            overlay.notice(0.55, "Game over", art::RED, &result);
        }
    }

    fn actors(&self, overlay: &Overlay) {
        if let Some(line) = self.speech.line {
            overlay.notice(0.92, self.speech.speaker, art::GOLD, line);
        }
    }

    fn battle(&self, overlay: &mut Overlay) {
        let (war, corners) = (&self.war, [Align2::LEFT_TOP, Align2::RIGHT_TOP]);
        for (faction, corner) in Faction::BOTH.into_iter().zip(corners) {
            let [bases, units, kills] =
                [war.bases, war.units, war.kills].map(|it| grouped(it[faction as usize] as usize));
            let text = format!("{faction:?}    bases {bases}    units {units}    kills {kills}");
            overlay.label(corner, &text, 18.0, faction.color());
        }
        if let Some((champion, faction)) = self.champion.as_deref() {
            overlay.gauge(champion.share_of_health(), faction.color());
            let text = format!("Champion's health {}", grouped(champion.health as usize));
            overlay.label(corners[**faction as usize], &text, 15.0, Color::WHITE);
        }
        let (title, color) = match war.outcome {
            Some(Outcome::Won(winner)) => (format!("{winner:?} wins"), winner.color()),
            Some(Outcome::Draw) => (String::from("A draw"), art::GOLD),
            None => {
                let (what, end) = match war.has_reinforcements() {
                    true => ("The fallen return for", REINFORCED_TICKS),
                    false => ("No reinforcements. The larger army wins in", MAX_TICKS),
                };
                let seconds = end.saturating_sub(war.ticks).div_ceil(TICKS_PER_SECOND);
                overlay.label(
                    Align2::CENTER_BOTTOM,
                    &format!("{what} {seconds} s"),
                    15.0,
                    art::GOLD,
                );
                return;
            }
        };
        overlay.notice(0.55, &title, color, "The next war starts soon.");
    }

    fn cavern(&self, overlay: &mut Overlay) {
        let expedition = &self.expedition;
        let seconds = expedition.ticks as f32 / TICKS_PER_SECOND as f32;
        let [gems, all, squashed] = [
            expedition.gems,
            expedition.gems_in_level,
            expedition.slimes_squashed,
        ]
        .map(grouped);
        if expedition.hearts > 0 {
            let hearts = vec![Icon::Heart; expedition.hearts as usize];
            overlay.label_with_icons(Align2::LEFT_TOP, "", 16.0, art::RED, &hearts);
        }
        let tally = format!("Gems {gems} of {all}    Squashed {squashed}    {seconds:.0} s");
        overlay.label(Align2::CENTER_TOP, &tally, 16.0, Color::WHITE);
        self.invitation(overlay);
        if expedition.is_won() {
            let result = format!("It took {seconds:.1} seconds. The next try starts soon.");
            overlay.notice(0.3, "Every gem found", art::GOLD, &result);
        } else if expedition.is_lost() {
            overlay.notice(0.3, "Game over", art::RED, "The next try starts soon.");
        }
    }

    fn invitation(&self, overlay: &mut Overlay) {
        if self.autopilot.is_some() {
            let text = "Autopilot. Press a key to play";
            overlay.label(Align2::RIGHT_TOP, text, 15.0, art::GOLD);
        }
    }
}
