//! The site's gallery: a card for each scene.

use std::fmt::Write;
use std::fs;
use std::path::Path;
use std::process::Command;

use crate::{Result, shell};

/// In pixels.
const CARD_WIDTH: u32 = 480;
const BANNER_WIDTH: u32 = 1280;

struct Card {
    name: String,
    description: String,
    /// The kinds of system that its scene has.
    systems: Vec<String>,
}

/// Writes the pictures into `site`, and returns the HTML.
pub fn write(site: &Path) -> Result<String> {
    let (cards, pictures) = (cards()?, site.join("pictures"));
    fs::create_dir(&pictures)?;
    shrink("waterfall", BANNER_WIDTH, &pictures.join("banner.avif"))?;
    let mut html = String::new();
    for Card { name, description, systems } in cards {
        shrink(&name, CARD_WIDTH, &pictures.join(format!("{name}.avif")))?;
        let (description, systems) =
            (description.replace('&', "&amp;").replace('<', "&lt;"), systems.join(" · "));
        writeln!(
            html,
            "<a class=\"card\" href=\"#scene={name}\"><img src=\"pictures/{name}.avif\" alt=\"\" loading=\"lazy\">\
             <small>{systems}</small><h3>{name}</h3><p>{description}</p></a>"
        )?;
    }
    Ok(html)
}

/// In the gallery's order. They are read from the source, so that the site needs no build for this machine.
fn cards() -> Result<Vec<Card>> {
    let list = fs::read_to_string("crates/teem/src/gallery.rs")?;
    let (kinds, mut cards) = (system_kinds()?, Vec::new());
    for file in fs::read_dir("crates/teem/gallery")? {
        let path = file?.path();
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let Some(place) = list.find(&format!("\"{name}\"")) else { continue };
        let toml = fs::read_to_string(&path)?;
        let description = toml.lines().find_map(|line| line.strip_prefix("description = "));
        let description = serde_json::from_str(description.ok_or(format!("{name} has no description"))?)?;
        let systems = kinds.iter().filter(|kind| toml.contains(&format!("\n[{kind}."))).cloned().collect();
        cards.push((place, Card { name, description, systems }));
    }
    cards.sort_by_key(|(place, _)| *place);
    Ok(cards.into_iter().map(|(_, card)| card).collect())
}

/// The tables that hold systems, from the engine's own list of them.
fn system_kinds() -> Result<Vec<String>> {
    let source = fs::read_to_string("crates/teem/src/systems.rs")?;
    let (_, list) = source.split_once("\nsystems! {").ok_or("systems.rs has no list of systems")?;
    let entries = list.lines().take_while(|line| *line != "}").filter(|line| !line.contains("//"));
    Ok(entries.filter_map(|line| Some(line.split_once(": ")?.0.trim().to_owned())).collect())
}

/// Writes a picture of the docs at this width, as AVIF, which takes half of what JPEG does.
pub fn shrink(name: &str, width: u32, to: &Path) -> Result {
    let picture = format!("docs/images/{name}.jpg");
    if !Path::new(&picture).is_file() {
        return Err(format!("there is no {picture}; draw it with `cargo xtask gallery {name}`").into());
    }
    let mut convert = Command::new("ffmpeg");
    convert.args("-nostdin -loglevel error -i".split(' ')).arg(picture);
    convert.arg("-vf").arg(format!("scale={width}:-2:flags=lanczos"));
    convert
        .args("-c:v libaom-av1 -still-picture 1 -crf 37 -cpu-used 4 -pix_fmt yuv420p -bitexact".split(' '));
    shell::read(convert.arg(to)).map(drop)
}
