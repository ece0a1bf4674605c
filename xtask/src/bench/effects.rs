//! The gallery's effects on one thread, beside another build of Teem.

use std::path::Path;
use std::process::Command;

use super::workloads::Limit;
use super::{json, number, spread};
use crate::Result;

pub const NAME: &str = "effects";

/// Each effect, and the seconds after which it is in full swing.
const EFFECTS: [(&str, &str); 4] = [("waterfall", "3"), ("tornado", "6"), ("dream", "1"), ("dissolve", "3")];

/// Over the first release.
const FLOOR: Limit = Limit::AtLeast(2.0);

/// Both programs are builds of the `bench` example.
pub fn compare(teem: &Path, baseline: Option<&Path>, count: usize) -> Result {
    println!("\n{NAME:12} {:>12} {:>14} {:>9} {:>16}", "Teem, ns", "baseline, ns", "ratio", "range");
    for (effect, warm_up) in EFFECTS {
        let time = |program: &Path| -> Result<f64> {
            let mut command = Command::new(program);
            let result = json(
                command
                    .arg(effect)
                    .args("--threads 1 --steps 60 --batch 4 --warm-up".split(' '))
                    .arg(warm_up),
            )?;
            Ok(1e9 * number(&result, "step_seconds")? / number(&result, "count")?)
        };
        let rounds = (0..count)
            .map(|_| Ok((time(teem)?, baseline.map(time).transpose()?)))
            .collect::<Result<Vec<_>>>()?;
        print!("  {effect:10} {:12.2}", spread(&rounds, |round| Some(round.0)).unwrap_or_default()[1]);
        if let Some([least, median, most]) = spread(&rounds, |round| Some(round.1? / round.0)) {
            let (before, range) =
                (spread(&rounds, |round| round.1).unwrap_or_default()[1], format!("{least:.2} to {most:.2}"));
            print!(" {before:14.2} {median:9.2} {range:>16}  {}", FLOOR.judge(median));
        }
        println!();
    }
    Ok(())
}
