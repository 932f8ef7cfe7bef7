//! The README's bar chart, as SVG.

use hitbox_scenes::SceneKind::{Bounce, Danmaku, Horde, Needles};

use super::{Results, Run, Runs, ratio, rounded};
use crate::{
    contender::Contender::{self, *},
    options::Case,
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
struct Panel<'a> {
    task: &'static str,
    /// The fastest first.
    bars: Vec<&'a Run>,
    ours: &'a Run,
}

impl<'a> Panel<'a> {
    /// The first of `contenders` is ours. There is no panel unless it and one more were run.
    fn new(
        task: &'static str,
        runs: &'a Runs,
        case: Case,
        contenders: &[Contender],
    ) -> Option<Self> {
        let best = |&contender| runs.best(case, &[contender]);
        let ours = best(&contenders[0])?;
        let mut bars: Vec<&Run> = contenders.iter().filter_map(best).collect();
        bars.sort_by(|a, b| a.cost_ms.total_cmp(&b.cost_ms));
        (bars.len() > 1 && bars[0].cost_ms > 0.0).then_some(Self { task, bars, ours })
    }

    /// Draws below the baseline `y`, and moves it down.
    fn draw(&self, svg: &mut Vec<String>, y: &mut f64) {
        *y += 1.6 * ROW;
        let (task, case) = (self.task, self.ours.case);
        svg.push(format!(
            r#"<text x="{MARGIN}" y="{y:.0}"><tspan class="strong">{task}</tspan><tspan class="note" dx="10">{case}</tspan></text>"#
        ));
        let slowest = self.bars[self.bars.len() - 1].cost_ms;
        for run in &self.bars {
            *y += ROW;
            let (name, bar_class, text_class, factor) = if run.contender == self.ours.contender {
                (Hitbox, "ours", "strong", None)
            } else {
                (
                    run.contender,
                    "other",
                    "",
                    ratio(run.cost_ms, self.ours.cost_ms),
                )
            };
            let factor = factor.map_or(String::new(), |factor| {
                format!(r#"<tspan class="note" dx="8">{}×</tspan>"#, rounded(factor))
            });
            let length = (LONGEST_BAR * run.cost_ms / slowest).max(1.0);
            let (name_x, time_x, top) = (BARS_LEFT - 10.0, BARS_LEFT + length + 8.0, *y - 13.0);
            let time = rounded(run.cost_ms);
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
        Panel::new(task, &results.frames, case, &[Hitbox, Rapier, Avian])
    };
    let panels = [
        cost(Case::new(Bounce, 100_000)),
        cost(Case::new(Danmaku, 30_000)),
        cost(Case::new(Needles, 30_000)),
        Panel::new(
            "Rebuild and all pairs of boxes, one core",
            &results.boxes,
            Case::new(Bounce, 100_000),
            &[Quadtree, PackedSpatialIndex, Broccoli, Parry, Textbook],
        ),
        Panel::new(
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
