//! The sections on where people walked, crowded and got stuck.

use base64::Engine;
use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder};
use maud::{Markup, html};
use teem_crowd::{Outcome, PersonResult};

use super::{pluralized, swatch, table, with_commas};
use crate::Study;
use crate::chart::{Chart, INK, Mark, Series, color};
use crate::density::{SMOOTHING, SPAN, SQUARE};
use crate::figures::weidmann;
use crate::level::Level;
use crate::map::{ALARM, PlanMap};

/// The map's color at each whole number of people a square meter. Each is darker than the last.
const HEAT: [[u8; 3]; 7] = [
    [255, 255, 255],
    [253, 236, 170],
    [252, 186, 92],
    [240, 118, 58],
    [204, 50, 66],
    [136, 24, 96],
    [56, 16, 82],
];

const LINE: &str = "#8355c7";

/// The most stuck people who are listed.
const LISTED: usize = 500;

pub(super) fn paths(study: &Study) -> Markup {
    let site = &study.site;
    let color = |group| study.spec.group_color(group).to_hex();
    let draw = |number: usize, map: &mut PlanMap| {
        for (index, group) in site.groups.iter().enumerate() {
            for (_, stretches) in study.paths.range(group.ids.clone()) {
                let here = stretches.iter().filter(|(level, _)| *level == number).map(|(_, path)| path);
                map.lines(here, &color(index), 1.0, if study.paths.len() > 100 { 0.35 } else { 0.6 });
                let start = stretches.first().filter(|(level, _)| *level == number);
                map.dots(start.map(|(_, path)| path[0]), &color(index), 4.0);
            }
        }
    };
    html! {
        section {
            h2 { "Plan and paths" }
            p.note {
                @if study.paths.len() == site.count() as usize { "Where everyone" }
                @else { "Where " (with_commas(study.paths.len())) " of the people" }
                " started and walked in the first run."
            }
            div.keys {
                @for (index, group) in site.groups.iter().enumerate() {
                    span { (swatch(&color(index))) (group.name) " " small { (with_commas(group.ids.len())) } }
                }
            }
            (level_maps(study, draw))
        }
    }
}

pub(super) fn density(study: &Study) -> Markup {
    let draw = |number: usize, map: &mut PlanMap| {
        let peaks = &study.runs[0].peaks[number];
        map.picture(peaks.rect, &heat_picture(&peaks.densities, peaks.columns), &study.levels[number].area);
    };
    let stops = HEAT.map(|[red, green, blue]| format!("rgb({red} {green} {blue})")).join(", ");
    html! {
        section {
            h2 { "Density" }
            p.note {
                "The most people a square meter at each place in the first run, as a mean over " (SPAN) " s, smoothed over "
                (SMOOTHING) " m. Walking is free below 0.5, and a shuffle above 3."
            }
            div.ramp {
                i style={ "background: linear-gradient(to right, " (stops) ")" } {}
                div { @for density in 0..HEAT.len() { small { (density) } } }
            }
            (level_maps(study, draw))
        }
    }
}

pub(super) fn speeds(study: &Study) -> Markup {
    let curve = (1..=108).map(|step| f64::from(step) / 20.0).map(|density| [density, weidmann(density)]);
    let series = vec![
        Series::new("samples", "#6f9be0", Mark::Scatter, study.samples.kept.iter().copied()),
        Series::new("their mean", color(0), Mark::Line, study.speeds()),
        Series::new("Weidmann", INK, Mark::Dashes, curve),
    ];
    let rows = study.speeds().into_iter().map(|[density, speed]| {
        [density, speed, weidmann(density)].map(|value| html! { (format!("{value:.2}")) })
    });
    html! {
        section {
            h2 { "Speed against density" }
            p.note {
                "Each sample is a square of " (SQUARE) " m during " (SPAN) " s of a run, on the level, among people who have set off. "
                "Weidmann's curve sums up measurements of steady one-way walking, so a queue at a door lies below it."
            }
            div.pair {
                (Chart { x_label: "density (1/m²)", y_label: "speed (m/s)", series }.svg())
                (table(["Density (1/m²)", "Speed (m/s)", "Weidmann (m/s)"], rows))
            }
        }
    }
}

pub(super) fn stuck(study: &Study) -> Markup {
    let all = || {
        study.runs.iter().flat_map(|run| run.stuck.iter().map(move |(id, result)| (run.seed, *id, result)))
    };
    let level = |result: &PersonResult| Level::find(&study.levels, result.position[2]);
    let draw = |number: usize, map: &mut PlanMap| {
        let here = all().filter(|(.., result)| level(result) == number).take(20 * LISTED);
        map.dots(here.map(|(.., result)| (result.position[0], result.position[1]).into()), ALARM, 7.0);
    };
    let rows = all().take(LISTED).map(|(seed, id, result)| {
        let since = if let Outcome::Stuck { since } = result.outcome { since } else { 0.0 };
        let [x, y, z] = result.position.map(|value| html! { (format!("{value:.2}")) });
        [
            html! { (study.site.groups[result.group].name) },
            html! { (id) },
            html! { (seed) },
            x,
            y,
            z,
            html! { (format!("{since:.0}")) },
        ]
    });
    let count = all().count();
    html! {
        section {
            h2 { "Who got stuck" }
            p.note {
                @if count == 0 { "Nobody, in any run. " } @else { (pluralized(count, "case")) " in all runs. " }
                "Someone is stuck who comes no nearer to the end of their way for " (study.spec.patience) " s."
                @if count > LISTED { " The first " (LISTED) " are listed." }
            }
            @if count > 0 {
                (level_maps(study, draw))
                (table(["Group", "Id", "Seed", "x (m)", "y (m)", "z (m)", "Since (s)"], rows))
            }
        }
    }
}

/// A map of each level, with what `draw` puts on its floor.
fn level_maps(study: &Study, draw: impl Fn(usize, &mut PlanMap)) -> Markup {
    let level_map = |number: usize, level: &Level| {
        let mut map = PlanMap::new(level.bounds);
        map.floor(&level.area);
        draw(number, &mut map);
        level.draw_features(&study.site, &mut map);
        for line in study.site.lines.iter().filter(|line| level.holds(line)) {
            map.lines(&line.lines, LINE, 2.5, 1.0);
            map.label(&line.name, &line.lines, LINE);
        }
        map.svg()
    };
    html! {
        @for (number, level) in study.levels.iter().enumerate() {
            @if study.levels.len() > 1 { h3 { (level.name) " " small { "from " (level.elevation) " m" } } }
            (level_map(number, level))
        }
    }
}

/// Encodes the densities as a PNG heat map in a `data:` URL.
fn heat_picture(densities: &[f64], columns: usize) -> String {
    let heat = |density: &f64| {
        let step = density.clamp(0.0, HEAT.len() as f64 - 1.001);
        let (below, above) = (HEAT[step as usize].map(f64::from), HEAT[step as usize + 1].map(f64::from));
        [0, 1, 2]
            .map(|channel| (below[channel] + step.fract() * (above[channel] - below[channel])).round() as u8)
    };
    let (pixels, mut png): (Vec<u8>, _) =
        (densities.rchunks(columns).flatten().flat_map(heat).collect(), Vec::new());
    PngEncoder::new(&mut png)
        .write_image(&pixels, columns as u32, (densities.len() / columns) as u32, ExtendedColorType::Rgb8)
        .expect("a grid has cells, and memory takes any write");
    format!("data:image/png;base64,{}", base64::engine::general_purpose::STANDARD.encode(png))
}
