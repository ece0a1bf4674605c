//! The one error type.

use std::fmt;
use std::ops::Range;

use teem_compute::ComputeError;

/// A result whose error is Teem's.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong, where, and what to do about it.
#[derive(Clone, Debug)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    is_bad_input: bool,
    cause: String,
    remedy: Option<String>,
    key: Vec<String>,
    file: Option<String>,
    place: Option<Place>,
    /// The bytes at fault within the key's text, and the length of the words about them that the cause begins with.
    within: Option<(Range<usize>, usize)>,
}

/// A stretch of one line in a text file.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Place {
    /// The line's number, counted from 1.
    pub line: usize,
    /// The column in characters, counted from 1.
    pub column: usize,
    /// The line's text, or the part of a long line around the stretch.
    pub excerpt: String,
    /// The stretch, in bytes of the excerpt.
    pub span: Range<usize>,
}

impl Place {
    /// The place of a range of bytes in `text`.
    #[doc(hidden)]
    pub fn of(text: &str, bytes: Range<usize>) -> Self {
        const CONTEXT: usize = 80;
        let start = text.floor_char_boundary(bytes.start);
        let line_start = text[..start].rfind('\n').map_or(0, |newline| newline + 1);
        let line_end = text[start..].find(['\r', '\n']).map_or(text.len(), |length| start + length);
        let from = text.floor_char_boundary(start.saturating_sub(CONTEXT)).max(line_start);
        let to = text.floor_char_boundary(start + 2 * CONTEXT).min(line_end);
        Self {
            line: text[..start].matches('\n').count() + 1,
            column: text[line_start..start].chars().count() + 1,
            excerpt: text[from..to].to_owned(),
            span: start - from..text.floor_char_boundary(bytes.end).clamp(start, to) - from,
        }
    }
}

impl Error {
    /// Whether the fault lies in a scene, file or option that was given, and not in the machine.
    pub fn is_bad_input(&self) -> bool {
        self.0.is_bad_input
    }

    /// What is wrong, without the place or the remedy.
    pub fn cause(&self) -> &str {
        &self.0.cause
    }

    /// What to do about it.
    pub fn remedy(&self) -> Option<&str> {
        self.0.remedy.as_deref()
    }

    /// The dotted path of the scene key at fault.
    pub fn key(&self) -> Option<String> {
        (!self.0.key.is_empty()).then(|| crate::text::key_path(&self.0.key))
    }

    /// The file at fault.
    pub fn file(&self) -> Option<&str> {
        self.0.file.as_deref()
    }

    /// The place of the fault in that file.
    pub fn place(&self) -> Option<&Place> {
        self.0.place.as_ref()
    }
}

/// A program can report its own faults in the same form, as a source of files has to.
impl Error {
    /// Makes an error for a fault in what the user gave.
    pub fn input(cause: impl Into<String>, remedy: impl Into<String>) -> Self {
        let mut error = Self::failure(cause).with_remedy(remedy);
        error.0.is_bad_input = true;
        error
    }

    /// Makes an error for a failure that is not the input's fault.
    pub fn failure(cause: impl Into<String>) -> Self {
        let cause = cause.into();
        Self(Box::new(Details {
            is_bad_input: false,
            cause,
            remedy: None,
            key: vec![],
            file: None,
            place: None,
            within: None,
        }))
    }

    /// Says what to do about it, in place of any earlier remedy.
    pub fn with_remedy(mut self, remedy: impl Into<String>) -> Self {
        self.0.remedy = Some(remedy.into());
        self
    }

    /// Puts `key` in front of the key's path, as the error passes out of a table.
    #[doc(hidden)]
    pub fn under(mut self, key: impl ToString) -> Self {
        self.0.key.insert(0, key.to_string());
        self
    }

    /// Says which bytes of an expression's `text` are at fault.
    #[doc(hidden)]
    pub fn in_expression(mut self, text: &str, bytes: Range<usize>) -> Self {
        let Place { line, column, .. } = Place::of(text, bytes.clone());
        let words = format!("line {line}, column {column} of the expression: ");
        self.0.cause.insert_str(0, &words);
        self.0.within = Some((bytes, words.len()));
        self
    }

    /// Takes back what [`in_expression`](Self::in_expression) said, for a caller that has a better place to give.
    #[doc(hidden)]
    pub fn take_expression_bytes(&mut self) -> Option<Range<usize>> {
        let (bytes, len) = self.0.within.take()?;
        self.0.cause.drain(..len);
        Some(bytes)
    }

    /// Drops the key's path, for a caller whose own key is at fault.
    #[doc(hidden)]
    pub fn without_key(mut self) -> Self {
        self.0.key.clear();
        self
    }

    #[doc(hidden)]
    pub fn key_segments(&self) -> &[String] {
        &self.0.key
    }

    /// Names the file, unless one is named already.
    pub fn in_file(mut self, file: &str, place: Option<Place>) -> Self {
        if self.0.file.is_none() {
            (self.0.file, self.0.place) = (Some(file.to_owned()), place);
        }
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match (self.file(), self.place()) {
            (Some(file), Some(place)) => write!(formatter, "{file}:{}:{}: ", place.line, place.column)?,
            (Some(file), None) => write!(formatter, "{file}: ")?,
            (None, _) => {}
        }
        if let Some(key) = self.key() {
            write!(formatter, "`{key}`: ")?;
        }
        formatter.write_str(self.cause())?;
        self.remedy().map_or(Ok(()), |remedy| write!(formatter, "; {remedy}"))
    }
}

impl std::error::Error for Error {}

impl From<ComputeError> for Error {
    fn from(error: ComputeError) -> Self {
        let cause = error.to_string();
        match error {
            ComputeError::UnsupportedSimd { .. } => Self::input(cause, "pick one of those, or `auto`"),
            ComputeError::ThreadCount(_) => Self::input(cause, "or leave the number out to use every core"),
            ComputeError::OutOfMemory(_) => Self::input(cause, "lower the scene's counts and capacities"),
            ComputeError::TooManyForGpu(_) => Self::input(cause, "lower the count, or use the CPU backend"),
            ComputeError::TablesTooLargeForGpu { .. } | ComputeError::TooManyValuesForGpu => {
                Self::input(cause, "use the CPU backend, or fewer or smaller ones")
            }
            ComputeError::NoAdapter(_) => Self::failure(cause).with_remedy(
                "install a graphics driver (on Debian or Ubuntu: `apt-get install mesa-vulkan-drivers libvulkan1`); \
                 simulating on the CPU backend needs none",
            ),
            _ => Self::failure(cause),
        }
    }
}
