//! The sections on when people arrived and passed.

use maud::{Markup, html};

use super::{mean, swatch, table, with_commas};
use crate::chart::{Chart, GRAY, Mark, Series, color};
use crate::figures::flow;
use crate::{Run, Study};

/// The most corners in one curve, and the most runs that are drawn.
const CORNERS: usize = 200;
const CURVES: usize = 30;

pub(super) fn evacuation(study: &Study) -> Markup {
    let curve = |(index, run): (usize, &Run)| {
        let mut times = run.arrivals.concat();
        times.sort_by(f64::total_cmp);
        let left = run.left_behind();
        let points = cumulative(&times).map(|[time, count]| [time, (times.len() + left) as f64 - count]);
        let points = points.chain((left > 0).then_some([run.end, left as f64]));
        match index {
            0 => Series::new(format!("seed {}", run.seed), color(0), Mark::Line, points),
            _ => Series::new(if index == 1 { "other seeds" } else { "" }, GRAY, Mark::Hairline, points),
        }
    };
    let series = study.runs.iter().enumerate().take(CURVES).rev().map(curve).collect();
    let rows = study.runs.iter().map(|run| {
        let [arrived, stuck, unfinished, standing] =
            [run.arrived(), run.stuck.len(), run.unfinished, run.standing]
                .map(|count| html! { (with_commas(count)) });
        [html! { (run.seed) }, mean(run.last_arrival(), 1), arrived, stuck, unfinished, standing]
    });
    let times: Vec<f64> = study.runs.iter().filter_map(Run::evacuation_time).collect();
    html! {
        section {
            h2 { "Evacuation time" }
            p.note {
                "From the start until the last person arrives. Each seed draws other places, speeds and reaction times. "
                @if times.len() > 1 {
                    "The mean and standard deviation of the " (times.len()) " complete runs are " (mean(times, 1)) " s."
                } @else if study.runs.len() == 1 {
                    "One run cannot show the spread; ask for more with " code { "--runs" } "."
                }
            }
            div.pair {
                (Chart { x_label: "time (s)", y_label: "people yet to arrive", series }.svg())
                (table(["Seed", "Last arrival (s)", "Arrived", "Stuck", "Still walking", "Standing"], rows))
            }
        }
    }
}

pub(super) fn exits(study: &Study) -> Markup {
    let has_others = study.runs.iter().any(|run| !run.arrivals[study.site.exits.len()].is_empty());
    let names: Vec<&str> =
        study.site.exits.iter().map(|exit| &*exit.name).chain(has_others.then_some("at goals")).collect();
    html! {
        section {
            h2 { "Exits" }
            p.note { "The chart shows the first run. The table gives means and standard deviations over all runs." }
            (passages(study, "Exit", &names, |run| &run.arrivals))
        }
    }
}

pub(super) fn lines(study: &Study) -> Markup {
    let names: Vec<&str> = study.site.lines.iter().map(|line| &*line.name).collect();
    html! {
        section {
            h2 { "Flow at measurement lines" }
            @if names.is_empty() {
                p.note { "The scene has none. Add one to the crowd's table, as in " code { "lines.door = \"LINESTRING (0 0, 1 0)\"" } "." }
            } @else {
                p.note { "Each person counts once, when they first cross. Flow is taken from the 10th to the 90th percentile of those times." }
                (passages(study, "Line", &names, |run| &run.crossings))
            }
        }
    }
}

/// A chart and a table of when people passed some places.
fn passages(study: &Study, kind: &str, names: &[&str], times: fn(&Run) -> &Vec<Vec<f64>>) -> Markup {
    let curves = times(&study.runs[0]).iter().take(names.len()).enumerate();
    // The table is its legend. Where colors repeat, dashes tell curves apart.
    let series = curves.map(|(index, times)| {
        Series::new(
            "",
            color(index),
            if index / 10 % 2 == 0 { Mark::Line } else { Mark::Dashes },
            cumulative(times),
        )
    });
    let rows = names.iter().enumerate().map(|(index, name)| {
        let all = || study.runs.iter().map(move |run| &times(run)[index]);
        [
            html! { (swatch(color(index))) (name) @if index / 10 % 2 == 1 { small { " dashed" } } },
            mean(all().map(|times| times.len() as f64), 0),
            mean(all().filter_map(|times| times.first().copied()), 1),
            mean(all().filter_map(|times| times.last().copied()), 1),
            mean(all().filter_map(|times| flow(times)), 2),
        ]
    });
    html! {
        div.pair {
            (Chart { x_label: "time (s)", y_label: "people so far", series: series.collect() }.svg())
            (table([kind, "People", "First (s)", "Last (s)", "Flow (1/s)"], rows))
        }
    }
}

/// The points of a curve of how many of these sorted times have passed, thinned to about `CORNERS`.
fn cumulative(times: &[f64]) -> impl Iterator<Item = [f64; 2]> {
    let every = times.len().div_ceil(CORNERS);
    let corners =
        times.iter().enumerate().filter(move |(index, _)| index % every == 0 || index + 1 == times.len());
    let before = [[0.0, 0.0]].into_iter().chain(times.first().map(|first| [*first, 0.0]));
    before.chain(corners.map(|(index, time)| [*time, (index + 1) as f64]))
}
