//! Seeded damage to sample files. `TEEM_FUZZ=100` tries a hundred times as many.

use std::panic::{AssertUnwindSafe, catch_unwind};

const LETTERS: &[u8] = b"0129-.e /\\\n#\0\x7F\xFF,;()\"";
const NUMBERS: [&str; 14] = [
    "0",
    "-0",
    "-1",
    "1",
    "0.5",
    "1e-300",
    "1e-9",
    "1e9",
    "1e38",
    "1e308",
    "nan",
    "inf",
    "32767",
    "4294967296",
];

/// Gives `read` damaged copies of `sample`. It says whether it accepted one, and must accept some and never panic.
pub fn fuzz(name: &str, sample: &[u8], read: impl Fn(&[u8]) -> bool) {
    assert!(read(sample), "the clean {name} was refused");
    let scale: usize = std::env::var("TEEM_FUZZ").map_or(1, |scale| scale.parse().unwrap());
    let (mut dice, mut accepted) = (Dice(0), 0);
    for _ in 0..1500 * scale {
        let mut bytes = sample.to_vec();
        (0..1 + dice.below(3)).for_each(|_| damage(&mut bytes, &mut dice));
        let outcome = catch_unwind(AssertUnwindSafe(|| read(&bytes)));
        accepted +=
            usize::from(outcome.unwrap_or_else(|_| panic!("on this {name}: {}", bytes.escape_ascii())));
    }
    assert!(accepted > 0, "every {name} was refused, so none reached the later stages");
}

struct Dice(u64);

impl Dice {
    fn below(&mut self, end: usize) -> usize {
        self.0 += 1;
        xxhash_rust::xxh3::xxh3_64(&self.0.to_le_bytes()) as usize % end.max(1)
    }
}

fn damage(bytes: &mut Vec<u8>, dice: &mut Dice) {
    let at = dice.below(bytes.len());
    let some = at..bytes.len().min(at + 1 + dice.below(40));
    let (range, with) = match dice.below(9) {
        0 => (at..at + 1, vec![dice.below(256) as u8]),
        1 => (at..at, vec![LETTERS[dice.below(LETTERS.len())]]),
        2 => (at..at + 1, vec![LETTERS[dice.below(LETTERS.len())]]),
        3 => (at..at + 1, Vec::new()),
        4 => (some, Vec::new()),
        5 => (at..at, bytes[some].to_vec()),
        _ => {
            let start = (at..bytes.len()).find(|at| bytes[*at].is_ascii_digit()).unwrap_or(at);
            let digits =
                bytes[start..].iter().take_while(|byte| byte.is_ascii_digit() || **byte == b'.').count();
            (start..start + digits, NUMBERS[dice.below(NUMBERS.len())].into())
        }
    };
    bytes.splice(range.start..range.end.min(bytes.len()), with);
}
