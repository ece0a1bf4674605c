//! Cutting an expression into tokens, and holding it to the limits that keep a parser's recursion short.

use std::ops::Range;

use crate::scope::Fault;

const MAX_BYTES: usize = 16_384;
const MAX_NESTING: usize = 24;
/// The most operators in one statement, since each deepens its tree.
const MAX_OPERATORS: usize = 160;
/// The most times that `else` may occur, for the same reason.
const MAX_ELSES: usize = 48;

/// A name, a number, a quoted name or one sign.
#[derive(Clone, Copy)]
pub(super) struct Token<'a> {
    pub text: &'a str,
    pub start: usize,
    /// The brackets that are open around it. A bracket itself is outside the pair that it belongs to.
    pub depth: usize,
}

impl Token<'_> {
    pub fn bytes(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    pub fn is_name(&self) -> bool {
        self.text != "_" && self.text.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
    }
}

/// The tokens of a text, without its comments. Their brackets match.
pub(super) fn tokens(text: &str) -> Result<Vec<Token<'_>>, Fault> {
    if text.len() > MAX_BYTES {
        return Err(Fault::new(0..0, format!("this is longer than {MAX_BYTES} bytes"), "shorten it"));
    }
    let (mut tokens, mut open, mut start) = (Vec::<Token>::new(), Vec::<Token>::new(), 0);
    let (mut operators, mut elses) = (0, 0);
    while start < text.len() {
        let (len, is_token) = measure(&text[start..])
            .map_err(|(len, cause, remedy)| Fault::new(start..start + len, cause, remedy))?;
        let mut token = Token { text: &text[start..start + len], start, depth: open.len() };
        start += len;
        match token.text {
            _ if !is_token => continue,
            "(" | "[" | "{" => open.push(token),
            ")" | "]" | "}" => match open.pop() {
                Some(first) if ["()", "[]", "{}"].contains(&&*[first.text, token.text].concat()) => {
                    token.depth -= 1
                }
                Some(first) => return Err(unclosed(first)),
                None => {
                    return Err(Fault::new(
                        token.bytes(),
                        format!("this `{}` closes nothing", token.text),
                        "remove it",
                    ));
                }
            },
            "else" => elses += 1,
            _ => {}
        }
        operators = match token.text {
            ";" | "{" | "}" => 0,
            "+" | "-" | "*" | "/" | "%" | "&" | "|" | "^" | "!" | "~" | "<" | ">" | "." | "[" => {
                operators + 1
            }
            _ => operators,
        };
        if open.len() > MAX_NESTING || elses > MAX_ELSES {
            return Err(Fault::new(token.bytes(), "this is nested too deeply", "take it apart with `let`"));
        }
        if operators > MAX_OPERATORS {
            return Err(Fault::new(token.bytes(), "this statement is too long", "take it apart with `let`"));
        }
        tokens.push(token);
    }
    open.pop().map_or(Ok(tokens), |first| Err(unclosed(first)))
}

fn unclosed(bracket: Token) -> Fault {
    Fault::new(
        bracket.bytes(),
        format!("this `{}` is never closed", bracket.text),
        "add the bracket that ends it",
    )
}

/// The length of what `rest` begins with, and whether that is a token. A fault has a length, a cause and a remedy.
fn measure(rest: &str) -> Result<(usize, bool), (usize, String, &'static str)> {
    let run = |belongs: fn(char) -> bool| rest.find(|letter| !belongs(letter)).unwrap_or(rest.len());
    let mut letters = rest.chars();
    match (letters.next().unwrap_or(' '), letters.next()) {
        ('/', Some('/')) => Ok((run(|letter| letter != '\n'), false)),
        ('/', Some('*')) => rest[2..].find("*/").map(|end| (end + 4, false)).ok_or((
            2,
            "this comment never ends".into(),
            "add `*/`",
        )),
        (quote @ ('"' | '\''), _) => rest[1..].find(quote).map(|end| (end + 2, true)).ok_or((
            1,
            "this quote never ends".into(),
            "close it",
        )),
        ('0'..='9', _) | ('.', Some('0'..='9')) => {
            Ok((run(|letter| letter.is_ascii_alphanumeric() || letter == '.'), true))
        }
        ('a'..='z' | 'A'..='Z' | '_', _) => {
            Ok((run(|letter| letter.is_ascii_alphanumeric() || letter == '_'), true))
        }
        ('?', _) => Err((1, "there is no operator `?`".into(), "write `select(no, yes, condition)`")),
        ('@', _) => {
            Err((1, "`@` means nothing here".into(), "write a plain name, such as `position` or `velocity`"))
        }
        ('#', _) => Err((
            1,
            "`#` means nothing here".into(),
            "begin a comment with `//`, and name a color in `[values]`",
        )),
        ('*', Some('*')) => Err((2, "there is no operator `**`".into(), "write `pow(x, y)`")),
        (sign, _) if "+-*/%&|^!~<>=.,:;()[]{}".contains(sign) => Ok((1, true)),
        (space, _) if space.is_whitespace() => Ok((space.len_utf8(), false)),
        (other, _) => {
            let cause = format!("`{}` means nothing here", other.escape_debug());
            Err((other.len_utf8(), cause, "write with plain letters, digits and signs"))
        }
    }
}
