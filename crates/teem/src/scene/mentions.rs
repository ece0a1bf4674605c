//! Finding where the text of an expression names a value, an attribute or a collider.

use std::ops::Range;

/// The functions whose first argument is a collider's name.
const COLLIDER_QUERIES: [&str; 3] = ["nearest_point", "nearest_normal", "distance_to"];

/// The way in which an expression refers to something of the scene.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    /// A number, a vector or a color of `values`.
    Variable,
    /// A curve or a gradient of `values`.
    Function,
    /// A variable that may also be a neighbor's, as in `other.phase`.
    Attribute,
    Collider,
}

/// The bytes at which `text` uses `name` in this role. A collider's quotes are among them.
pub(super) fn mentions(text: &str, name: &str, role: Role) -> Vec<Range<usize>> {
    let mention = |(start, _): (usize, &str)| {
        let (before, after) = (&text[..start], &text[start + name.len()..]);
        let quotes = usize::from(before.ends_with(['"', '\'']) && after.starts_with(['"', '\'']));
        let is_whole = !before.ends_with(is_in_word) && !after.starts_with(is_in_word);
        let (before, after) = (before[..start - quotes].trim_end(), after[quotes..].trim_start());
        let owner = before.strip_suffix('.').map(last_word);
        let is_queried =
            before.strip_suffix('(').is_some_and(|call| COLLIDER_QUERIES.contains(&last_word(call)));
        let is_variable = !is_queried && !after.starts_with('(') && quotes == 0;
        let fits = match role {
            Role::Variable => is_variable && owner.is_none(),
            Role::Function => after.starts_with('(') && owner.is_none(),
            Role::Attribute => is_variable && owner.is_none_or(|owner| owner == "other"),
            Role::Collider => is_queried && after.starts_with(','),
        };
        (is_whole && fits).then_some(start - quotes..start + name.len() + quotes)
    };
    text.match_indices(name).filter_map(mention).collect()
}

/// The text with `new` wherever it uses `old` in this role.
pub(super) fn renamed(text: &str, old: &str, new: &str, role: Role) -> String {
    let is_word = new.starts_with(|first: char| first.is_ascii_alphabetic())
        && new.chars().all(|letter| letter.is_ascii() && is_in_word(letter));
    let spelled = if role == Role::Collider && !is_word { format!("\"{new}\"") } else { new.to_owned() };
    let mut renamed = text.to_owned();
    for bytes in mentions(text, old, role).into_iter().rev() {
        renamed.replace_range(bytes, &spelled);
    }
    renamed
}

fn last_word(text: &str) -> &str {
    text.trim_end().rsplit(|letter| !is_in_word(letter)).next().unwrap_or_default()
}

fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}
