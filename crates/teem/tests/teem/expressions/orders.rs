//! A program sets any column, and removes any element.

use super::attribute;
use crate::support::*;

const DOTS: &str =
    "particles.all = { capacity = 300, lifetime = 1, attributes.tag = [0, 0], emitter.burst = 300 }";
const BIRDS: &str =
    "flock.all = { count = 297, attributes.tag = [0, 0], species.hawks = { count = 3, predator = true } }";

#[test]
fn looks_and_attributes_stay_as_they_are_set() {
    for mut simulation in
        [DOTS, BIRDS, "flock.all.count = 300"].into_iter().flat_map(|system| on_both(&scene(&[system])))
    {
        let before = elements(&mut simulation);
        simulation.set_column("all", "color", &[299, 4], &[1.0, 2.0, 3.0, 4.0, 5.0, 6.0]).unwrap();
        simulation.set_column("all", "radius", &[4], &[0.5]).unwrap();
        let after = elements_at(&mut simulation, 0.3);
        assert_eq!(
            (after[299].color, after[4].color, after[4].radius),
            ([1.0, 2.0, 3.0], [4.0, 5.0, 6.0], 0.5)
        );
        assert_eq!((after[5].color, after[299].radius), (before[5].color, before[299].radius));
        for (column, ids, numbers, words) in [
            ("colour", 1, &[0.0; 3][..], "did you mean `color`?"),
            ("color", 1, &[0.0], "give 3"),
            ("radius", 1, &[f32::NAN], "out of range"),
            ("radius", 300, &[1.0], "no element"),
        ] {
            assert!(
                simulation
                    .set_column("all", column, &[ids], numbers)
                    .unwrap_err()
                    .to_string()
                    .contains(words)
            );
        }
        if simulation.set_column("all", "tag", &[1], &[7.0, 8.0]).is_ok() {
            simulation.step(3).unwrap();
            assert_eq!(attribute(&mut simulation, "all", "tag")[..6], [0.0, 0.0, 7.0, 8.0, 0.0, 0.0]);
        } else {
            assert!(simulation.elements("all").wait().unwrap().attributes().is_empty());
        }
    }
}

#[test]
fn an_age_brings_a_death_nearer_or_puts_it_off() {
    for mut simulation in on_both(&scene(&[DOTS])) {
        simulation.advance_to(0.5).unwrap();
        simulation.set_column("all", "age", &[0, 1], &[0.9, 0.0]).unwrap();
        assert_eq!(
            [0.55, 0.65, 1.45, 1.55].map(|time| elements_at(&mut simulation, time).len()),
            [300, 299, 1, 0]
        );
    }
}

#[test]
fn the_removed_are_gone_and_the_rest_go_on_through_a_snapshot() {
    let gone = Vec::from_iter((0..300).filter(|id| id % 3 == 1));
    for system in [DOTS, BIRDS] {
        for mut simulation in on_both(&scene(&[system])) {
            let whole = simulation.snapshot().wait().unwrap();
            simulation.step(5).unwrap();
            simulation.remove_elements("all", &gone).unwrap();
            assert_eq!(simulation.summary().wait().unwrap().systems[0].count, 200);
            assert!(elements(&mut simulation).iter().all(|element| element.id % 3 != 1));
            let thinned = simulation.snapshot().wait().unwrap();
            let later = elements_at(&mut simulation, 0.5);
            simulation.restore(&whole).unwrap();
            assert_eq!(elements(&mut simulation).len(), 300);
            simulation.restore(&thinned).unwrap();
            assert_eq!(elements_at(&mut simulation, 0.5), later);
            simulation
                .remove_elements("all", &Vec::from_iter(later.iter().map(|element| element.id)))
                .unwrap();
            assert!(elements_at(&mut simulation, 0.6).is_empty());
        }
    }
    for mut simulation in on_both(&scene(&[DOTS])) {
        simulation.remove_elements("all", &gone).unwrap();
        simulation.burst("all", &[[0.0; 3]], 100).unwrap();
        assert_eq!(elements(&mut simulation).len(), 300);
    }
}
