//! Making a WGSL module of an expression's text.
//!
//! The text becomes the body of a function. Each variable's name gets a prefix, so that none clashes with WGSL's many
//! reserved words, and each call must name a function that is on our list. Nothing else of WGSL can be reached.

mod functions;
mod slips;
mod tokens;

use std::f32::consts::{PI, TAU};
use std::fmt::Write;
use std::ops::Range;

use teem_core::text::{nearest, suggest};

use crate::graph::Source;
use crate::scope::{Fault, Scope, Type, Value, Variable};
pub(crate) use functions::Function;
use functions::{Callee, TYPES, callees, hint};
use tokens::{Token, tokens};

const PREFIX: &str = "teem_";
const KEYWORDS: &str = "let var const if else for while loop continuing break continue return true false";

/// An expression as naga has parsed it.
pub(crate) struct Module<'g> {
    pub naga: naga::Module,
    /// The variables that the text uses, each with its index in the scope if it is from there.
    pub variables: Vec<(Variable<'g>, Option<usize>)>,
    /// The added functions that it calls.
    pub functions: Vec<Function>,
    /// Where it first names something of a neighbor's.
    pub first_other: Range<usize>,
    wgsl: String,
    /// For each piece of the WGSL, where it starts and the bytes of the text that it stands for.
    pieces: Vec<(usize, Range<usize>)>,
}

impl<'g> Module<'g> {
    pub fn new(text: &str, scope: &Scope<'_, 'g>) -> Result<Self, Fault> {
        let mut module = Self {
            naga: naga::Module::default(),
            variables: Vec::new(),
            functions: Vec::new(),
            first_other: 0..0,
            wgsl: String::new(),
            pieces: Vec::new(),
        };
        let result = scope.result.map_or_else(String::new, |(kind, len)| format!("-> {}", Type(kind, len)));
        module.push(&format!("fn main() {result} {{ "), 0..0);
        module.translate(&tokens(text)?, scope)?;
        module.push("; }\n", text.trim_end().len()..text.trim_end().len());
        module.declare();
        module.naga =
            naga::front::wgsl::parse_str(&module.wgsl).map_err(|error| module.explain(&error, text))?;
        Ok(module)
    }

    /// The bytes of the text that a span of the WGSL stands for.
    pub fn bytes(&self, span: naga::Span) -> Range<usize> {
        let piece = |at: usize| &self.pieces[self.pieces.partition_point(|(start, _)| *start <= at) - 1].1;
        span.to_range()
            .map_or(0..0, |span| piece(span.start).start..piece(span.end.max(span.start + 1) - 1).end)
    }

    /// The index among [`variables`](Self::variables) of the one that has this name in the WGSL.
    pub fn variable(&self, name: &str) -> Option<usize> {
        self.variables.iter().position(|(variable, _)| spelled(&variable.name) == name)
    }

    fn push(&mut self, wgsl: &str, bytes: Range<usize>) {
        self.pieces.push((self.wgsl.len(), bytes));
        self.wgsl.push_str(wgsl);
    }

    fn translate(&mut self, tokens: &[Token], scope: &Scope<'_, 'g>) -> Result<(), Fault> {
        // What follows the last statement is the result. A semicolon at the very end does not make it a statement.
        let end = tokens.iter().rposition(|token| token.text != ";").map_or(0, |last| last + 1);
        let last_break =
            tokens[..end].iter().rposition(|token| token.depth == 0 && [";", "}"].contains(&token.text));
        let tail = last_break.map_or(0, |last| last + 1);
        let locals = tokens.windows(2).filter(|pair| ["let", "var", "const"].contains(&pair[0].text));
        let locals = Vec::from_iter(locals.map(|pair| pair[1].text));
        // The depth of each open call whose arguments are wrapped in a conversion.
        let (mut wrapped, mut index) = (Vec::new(), 0);
        while let Some(token) = tokens[..end].get(index) {
            slips::check(tokens, index, scope)?;
            let before = index.checked_sub(1).map(|index| tokens[index]);
            if before.is_some_and(|before| before.bytes().end < token.start) {
                self.wgsl.push(' ');
            }
            if index == tail
                && scope.result.is_some()
                && !["return", "let", "var", "const"].contains(&token.text)
            {
                self.push(" return ", token.bytes());
            }
            let is_fixed = KEYWORDS.split(' ').chain(TYPES.split(' ')).any(|word| word == token.text);
            index += match (token.text, tokens.get(index + 1).map(|next| next.text)) {
                _ if token.text.starts_with(['"', '\'']) => {
                    return Err(Fault::new(
                        token.bytes(),
                        "text means nothing here",
                        "name a color in `[values]`",
                    ));
                }
                (")", _) if wrapped.pop_if(|depth| *depth == token.depth).is_some() => self.copy("))", token),
                _ if !token.is_name() || is_fixed || before.is_some_and(|before| before.text == ".") => {
                    self.copy(token.text, token)
                }
                (_, Some("(")) => self.call(&tokens[index..], scope, &mut wrapped)?,
                _ => self.name(&tokens[index..], scope, &locals)?,
            };
        }
        Ok(())
    }

