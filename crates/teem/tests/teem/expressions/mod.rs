//! Expressions in scenes. The language itself is tested in its own crate.

mod drivers;
mod flocks;
mod forces;
mod orders;
mod particles;

use teem::{Scene, Simulation};

/// An attribute's numbers, in order of id.
fn attribute(simulation: &mut Simulation, system: &str, name: &str) -> Vec<f32> {
    simulation.elements(system).wait().unwrap().attribute(name).unwrap().numbers.clone()
}

fn warnings(simulation: &Simulation) -> String {
    simulation.summary().wait().unwrap().warnings.join("\n")
}

fn refusal(lines: &[&str]) -> teem::Error {
    Scene::parse(&format!("version = 1\n{}", lines.join("\n"))).unwrap_err()
}

#[test]
fn a_slip_is_placed_in_the_file_however_its_text_is_quoted() {
    let dots = "[particles.dots]\nemitter.burst = 1";
    for (key, line, column) in [
        ("on_step = 'radius = raduis;'", 4, 21),
        ("on_step = \"\"\"\n// é\nradius = raduis;\n\"\"\"", 6, 10),
        ("on_step = '''radius =\n   raduis;'''", 5, 4),
        (r#"on_step = "/*\u00e9*/\tradius =\nraduis;""#, 4, 34),
        ("on_step = \"\"\"radius = \\\n    raduis;\"\"\"", 5, 5),
    ] {
        let error = refusal(&[dots, key]);
        let place = error.place().unwrap();
        assert_eq!(
            (place.line, place.column, &place.excerpt[place.span.clone()]),
            (line, column, "raduis"),
            "{key}"
        );
        assert_eq!(
            (error.cause(), error.remedy()),
            ("there is no name `raduis` here", Some("did you mean `radius`?"))
        );
    }
}

#[test]
fn names_and_sizes_that_cannot_work_are_refused() {
    let dots = |keys: &str| format!("particles.dots = {{ emitter.burst = 1, {keys} }}");
    let wide = "attributes = { a = [0, 0, 0, 0], b = [0, 0, 0, 0], c = [0, 0, 0, 0]";
    for (lines, key, words) in [
        ("values.'my value' = 1".to_owned(), "values.\"my value\"", "cannot spell"),
        ("values.a = [1, 2, 3, 4, 5]".to_owned(), "values.a", "curve"),
        ("values.a = 'red'".to_owned(), "values.a", "#rrggbb"),
        ("values.a = { curve = [] }".to_owned(), "values.a", "from 1 to 32"),
        (dots("attributes.red = 0"), "particles.dots.attributes.red", "another name"),
        (dots("attributes = { a = [0, 0], a_x = 0 }"), "particles.dots.attributes.a_x", "another name"),
        (dots(&format!("{wide}, d = [0, 0, 0] }}")), "particles.dots.attributes.d", "at most 14"),
        (
            dots(&format!("{wide} }}, on_step = 'a = sum(other.a); b = sum(other.b); c = sum(other.c);'")),
            "particles.dots.on_step",
            "too many",
        ),
        (dots("on_step = 'velocity = other.velocity;'"), "particles.dots.on_step", "inside `sum"),
        (
            dots("on_step = 'radius = sum(other.age - mean(other.age));'"),
            "particles.dots.on_step",
            "depend on another",
        ),
        (dots("on_birth = 'radius = sum(1.0);'"), "particles.dots.on_birth", "`on_step`"),
        (dots("on_step = 'let color = vec3(1.0);'"), "particles.dots.on_step", "leave out `let`"),
        (dots("on_step = 'opacity = life;'"), "particles.dots.on_step", "`lifetime`"),
        (dots("on_step = 'age = 0.0;'"), "particles.dots.on_step", "only be read"),
        (
            dots("palette = { by = 'attribute', attribute = 'heat' }"),
            "particles.dots.palette.attribute",
            "add it",
        ),
        (
            format!("values.radius = 1\n{}", dots("on_step = 'radius = 2.0;'")),
            "particles.dots.on_step",
            "rename the value",
        ),
    ] {
        let error = refusal(&[&lines]);
        assert!(error.key().as_deref() == Some(key) && error.to_string().contains(words), "{error}");
    }
}
