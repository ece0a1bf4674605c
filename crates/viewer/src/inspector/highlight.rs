//! Colors the text of an expression.

use eframe::egui::text::{LayoutJob, TextFormat};
use eframe::egui::{Color32, FontId, Stroke};

use crate::chrome::theme;

const KEYWORDS: [&str; 14] = [
    "let",
    "var",
    "const",
    "if",
    "else",
    "for",
    "while",
    "loop",
    "continuing",
    "break",
    "continue",
    "return",
    "true",
    "false",
];

const KEYWORD: Color32 = Color32::from_rgb(208, 150, 255);
const NUMBER: Color32 = Color32::from_rgb(255, 184, 120);
const FUNCTION: Color32 = theme::ACCENT;
/// The color of the names that the scene gives to its values and attributes.
const OWN_NAME: Color32 = Color32::from_rgb(126, 222, 170);
const COMMENT: Color32 = theme::FAINT;

pub const FONT: FontId = FontId::monospace(12.5);

/// Lays out `text`, with the token at or before the byte `fault` marked. `own_names` are the scene's.
pub fn highlight(text: &str, own_names: &[&str], fault: Option<usize>) -> LayoutJob {
    let tokens = tokens(text);
    let is_visible = |(_, token): &&(usize, &str)| !token.trim().is_empty();
    let at_fault = |fault: usize| tokens.iter().filter(is_visible).rfind(|(start, _)| *start <= fault);
    let faulty = fault.and_then(|fault| at_fault(fault).or(tokens.iter().find(is_visible)));
    let mut job = LayoutJob::default();
    for &(start, token) in &tokens {
        let is_call = text[start + token.len()..].trim_start().starts_with('(');
        let color = match token.chars().next().unwrap_or_default() {
            _ if token.starts_with("//") || token.starts_with("/*") => COMMENT,
            _ if is_number(token) => NUMBER,
            _ if KEYWORDS.contains(&token) => KEYWORD,
            first if !is_in_word(first) => theme::MUTED,
            _ if own_names.contains(&token) && !text[..start].ends_with('.') => OWN_NAME,
            _ if is_call => FUNCTION,
            _ => theme::TEXT,
        };
        let mut format = TextFormat::simple(FONT, color);
        if faulty.is_some_and(|(faulty, _)| *faulty == start) {
            format.underline = Stroke::new(1.5, theme::ERROR);
            format.background = theme::ERROR.gamma_multiply(0.22);
        }
        job.append(token, 0.0, format);
    }
    if tokens.is_empty() {
        // An empty text takes the height of its line from its format.
        job.append("", 0.0, TextFormat::simple(FONT, theme::TEXT));
    }
    job
}

/// Cuts all of `text` into comments, numbers, words and single characters, each with the byte at which it starts.
fn tokens(text: &str) -> Vec<(usize, &str)> {
    let (mut tokens, mut start) = (Vec::new(), 0);
    while let Some(first) = text[start..].chars().next() {
        let rest = &text[start..];
        let len = match first {
            _ if rest.starts_with("//") => rest.find('\n'),
            _ if rest.starts_with("/*") => rest[2..].find("*/").map(|end| end + 4),
            _ if is_number(rest) => rest.find(|letter| !is_in_word(letter) && letter != '.'),
            _ if is_in_word(first) => rest.find(|letter| !is_in_word(letter)),
            _ => Some(first.len_utf8()),
        };
        let token = &rest[..len.unwrap_or(rest.len())];
        tokens.push((start, token));
        start += token.len();
    }
    tokens
}

fn is_number(text: &str) -> bool {
    text.strip_prefix('.').unwrap_or(text).starts_with(|letter: char| letter.is_ascii_digit())
}

fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_token_has_its_color_and_only_the_faulty_one_is_marked() {
        let text = "let é = sin(1.5) * glow + p.glow; // let\n";
        let job = highlight(text, &["glow"], text.find(".5"));
        assert_eq!(job.text, text);
        let format = |token: &str| job.format_at_byte(text.find(token).unwrap().into());
        let colors = ["let", "é", "sin", "1.5", "glow", "glow;", "let\n"].map(|token| format(token).color);
        assert_eq!(colors, [KEYWORD, theme::TEXT, FUNCTION, NUMBER, OWN_NAME, theme::TEXT, COMMENT]);
        assert_eq!(job.sections.iter().filter(|section| section.format.underline.width > 0.0).count(), 1);
        assert_eq!(format("1.5").underline.color, theme::ERROR);
    }
}
