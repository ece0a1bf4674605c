//! The functions that an expression can call.

use teem_core::values::NamedValue;

use crate::graph::Query;
use crate::scope::{Kind, Scope, Type};

/// The types of WGSL that an expression can name.
pub(super) const TYPES: &str =
    "f32 i32 u32 bool vec2 vec3 vec4 vec2f vec3f vec4f vec2i vec3i vec4i vec2u vec3u vec4u";

/// The functions of WGSL that it can call.
const MATH: &str = "abs acos acosh all any asin asinh atan atan2 atanh ceil clamp cos cosh cross degrees distance dot \
    exp exp2 faceForward floor fma fract inverseSqrt length log log2 max min mix normalize pow radians reflect refract \
    round saturate select sign sin sinh smoothstep sqrt step tan tanh trunc";

/// A function that Teem adds.
#[derive(Clone, PartialEq)]
pub(crate) enum Function {
    Noise,
    VectorNoise,
    CurlNoise { has_phase: bool },
    Random,
    RandomOf,
    RandomDirection,
    Die,
    Band,
    Curve(String),
    Gradient(String),
    Collider(String, Query),
}

impl Function {
    /// The types of its arguments, and that of its result.
    pub fn signature(&self) -> (&'static [Type], Option<Type>) {
        const NUMBER: Type = Type(Kind::Float, 1);
        const VECTOR: Type = Type(Kind::Float, 3);
        match self {
            Self::Noise | Self::Collider(_, Query::Distance) => (&[VECTOR], Some(NUMBER)),
            Self::VectorNoise | Self::CurlNoise { has_phase: false } | Self::Collider(..) => {
                (&[VECTOR], Some(VECTOR))
            }
            Self::CurlNoise { has_phase: true } => (&[VECTOR, NUMBER], Some(VECTOR)),
            Self::Random => (&[], Some(NUMBER)),
            Self::RandomOf | Self::Curve(_) => (&[NUMBER], Some(NUMBER)),
            Self::RandomDirection => (&[], Some(VECTOR)),
            Self::Die => (&[], None),
            Self::Band => (&[NUMBER, NUMBER], Some(NUMBER)),
            Self::Gradient(_) => (&[NUMBER], Some(VECTOR)),
        }
    }
}

/// What a name before a parenthesis stands for.
pub(super) enum Callee {
    /// A function of WGSL's own, under this name.
    BuiltIn(&'static str),
    Added(Function),
    /// A question to the collider that the first argument names.
    Collider(Query),
}

/// Each function in a scope by name, for a call with so many arguments. The scene's own come first.
pub(super) fn callees<'a>(scope: &'a Scope, arguments: usize) -> Vec<(&'a str, Callee)> {
    let of_scene = scope.names.values.iter().filter_map(|(name, value)| match value {
        NamedValue::Curve { .. } => Some((name.as_str(), Function::Curve(name.clone()))),
        NamedValue::Gradient(_) => Some((name.as_str(), Function::Gradient(name.clone()))),
        _ => None,
    });
    let everywhere = [
        ("noise", Function::Noise),
        ("noise3", Function::VectorNoise),
        ("curl_noise", Function::CurlNoise { has_phase: arguments > 1 }),
        ("random", if arguments == 0 { Function::Random } else { Function::RandomOf }),
        ("random_direction", Function::RandomDirection),
    ];
    let added = of_scene
        .chain(everywhere)
        .chain(scope.can_die.then_some(("die", Function::Die)))
        .chain(scope.band.map(|_| ("band", Function::Band)));
    let queries = [
        ("nearest_point", Query::Point),
        ("nearest_normal", Query::Normal),
        ("distance_to", Query::Distance),
    ];
    // A sum takes any type and gives the same, as these derivatives do, which an expression has no use for.
    let sums = [("sum", "dpdx"), ("mean", "dpdy")].into_iter().filter(|_| scope.first_sum.is_some());
    let built_in = MATH.split(' ').chain(TYPES.split(' ')).map(|name| (name, name)).chain(sums);
    (added.map(|(name, function)| (name, Callee::Added(function))))
        .chain(queries.map(|(name, query)| (name, Callee::Collider(query))))
        .chain(built_in.map(|(name, wgsl)| (name, Callee::BuiltIn(wgsl))))
        .collect()
}

/// A remedy for a name that another language has, or that belongs to another place in a scene.
pub(super) fn hint(name: &str, scope: &Scope) -> Option<&'static str> {
    Some(match name {
        "die" if scope.can_die => "write `die();`",
        "die" => "only particles die, in `on_birth`, `on_step` or `on_contact`",
        "life" => "only particles that have a `lifetime` have it, in their own statements",
        "neighbors" => "count them with `sum(1.0)`",
        "sum" | "mean" | "other" => {
            "neighbors are summed in `on_step`, or in a flock's `rule`, as in `sum(other.velocity)`"
        }
        "band" | "bass" | "mid" | "treble" | "loudness" | "beat" => {
            "it takes a `[sound]` table, and a driver; that can drive an entry of `[values]`"
        }
        "lerp" => "use `mix`",
        "frac" => "use `fract`",
        "mod" | "fmod" => "write `x - y * floor(x / y)`, or `x % y`, which keeps the sign of `x`",
        "rand" => "use `random()`",
        "speed" => "write `length(velocity)`",
        "t" => "use `time` or `age`",
        "pi" => "write `PI`",
        "elif" => "write `else if`",
        "x" | "y" | "z" => "write `position.x`, `position.y` or `position.z`",
        "and" | "or" | "not" => "write `&&`, `||` or `!`",
        "float" | "int" | "float3" | "vector" => DECLARE,
        "fn" | "struct" | "switch" | "array" | "discard" => {
            "an expression has `let`, `var`, `if` and loops, on numbers and vectors"
        }
        _ => return None,
    })
}

pub(super) const DECLARE: &str = "declare a name with `let` or `var`, as in `let up = vec3(0.0, 0.0, 1.0);`";
