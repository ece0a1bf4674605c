use teem_core::Result;
use teem_geometry::plan::{Tracks, Unit, read_start};

use super::assert_refused;
use crate::files::files;

fn starts(text: &str, unit: Option<Unit>) -> Result<Vec<[f64; 3]>> {
    let start = read_start(&files(&[("run.txt", text.as_bytes())]), "run.txt", unit)?;
    Ok(start.positions.iter().map(|[x, y, _]| [*x, *y, 0.0]).collect())
}

#[test]
fn each_person_starts_where_they_first_appear() {
    let rows = "7 5 300 400 170\n2 9 0 0 180\n2 8 150 -250 180\n";
    for (text, unit) in [
        (rows.to_owned(), Some(Unit::Cm)),
        (format!("# id frame x/cm y/cm z/cm\n{rows}"), None),
        (
            format!("\u{FEFF}#X: the agents coordinates (in centimetres)\r\n\r\n{}", rows.replace(' ', "\t")),
            None,
        ),
        (format!("# people in motion, heights in m\nID FR X[cm] Y[cm]\n{rows}"), Some(Unit::Cm)),
        ("# positions in m\n7;5;3,0;4\n2;8;1,5;-2,5\n".to_owned(), None),
        (format!("# x/cm\n{}", rows.replace(' ', "\t\t")), None),
        ("7,5,3,4\n2,8,1.5,-2.5\n".to_owned(), Some(Unit::M)),
        ("frame id x/mm y/mm\n5 7 3000 4000\n8 2 1500 -2500\n".to_owned(), None),
        ("x\ty\n1.5\t-2.5\n3\t4\n".to_owned(), None),
    ] {
        assert_eq!(starts(&text, unit).unwrap(), [[1.5, -2.5, 0.0], [3.0, 4.0, 0.0]], "{text}");
    }
}

#[test]
fn an_unclear_unit_is_asked_for() {
    for header in ["", "# id frame x y\n", "# people in motion\n", "# height in m\n", "# time in ms\n"] {
        assert_refused(starts(&format!("{header}1 0 79 774\n"), None), "states no unit");
    }
    assert_refused(starts("# x/m\n1 0 79 774\n", Some(Unit::Cm)), "gives the unit as m");
}

#[test]
fn a_faulty_line_is_named() {
    assert_refused(starts("# x/m\n1 0 1 1\n1 1 1\n", None), "run.txt:3:1");
    assert_refused(starts("# x/m\n1.5 2.5 1 1\n", None), "`id` is `1.5`");
    assert_refused(starts("# x/m\n1 0 NaN 1\n", None), "`x` is `NaN`");
    assert_refused(starts("# x/m\n1\t0\t\t2\t1.8\n1\t1\t3\t2\t1.8\n", None), "empty cell");
    assert_refused(starts("# x/m\n1;0;3,5;1 200,5\n", None), "`y` is `1 200,5`");
    assert_refused(starts("# x/m\n", None), "nobody");
}

#[test]
fn the_rate_is_read_however_it_is_spaced() {
    for header in ["# framerate: 25 fps", "#framerate:25", "# Framerate 25.00fps"] {
        let text = format!("{header}\n1 0 1 1\n");
        let tracks = Tracks::read(&files(&[("a.txt", text.as_bytes())]), "a.txt", Some(Unit::M)).unwrap();
        assert_eq!(tracks.fps, Some(25.0));
    }
}
