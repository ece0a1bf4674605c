//! Forty shots as pooltool 0.6.0 computes them.

use glam::DVec2;
use serde_json::Value;
use teem_billiards::{Preset, Simulator, Strike, Touched, outgoing_slip};

use crate::support::assert_near;

fn reference() -> Value {
    serde_json::from_str(include_str!("reference_shots.json")).unwrap()
}

fn point(value: &Value) -> DVec2 {
    DVec2::new(value[0].as_f64().unwrap(), value[1].as_f64().unwrap())
}

#[test]
fn every_shot_has_the_same_contacts_and_ends_within_two_millimeters() {
    let simulator = Simulator::new(Preset::Pooltool, Some(1)).unwrap().with_contacts();
    let (reference, mut worst) = (reference(), 0.0_f64);
    assert_eq!(reference["shots"].as_array().unwrap().len(), 40);
    for shot in reference["shots"].as_array().unwrap() {
        let (id, balls) = (&shot["id"], shot["balls"].as_object().unwrap());
        let index = |name: &Value| balls.keys().position(|known| known == name).unwrap();
        let given = |key: &str| shot["strike"][key].as_f64().unwrap();
        let strike = Strike::new(given("speed"), given("direction_deg"))
            .with_tip(given("side"), given("vertical"))
            .with_elevation(given("elevation_deg"));
        let positions: Vec<_> = balls.values().map(|center| point(center).to_array()).collect();
        let outcomes = simulator.simulate(&positions, &[strike]).unwrap();
        let outcome = outcomes.iter().next().unwrap();

        let events = shot["events"].as_array().unwrap().iter();
        let events: Vec<_> =
            events.filter(|event| event["type"].as_str().unwrap().starts_with("ball_")).collect();
        assert_eq!(outcome.contacts.len(), events.len(), "{id}");
        for (contact, event) in outcome.contacts.iter().zip(events) {
            let involved: Vec<_> = event["balls"].as_array().unwrap().iter().map(index).collect();
            let slot = involved.iter().position(|ball| *ball == contact.ball).unwrap();
            let is_same = match contact.touched {
                Touched::Ball(other) => involved.get(1 - slot) == Some(&other),
                Touched::Pocket(pocket) => event["object"] == pocket.to_string(),
                _ => event["type"].as_str().unwrap().ends_with("cushion"),
            };
            let distance = point(&event["after"][slot]).distance(contact.position.into());
            assert!(is_same && distance < 2e-3, "{id}: {contact:?} is not {event}");
            assert_near(contact.time, event["t"].as_f64().unwrap(), 5e-3);
        }

        for (ball, name) in balls.keys().enumerate() {
            let end = &shot["final"][name];
            assert_eq!(
                outcome.pockets[ball].map(|pocket| pocket.to_string()).as_deref(),
                end["pocketed"].as_str()
            );
            if outcome.pockets[ball].is_none() {
                let distance = point(&end["position"]).distance(outcome.positions[ball].into());
                assert!(distance < 2e-3, "{id}: ball {name} is {distance} m off");
                worst = worst.max(distance);
            }
        }
    }
    println!("the worst ball ends {:.3} mm off", 1e3 * worst);
}

#[test]
fn the_jaws_and_holes_are_where_pooltool_has_them() {
    let (table, reference) = (Preset::Pooltool.table(), reference());
    let circles: Vec<_> = table
        .openings
        .iter()
        .flat_map(|opening| [opening.hole, opening.sides[0].jaw, opening.sides[1].jaw])
        .collect();
    for expected in ["circular", "pockets"].iter().flat_map(|key| reference["table"][key].as_array().unwrap())
    {
        let found = circles.iter().find(|circle| circle.center.distance(point(&expected["center"])) < 1e-9);
        assert_eq!(found.map(|circle| circle.radius), expected["radius"].as_f64(), "{expected}");
    }
}

#[test]
fn the_cushion_grips_and_slips_as_pooltools_does() {
    let slips = [0.5, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0];
    let expected = [0.160120, 0.119532, -0.750081, -1.468361, -1.770712, -1.448622, -0.475, 0.525];
    for (slip, expected) in slips.into_iter().zip(expected) {
        assert_near(outgoing_slip(slip, 0.85), expected, 1e-6);
    }
    // A false root would show as a jump.
    let curve: Vec<_> = (0..7000).map(|step| outgoing_slip(f64::from(step) * 1e-3, 0.85)).collect();
    assert!(curve.windows(2).all(|pair| (pair[1] - pair[0]).abs() < 5e-3));
}
