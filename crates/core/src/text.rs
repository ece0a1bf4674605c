//! Text as people save it, and wording shared by error messages.

use crate::{Error, Result};

/// Decodes UTF-8, or UTF-16 with a byte order mark, and refuses anything else. Lines end in `\n`.
pub fn decode(bytes: &[u8]) -> Result<String> {
    let (text, _, is_damaged) = encoding_rs::UTF_8.decode(bytes);
    if let Some(at) = text.find('\u{FFFD}').filter(|_| is_damaged) {
        let line = text[..at].matches('\n').count() + 1;
        let cause = format!("line {line} has a byte that is neither UTF-8 nor UTF-16");
        return Err(Error::input(cause, "save the file as UTF-8"));
    }
    with_newlines(&text)
}

/// Like [`decode`], for a file whose meaning lies in its numbers: a byte of another encoding, as in a title or a
/// comment, becomes U+FFFD.
pub fn decode_lossy(bytes: &[u8]) -> Result<String> {
    with_newlines(&encoding_rs::UTF_8.decode(bytes).0)
}

/// Ends every line in `\n`. Text never holds a NUL.
pub fn with_newlines(text: &str) -> Result<String> {
    if text.contains('\0') {
        let cause = "this is not text, or it is UTF-16 without a byte order mark";
        return Err(Error::input(cause, "save the file as UTF-8"));
    }
    let text = text.trim_start_matches('\u{FEFF}');
    Ok(if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text.to_owned() })
}

/// A path's extension in lower case, or nothing.
pub fn extension(path: &str) -> String {
    path.rsplit_once('.').map_or_else(String::new, |(_, extension)| extension.to_ascii_lowercase())
}

/// The candidate that `typed` is most likely a slip for, if any is close.
pub fn nearest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed: String = typed.chars().take(100).flat_map(char::to_lowercase).collect();
    let likeness = |candidate: &str| {
        let related =
            typed.len().min(candidate.len()) > 3 && (typed.contains(candidate) || candidate.contains(&typed));
        strsim::normalized_damerau_levenshtein(&typed, candidate).max(if related { 0.6 } else { 0.0 })
    };
    let scored = candidates.into_iter().map(|candidate| (likeness(candidate), candidate));
    scored
        .filter(|(score, _)| *score >= 0.6)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, candidate)| candidate)
}

/// A remedy for a name that is not among `candidates`: the nearest if there is one, else all of them.
pub fn suggest(typed: &str, candidates: &[&str]) -> String {
    match nearest(typed, candidates.iter().copied()) {
        Some(candidate) => format!("did you mean `{candidate}`?"),
        None => format!("use one of `{}`", candidates.join("`, `")),
    }
}

/// Joins keys with dots, quoting those that TOML would not take bare.
pub fn key_path(segments: &[impl AsRef<str>]) -> String {
    let spell = |key: &str| {
        let is_bare =
            !key.is_empty() && key.chars().all(|c| c.is_ascii_alphanumeric() || c == '_' || c == '-');
        if is_bare { key.to_owned() } else { serde_json::Value::from(key).to_string() }
    };
    segments.iter().map(|segment| spell(segment.as_ref())).collect::<Vec<_>>().join(".")
}
