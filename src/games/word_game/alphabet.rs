//! Which characters are the same letter.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use unicode_normalization::char::{decompose_canonical, decompose_compatible, is_combining_mark};
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfkc_quick};

use crate::{Error, Result};

/// Mere accents and ligatures in French, Italian, Spanish, Portuguese, Dutch and English.
const ACCENTED: &str = "ÉÈÂÀÁÃÇÊËÌÍÎÏÒÓÔÕÙÚÛÜŸŒẞ";
/// Letters that reveal a language, each with those of [`ACCENTED`] that are letters of their own in
/// it.
const ALPHABETS: [(&str, &str); 7] = [
    ("ÄÖÜ", "ÕÜ"),             // German, Estonian
    ("ĞİŞ", "ÇÜ"),             // Turkish
    ("ĄĘŁŻ", "Ó"),             // Polish
    ("ŐŰ", "ÁÉÍÓÚÜ"),          // Hungarian
    ("ĚŘŮĽÐÞ", "ÁÉÍÓÔÚ"),      // Czech, Slovak, Icelandic
    ("Ă", "ÂÎ"),               // Romanian
    ("ƠƯ", "ÀÁÂÃÈÉÊÌÍÒÓÔÕÙÚ"), // Vietnamese
];

/// Whether É and E are the same letter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Accents {
    /// They are. A mark that makes another letter, as in Й, ば or the Swedish Å, is no accent.
    Fold,
    /// They are not.
    Keep,
}

/// How the words of one list are written in capitals.
#[derive(Clone, Debug)]
pub(super) struct Alphabet {
    accents: Accents,
    /// The capitals that are never folded. With İ among them, i is İ and ı is I, as in Turkish.
    pub own_letters: String,
}

impl Alphabet {
    /// The alphabet in which just `letters` are letters of their own.
    pub fn stated(letters: &str, accents: Accents) -> Result<Self> {
        let mut own = BTreeSet::new();
        for letter in normalised(letters).chars().filter(|&c| !c.is_whitespace() && c != ',') {
            if !letter.is_alphabetic() {
                return Err(Error::Invalid(format!("{letter:?} in {letters:?} is not a letter")));
            }
            own.extend((!letter.is_ascii()).then(|| capital_of(letter)));
        }
        Ok(Self { accents, own_letters: own.into_iter().collect() })
    }

    /// Infers the alphabet from normalised `words`. Letters that at most one word in a hundred has
    /// are put down to loanwords.
    pub fn inferred<'w>(words: impl ExactSizeIterator<Item = &'w str>, accents: Accents) -> Self {
        let most_loanwords = words.len() / 100;
        let (mut words_with, mut words_with_unusual) = (BTreeMap::new(), 0);
        let mut letters = Vec::new();
        for word in words.filter(|word| !word.is_ascii()) {
            let mut has_unusual = false;
            for (place, letter) in word.char_indices().filter(|&(_, c)| is_extended_latin(c)) {
                let letter = capital_of(letter);
                has_unusual |= !ACCENTED.chars().any(|accented| accented == letter);
                // After a, g or q, ü is no sign of German: see aigüe, capharnaüm and pingüino.
                let is_diaeresis =
                    letter == 'Ü' && word[..place].ends_with(['a', 'g', 'q', 'A', 'G', 'Q']);
                let count = words_with.entry(letter).or_insert(0);
                if !is_diaeresis && !letters.contains(&letter) {
                    letters.push(letter);
                    *count += 1;
                }
            }
            letters.clear();
            words_with_unusual += usize::from(has_unusual);
        }
        let is_common =
            |letter| words_with.get(&letter).is_some_and(|&count| count > most_loanwords);
        let is_own = |&letter: &char| match letter {
            // İ changes how every i is read, so it must be common itself.
            'İ' => is_common(letter),
            _ if !ACCENTED.contains(letter) => words_with_unusual > most_loanwords,
            _ => ALPHABETS
                .iter()
                .any(|(signs, own)| own.contains(letter) && signs.chars().any(is_common)),
        };
        Self { accents, own_letters: words_with.keys().copied().filter(is_own).collect() }
    }

    /// Appends a normalised `word` in capitals.
    pub fn spell(&self, word: &str, spelled: &mut String) {
        let is_turkish = !self.own_letters.is_empty() && self.own_letters.contains('İ');
        let start = spelled.len();
        if word.is_ascii() && !is_turkish {
            spelled.push_str(word);
        } else {
            let mut copied = 0;
            for (place, letter) in word.char_indices() {
                if !letter.is_ascii() || (is_turkish && letter == 'i') {
                    spelled.push_str(&word[copied..place]);
                    copied = place + letter.len_utf8();
                    match letter {
                        'i' => spelled.push('İ'),
                        'ı' if is_turkish || self.accents == Accents::Fold => spelled.push('I'),
                        'ı' => spelled.push(letter),
                        _ => self.spell_letter(letter, spelled),
                    }
                }
            }
            spelled.push_str(&word[copied..]);
        }
        spelled[start..].make_ascii_uppercase();
    }

    fn spell_letter(&self, letter: char, spelled: &mut String) {
        match capital_of(letter) {
            capital if self.own_letters.chars().any(|own| own == capital) => spelled.push(capital),
            'Œ' => spelled.push_str("OE"),
            'Æ' => spelled.push_str("AE"),
            'ẞ' => spelled.push_str("SS"),
            _ if self.accents == Accents::Keep => spelled.extend(letter.to_uppercase().nfc()),
            // Unicode does not take these apart.
            'Ø' => spelled.push('O'),
            'Ł' => spelled.push('L'),
            'Đ' | 'Ð' => spelled.push('D'),
            'Ħ' => spelled.push('H'),
            'Þ' => spelled.push_str("TH"),
            _ if is_accent(letter) => {}
            capital if can_bear_accent(capital) => decompose_canonical(capital, |part| {
                if !is_accent(part) {
                    spelled.push(part);
                }
            }),
            capital => spelled.push(capital),
        }
    }
}

