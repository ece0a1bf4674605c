//! The table of figures and their targets, and the plots beside it.

use std::path::Path;

use rayon::prelude::*;
use teem::Scene;
use teem_study::chart::Chart;
use teem_study::figures::Statistics;

use crate::trial::{Entry, Trial};

pub struct Findings {
    pub seeds: u64,
    /// Whether the model was fitted to the case that is being added.
    pub is_fitted: bool,
    rows: Vec<(String, Option<bool>)>,
    /// Each with its file's name.
    charts: Vec<(&'static str, Chart)>,
}

/// What a figure should be.
#[derive(Clone, Copy)]
pub enum Target<'a> {
    /// Its mean within a share of a value.
    Share(f64, f64),
    /// Its mean within a distance of a value.
    Near(f64, f64),
    /// Its mean between two values.
    Between(f64, f64),
    /// This in every run.
    Always(f64),
    /// No less in any run.
    AtLeast(f64),
    /// No more in any run.
    AtMost(f64),
    /// Its mean above that of another figure, which is named.
    Above(f64, &'a str),
    /// Its mean below that of another figure, which is named.
    Below(f64, &'a str),
    /// It is only reported, beside these words.
    None(&'a str),
}

impl Findings {
    pub fn new(seeds: u64) -> Self {
        Self { seeds, is_fitted: false, rows: Vec::new(), charts: Vec::new() }
    }

    /// Runs a scene with each seed, noting where people are every so many seconds.
    pub fn trials(&self, scene: &Scene, interval: f64) -> Vec<Trial> {
        self.trials_with(scene, interval, &[])
    }

    /// The same with people who are added on the way.
    pub fn trials_with(&self, scene: &Scene, interval: f64, entries: &[Entry]) -> Vec<Trial> {
        (1..=self.seeds).into_par_iter().map(|seed| Trial::run(scene, seed, interval, entries)).collect()
    }

    /// Adds a figure from its value in each run, and gives its mean. One that could not be measured misses.
    pub fn add(&mut self, name: &str, values: impl IntoIterator<Item = f64>, target: Target) -> f64 {
        let Statistics { mean, least, most, .. } = Statistics::of(values).expect("there is a run");
        let (wanted, is_met) = match target {
            Target::Share(value, share) => (
                format!("{} ± {} %", brief(value), brief(100.0 * share)),
                Some((mean / value - 1.0).abs() <= share),
            ),
            Target::Near(value, reach) => {
                (format!("{} ± {reach}", brief(value)), Some((mean - value).abs() <= reach))
            }
            Target::Between(low, high) => {
                (format!("{} to {}", brief(low), brief(high)), Some((low..=high).contains(&mean)))
            }
            Target::Always(value) => (format!("always {value}"), Some(least == value && most == value)),
            Target::AtLeast(value) => (format!("always at least {}", brief(value)), Some(least >= value)),
            Target::AtMost(value) => (format!("always at most {}", brief(value)), Some(most <= value)),
            Target::Above(value, other) => (format!("above {other}"), Some(mean > value)),
            Target::Below(value, other) => (format!("below {other}"), Some(mean < value)),
            Target::None(words) => (words.to_owned(), None),
        };
        let is_met = is_met.map(|is_met| is_met && mean.is_finite());
        let range = if brief(least) == brief(most) {
            String::new()
        } else {
            format!(" ({} to {})", brief(least), brief(most))
        };
        let verdict = is_met.map_or("reported", |is_met| if is_met { "met" } else { "**missed**" });
        let fitted = if self.is_fitted { "yes" } else { "no" };
        let row = format!("| {name} | {wanted} | {}{range} | {verdict} | {fitted} |", brief(mean));
        println!("{row}");
        self.rows.push((row, is_met));
        mean
    }

    pub fn plot(&mut self, name: &'static str, chart: Chart) {
        self.charts.push((name, chart));
    }

    pub fn rows(&self) -> impl Iterator<Item = &str> {
        self.rows.iter().map(|(row, _)| row.as_str())
    }

    pub fn judged(&self) -> usize {
        self.rows.iter().filter(|(_, is_met)| is_met.is_some()).count()
    }

    pub fn misses(&self) -> usize {
        self.rows.iter().filter(|(_, is_met)| *is_met == Some(false)).count()
    }

    /// Saves the plots under `folder`, and gives the Markdown that shows them and the table.
    pub fn write(&self, folder: &Path) -> std::io::Result<String> {
        let mut lines = Vec::new();
        for (name, chart) in &self.charts {
            let path = format!("images/validation-{name}.svg");
            std::fs::write(folder.join(&path), chart.svg().into_string() + "\n")?;
            lines.push(format!(
                "<img src=\"{path}\" width=\"49%\" alt=\"{} against {}\">",
                chart.y_label, chart.x_label
            ));
        }
        lines.push("\n| Figure | Target | Mean (range) | Result | Fitted |\n|---|---|---|---|---|".into());
        lines.extend(self.rows().map(str::to_owned));
        Ok(lines.join("\n"))
    }
}

fn brief(value: f64) -> String {
    let scale = if value.abs() < 10.0 { 100.0 } else { 10.0 };
    ((value * scale).round() / scale + 0.0).to_string()
}