    /// Writes what stands for one token, and returns that number.
    fn copy(&mut self, wgsl: &str, token: &Token) -> usize {
        self.push(wgsl, token.bytes());
        1
    }

    /// Translates the start of the call that `tokens` begin with, and returns how many of them that took.
    fn call(&mut self, tokens: &[Token], scope: &Scope, wrapped: &mut Vec<usize>) -> Result<usize, Fault> {
        let name = tokens[0];
        let inside = Vec::from_iter(tokens[2..].iter().take_while(|token| token.depth > name.depth));
        let commas = inside.iter().filter(|token| token.text == "," && token.depth == name.depth + 1).count();
        let callees =
            callees(scope, commas + usize::from(inside.last().is_some_and(|last| last.text != ",")));
        let (function, taken) = match callees.iter().find(|(known, _)| *known == name.text) {
            Some((_, Callee::BuiltIn(wgsl))) => return Ok(self.copy(wgsl, &name)),
            Some((_, Callee::Added(function))) => (function.clone(), 2),
            Some((_, Callee::Collider(query))) => {
                (Function::Collider(collider(name, &inside, scope)?, *query), 4)
            }
            None => {
                let known = callees.iter().map(|(known, _)| *known);
                return Err(unknown(
                    scope,
                    "function",
                    name.text,
                    name.bytes(),
                    known,
                    "see the manual's list of functions",
                ));
            }
        };
        // A place may be given as one number or as three, and the `n` of `random(n)` as an integer.
        let conversion = match function {
            Function::Noise | Function::VectorNoise => "vec3f(",
            Function::RandomOf => "f32(",
            _ => "",
        };
        wrapped.extend((!conversion.is_empty()).then_some(name.depth));
        self.functions.push(function);
        self.push(&format!("function{}({conversion}", self.functions.len() - 1), name.bytes());
        Ok(taken)
    }

    /// Translates the variable's name that `tokens` begin with, and returns how many of them that took.
    fn name(&mut self, tokens: &[Token], scope: &Scope<'_, 'g>, locals: &[&str]) -> Result<usize, Fault> {
        let (name, taken) = match tokens {
            [other, dot, own, ..]
                if (other.text, dot.text) == ("other", ".")
                    && scope.first_sum.is_some()
                    && !locals.contains(&"other") =>
            {
                (format!("other.{}", own.text), 3)
            }
            _ => (tokens[0].text.to_owned(), 1),
        };
        let bytes = tokens[0].start..tokens[taken - 1].bytes().end;
        if taken > 1 && self.first_other.is_empty() {
            self.first_other = bytes.clone();
        }
        self.push(&spelled(&name), bytes.clone());
        if self.variables.iter().any(|(known, _)| known.name == name) {
            return Ok(taken);
        }
        let index = scope.variables.iter().position(|variable| variable.name == name);
        let number = |value: f32| Value::floats([scope.graph.float(value)]);
        let value = match (index, scope.names.values.get(&name).map(|value| value.numbers()), name.as_str()) {
            (Some(_), Some(Some(_)), _) => {
                let cause =
                    format!("`{name}` is both an entry of `[values]` and a variable that is there already");
                return Err(Fault::new(bytes, cause, "rename the value"));
            }
            (Some(index), ..) => {
                self.variables.push((scope.variables[index].clone(), Some(index)));
                return Ok(taken);
            }
            (_, Some(Some(numbers)), _) => Value::floats(
                (0..numbers.len()).map(|part| scope.graph.add(Source::Value(name.clone(), part), 0)),
            ),
            (.., "PI") => number(PI),
            (.., "TAU") => number(TAU),
            (.., name) if locals.contains(&name) => return Ok(taken),
            (_, Some(None), _) => {
                return Err(Fault::new(
                    bytes,
                    format!("`{name}` needs a place from 0 to 1"),
                    format!("write `{name}(0.5)`"),
                ));
            }
            _ => {
                let own = Vec::from_iter(scope.variables.iter().map(|variable| variable.name.as_str()));
                let all =
                    own.iter().chain(locals).copied().chain(scope.names.values.keys().map(String::as_str));
                let own = Vec::from_iter(own.iter().copied().filter(|own| own.contains('.') == (taken > 1)));
                let otherwise = format!(
                    "declare it with `let`, add it to `[values]`, or use one of `{}`",
                    own.join("`, `")
                );
                return Err(unknown(scope, "name", &name, bytes, all, &otherwise));
            }
        };
        self.variables.push((Variable::readable(&name, value), None));
        Ok(taken)
    }

