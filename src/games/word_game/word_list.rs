//! Reading word lists as people have them.

use std::ops::Range;

use super::alphabet::{Accents, Alphabet, is_word, normalised};
use super::layout::for_each_entry;
use crate::{Error, Result};

/// Upper-casing can triple the length of a text, and offsets into it must still fit a `u32`.
const MAX_BYTES: usize = 1 << 30;
/// How many skipped entries are kept to be named, and how many characters of each.
const SKIPPED_KEPT: usize = 5;
const CHARACTERS_KEPT: usize = 40;

/// How [`WordList::parse_with`] reads a list.
#[derive(Clone, Debug)]
#[must_use]
pub struct ListOptions {
    accents: Accents,
    letters: Option<String>,
    has_names: bool,
}

impl ListOptions {
    /// What [`WordList::parse`] does.
    pub fn new(accents: Accents) -> Self {
        Self { accents, letters: None, has_names: true }
    }

    /// States the [letters of their own](WordList::own_letters), such as `"ÅÄÖ"`.
    pub fn letters(self, letters: impl Into<String>) -> Self {
        Self { letters: Some(letters.into()), ..self }
    }

    /// Whether proper nouns and abbreviations count, as they do by default. They are the entries
    /// that have a capital letter.
    pub fn names(self, has_names: bool) -> Self {
        Self { has_names, ..self }
    }
}

/// Distinct words in capitals, in alphabetical order.
#[derive(Clone, Debug)]
pub struct WordList {
    letters: String,
    words: Vec<Range<u32>>,
    skipped: Skipped,
    header: Option<String>,
    pub(super) alphabet: Alphabet,
}

#[derive(Clone, Debug, Default)]
struct Skipped {
    count: usize,
    first: Vec<String>,
}

impl WordList {
    /// Reads entries that are split by line ends, commas, semicolons or tabs, perhaps within
    /// brackets. Of a Hunspell dictionary it reads the stems, and of a table with a
    /// [header](Self::header) the column of words.
    ///
    /// An entry may be in any letter case, padded or quoted, with accents composed or not. Blank
    /// entries are ignored, and those with anything but letters are [skipped](Self::skipped). Œ is
    /// OE, ß is SS, and Æ is AE unless it is a [letter of its own](Self::own_letters).
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] if there is no word or a table has two columns of them, and
    /// [`Error::TooLarge`] above a gibibyte.
    pub fn parse(text: &str, accents: Accents) -> Result<Self> {
        Self::parse_with(text, &ListOptions::new(accents))
    }

    /// [`parse`](Self::parse), with more choices.
    ///
    /// # Errors
    ///
    /// As [`parse`](Self::parse), or [`Error::Invalid`] if a stated letter is not alphabetic.
    pub fn parse_with(text: &str, options: &ListOptions) -> Result<Self> {
        ensure_fits(text.len())?;
        let (mut written, mut words) = (String::with_capacity(text.len()), Vec::new());
        let (mut skipped, mut names) = (Skipped::default(), 0);
        let header = for_each_entry(text, |entry| {
            let word = normalised(entry);
            if !is_word(&word) {
                skipped.add(entry);
            } else if !options.has_names && word.contains(char::is_uppercase) {
                names += 1;
            } else {
                ensure_fits(written.len() + word.len())?;
                words.push(append(&mut written, |written| written.push_str(&word)));
            }
            Ok(())
        })?;
        if words.is_empty() {
            return Err(no_word(&skipped, names));
        }

        let alphabet = match &options.letters {
            Some(letters) => Alphabet::stated(letters, options.accents)?,
            None => Alphabet::inferred(words.iter().map(|it| at(&written, it)), options.accents),
        };
        let mut letters = String::with_capacity(written.len());
        for word in &mut words {
            *word = append(&mut letters, |letters| alphabet.spell(at(&written, word), letters));
        }
        drop(written);
        let bytes = |word: &Range<u32>| &letters.as_bytes()[word.start as usize..word.end as usize];
        // The stable sort is the one that gains from a list that is nearly in order.
        words.sort_by(|a, b| bytes(a).cmp(bytes(b)));
        words.dedup_by(|a, b| bytes(a) == bytes(b));
        Ok(Self { letters, words, skipped, header: header.map(shortened), alphabet })
    }

    /// The words.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> {
        self.words.iter().map(|word| at(&self.letters, word))
    }

    /// How many entries held something other than letters.
    pub fn skipped(&self) -> usize {
        self.skipped.count
    }

    /// The first few of those.
    pub fn first_skipped(&self) -> &[String] {
        &self.skipped.first
    }

    /// The row that was left out, with any title above it, because it names a table's columns. It
    /// is known by a name that stands above numbers or phrases.
    pub fn header(&self) -> Option<&str> {
        self.header.as_deref()
    }

    /// The Latin letters, such as Å, Ñ or Ł, that are not taken for accented ones. Unless they are
    /// [stated](ListOptions::letters), they count where more than one word in a hundred has one.
    /// With İ among them, i is İ and ı is I, as in Turkish.
    pub fn own_letters(&self) -> &str {
        &self.alphabet.own_letters
    }
}

impl Skipped {
    fn add(&mut self, entry: &str) {
        self.count += 1;
        if self.first.len() < SKIPPED_KEPT {
            self.first.push(shortened(entry));
        }
    }
}

fn no_word(skipped: &Skipped, names: usize) -> Error {
    Error::Invalid(match skipped.first.first() {
        _ if names > 0 => {
            "every word of the list has a capital letter, so names cannot be told from the rest"
                .into()
        }
        Some(first) => format!(
            "the word list has no word: its {} entries, such as {first:?}, all hold more than \
             letters (separate words by line ends, commas, semicolons or tabs)",
            skipped.count
        ),
        None => "the word list is empty".into(),
    })
}

fn ensure_fits(bytes: usize) -> Result<()> {
    Error::ensure_at_most(bytes, MAX_BYTES, "bytes in a word list")
}

/// Where in `text` the word lies that `write` adds.
fn append(text: &mut String, write: impl FnOnce(&mut String)) -> Range<u32> {
    let start = text.len() as u32;
    write(text);
    start..text.len() as u32
}

fn at<'t>(text: &'t str, word: &Range<u32>) -> &'t str {
    &text[word.start as usize..word.end as usize]
}

fn shortened(text: &str) -> String {
    let cut = text.char_indices().nth(CHARACTERS_KEPT);
    cut.map_or_else(|| text.into(), |(end, _)| format!("{}…", &text[..end]))
}
