//! A study as one HTML page that needs no other file and runs no script. `maud` escapes every name.

mod maps;
mod times;

use maud::{DOCTYPE, Markup, PreEscaped, html};
use teem_crowd::spec::{self, Choice, Model};

use crate::figures::Statistics;
use crate::{Run, Study};

/// The content security policy. The page may load nothing, whatever it came to hold.
const POLICY: &str = "default-src 'none'; img-src data:; style-src 'unsafe-inline'";

/// What it takes to repeat a study.
pub struct Provenance {
    /// The scene's name.
    pub title: String,
    /// The scene's own description.
    pub description: Option<String>,
    /// The scene's text, with the command line's changes.
    pub scene: String,
    /// The other files that were read.
    pub inputs: Vec<Input>,
    /// The device that ran it.
    pub device: String,
    /// The time step, in seconds.
    pub dt: f64,
    /// The warnings of every run, each listed once.
    pub warnings: Vec<String>,
}

/// A file that a scene names.
pub struct Input {
    /// Its path, as the scene gives it.
    pub path: String,
    /// Its size, in bytes.
    pub bytes: usize,
    /// The 64-bit XXH3 hash of its content.
    pub hash: u64,
}

/// Writes up the crowds of one scene. Each study must have seen a run.
pub fn page(studies: &[Study], provenance: &Provenance) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (provenance.title) ": a crowd study" }
                style { (PreEscaped(include_str!("style.css"))) }
            }
            body { main {
                header {
                    p.kicker { "Crowd study" }
                    h1 { (provenance.title) }
                    @if let Some(description) = &provenance.description { p.note { (description) } }
                }
                @for warning in &provenance.warnings { p.alert { (warning) } }
                @for study in studies {
                    @if studies.len() > 1 { h2.crowd { (study.name) } }
                    (headline(study))
                    (maps::paths(study))
                    (times::evacuation(study))
                    (times::exits(study))
                    (times::lines(study))
                    (maps::density(study))
                    (maps::speeds(study))
                    (maps::stuck(study))
                }
                (inputs(studies, provenance))
                footer {
                    "Teem is not a certified life-safety tool. These figures come from a model of calm adults who know "
                    "the way; they do not replace the judgment of a fire-safety engineer."
                }
            } }
        }
    };
    page.into_string()
}

fn headline(study: &Study) -> Markup {
    let runs = &study.runs;
    let time = Statistics::of(runs.iter().filter_map(Run::evacuation_time));
    let failed = runs.iter().filter(|run| run.evacuation_time().is_none()).count();
    let most = |count: fn(&Run) -> usize| runs.iter().map(count).max().unwrap_or(0);
    let (left, stuck) = (most(Run::left_behind), most(|run| run.stuck.len()));
    html! {
        div.figures {
            div { "People" b { (with_commas(study.site.count() as usize)) } small { "in " (pluralized(study.site.groups.len(), "group")) } }
            div.bad[failed > 0] {
                "Evacuation time"
                @match time {
                    Some(time) if failed == 0 => {
                        b { (format!("{:.1} s", time.mean)) }
                        @if runs.len() > 1 {
                            small { (format!("mean of {} runs, {:.1} to {:.1} s", runs.len(), time.least, time.most)) }
                        } @else { small { "in one run" } }
                    }
                    _ => { b { "Incomplete" } small { "not everyone arrived in " (failed) " of " (pluralized(runs.len(), "run")) } }
                }
            }
            div { "Highest density" b { (format!("{:.1} /m²", study.peak_density())) } small { "in the first run" } }
            div.bad[left > 0] {
                "Left inside" b { (with_commas(left)) }
                small { "the most in any run" @if left > 0 { "; " (with_commas(stuck)) " stuck" } }
            }
        }
    }
}

