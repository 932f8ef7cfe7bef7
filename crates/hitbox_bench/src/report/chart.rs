//! The README's bar chart, as SVG.

use hitbox_scenes::SceneKind::{Bounce, Danmaku, Horde, Needles};

use super::{
    format::{ratio, rounded},
    swarms,
};
use crate::{
    contender::Contender::{self, *},
    measure::{results::Results, run::Runs},
    scenes::case::Case,
};

const WIDTH: f64 = 760.0;
const MARGIN: f64 = 20.0;
const BARS_LEFT: f64 = 180.0;
const LONGEST_BAR: f64 = 420.0;
const ROW: f64 = 23.0;

/// Each palette brings its own background, so the chart is legible on a page of either kind.
const STYLE: &str = "
text { font: 14px 'Segoe UI', Helvetica, Arial, sans-serif; fill: #1f2328 }
.card { fill: #ffffff; stroke: #d1d9e0 }
.note { fill: #59636e }
.strong { font-weight: 600 }
.ours { fill: #e8590c }
.other { fill: #8c959f }
@media (prefers-color-scheme: dark) {
  text { fill: #f0f6fc }
  .card { fill: #0d1117; stroke: #3d444d }
  .note { fill: #9198a1 }
  .ours { fill: #ff8a3d }
  .other { fill: #656c76 }
}
";

/// One case, on a linear scale of its own.
struct Panel {
    task: &'static str,
    case: String,
    /// The fastest first.
    bars: Vec<Bar>,
    /// What the others are compared with.
    ours: Bar,
}

#[derive(Clone, PartialEq)]
struct Bar {
    name: String,
    ms: f64,
}

impl Panel {
    /// There is no panel unless some other was run.
    fn new(
        (task, case): (&'static str, String),
        ours: Bar,
        others: impl Iterator<Item = Bar>,
    ) -> Option<Self> {
        let mut bars: Vec<Bar> = [ours.clone()].into_iter().chain(others).collect();
        bars.sort_by(|a, b| a.ms.total_cmp(&b.ms));
        (bars.len() > 1 && bars[0].ms > 0.0).then_some(Self {
            task,
            case,
            bars,
            ours,
        })
    }

    /// The first of `contenders` is ours.
    fn of_race(
        task: &'static str,
        runs: &Runs,
        case: Case,
        contenders: &[Contender],
    ) -> Option<Self> {
        let bar = |name: Contender, contender| {
            let (name, ms) = (name.to_string(), runs.best(case, &[contender])?.cost_ms);
            Some(Bar { name, ms })
        };
        let others = contenders[1..]
            .iter()
            .filter_map(|&other| bar(other, other));
        Self::new(
            (task, case.to_string()),
            bar(Hitbox, contenders[0])?,
            others,
        )
    }

    fn of_swarm(results: &Results) -> Option<Self> {
        let bar = |name: &str, contender| {
            let ms = swarms::find(results, swarms::MILLION, contender)?
                .frame_ms
                .median;
            let name = format!("{Hitbox}, {name}");
            Some(Bar { name, ms })
        };
        let title = (
            "A whole frame of bullets, moving included",
            swarms::MILLION.to_string(),
        );
        Self::new(
            title,
            bar("swarm", Swarm)?,
            bar("entities", Hitbox).into_iter(),
        )
    }

    /// Draws below the baseline `y`, and moves it down.
    fn draw(&self, svg: &mut Vec<String>, y: &mut f64) {
        *y += 1.6 * ROW;
        let (task, case) = (self.task, &self.case);
        svg.push(format!(
            r#"<text x="{MARGIN}" y="{y:.0}"><tspan class="strong">{task}</tspan><tspan class="note" dx="10">{case}</tspan></text>"#
        ));
        let slowest = self.bars[self.bars.len() - 1].ms;
        for bar @ Bar { name, ms } in &self.bars {
            *y += ROW;
            let (bar_class, text_class, factor) = if *bar == self.ours {
                ("ours", "strong", None)
            } else {
                ("other", "", ratio(*ms, self.ours.ms))
            };
            let factor = factor.map_or(String::new(), |factor| {
                format!(r#"<tspan class="note" dx="8">{}×</tspan>"#, rounded(factor))
            });
            let length = (LONGEST_BAR * ms / slowest).max(1.0);
            let (name_x, time_x, top) = (BARS_LEFT - 10.0, BARS_LEFT + length + 8.0, *y - 13.0);
            let time = rounded(*ms);
            svg.extend([
                format!(r#"<text class="{text_class}" x="{name_x}" y="{y:.0}" text-anchor="end">{name}</text>"#),
                format!(r#"<rect class="{bar_class}" x="{BARS_LEFT}" y="{top:.0}" width="{length:.1}" height="16"/>"#),
                format!(r#"<text class="{text_class}" x="{time_x:.1}" y="{y:.0}">{time} ms{factor}</text>"#),
            ]);
        }
    }
}

/// Draws those of the chart's cases that were run, if any.
pub fn draw(results: &Results) -> Option<String> {
    let cost = |case| {
        let task = "Time added to a Bevy frame, events included";
        Panel::of_race(task, &results.frames, case, &[Hitbox, Rapier, Avian])
    };
    let panels = [
        cost(Case::new(Bounce, 100_000)),
        cost(Case::new(Danmaku, 30_000)),
        cost(Case::new(Needles, 30_000)),
        Panel::of_swarm(results),
        Panel::of_race(
            "Rebuild and all pairs of boxes, one core",
            &results.boxes,
            Case::new(Bounce, 100_000),
            &[Quadtree, PackedSpatialIndex, Broccoli, Parry, Textbook],
        ),
        Panel::of_race(
            "Rebuild and everyone's nearest enemy, one core",
            &results.nearest,
            Case::new(Horde, 100_000),
            &[Quadtree, Kiddo],
        ),
    ];
    let (mut body, mut y) = (Vec::new(), 0.0);
    for panel in panels.iter().flatten() {
        panel.draw(&mut body, &mut y);
    }
    if body.is_empty() {
        return None;
    }

    let machine = &results.machine;
    let processor = machine.processor.replace('&', "&amp;").replace('<', "&lt;");
    let (cores, instruction_set) = (machine.cores, &machine.instruction_set);
    let note_y = (y + 1.6 * ROW).round();
    let height = note_y + MARGIN;
    let (card_width, card_height, body) = (WIDTH - 1.0, height - 1.0, body.join("\n"));
    Some(format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" viewBox="0 0 {WIDTH} {height}" role="img">
<title>Milliseconds a frame: bevy_hitbox beside other libraries</title>
<style>{STYLE}</style>
<rect class="card" x="0.5" y="0.5" width="{card_width}" height="{card_height}" rx="8"/>
{body}
<text class="note" x="{MARGIN}" y="{note_y}">Median frame; shorter is better. {processor}, {cores} cores, {instruction_set}.</text>
</svg>
"#
    ))
}
