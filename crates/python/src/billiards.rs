//! Batches of pool shots.

use numpy::{IntoPyArray, PyReadonlyArray2};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use teem::billiards::{Simulator, Strike, Touched};

use crate::{Result, rows, to_array};

/// The shots that each thread plays between two checks for Ctrl-C: about a tenth of a second of breaks.
const SHOTS_PER_BATCH: usize = 4096;

/// These stand in a contact's row in place of the other ball's index.
const CUSHION: f64 = -1.0;
const POCKET: f64 = -2.0;

/// Plays a batch of shots. `first` is the number of the first shot, for errors and contacts.
#[pyfunction]
pub(crate) fn play_shots<'py>(
    positions: PyReadonlyArray2<'py, f64>,
    strikes: PyReadonlyArray2<'py, f64>,
    first: usize,
    preset: &str,
    threads: usize,
    with_contacts: bool,
) -> Result<Bound<'py, PyDict>> {
    let (py, positions) = (positions.py(), rows::<f64, 2>(&positions)?);
    let strike = |[speed, direction, side, vertical, elevation]: [f64; 5]| {
        Strike::new(speed, direction).with_tip(side, vertical).with_elevation(elevation)
    };
    let strikes: Vec<Strike> = rows(&strikes)?.into_iter().map(strike).collect();
    let simulator = Simulator::new(preset.parse()?, Some(threads))?;
    let simulator = if with_contacts { simulator.with_contacts() } else { simulator };

    let (balls, at_once) = ((positions.len() / strikes.len().max(1)).max(1), SHOTS_PER_BATCH * threads);
    let (mut ends, mut pockets, mut complete, mut contacts) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for (positions, strikes) in positions.chunks(at_once * balls).zip(strikes.chunks(at_once)) {
        py.check_signals()?;
        let first = first + complete.len();
        let outcomes = py.detach(|| simulator.simulate_from(first, positions, strikes))?;
        ends.extend_from_slice(outcomes.positions());
        pockets.extend(outcomes.pockets().iter().map(|pocket| pocket.map_or(-1, |pocket| pocket as i8)));
        for (shot, outcome) in (first..).zip(outcomes.iter()) {
            complete.push(outcome.is_complete);
            contacts.extend(outcome.contacts.iter().map(|contact| {
                let other = match contact.touched {
                    Touched::Ball(ball) => ball as f64,
                    Touched::Pocket(_) => POCKET,
                    _ => CUSHION,
                };
                let [x, y] = contact.position;
                [shot as f64, contact.time, contact.ball as f64, other, x, y, contact.speed]
            }));
        }
    }
    let result = PyDict::new(py);
    result.set_item("positions", to_array(py, ends)?)?;
    result.set_item("pockets", pockets.into_pyarray(py))?;
    result.set_item("complete", complete.into_pyarray(py))?;
    result.set_item("contacts", to_array(py, contacts)?)?;
    Ok(result)
}