/// One form for all the ways to encode a text: composed, with no ﬁ, ｂ or invisible character.
pub(super) fn normalised(text: &str) -> Cow<'_, str> {
    let is_invisible =
        |c| matches!(c, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{fe00}'..='\u{fe0f}');
    // À to ÿ need no normalising, and they are the only characters whose UTF-8 starts with 0xc3.
    if text.is_ascii()
        || text.bytes().all(|byte| byte < 0xc0 || byte == 0xc3)
        || (is_nfkc_quick(text.chars()) == IsNormalized::Yes && !text.contains(is_invisible))
    {
        return text.into();
    }
    let mut parts = String::new();
    for letter in text.chars().filter(|&c| !is_invisible(c)) {
        match letter {
            // Thai and Lao have letters, such as ำ, that Unicode would split.
            '\u{e00}'..='\u{eff}' => parts.push(letter),
            _ => decompose_compatible(letter, |part| parts.push(part)),
        }
    }
    // Most programs lower-case İ to i and a combining dot.
    parts.replace("i\u{307}", "İ").nfc().collect()
}

/// Whether a normalised entry is letters alone, with their marks.
pub(super) fn is_word(entry: &str) -> bool {
    let is_common = |c| matches!(c, 'a'..='z' | 'A'..='Z' | 'ß'..='ö');
    // Bytes are quicker to pass over than characters.
    let plain = entry.bytes().take_while(u8::is_ascii_alphabetic).count();
    (plain > 0 || entry.starts_with(|c| !is_combining_mark(c)))
        && entry[plain..].chars().all(|c| is_common(c) || c.is_alphabetic() || is_combining_mark(c))
}

/// One capital for both cases of a letter outside ASCII. İ stands for the pair of İ and ı.
fn capital_of(letter: char) -> char {
    match letter {
        'ß' => 'ẞ',
        'ı' => 'İ',
        // The commonest, without a search of Unicode's tables.
        'à'..='ö' => char::from(letter as u8 - 32),
        _ => letter.to_uppercase().next().unwrap_or(letter),
    }
}

fn is_extended_latin(letter: char) -> bool {
    matches!(letter, '\u{c0}'..='\u{2af}' | '\u{1e00}'..='\u{1eff}')
}

/// Latin, Greek, and the two stressed vowels that Cyrillic composes. Elsewhere a composed
/// character is a letter.
fn can_bear_accent(capital: char) -> bool {
    matches!(capital, '\0'..='\u{400}' | 'Ѝ' | '\u{1e00}'..='\u{1fff}')
}

/// The general accents, and the vowel points that Hebrew and Arabic mostly leave out.
fn is_accent(mark: char) -> bool {
    matches!(mark,
        '\u{300}'..='\u{36f}' | '\u{1ab0}'..='\u{1aff}' | '\u{1dc0}'..='\u{1dff}'
        | '\u{591}'..='\u{5c7}' | '\u{64b}'..='\u{652}' | '\u{670}')
}
