//! The site's gallery: a card for each scene, under the kind of thing that it shows.

use std::fmt::Write;
use std::fs;
use std::path::Path;
use std::process::Command;

use crate::{Result, shell};

/// Each heading, and the table that puts a scene under it. A scene with several goes under the last.
const SECTIONS: [(&str, &str); 5] = [
    ("Particles", "particles"),
    ("Flocks", "flock"),
    ("Cloth", "cloth"),
    ("Billiards", "billiards"),
    ("Crowds", "crowd"),
];

/// In pixels.
const CARD_WIDTH: u32 = 480;
const BANNER_WIDTH: u32 = 1280;

struct Card {
    name: String,
    description: String,
    section: usize,
}

/// Writes the pictures into `site`, and returns the HTML.
pub fn sections(site: &Path) -> Result<String> {
    let (cards, pictures) = (cards()?, site.join("pictures"));
    fs::create_dir(&pictures)?;
    shrink("waterfall", BANNER_WIDTH, &pictures.join("banner.jpg"))?;
    let mut html = String::new();
    for (section, (heading, _)) in SECTIONS.iter().enumerate() {
        writeln!(html, "<section><h2>{heading}</h2><div class=\"cards\">")?;
        for Card { name, description, .. } in cards.iter().filter(|card| card.section == section) {
            shrink(name, CARD_WIDTH, &pictures.join(format!("{name}.jpg")))?;
            let description = description.replace('&', "&amp;").replace('<', "&lt;");
            writeln!(
                html,
                "<a class=\"card\" href=\"#scene={name}\"><img src=\"pictures/{name}.jpg\" alt=\"\" loading=\"lazy\">\
                 <h3>{name}</h3><p>{description}</p></a>"
            )?;
        }
        writeln!(html, "</div></section>")?;
    }
    Ok(html)
}

/// In the gallery's order. They are read from the source, so that the site needs no build for this machine.
fn cards() -> Result<Vec<Card>> {
    let list = fs::read_to_string("crates/teem/src/gallery.rs")?;
    let mut cards = Vec::new();
    for file in fs::read_dir("crates/teem/gallery")? {
        let path = file?.path();
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let Some(place) = list.find(&format!("\"{name}\"")) else { continue };
        let toml = fs::read_to_string(&path)?;
        let description = toml.lines().find_map(|line| line.strip_prefix("description = "));
        let description = serde_json::from_str(description.ok_or(format!("{name} has no description"))?)?;
        let section = SECTIONS.iter().rposition(|(_, table)| toml.contains(&format!("\n[{table}.")));
        let section = section.ok_or(format!("{name} fits none of the site's sections"))?;
        cards.push((place, Card { name, description, section }));
    }
    cards.sort_by_key(|(place, _)| *place);
    Ok(cards.into_iter().map(|(_, card)| card).collect())
}

fn shrink(name: &str, width: u32, to: &Path) -> Result {
    let picture = format!("docs/images/{name}.jpg");
    if !Path::new(&picture).is_file() {
        return Err(format!("there is no {picture}; draw it with `cargo xtask gallery {name}`").into());
    }
    let mut convert = Command::new("ffmpeg");
    convert.args("-nostdin -loglevel error -i".split(' ')).arg(picture);
    convert.args(format!("-vf scale={width}:-2:flags=lanczos -q:v 5 -pix_fmt yuvj420p -bitexact").split(' '));
    shell::read(convert.arg(to)).map(drop)
}
