//! Text formats as lines of words, with errors that point at a word.

use teem_core::{Error, Place, Result};

use super::{EXPORT_AGAIN, printable};

/// The whole text of a file. Every `&str` that its methods take must be a part of it.
#[derive(Clone, Copy)]
pub(super) struct Text<'a> {
    pub all: &'a str,
    pub file: &'a str,
}

impl Text<'_> {
    /// Says where `error` lies.
    pub fn at(self, part: &str, error: Error) -> Error {
        let start = part.as_ptr().addr() - self.all.as_ptr().addr();
        error.in_file(self.file, Some(Place::of(self.all, start..start + part.len())))
    }

    /// The number of the line that a part is on.
    pub fn line_of(self, part: &str) -> usize {
        self.all[..part.as_ptr().addr() - self.all.as_ptr().addr()].matches('\n').count() + 1
    }

    /// The error for a word that is not what belongs there.
    pub fn unexpected(self, word: &str, expected: &str) -> Error {
        let remedy = if word.contains(',') {
            "write decimal points, and spaces between numbers"
        } else {
            EXPORT_AGAIN
        };
        let shown: String = printable(word).chars().take(40).collect();
        self.at(word, Error::input(format!("`{shown}` is not {expected}"), remedy))
    }

    /// A number that is finite as an `f32`.
    pub fn number(self, word: &str) -> Result<f64> {
        let number = word.parse::<f64>().ok().filter(|number| (*number as f32).is_finite());
        number.ok_or_else(|| self.unexpected(word, "a finite number"))
    }

    /// The numbers after a statement's first word, of which there must be at least `least`.
    pub fn numbers(self, statement: &[&str], least: usize) -> Result<Vec<f32>> {
        let numbers =
            statement[1..].iter().map(|word| Ok(self.number(word)? as f32)).collect::<Result<Vec<_>>>()?;
        if numbers.len() >= least {
            return Ok(numbers);
        }
        let cause = format!("`{}` needs {least} numbers and has {}", statement[0], numbers.len());
        Err(self.at(statement[0], Error::input(cause, super::COPY_AGAIN)))
    }
}

/// The words of each OBJ or MTL statement. A comment runs from `#` to the line's end, except in a name,
/// and a backslash at the end joins the next line.
pub(super) fn statements(text: &str) -> impl Iterator<Item = Vec<&str>> {
    let mut lines = text.lines();
    let next = move || {
        let mut words = Vec::new();
        loop {
            let line = lines.next().or((!words.is_empty()).then_some(""))?.trim();
            let is_name = ["usemtl", "newmtl", "mtllib", "map_"].iter().any(|word| line.starts_with(word));
            let line = if is_name { line } else { line.split('#').next().unwrap_or_default() };
            words.extend(line.trim_end_matches('\\').split_whitespace());
            if !line.ends_with('\\') && !words.is_empty() {
                return Some(words);
            }
        }
    };
    std::iter::from_fn(next)
}
