//! Reading word lists as people have them.

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::{canonical_combining_class, decompose_compatible};

use crate::{Error, Result};

/// Folding can triple a text, and its letters must still fit 32-bit numbers.
const MAX_BYTES: usize = 1 << 30;
const QUOTES: [(char, char); 6] =
    [('"', '"'), ('\'', '\''), ('“', '”'), ('‘', '’'), ('«', '»'), ('„', '“')];

/// Whether É and E are the same letter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Accents {
    /// They are.
    Fold,
    /// They are not.
    Keep,
}

/// Distinct words in capitals, in alphabetical order.
#[derive(Clone, Debug)]
pub struct WordList {
    letters: String,
    words: Vec<Range<u32>>,
    skipped: usize,
    accents: Accents,
}

impl WordList {
    /// Reads entries that are split by line ends, commas, semicolons or tabs. An entry may be in
    /// any letter case, padded or quoted, with accents composed or not. Œ is OE and Æ is AE. Blank
    /// entries are ignored, and those with anything but letters are [skipped](Self::skipped).
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] if there is no word, and [`Error::TooLarge`] above a gibibyte.
    pub fn parse(text: &str, accents: Accents) -> Result<Self> {
        if text.len() > MAX_BYTES {
            return Err(Error::TooLarge { what: "bytes in a word list", limit: MAX_BYTES as u64 });
        }
        let (mut letters, mut words, mut skipped) =
            (String::with_capacity(text.len()), Vec::new(), 0);
        for entry in entries(text).map(unwrapped).filter(|entry| !entry.is_empty()) {
            let start = letters.len();
            fold(entry, accents, &mut letters);
            if letters.len() > start && letters[start..].chars().all(char::is_alphabetic) {
                words.push(start as u32..letters.len() as u32);
            } else {
                letters.truncate(start);
                skipped += 1;
            }
        }
        if words.is_empty() {
            return Err(Error::Invalid(match skipped {
                0 => "the word list is empty".into(),
                _ => format!(
                    "the word list has no word: its {skipped} entries all hold more than letters \
                     (separate words by line ends, commas, semicolons or tabs)"
                ),
            }));
        }
        let bytes = |word: &Range<u32>| &letters.as_bytes()[word.start as usize..word.end as usize];
        // The stable sort is the one that gains from a list that is nearly in order.
        words.sort_by(|a, b| bytes(a).cmp(bytes(b)));
        words.dedup_by(|a, b| bytes(a) == bytes(b));
        Ok(Self { letters, words, skipped, accents })
    }

    /// The words.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> {
        self.words.iter().map(|word| &self.letters[word.start as usize..word.end as usize])
    }

    /// How many entries held something other than letters.
    pub fn skipped(&self) -> usize {
        self.skipped
    }

    pub(super) fn accents(&self) -> Accents {
        self.accents
    }
}

/// Splits at separators, except those between a pair of double quotes on one line.
fn entries(text: &str) -> impl Iterator<Item = &str> {
    let is_line_end = |c| matches!(c, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}');
    let mut rest = Some(text);
    std::iter::from_fn(move || {
        let text = rest?.trim_start_matches([' ', '\u{feff}']);
        let quoted = text.strip_prefix('"').and_then(|inside| {
            let length = inside.find(|c| c == '"' || is_line_end(c))?;
            inside[length..].starts_with('"').then_some(length + 2)
        });
        let from = quoted.unwrap_or(0);
        let split = text[from..].split_once(|c| matches!(c, ',' | ';' | '\t') || is_line_end(c));
        rest = split.map(|(_, rest)| rest);
        Some(split.map_or(text, |(tail, _)| &text[..from + tail.len()]))
    })
}

/// An entry without its padding and its matching pair of quotes.
fn unwrapped(entry: &str) -> &str {
    let trim = |text| {
        str::trim_matches(text, |c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}'))
    };
    let entry = trim(entry);
    if entry.starts_with(|c: char| c.is_ascii_alphabetic()) {
        return entry;
    }
    let inside =
        QUOTES.iter().find_map(|&(open, close)| entry.strip_prefix(open)?.strip_suffix(close));
    inside.map_or(entry, trim)
}

/// Appends `entry` in capitals, with ligatures spelled out and accents dropped or composed.
pub(super) fn fold(entry: &str, accents: Accents, folded: &mut String) {
    let mut push = |letter: char| match letter {
        'Œ' => folded.push_str("OE"),
        'Æ' => folded.push_str("AE"),
        _ => folded.push(letter),
    };
    if accents == Accents::Keep && !entry.is_ascii() {
        return entry.nfkc().flat_map(char::to_uppercase).nfc().for_each(push);
    }
    for letter in entry.chars() {
        if letter.is_ascii() {
            push(letter.to_ascii_uppercase());
            continue;
        }
        decompose_compatible(letter, |part| {
            if canonical_combining_class(part) == 0 {
                part.to_uppercase().for_each(&mut push);
            }
        });
    }
}
