//! Results to standard output; errors and warnings to standard error.

use std::fmt::Display;
use std::io::{ErrorKind, Write};

use console::{measure_text_width, style};
use teem::{Error, Place, Result};

/// Prints a line of the result. A reader that has left, as `head` does, is no failure.
pub(crate) fn print(line: impl Display) -> Result<()> {
    match writeln!(std::io::stdout().lock(), "{line}") {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Error::failure(format!("cannot write to standard output: {error}")))
        }
        _ => Ok(()),
    }
}

/// Prints lines that hold a user's text.
pub(crate) fn print_lines(lines: &[String]) -> Result<()> {
    lines.iter().try_for_each(|line| print(printable(line)))
}

pub(crate) fn warn(warning: &str) {
    write_stderr(&[format!("{} {}", style("warning:").for_stderr().yellow().bold(), printable(warning))]);
}

/// Shows the cause, the place with its line, the key and the remedy.
pub(crate) fn report(error: &Error) {
    let label = |text: &str| style(format!("{text:>6}:")).for_stderr().cyan();
    let mut lines =
        vec![format!("{} {}", style("error:").for_stderr().red().bold(), printable(error.cause()))];
    if let Some(file) = error.file() {
        let place = error.place().map(|place| format!(":{}:{}", place.line, place.column));
        lines.push(format!("{} {}{}", label("in"), printable(file), place.unwrap_or_default()));
    }
    lines.extend(error.place().into_iter().flat_map(excerpt));
    lines.extend(error.key().map(|key| format!("{} {}", label("key"), printable(&key))));
    lines.extend(error.remedy().map(|remedy| format!("{} {}", label("help"), printable(remedy))));
    write_stderr(&lines);
}

fn excerpt(place: &Place) -> [String; 2] {
    let width = |text: Option<&str>| measure_text_width(&printable(text.unwrap_or_default()));
    let indent = " ".repeat(width(place.excerpt.get(..place.span.start)));
    let marks = "^".repeat(width(place.excerpt.get(place.span.clone())).max(1));
    let margin = |text: &dyn Display| style(format!("{text:>5} |")).for_stderr().cyan();
    [
        format!("{} {}", margin(&place.line), printable(&place.excerpt)),
        format!("{} {indent}{}", margin(&""), style(marks).for_stderr().red().bold()),
    ]
}

fn write_stderr(lines: &[String]) {
    // With standard error gone there is nobody left to tell.
    writeln!(std::io::stderr().lock(), "{}", lines.join("\n")).ok();
}

/// Replaces the control characters that a terminal would act on.
fn printable(text: &str) -> String {
    let plain = |letter: char| match letter {
        '\t' | '\n' => ' ',
        _ if letter.is_control() => char::REPLACEMENT_CHARACTER,
        _ => letter,
    };
    text.chars().map(plain).collect()
}