fn inputs(studies: &[Study], provenance: &Provenance) -> Markup {
    let seeds: Vec<String> =
        studies.iter().take(1).flat_map(|study| &study.runs).map(|run| run.seed.to_string()).collect();
    let files = provenance.inputs.iter().map(|Input { path, bytes, hash }| {
        [html! { (path) }, html! { (with_commas(*bytes)) }, html! { code { (format!("{hash:016x}")) } }]
    });
    html! {
        section {
            h2 { "Inputs" }
            dl {
                dt { "Version" } dd { "Teem " (env!("CARGO_PKG_VERSION")) }
                dt { "Seeds" } dd { (seeds.join(", ")) }
                dt { "Step" } dd { (provenance.dt as f32) " s" }
                dt { "Run on" } dd { (provenance.device) }
                @for study in studies {
                    dt { "Model" } dd { (model(study)) }
                }
            }
            @for study in studies { (groups(study)) }
            @if !provenance.inputs.is_empty() { (table(["File", "Bytes", "XXH3"], files)) }
            details { summary { "The scene" } pre { (provenance.scene) } }
        }
    }
}

/// The table of groups, including the defaults that the scene leaves unsaid.
fn groups(study: &Study) -> Markup {
    let spread = |spread: spec::Spread| match spread {
        spec::Spread::Exactly(value) => html! { (value) },
        spec::Spread::Uniform([low, high]) => html! { (low) " to " (high) },
        spec::Spread::Moments { mean, sd, shape } => {
            html! { (mean) small { " ± " (sd) @if shape == spec::Shape::LogNormal { ", log-normal" } } }
        }
    };
    let rows = study.site.groups.iter().zip(study.spec.groups.values()).map(|(group, keys)| {
        let choice = match (group.exits.len(), keys.choice) {
            (0, _) => "none".to_owned(),
            (1, _) => study.site.exits[group.exits[0]].name.clone(),
            (count, Choice::Nearest) => format!("the nearest of {count}"),
            (count, Choice::Quickest) => format!("the quickest of {count}"),
        };
        let [speed, radius, reaction] = [keys.speed, keys.radius, keys.reaction_time].map(spread);
        [
            html! { (group.name) },
            html! { (with_commas(group.ids.len())) },
            speed,
            radius,
            reaction,
            html! { (choice) },
        ]
    });
    table(["Group", "People", "Speed (m/s)", "Radius (m)", "Reaction time (s)", "Exit"], rows)
}

fn model(study: &Study) -> String {
    let text = match study.spec.chosen_model() {
        Model::Pedestrian => {
            format!("pedestrian, with the {:?} preset", study.spec.pedestrian.preset)
        }
        Model::Weiss => {
            "weiss, which is made for animation and empties rooms much faster than people do".into()
        }
    };
    text.to_lowercase()
}

fn table<const N: usize>(head: [&str; N], rows: impl IntoIterator<Item = [Markup; N]>) -> Markup {
    html! {
        div.scroll { table {
            thead { tr { @for name in head { th { (name) } } } }
            tbody { @for row in rows { tr { @for cell in row { td { (cell) } } } } }
        } }
    }
}

fn swatch(color: &str) -> Markup {
    html! { span.swatch style={ "background: " (color) } {} }
}

/// The mean, with the standard deviation if there are several.
fn mean(values: impl IntoIterator<Item = f64>, decimals: usize) -> Markup {
    html! {
        @match Statistics::of(values) {
            None => "–",
            Some(Statistics { mean, deviation, .. }) => {
                (format!("{mean:.decimals$}"))
                @if deviation > 1e-9 { small { (format!(" ± {deviation:.decimals$}")) } }
            }
        }
    }
}

/// Formats a number with commas between the thousands.
fn with_commas(number: usize) -> String {
    if number < 1000 {
        number.to_string()
    } else {
        format!("{},{:03}", with_commas(number / 1000), number % 1000)
    }
}

fn pluralized(number: usize, noun: &str) -> String {
    format!("{} {noun}{}", with_commas(number), if number == 1 { "" } else { "s" })
}
