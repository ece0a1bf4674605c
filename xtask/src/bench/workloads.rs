//! What is timed, and what it is held to.

use super::Round;

pub struct Workload {
    /// The peer knows it by the same name.
    pub name: &'static str,
    /// For the `bench` example, before those of a case.
    pub arguments: &'static str,
    pub cases: &'static [Case],
    pub targets: &'static [Target],
}

/// One way of running Teem.
pub struct Case {
    pub name: &'static str,
    pub arguments: &'static str,
    /// It is left out on a processor without this instruction set.
    pub level: Option<&'static str>,
    /// Whether it runs in the first round alone.
    pub is_slow: bool,
}

pub struct Target {
    pub name: &'static str,
    pub figure: Figure,
    pub limit: Limit,
}

pub enum Figure {
    /// The first case's time for an element, over the second's.
    Ratio(&'static str, &'static str),
    /// The peak memory that the first case has over the second, for each element that it has more.
    BytesEach(&'static str, &'static str),
}

pub enum Limit {
    AtLeast(f64),
    AtMost(f64),
}

pub const PEER: &str = "the peer";
const BEST: &str = "Teem";
const AVX2: &str = "Teem, AVX2";
const TWO_THREADS: &str = "Teem, two threads";
const SMALL: &str = "Teem, a tenth";
const SMALL_TWO_THREADS: &str = "Teem, a tenth, two threads";
const DRAPE: &str = "Teem, drape";
const WRITTEN: &str = "Teem, forces as an expression";
const LARGE: &str = "Teem, ten times as many";

const fn case(name: &'static str, arguments: &'static str) -> Case {
    Case { name, arguments, level: None, is_slow: false }
}

pub const fn target(name: &'static str, figure: Figure, limit: Limit) -> Target {
    Target { name, figure, limit }
}

pub const WORKLOADS: &[Workload] = &[
    Workload {
        name: "particles",
        arguments: "scenes/fountain.toml --threads 1 --warm-up 4 --steps 120 --batch 10",
        cases: &[
            case(BEST, ""),
            Case { level: Some("avx2"), ..case(AVX2, "") },
            case(WRITTEN, "--scene bench/scenes/fountain-expression.toml"),
            case(
                SMALL,
                "--steps 1200 --set particles.spray.capacity=105000 --set particles.spray.emitter.rate=33333",
            ),
            case(
                SMALL_TWO_THREADS,
                "--steps 1200 --set particles.spray.capacity=105000 --set particles.spray.emitter.rate=33333 \
                 --threads 2",
            ),
        ],
        targets: &[
            target(
                "speed over the peer's (floor for AVX-512)",
                Figure::Ratio(PEER, BEST),
                Limit::AtLeast(1.0),
            ),
            target("speed over the peer's, AVX2", Figure::Ratio(PEER, AVX2), Limit::AtLeast(0.65)),
            target("two threads over one", Figure::Ratio(SMALL, SMALL_TWO_THREADS), Limit::AtLeast(1.6)),
            target("an expression's cost over the forces'", Figure::Ratio(WRITTEN, BEST), Limit::AtMost(2.0)),
            target("bytes a particle", Figure::BytesEach(BEST, SMALL), Limit::AtMost(64.0)),
        ],
    },
    Workload {
        name: "boids",
        // The steps that the peer times: twenty, after three.
        arguments: "scenes/boids.toml --threads 1 --warm-up 0.05 --steps 20 --batch 4",
        cases: &[
            case(BEST, ""),
            Case { level: Some("avx2"), ..case(AVX2, "") },
            case(TWO_THREADS, "--threads 2"),
            case(LARGE, "--set flock.birds.count=1000000 --set flock.birds.size=[396.33,396.33]"),
            Case { is_slow: true, ..case("Teem, clumped after 60 s", "--warm-up 60") },
        ],
        targets: &[
            target(
                "speed over the peer's (floor for AVX-512)",
                Figure::Ratio(PEER, BEST),
                Limit::AtLeast(2.5),
            ),
            target("speed over the peer's, AVX2", Figure::Ratio(PEER, AVX2), Limit::AtLeast(1.8)),
            target("two threads over one", Figure::Ratio(BEST, TWO_THREADS), Limit::AtLeast(1.7)),
            target("cost each with ten times as many", Figure::Ratio(LARGE, BEST), Limit::AtMost(1.3)),
            target("bytes a boid", Figure::BytesEach(LARGE, BEST), Limit::AtMost(64.0)),
        ],
    },
    Workload {
        name: "cloth",
        // The steps that the peer times: thirty, after three.
        arguments: "scenes/sheet.toml --threads 1 --warm-up 0.05 --steps 30 --batch 3",
        cases: &[
            case(BEST, ""),
            case(TWO_THREADS, "--threads 2"),
            case(DRAPE, "--scene drape --warm-up 0 --steps 240 --batch 240"),
        ],
        targets: &[
            target("speed over the peer's grid variant", Figure::Ratio(PEER, BEST), Limit::AtLeast(1.5)),
            target("two threads over one", Figure::Ratio(BEST, TWO_THREADS), Limit::AtLeast(1.5)),
            target(
                "a vertex of `drape` over one of the peer's",
                Figure::Ratio(DRAPE, PEER),
                Limit::AtMost(20.0),
            ),
        ],
    },
    Workload {
        name: "cloth-mesh",
        arguments: "scenes/sheet.toml --threads 1 --warm-up 0.05 --steps 30 --batch 3 --as-mesh sheet",
        cases: &[case(BEST, "")],
        targets: &[target(
            "speed over the peer's general variant",
            Figure::Ratio(PEER, BEST),
            Limit::AtLeast(2.0),
        )],
    },
];

impl Figure {
    pub fn of(&self, round: &Round) -> Option<f64> {
        let (Self::Ratio(first, second) | Self::BytesEach(first, second)) = self;
        let (first, second) = (round.get(first)?, round.get(second)?);
        Some(match self {
            Self::Ratio(..) => first.nanoseconds / second.nanoseconds,
            Self::BytesEach(..) => (first.peak_bytes? - second.peak_bytes?) / (first.count - second.count),
        })
    }
}

impl Limit {
    pub fn judge(&self, figure: f64) -> String {
        let (words, limit, holds) = match *self {
            Self::AtLeast(limit) => ("at least", limit, figure >= limit),
            Self::AtMost(limit) => ("at most", limit, figure <= limit),
        };
        format!("{words} {limit}: {}", if holds { "met" } else { "MISSED" })
    }
}
