//! The names and units of a table's columns.

/// The names that a unit may follow with no bracket or slash, as in `z_mm`.
const MEASURED: [&str; 10] = ["x", "y", "z", "vx", "vy", "vz", "elevation", "altitude", "height", "time"];

/// One column of a header.
#[derive(Clone, Debug, PartialEq)]
pub struct Column {
    /// The name in lower case, without spaces, underscores or its unit.
    pub name: String,
    /// The unit's symbol, such as `mm` or `m/s`, or else the unit as it is written.
    pub unit: Option<String>,
}

impl Column {
    /// Parses a heading such as `x`, `X (m)`, `x [in cm]`, `x/mm`, `x_mm` or `x in mm`.
    pub(super) fn named(written: &str) -> Self {
        let plain = written
            .to_lowercase()
            .replace(|letter: char| letter.is_whitespace() || "\"_".contains(letter), "");
        let unit = |rest: &str| {
            let rest = rest.trim_matches(['(', ')', '[', ']', '/']);
            let (length, per) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
            let symbol = symbol(length).or_else(|| symbol(length.strip_prefix("in")?));
            symbol.map(|symbol| format!("{symbol}{per}"))
        };
        let suffixed = MEASURED.iter().find_map(|name| Some((*name, unit(plain.strip_prefix(name)?)?)));
        if let Some((name, unit)) = suffixed {
            return Self { name: name.into(), unit: Some(unit) };
        }
        match plain.split_once(['(', '[', '/']) {
            Some((name, unit)) => {
                Self { name: name.into(), unit: Some(unit.trim_end_matches([')', ']']).into()) }
            }
            None => Self { name: plain, unit: None },
        }
    }
}

fn symbol(word: &str) -> Option<&'static str> {
    Some(match word {
        "m" | "meter" | "meters" | "metre" | "metres" => "m",
        "cm" | "centimeter" | "centimeters" | "centimetre" | "centimetres" => "cm",
        "mm" | "millimeter" | "millimeters" | "millimetre" | "millimetres" => "mm",
        "km" | "kilometers" | "kilometres" => "km",
        "ft" | "feet" => "ft",
        "in" | "inch" | "inches" => "in",
        "px" | "pixels" => "px",
        _ => return None,
    })
}

/// Finds the unit of positions in `x/cm`, `unit: cm` or `x (in cm)`; failing those, it takes the only unit that
/// follows an `in`. Whole words alone count, so that "in motion" is not meters.
pub(super) fn unit_in_notes(notes: &str) -> Option<&'static str> {
    let after = |text: &str, cues: &[&str]| {
        let words: Vec<&str> =
            text.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
        let cued = words.windows(2).filter(|pair| cues.contains(&pair[0]) && pair[1] != "in");
        let units: Vec<_> = cued.filter_map(|pair| symbol(pair[1])).collect();
        units.first().copied().filter(|first| units.iter().all(|unit| unit == first))
    };
    // A line about heights or speeds says nothing of x and y.
    let is_about_positions =
        |line: &&str| !["height", "speed", "velocit"].iter().any(|topic| line.contains(topic));
    let about_positions = notes.lines().filter(is_about_positions).collect::<Vec<_>>().join("\n");
    after(notes, &["x"])
        .or_else(|| after(notes, &["unit", "units"]))
        .or_else(|| after(&about_positions, &["in"]))
}
