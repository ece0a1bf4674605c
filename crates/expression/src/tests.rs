//! The language, against the standard library's arithmetic. Nothing here needs a system.

use std::sync::Arc;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use teem_compute::Simd;
use teem_compute::random::Stream;
use teem_core::Result;
use teem_core::params::Color;
use teem_core::values::{NamedValue, SceneNames, Values};

use crate::{BATCH, Bindings, Bound, Graph, Kind, Program, Scope, Value, Variable, linear_damping};

fn values() -> Values {
    let entries = [
        ("gain", NamedValue::Number(3.0)),
        ("target", NamedValue::Vector(vec![1.0, 2.0, 3.0])),
        ("step", NamedValue::Number(0.25)),
        ("hump", NamedValue::Curve { curve: vec![0.0, 4.0, 2.0] }),
        ("heat", NamedValue::Gradient(vec![Color::hex(0), Color::hex(0xFF_0000)])),
    ];
    entries.into_iter().map(|(name, value)| (name.to_owned(), value)).collect()
}

/// A scope in which `x` and `y` are the inputs 0 and 1 as floats, `i` and `j` as signed and `m` and `n` as unsigned
/// integers, and `velocity` is the first three.
fn scope<'a, 'g>(graph: &'g Graph, values: &'a Values, result: (Kind, usize)) -> Scope<'a, 'g> {
    let kinds = [(["x", "y"], Kind::Float), (["i", "j"], Kind::Signed), (["m", "n"], Kind::Unsigned)];
    let pair = |(names, kind): ([&'static str; 2], Kind)| {
        [0, 1].map(|slot| Variable::readable(names[slot], Value::one(kind, graph.input(slot))))
    };
    let velocity = Variable::readable("velocity", Value::floats((0..3).map(|slot| graph.input(slot))));
    Scope {
        variables: kinds.into_iter().flat_map(pair).chain([velocity]).collect(),
        result: Some(result),
        seeds: [graph.input(0), graph.word(0u32)],
        ..Scope::new(graph, SceneNames { values, colliders: &["ball"] })
    }
}

fn bind(program: Program) -> Bound {
    let streams = [Stream::new(1, "a"), Stream::new(1, "b")];
    Bound::new(
        &Arc::new(program),
        Bindings { values: &values(), seed: 1, streams: &streams, parameter: &|_| 0, colliders: &() },
    )
}

/// The result's words for each pair of inputs. Every instruction set must give the same, but for the bits of a NaN.
fn run(text: &str, kind: Kind, inputs: &[[u32; 2]]) -> Result<Vec<u32>> {
    let (graph, values) = (Graph::default(), values());
    let result = scope(&graph, &values, (kind, 1)).compile(text)?.result;
    let bound = bind(Program::new(&graph, [(0, result[0])]));
    let on = |simd: Simd| {
        let batches = inputs.chunks(BATCH).flat_map(|batch| {
            let mut frame = bound.frame();
            frame.load(|slot, row| row.iter_mut().zip(batch).for_each(|(word, pair)| *word = pair[slot % 2]));
            frame.run(simd, batch.len());
            frame.outputs().flat_map(|(_, row)| row[..batch.len()].to_vec()).collect::<Vec<_>>()
        });
        let is_nan = |word: u32| kind == Kind::Float && f32::from_bits(word).is_nan();
        Vec::from_iter(batches.map(|word| if is_nan(word) { f32::NAN.to_bits() } else { word }))
    };
    let reference = on(Simd::Scalar);
    Simd::available().into_iter().for_each(|simd| assert_eq!(on(simd), reference, "{text} with {simd}"));
    Ok(reference)
}

fn at(text: &str, x: f32, y: f32) -> f32 {
    let words = run(text, Kind::Float, &[[x.to_bits(), y.to_bits()]]);
    f32::from_bits(words.unwrap_or_else(|error| panic!("{text}: {error}"))[0])
}

fn refusal(text: &str) -> String {
    run(text, Kind::Float, &[]).expect_err(text).to_string()
}

#[test]
fn the_math_functions_are_the_standard_librarys() {
    type Case = (&'static str, [f32; 2], fn(f64, f64) -> f64);
    let cases: &[Case] = &[
        ("sin(x)", [-7.0, 7.0], |x, _| x.sin()),
        ("cos(x)", [-7.0, 7.0], |x, _| x.cos()),
        ("tan(x)", [-1.2, 1.2], |x, _| x.tan()),
        ("asin(x)", [-1.0, 1.0], |x, _| x.asin()),
        ("acos(x)", [-1.0, 1.0], |x, _| x.acos()),
        ("atan(x)", [-50.0, 50.0], |x, _| x.atan()),
        ("atan2(y, x)", [-3.0, 3.0], |x, y| y.atan2(x)),
        ("sinh(x)", [-5.0, 5.0], |x, _| x.sinh()),
        ("cosh(x)", [-5.0, 5.0], |x, _| x.cosh()),
        ("tanh(x)", [-90.0, 90.0], |x, _| x.tanh()),
        ("asinh(x)", [-50.0, 50.0], |x, _| x.asinh()),
        ("acosh(x)", [1.0, 50.0], |x, _| x.acosh()),
        ("atanh(x)", [-0.99, 0.99], |x, _| x.atanh()),
        ("exp(x)", [-100.0, 10.0], |x, _| x.exp()),
        ("exp2(x)", [-200.0, 127.9], |x, _| x.exp2()),
        ("log(x)", [1e-6, 4.0], |x, _| x.ln()),
        ("log2(x)", [1.0, 1e30], |x, _| x.log2()),
        ("pow(x, y)", [0.0, 4.0], f64::powf),
        ("pow(x, 3.0) + pow(x, -2)", [-4.0, -0.5], |x, _| x.powi(3) + x.powi(-2)),
        ("pow(x, 1.5) * inverseSqrt(y)", [0.1, 9.0], |x, y| x.powf(1.5) / y.sqrt()),
        ("round(floor(x) / 2.0)", [-9.0, 9.0], |x, _| (x.floor() / 2.0).round_ties_even()),
        ("ceil(x) + 10 * trunc(y) + fract(x) * sign(y)", [-9.0, 9.0], |x, y| {
            x.ceil() + 10.0 * y.trunc() + (x - x.floor()) * y.signum()
        }),
        ("x % 1.5", [-4.4, 4.4], |x, _| x % 1.5),
        ("mix(x, y, 0.25) + clamp(x, -1, 1) + step(x, y)", [-3.0, 3.0], |x, y| {
            0.75 * x + 0.25 * y + x.clamp(-1.0, 1.0) + f64::from(x <= y)
        }),
        ("smoothstep(0.0, 2.0, x)", [0.0, 2.0], |x, _| x * x * (3.0 - x) / 4.0),
        ("degrees(x) * radians(y)", [-3.0, 3.0], |x, y| x * y),
        ("distance(vec2(x, y), vec2(1, 0))", [-3.0, 3.0], |x, y| (x - 1.0).hypot(y)),
        ("dot(cross(vec3(x, y, 1), target), normalize(vec3(0, 3, 4)))", [-1.0, 1.0], |x, y| {
            0.6 * (1.0 - 3.0 * x) + 0.8 * (2.0 * x - y)
        }),
        ("reflect(vec2(x, y), vec2(0, 1)).y", [-3.0, 3.0], |_, y| -y),
        ("refract(vec2(sin(x), -cos(x)), vec2(0, 1), 0.75).x", [-1.0, 1.0], |x, _| 0.75 * x.sin()),
    ];
    for (text, [low, high], truth) in cases {
        let place = |index: u32, stride: u32| low + (high - low) * ((index * stride) % 1000) as f32 / 999.0;
        let inputs =
            Vec::from_iter((0..1000).map(|index| [place(index, 1), place(index, 617)].map(f32::to_bits)));
        for (pair, found) in inputs.iter().zip(run(text, Kind::Float, &inputs).unwrap()) {
            let ([x, y], found) =
                (pair.map(|word| f64::from(f32::from_bits(word))), f64::from(f32::from_bits(found)));
            let expected = truth(x, y);
            assert!(
                (found - expected).abs() < 3e-6 * expected.abs().max(1.0),
                "{text} at {x}, {y}: {found}, not {expected}"
            );
        }
    }
}

#[test]
fn a_number_that_is_not_one_goes_on_and_a_zero_vector_has_no_direction() {
    for text in [
        "sqrt(x)",
        "log(x)",
        "pow(x, 0.3)",
        "exp(sqrt(x))",
        "atan(sqrt(x))",
        "clamp(sqrt(x), 0, 1)",
        "hump(sqrt(x))",
    ] {
        assert!(at(text, -1.0, 0.0).is_nan(), "{text}");
    }
    assert_eq!([at("log(x)", 0.0, 0.0), at("exp(x)", 200.0, 0.0)], [f32::NEG_INFINITY, f32::INFINITY]);
    assert_eq!(at("length(normalize(vec2(x, y))) + atan2(y, x) + acos(1.0001 + x)", 0.0, 0.0), 0.0);
}

#[test]
fn integers_divide_and_shift_as_in_wgsl() {
    let edges = [
        0,
        1,
        2,
        3,
        7,
        31,
        65_537,
        16_777_217,
        0x7FFF_FFFF,
        0x8000_0000,
        0x8000_0001,
        u32::MAX - 6,
        u32::MAX,
    ];
    let spread = (1..60u32).map(|index| index.wrapping_mul(0x9E37_79B9) >> (index % 31));
    let words = Vec::from_iter(edges.into_iter().chain(spread));
    let pairs = Vec::from_iter(words.iter().flat_map(|a| words.iter().map(|b| [*a, *b])));
    type Case = (&'static str, Kind, fn(u32, u32) -> u32);
    let cases: [Case; 8] = [
        ("m / n", Kind::Unsigned, |m, n| m.checked_div(n).unwrap_or(m)),
        ("m % n", Kind::Unsigned, |m, n| m.checked_rem(n).unwrap_or(0)),
        ("i / j", Kind::Signed, |i, j| (i as i32).checked_div(j as i32).map_or(i, |it| it as u32)),
        ("i % j", Kind::Signed, |i, j| (i as i32).checked_rem(j as i32).unwrap_or(0) as u32),
        ("(i >> n) ^ i32(m << n)", Kind::Signed, |i, n| {
            (i as i32).wrapping_shr(n) as u32 ^ i.wrapping_shl(n)
        }),
        ("max(i, j) - abs(i)", Kind::Signed, |i, j| {
            (i as i32).max(j as i32).wrapping_sub((i as i32).wrapping_abs()) as u32
        }),
        ("f32(m) - f32(j)", Kind::Float, |m, j| (m as f32 - j as i32 as f32).to_bits()),
        ("m <= n && i != 7 || !(j > 0)", Kind::Truth, |m, n| u32::from(m <= n && m != 7 || n as i32 <= 0)),
    ];
    for (text, kind, truth) in cases {
        for (&[a, b], found) in pairs.iter().zip(run(text, kind, &pairs).unwrap()) {
            assert_eq!(found, truth(a, b), "{text} of {a} and {b}");
        }
    }
}

#[test]
fn branches_and_loops_run_as_they_would_for_one_element() {
    let text = "
        var total = 0.0;
        var parts = vec3f();
        for (var row = 0; row < 6; row++) {
            if f32(row) > x { break; }
            if row == 2 { continue; }
            var inner: f32;
            var column = 0;
            while column < row {
                column += 1;
                if y > 2.5 && column == 3 { return -total; } else if y > 1.5 { continue; }
                inner += y;
            }
            total += inner + 1.0;
            parts[i32(y)] += 1.0; /* An index beyond the end picks the last. */
        }
        total + 100.0 * parts.z // The result needs no `return`.";
    let truth = |x: f32, y: f32| {
        let (mut total, mut last) = (0.0, 0.0);
        for row in (0..6).take_while(|row| *row as f32 <= x).filter(|row| *row != 2) {
            if y > 2.5 && row >= 3 {
                return -total;
            }
            total += if y > 1.5 { 1.0 } else { row as f32 * y + 1.0 };
            last += f32::from(y >= 2.0);
        }
        total + 100.0 * last
    };
    for (x, y) in (-1..8).flat_map(|x| (0..5).map(move |y| (x as f32, y as f32))) {
        assert_eq!(at(text, x, y), truth(x, y), "at {x}, {y}");
    }
}

#[test]
fn values_curves_and_gradients_are_read_under_any_name() {
    assert_eq!(at("let self = gain * target.y; self + step(step, x) + step;", 1.0, 0.0), 7.25);
    assert_eq!([-1.0, 0.25, 0.75, 2.0].map(|x| at("hump(x)", x, 0.0)), [0.0, 2.0, 3.0, 2.0]);
    assert_eq!([0.5, 1.0].map(|x| at("heat(x).r + heat(x).g", x, 0.0)), [0.25, 1.0]);
    assert_eq!(at("noise(x)", 0.3, 0.0), at("noise3(x, x, x).x", 0.3, 0.0));
    assert_eq!(at("random(2) - random(2.0)", 0.3, 0.0), 0.0);
}

#[test]
fn random_numbers_are_even_and_independent() {
    let ids = Vec::from_iter((0..20_000).map(|id| [id, 0]));
    let mean = |text: &str| {
        run(text, Kind::Float, &ids).unwrap().into_iter().map(f32::from_bits).sum::<f32>() / 20_000.0
    };
    for (text, expected) in [
        ("random()", 0.5),
        ("random() * random()", 0.25),
        ("random(1) * random(2)", 0.25),
        ("random(1) * random(1)", 1.0 / 3.0),
        ("random_direction().x", 0.0),
        ("pow(random_direction().y, 2)", 1.0 / 3.0),
        ("length(random_direction())", 1.0),
    ] {
        assert!((mean(text) - expected).abs() < 0.012, "{text}: {}", mean(text));
    }
}

#[test]
fn a_slip_is_placed_and_a_remedy_suggested() {
    for (text, place, words) in [
        ("x +\n  lenght(velocity)", "line 2, column 3", "did you mean `length`?"),
        ("/* é */ velocty.x", "line 1, column 9", "did you mean `velocity`?"),
        ("gian", "line 1, column 1", "did you mean `gain`?"),
        ("8/3 * x", "line 1, column 1", "`8.0 / 3.0`"),
        ("vec3 c = velocity; c.x", "line 1, column 1", "`let`"),
        ("if (x > y) noise(x); x", "line 1, column 12", "found `noise`; put"),
        ("if x = y { return x; } y", "line 1, column 6", "`==`"),
        ("(x, y, 0).x", "line 1, column 3", "`vec3(x, y, z)`"),
        ("max(velocity, 0.0).x", "line 1, column 1", "vec3(0.0)"),
        ("random(-1.0, 1.0)", "line 1, column 1", "mix(low"),
        ("atan(y, x)", "line 1, column 1", "atan2"),
        ("lerp(x, y, 0.5)", "line 1, column 1", "use `mix`"),
        ("let a = x\nlet b = y;\na", "line 1, column 10", "lacks its `;`"),
        ("(x + y", "line 1, column 1", "never closed"),
        ("x − y", "line 1, column 3", "`−` means nothing"),
        ("x > 0.0 ? x : y", "line 1, column 9", "select("),
        ("x ^ y", "line 1, column 1", "pow(x, y)"),
        ("2.0 + x * i", "line 1, column 7", "f32(i)"),
        ("velocity", "line 1, column 1", "vec3"),
        ("x = 1.0; x", "line 1, column 1", "only be read"),
        ("if x { return y; } x", "line 1, column 4", "compare"),
        ("hump + x", "line 1, column 1", "hump(0.5)"),
        ("distance_to(bal, velocity)", "line 1, column 13", "did you mean `ball`?"),
        ("die(); x", "line 1, column 1", "only particles die"),
        ("let a = x;", "line 1, column 1", "no result"),
        ("var a = x;\nwhile a < y { a += 1.0; } a", "line 2, column 1", "count to a constant"),
    ] {
        let message = refusal(text);
        assert!(
            message.starts_with(place) && message.contains(words) && !message.contains("teem_"),
            "{text}: {message}"
        );
    }
}

#[test]
fn no_text_is_much_work() {
    let nested = "var a = x; for (var b = 0; b < 200; b++) { for (var c = 0; c < 200; c++) { for (var d = 0; d < 200; d++) { a += y; } } } a";
    for (text, words) in [
        ("loop {} x".to_owned(), "not sure to end"),
        (nested.to_owned(), "too much work"),
        ("var a = x; for (var b = 0; b < 200; b++) { a += noise(a); } a".to_owned(), "the limit is"),
        ("(".repeat(999) + "x" + &")".repeat(999), "nested too deeply"),
        ("-".repeat(999) + "x", "too long"),
        ("x".to_owned() + &" + x".repeat(999), "too long"),
        ("if x > y {} else ".repeat(99) + "{} x", "nested too deeply"),
        (" ".repeat(20_000) + "x", "longer than"),
        ("} fn other() {".to_owned(), "closes nothing"),
        ("var a: array<f32, 1000000>; x".to_owned(), "numbers and vectors"),
    ] {
        assert!(refusal(&text).contains(words), "{}", refusal(&text));
    }
    assert_eq!(at(&("x".to_owned() + &" + x".repeat(150)), 1.0, 0.0), 151.0);
}

#[test]
fn a_drag_is_found_however_it_is_written() {
    for (text, expected) in [
        ("target", Some(0.0)),
        ("target - 0.5 * velocity", Some(0.5)),
        ("(target - velocity) * gain - velocity / 2", Some(3.5)),
        ("-velocity * length(velocity)", None),
        ("cross(velocity, target)", None),
        ("vec3(0, 0, -velocity.z)", None),
    ] {
        let (graph, values) = (Graph::default(), values());
        let result = scope(&graph, &values, (Kind::Float, 3)).compile(text).unwrap().result;
        let damping = linear_damping(&result, &[0, 1, 2].map(|slot| graph.input(slot)));
        let rate = damping.map(|node| f32::from_bits(bind(Program::new(&graph, [(0, node)])).evaluate()[0]));
        assert_eq!(rate, expected, "{text}");
    }
}

/// Terms that are well formed but for their types.
fn term() -> impl Strategy<Value = String> {
    let choice = |words: &'static str| proptest::sample::select(Vec::from_iter(words.split(' ')));
    let leaves = "x y i m a velocity target 0 1 -1 0.0 2.5 3u 1e38 1e-45 2147483647 -2147483648 4294967295u 32u true PI vec2(1,2) vec3f() random() 1h 1lf 1lu";
    choice(leaves).prop_map(str::to_owned).prop_recursive(5, 24, 3, move |inner| {
        let functions = "abs acos all atan2 bool clamp cross distance dot exp f32 faceForward fma i32 length log max mix noise normalize pow \
            reflect refract round select sign smoothstep sqrt step u32 vec2 vec3 vec4 vec3i vec2<f32> curl_noise random hump heat";
        prop_oneof![
            (inner.clone(), choice("+ - * / % < == && | ^ << >>"), inner.clone()).prop_map(|(a, sign, b)| format!("({a} {sign} {b})")),
            (choice(functions), proptest::collection::vec(inner.clone(), 0..4)).prop_map(|(name, all)| format!("{name}({})", all.join(","))),
            (choice("- ! ~ & *"), inner.clone()).prop_map(|(sign, a)| format!("({sign} {a})")),
            (inner.clone(), choice(".x .w .zyx .rg [1] [i] [9] [-1]")).prop_map(|(a, part)| format!("({a}){part}")),
        ]
    })
}

fn fuzzed_text() -> impl Strategy<Value = String> {
    let forms = [
        "$",
        "var a = x; f32($)",
        "var a = $; a = #; x",
        "var a = $; a += #; a++; x",
        "const a = $; let b = #; x",
        "var a = x; if $ { a = #; } else { return y; } a",
        "var a = x; for (var k = $; k < #; k++) { a += y; } a",
        "var a = velocity; loop { a[$] = x; continuing { break if #; } } a.x",
        "var a = x; _ = $; #; a",
    ];
    let splice = proptest::option::weighted(
        0.3,
        (any::<proptest::sample::Index>(), "[ -~\n]{0,3}|break;|continue;|return;|é"),
    );
    (proptest::sample::select(forms.to_vec()), term(), term(), splice).prop_map(
        |(form, first, second, splice)| {
            let mut text = form.replace('$', &first).replace('#', &second);
            if let Some((at, piece)) = splice {
                let at = at.index(text.len());
                text.replace_range(at..=at, &piece);
            }
            text
        },
    )
}

proptest! {
    #![proptest_config(Config { cases: Config::default().cases * 40, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    /// `PROPTEST_CASES` makes it run longer.
    #[test]
    fn any_text_runs_alike_on_every_lane_or_is_refused_with_a_place(text in fuzzed_text()) {
        let inputs = [0.0, -1.5, 1e30, 7.0].map(|x: f32| [x.to_bits(), (1.0 - x).to_bits()]);
        if let Err(error) = run(&text, Kind::Float, &inputs) {
            prop_assert!(error.cause().starts_with("line ") && error.remedy().is_some(), "{error}");
        }
    }
}
