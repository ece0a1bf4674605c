//! The site's manual: the README, the changelog and `docs/`, as HTML.

use std::fs;
use std::path::{Path, PathBuf};

use pulldown_cmark::{CowStr, Event, Options, Parser, Tag, TagEnd, html};

use crate::{Result, web_gallery};

/// In pixels.
const PICTURE_WIDTH: u32 = 720;

/// Writes it into `site`, whose gallery has its pictures already.
pub fn write(site: &Path) -> Result {
    fs::create_dir(site.join("manual"))?;
    let docs = fs::read_dir("docs")?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<PathBuf>>>()?;
    for source in docs.into_iter().chain(["README.md".into(), "CHANGELOG.md".into()]) {
        if source.extension().is_some_and(|extension| extension == "md") {
            let name = source.file_name().unwrap_or_default().to_string_lossy();
            fs::write(
                site.join("manual").join(link_target(&name)),
                page(&fs::read_to_string(&source)?, site)?,
            )?;
        }
    }
    Ok(())
}

fn page(markdown: &str, site: &Path) -> Result<String> {
    let mut events: Vec<Event> = Parser::new_ext(markdown, Options::ENABLE_TABLES).collect();
    for index in 0..events.len() {
        let (head, rest) = events.split_at_mut(index + 1);
        match &mut head[index] {
            Event::Start(Tag::Heading { id, .. }) => *id = Some(anchor(rest)),
            Event::Start(Tag::Link { dest_url, .. }) => *dest_url = link_target(dest_url).into(),
            Event::Start(Tag::Image { dest_url, .. }) => *dest_url = picture(dest_url, site)?.into(),
            Event::Html(html) | Event::InlineHtml(html) => {
                let mut moved = html.to_string();
                for link in html.split("src=\"").skip(1).filter_map(|rest| rest.split('"').next()) {
                    moved = moved.replace(link, &picture(link, site)?);
                }
                *html = moved.into();
            }
            _ => {}
        }
    }
    let (title, mut body) =
        (markdown.lines().next().unwrap_or_default().trim_start_matches("# "), String::new());
    html::push_html(&mut body, events.into_iter());
    Ok(format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n<title>{title}</title>\n\
         <link rel=\"icon\" href=\"../icon.svg\">\n<link rel=\"stylesheet\" href=\"../style.css\">\n\
         <main class=\"manual\">\n<nav><a href=\"../index.html\">Gallery</a><a href=\"index.html#manual\">Contents</a></nav>\n\
         {body}</main>\n"
    ))
}

/// The name by which Markdown links to the heading whose content begins here.
fn anchor(content: &[Event]) -> CowStr<'static> {
    let words = content.iter().take_while(|event| !matches!(event, Event::End(TagEnd::Heading(_))));
    let letters = words.flat_map(|event| match event {
        Event::Text(text) | Event::Code(text) => text.chars(),
        _ => "".chars(),
    });
    let kept: String = letters.filter(|letter| letter.is_alphanumeric() || " -_".contains(*letter)).collect();
    kept.to_lowercase().replace(' ', "-").into()
}

fn link_target(link: &str) -> String {
    match link.contains("://") {
        true => link.to_owned(),
        false => {
            link.rsplit('/').next().unwrap_or(link).replace("README.md", "index.md").replace(".md", ".html")
        }
    }
}

/// A scene's picture is the gallery's. Any other is put beside the pages.
fn picture(link: &str, site: &Path) -> Result<String> {
    let source = link.rsplit('/').next().unwrap_or(link);
    let name = source.replace(".jpg", ".avif");
    if site.join("pictures").join(&name).exists() {
        return Ok(format!("../pictures/{name}"));
    }
    let copy = site.join("manual").join(&name);
    match source.strip_suffix(".jpg") {
        _ if copy.exists() => {}
        Some(stem) => web_gallery::shrink(stem, PICTURE_WIDTH, &copy)?,
        None => _ = fs::copy(Path::new("docs/images").join(source), copy)?,
    }
    Ok(name)
}
