//! The pictures on the sprite sheet, `assets/sprites.svg`.

use bevy::{asset::uuid_handle, prelude::*};

/// The window loads the sheet under this handle. Headless, it stays empty.
pub const SHEET: Handle<Image> = uuid_handle!("5d0b6f0e-7a41-4c0b-9b55-2f4f1c7e8a10");

/// A picture's body is this much of its cell wide. The rest is for glow.
const BODY_SHARE: f32 = 0.75;

/// The sheet's tintable gray is this many times darker than white.
const TINT_GAIN: f32 = 16.0;

/// The top of each row of the sheet, and the size of its cells.
const ROWS: [(f32, f32); 5] = [
    (0.0, 32.0),
    (64.0, 64.0),
    (128.0, 128.0),
    (256.0, 64.0),
    (320.0, 128.0),
];

/// A picture. Its number is its row times 16, plus its column.
#[derive(Clone, Copy)]
pub enum Art {
    Disc = 0x00,
    Square,
    Capsule,
    Triangle,
    Zigzag,
    Orb,
    Card,
    Beam,
    Shot,
    Spark,
    Soldier,
    Shieldman,
    Wall = 0x10,
    Hero,
    Villager,
    Ship,
    Drone,
    Sword,
    Champion,
    Swipe,
    Boss = 0x20,
    Ring,
    Base,
    Sigil,
    Miner = 0x30,
    MinerStriding,
    Slime,
    Jelly,
    Gem,
    Rubble,
    Halo,
    Lift = 0x40,
}

impl Art {
    /// The picture in its own colors, with a body of `size`.
    pub fn sprite(self, size: Vec2) -> Sprite {
        let (row, column) = (self as u8 / 16, self as u8 % 16);
        let (top, cell) = ROWS[usize::from(row)];
        let center = Vec2::new(f32::from(column) * cell, top) + cell / 2.0;
        let shown = match self {
            // These are laid end to end, so they leave their margins out.
            Self::Wall => Vec2::splat(BODY_SHARE),
            Self::Beam => Vec2::new(1.0, 0.5),
            _ => Vec2::ONE,
        };
        let margin = Vec2::select(
            shown.cmpeq(Vec2::ONE),
            Vec2::splat(BODY_SHARE.recip()),
            Vec2::ONE,
        );
        Sprite {
            image: SHEET,
            rect: Some(Rect::from_center_size(center, shown * cell)),
            custom_size: Some(size * margin),
            ..default()
        }
    }

    /// A gray picture in `color`.
    pub fn tinted(self, size: Vec2, color: Color) -> Sprite {
        Sprite {
            color: tint(color),
            ..self.sprite(size)
        }
    }
}

/// The [`Sprite::color`] that turns the sheet's gray into `color`, and leaves its highlights white.
pub fn tint(color: Color) -> Color {
    let color = color.to_linear();
    (color * TINT_GAIN).with_alpha(color.alpha).into()
}

pub const RED: Color = Color::srgb(1.0, 0.33, 0.36);
pub const GOLD: Color = Color::srgb(1.0, 0.76, 0.28);
pub const GREEN: Color = Color::srgb(0.33, 0.92, 0.42);
pub const CYAN: Color = Color::srgb(0.28, 0.88, 0.95);
pub const BLUE: Color = Color::srgb(0.33, 0.58, 1.0);
pub const VIOLET: Color = Color::srgb(0.68, 0.44, 1.0);
pub const PINK: Color = Color::srgb(1.0, 0.38, 0.72);
pub const BROWN: Color = Color::srgb(0.72, 0.48, 0.3);
pub const GRAY: Color = Color::srgb(0.6, 0.63, 0.74);