    /// Declares the variables and the added functions, for naga to check the types against.
    fn declare(&mut self) {
        for (Variable { name, value, .. }, _) in &self.variables {
            writeln!(self.wgsl, "var<private> {}: {};", spelled(name), value.type_()).ok();
        }
        for (index, function) in self.functions.iter().enumerate() {
            let (arguments, result) = function.signature();
            let arguments =
                String::from_iter(arguments.iter().enumerate().map(|(index, it)| format!("a{index}: {it},")));
            let rest = result.map_or("{}".into(), |result| format!("-> {result} {{ return {result}(); }}"));
            writeln!(self.wgsl, "fn function{index}({arguments}) {rest}").ok();
        }
    }

    /// Words naga's error in terms of the text.
    fn explain(&self, error: &naga::front::wgsl::ParseError, text: &str) -> Fault {
        let bytes = error.labels().next().map_or(0..0, |(span, _)| self.bytes(span));
        let found = &text[bytes.clone()];
        let cause = match error.message().split_once(", found") {
            Some((expected, _)) if found.is_empty() => format!("{expected} at the end"),
            Some((expected, _)) if expected.starts_with("expected") && !expected.contains("argument") => {
                format!("{expected}, found `{found}`")
            }
            _ => error.message().lines().next().unwrap_or_default().trim_end_matches('.').to_owned(),
        };
        let cause = cause.replace(PREFIX, "").replace("dpdx", "sum").replace("dpdy", "mean");
        let cause = cause.replace("{AbstractInt}", "integer").replace("{AbstractFloat}", "float");
        // A statement that lacks its semicolon is noticed where the next line begins.
        let before = text[..bytes.start].trim_end();
        if cause.starts_with("expected `;`") && text[before.len()..bytes.start].contains('\n') {
            return Fault::new(before.len()..before.len(), "this statement lacks its `;`", "add it");
        }
        let details = error.labels().map(|(_, label)| label).chain(error.notes());
        Fault::new(
            bytes,
            cause,
            slips::remedy(&details.fold(error.message().to_owned(), |all, detail| all + detail), found),
        )
    }
}

/// A variable's name in the WGSL. No name in a text has a letter beyond ASCII.
fn spelled(name: &str) -> String {
    format!("{PREFIX}{}", name.replace('.', "·"))
}

/// The collider that the first of a call's arguments names.
fn collider(function: Token, arguments: &[&Token], scope: &Scope) -> Result<String, Fault> {
    let usage = format!("write `{}(NAME, position)`, with a collider's name", function.text);
    let [first, Token { text: ",", .. }, ..] = arguments else {
        return Err(Fault::new(function.bytes(), "this takes a collider and a place", usage));
    };
    let (name, known) = (first.text.trim_matches(['"', '\'']), scope.names.colliders);
    if known.contains(&name) {
        return Ok(name.to_owned());
    }
    let remedy =
        if known.is_empty() { "add one; a driver can ask none".into() } else { suggest(name, known) };
    Err(Fault::new(first.bytes(), format!("there is no collider `{name}`"), remedy))
}

fn unknown<'a>(
    scope: &Scope,
    what: &str,
    name: &str,
    bytes: Range<usize>,
    known: impl Iterator<Item = &'a str>,
    otherwise: &str,
) -> Fault {
    let guess = || nearest(name, known).map(|guess| format!("did you mean `{guess}`?"));
    let remedy = hint(name, scope).map(str::to_owned).or_else(guess).unwrap_or_else(|| otherwise.to_owned());
    Fault::new(bytes, format!("there is no {what} `{name}` here"), remedy)
}
