//! Drivers that work a value out from the time, the sound and the scene's other values.

use std::cell::RefCell;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;
use teem_compute::random::Stream;
use teem_core::params::Color;
use teem_core::values::SceneNames;
use teem_core::{Error, Reflect, Result};
use teem_expression::{self as expression, Bindings, Bound, Expression, Graph, Program, Scope, Variable};

use super::sound::{Analysis, Feature};
use crate::scene::param::{Kind, Limits, Param};
use crate::scene::sound::Sound;
use crate::scene::spec::SceneSpec;

/// The indices of the parameters. Each analysis of the sound has the next.
const TIME: usize = 0;
const DT: usize = 1;
const STEP: usize = 2;
const FIRST_ANALYSIS: usize = 3;

const FEATURES: [(&str, Feature); 5] = [
    ("loudness", Feature::Loudness),
    ("bass", Feature::Bass),
    ("mid", Feature::Mid),
    ("treble", Feature::Treble),
    ("beat", Feature::Beat),
];

/// The most bands of the sound in one expression. Each takes a pass over the whole recording.
const MAX_BANDS: usize = 16;

#[derive(Clone, Deserialize, JsonSchema, Reflect)]
pub struct ExpressionDriverSpec {
    /// The dotted path of a live number, vector, color or switch, such as `values.swell`.
    pub(super) path: String,
    /// It reads `time` and `values` and, if the scene has a sound, `loudness`, `bass`, `mid`, `treble`, `beat` and `band(low, high)`.
    expression: Expression<Compiled>,
}

struct Compiled {
    program: Arc<Program>,
    analyses: Vec<Analysis>,
    target: Target,
}

/// The form that the result is given.
#[derive(Clone, Copy)]
enum Target {
    Switch,
    Number(Limits),
    Count(Limits),
    /// Both ends of a range.
    Interval(Limits),
    Color,
    List(Limits, usize),
}

impl Target {
    /// `written` is the scene's own value for the parameter.
    fn of(param: &Param, written: &Value) -> Option<Self> {
        Some(match &param.kind {
            Kind::Switch => Self::Switch,
            Kind::Number(limits) => Self::Number(*limits),
            Kind::Count(limits) => Self::Count(*limits),
            Kind::Interval(limits) => Self::Interval(*limits),
            Kind::Color => Self::Color,
            Kind::List { item, len, .. } => match (&item.kind, len.or(written.as_array().map(Vec::len))?) {
                (Kind::Number(limits), len @ 2..=4) => Self::List(*limits, len),
                _ => return None,
            },
            _ => return None,
        })
    }

    fn result(self) -> (expression::Kind, usize) {
        match self {
            Self::Switch => (expression::Kind::Truth, 1),
            Self::Number(_) | Self::Count(_) | Self::Interval(_) => (expression::Kind::Float, 1),
            Self::Color => (expression::Kind::Float, 3),
            Self::List(_, len) => (expression::Kind::Float, len),
        }
    }

    /// The value for a result's words, held to the parameter's range.
    fn value(self, words: &[u32]) -> Value {
        let numbers = words.iter().map(|word| f32::from_bits(*word));
        match self {
            Self::Switch => (words[0] != 0).into(),
            Self::Number(limits) => limits.nearest(f32::from_bits(words[0])).into(),
            Self::Count(limits) => (limits.nearest(f32::from_bits(words[0])).round() as u64).into(),
            Self::Interval(limits) => [limits.nearest(f32::from_bits(words[0])); 2].into(),
            Self::Color => numbers.map(Color::encode).collect(),
            Self::List(limits, _) => numbers.map(|number| limits.nearest(number)).collect(),
        }
    }
}

impl ExpressionDriverSpec {
    /// Compiles it for a parameter, and returns a value of that to start from.
    pub(super) fn compile(&self, param: &Param, written: &Value, scene: &SceneSpec) -> Result<Value> {
        let target = Target::of(param, written).ok_or_else(|| {
            let cause = format!("an expression cannot give `{}`", self.path);
            Error::input(cause, "drive a number, a vector, a color or a switch, or use keyframes")
                .under("path")
        })?;
        let compiled = self.expression.compile(|text| {
            let (graph, analyses) = (Graph::default(), RefCell::new(Vec::new()));
            let listen = |analysis: Analysis| {
                let mut analyses = analyses.borrow_mut();
                let index = analyses.iter().position(|known| *known == analysis).unwrap_or(analyses.len());
                if index == analyses.len() {
                    analyses.push(analysis);
                }
                graph.parameter(FIRST_ANALYSIS + index)
            };
            let band = |frequencies| listen(Analysis::of_band(frequencies));
            let heard = FEATURES
                .into_iter()
                .filter(|(name, _)| scene.sound.is_some() && !scene.values.contains_key(*name));
            let heard = heard.map(|(name, feature)| (name, listen(Analysis::of(feature))));
            let variables =
                [("time", graph.parameter(TIME)), ("dt", graph.parameter(DT))].into_iter().chain(heard);
            let scope = Scope {
                variables: variables
                    .map(|(name, node)| Variable::readable(name, expression::Value::floats([node])))
                    .collect(),
                result: Some(target.result()),
                seeds: [graph.word(0u32), graph.parameter(STEP)],
                band: scene.sound.is_some().then_some(&band),
                ..Scope::new(&graph, SceneNames { values: &scene.values, colliders: &[] })
            };
            let program = Program::new(&graph, scope.compile(text)?.result.into_iter().enumerate());
            if analyses.borrow().len() > FEATURES.len() + MAX_BANDS {
                return Err(Error::input(
                    format!("this listens to more than {MAX_BANDS} bands"),
                    "use fewer",
                ));
            }
            Ok(Compiled { program: program.into(), analyses: analyses.take(), target })
        });
        compiled.map_err(|error| error.under("expression"))?;
        Ok(self.evaluate(0.0, None, scene).unwrap_or_else(|| target.value(&[0; 4][..target.result().1])))
    }

    /// Whether it reads the scene's value of this name.
    pub(super) fn reads(&self, value: &str) -> bool {
        self.expression.compiled().program.reads_value(value)
    }

    /// Its value at `time` seconds, unless that is not finite.
    pub(super) fn evaluate(&self, time: f64, sound: Option<&Sound>, scene: &SceneSpec) -> Option<Value> {
        let Compiled { program, analyses, target } = &**self.expression.compiled();
        let parameter = |index: usize| match index {
            TIME => (time as f32).to_bits(),
            DT => (scene.step_length() as f32).to_bits(),
            // A time between two steps draws the numbers of the later one.
            STEP => (time / scene.step_length() - 1e-4).ceil() as u32,
            _ => sound
                .map_or(0.0, |sound| analyses[index - FIRST_ANALYSIS].level(time, sound) as f32)
                .to_bits(),
        };
        let stream = Stream::new(scene.seed, &self.path);
        let streams = [stream, stream.branch("element")];
        let bindings = Bindings {
            values: &scene.values,
            seed: scene.seed,
            streams: &streams,
            parameter: &parameter,
            colliders: &(),
        };
        let words = Bound::new(program, bindings).evaluate();
        words.iter().all(|word| f32::from_bits(*word).is_finite()).then(|| target.value(&words))
    }
}
