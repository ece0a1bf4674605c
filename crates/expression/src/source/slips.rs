//! Slips that people bring from other languages: those that WGSL would let through, and words for those that it refuses.

use super::functions::{DECLARE, TYPES};
use super::tokens::Token;
use crate::scope::{Fault, Scope};

/// Refuses the tokens from `index` on, if they begin with a known slip.
pub(super) fn check(tokens: &[Token], index: usize, scope: &Scope) -> Result<(), Fault> {
    let before = index.checked_sub(1).map_or(";", |index| tokens[index].text);
    let whole = |token: &Token| token.text.parse::<u64>().ok();
    let is_stored =
        |name: &str| scope.variables.iter().any(|variable| variable.is_writable && variable.name == name);
    match &tokens[index..] {
        [a, Token { text: "/", .. }, b, ..]
            if !["*", "/", "%"].contains(&before)
                && whole(a).zip(whole(b)).is_some_and(|(a, b)| !a.is_multiple_of(b)) =>
        {
            let cause = "this divides integers, and would drop the remainder";
            Err(Fault::new(a.start..b.bytes().end, cause, format!("write `{}.0 / {}.0`", a.text, b.text)))
        }
        [keyword @ Token { text: "let" | "var" | "const", .. }, name, ..] if is_stored(name.text) => {
            let cause = format!("this would hide the element's own `{}`", name.text);
            Err(Fault::new(
                name.bytes(),
                cause,
                format!("leave out `{}` to set that, or choose another name", keyword.text),
            ))
        }
        [type_, name, ..] if name.is_name() && TYPES.split(' ').any(|known| known == type_.text) => {
            Err(Fault::new(type_.bytes(), "a declaration does not begin with its type", DECLARE))
        }
        [Token { text: "random", .. }, Token { text: "(", depth, .. }, rest @ ..]
            if rest
                .iter()
                .take_while(|token| token.depth > *depth)
                .any(|token| token.text == "," && token.depth == depth + 1) =>
        {
            Err(Fault::new(
                tokens[index].bytes(),
                "`random` takes no range",
                "write `mix(low, high, random())`",
            ))
        }
        _ => Ok(()),
    }
}

/// A remedy for one of naga's errors, given its message with its notes, and the text that it points at.
pub(super) fn remedy(message: &str, found: &str) -> &'static str {
    let says = |words: &str| message.contains(words);
    match found {
        "=" if says("expected") => "compare with `==`",
        "," | "[" if says("expected") => "write a vector as `vec3(x, y, z)`",
        _ if says("expected `{`") => {
            "put what follows a condition in braces, as in `if age > 1.0 { die(); }`"
        }
        _ if message.starts_with("expected") => {
            "check the signs before this, and end each statement with `;`"
        }
        _ if says("must_use") || says("unused return") => "assign it to something, as in `velocity = ...;`",
        _ if says("swizzle") => "assign one part at a time, or the whole vector",
        _ if says("immutable") => "declare it with `var`",
        _ if says("accessor") => "a vector's parts are `x`, `y`, `z` and `w`, as far as it has them",
        _ if says("increment") => "write `+= 1.0`",
        _ if says("number of arguments") || says("too many arguments") => {
            "see the manual's list of functions; the arc tangent of two is `atan2`"
        }
        _ if ["overflow", "representable", "represented", "by zero", "NaN", "infinite"]
            .into_iter()
            .any(says) =>
        {
            "keep constants finite, and within 3e38"
        }
        _ if says("argument") => "give all its arguments one type, as in `max(position, vec3(0.0))`",
        _ => "check the types: `f32(i)` makes a float of an integer, and `vec3(x)` a vector of a number",
    }
}
