//! What the unit tests share. They run lane code on `Scalar` alone and take no step, so no kernel is compiled.

use glam::DVec2;
use serde_json::Value;
use teem_compute::columns::{Column, MAX_WORDS, Read, Write};
use teem_compute::grid::{Neighbor, Neighborhood, Sample, Search};
use teem_compute::lane::{Float, Lanes, Scalar, Word};
use teem_compute::random::mix;
use teem_core::Files;

use crate::map::SiteMap;
use crate::site::Site;
use crate::spec::CrowdSpec;
use crate::state::{DESIRED, HEADING, ID, POSITION, PREDICTED, RADIUS, STAGE, Stage};
use crate::vec2::Vec2;

/// The crowd with these keys, and its map. The site must lie so near to zero that its origin is there.
pub fn mapped(keys: Value) -> (CrowdSpec, SiteMap) {
    let spec: CrowdSpec = serde_json::from_value(keys).unwrap();
    let site = Site::load(&spec, &Files::default()).unwrap();
    assert_eq!(site.origin().0.truncate(), DVec2::ZERO);
    let map = SiteMap::unobstructed(&spec, site).unwrap();
    (spec, map)
}

/// Points that are spread at random over the rectangle between two corners, the same ones in every run.
pub fn scatter(count: u32, low: [f64; 2], high: [f64; 2]) -> Vec<DVec2> {
    let unit = |number: u32| f64::from(u32::from(mix(Word::<Scalar>::splat(number)))) / f64::from(u32::MAX);
    let (low, high) = (DVec2::from(low), DVec2::from(high));
    (1..=count)
        .map(|number| low + (high - low) * DVec2::new(unit(2 * number), unit(2 * number + 1)))
        .collect()
}

pub fn lane(vector: impl Into<DVec2>) -> Vec2<Scalar> {
    let vector = vector.into().as_vec2();
    Vec2::new(Float::splat(vector.x), Float::splat(vector.y))
}

pub fn plain(vector: Vec2<Scalar>) -> DVec2 {
    DVec2::new(number(vector.x), number(vector.y))
}

pub fn number(value: Float<Scalar>) -> f64 {
    f32::from(value).into()
}

/// One person's columns.
#[derive(Clone, Copy)]
pub struct Person([u32; MAX_WORDS]);

impl Person {
    /// The radius of everyone who is given no other, in meters.
    pub const RADIUS: f64 = 0.2;

    /// Someone who is about to walk along a unit vector.
    pub fn new(id: u32, position: impl Into<DVec2>, heading: impl Into<DVec2>) -> Self {
        let (mut person, position) = (Self([0; _]), lane(position));
        position.write(&mut person, POSITION);
        position.write(&mut person, PREDICTED);
        lane(heading).write(&mut person, HEADING);
        person.set(ID, Word::splat(id));
        person.set(STAGE, Word::splat(Stage::Walking as u32));
        person.with(RADIUS, Self::RADIUS).with(DESIRED, 1.34)
    }

    pub fn with(mut self, column: Column<f32>, value: f64) -> Self {
        self.set(column, Float::splat(value as f32));
        self
    }
}

impl Read<Scalar> for Person {
    fn word(&self, column: usize) -> Word<Scalar> {
        Word::splat(self.0[column])
    }
}

impl Write<Scalar> for Person {
    fn set_word(&mut self, column: usize, value: Word<Scalar>) {
        self.0[column] = value.into();
    }
}

/// A neighborhood without a grid, in which everyone is a candidate.
pub struct AllPairs<'a> {
    pub own: &'a Person,
    pub everyone: &'a [Person],
}

impl Neighborhood<Scalar> for AllPairs<'_> {
    type Other<'a>
        = Person
    where
        Self: 'a;

    fn fold<const FLAT: bool, S: Lanes<Scalar>>(
        &self,
        radius: Float<Scalar>,
        start: S,
        mut add: impl FnMut(S, Neighbor<Scalar>, &Person) -> S,
    ) -> S {
        self.everyone.iter().fold(start, |sum, other| {
            let offset = other.get(POSITION) - self.own.get(POSITION);
            let distance_squared = offset.length_squared();
            add(
                sum,
                Neighbor { offset, distance_squared, is_near: distance_squared.lt(radius * radius) },
                other,
            )
        })
    }

    fn fold_sampled<const FLAT: bool, A: Lanes<Scalar>, B: Lanes<Scalar>>(
        &self,
        _: Search,
        _: (A, B),
        _: impl FnMut(A, Sample<Scalar>, &Person) -> A,
        _: impl FnMut(B, Sample<Scalar>) -> B,
    ) -> (A, B) {
        unreachable!("a crowd meets every neighbor")
    }
}
