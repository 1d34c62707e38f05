//! Where the entries are in a text: a plain or bracketed list, a Hunspell dictionary or a table.

use std::collections::BTreeSet;

use super::alphabet::{is_word, normalised};
use crate::{Error, Result};

const QUOTES: [(char, char); 6] =
    [('"', '"'), ('\'', '\''), ('“', '”'), ('‘', '’'), ('«', '»'), ('„', '“')];
/// A header is looked for in the first `HEADING_ROWS`, and judged by `SAMPLED_ROWS` more.
const HEADING_ROWS: usize = 10;
const SAMPLED_ROWS: usize = 100;
/// A total is looked for in so many columns, each of which costs a pass over the table.
const TOTALLED_COLUMNS: usize = 8;

/// Visits every entry that is not blank. Returns the header, if the text is a table with one.
pub(super) fn for_each_entry<'t>(
    text: &'t str,
    mut visit: impl FnMut(&'t str) -> Result<()>,
) -> Result<Option<&'t str>> {
    let mut visit = |entry: &'t str| if entry.is_empty() { Ok(()) } else { visit(entry) };
    if let Some(brackets) = enclosing_brackets(text) {
        cells(text, |c| is_separator(c) || brackets.contains(c)).try_for_each(visit)?;
    } else if rows(text).next().is_some_and(|row| trimmed(row).parse::<u32>().is_ok()) {
        // A Hunspell dictionary starts with its number of words, and indents its comments.
        let is_comment = |row: &str| row.starts_with('\t') && trimmed(row).contains(' ');
        let stems = rows(text).skip(1).filter(|row| !is_comment(row)).map(hunspell_stem);
        stems.flat_map(|stem| cells(stem, is_separator)).try_for_each(visit)?;
    } else if let Some(Table { header, header_row, separator, column }) = Table::find(text)? {
        let body =
            || rows(text).skip(header_row + 1).map(|row| cells(row, move |c| c == separator));
        let words = body().count() - usize::from(ends_in_total(body));
        body().take(words).try_for_each(|mut row| visit(row.nth(column).unwrap_or_default()))?;
        return Ok(Some(trimmed(header)));
    } else {
        cells(text, is_separator).try_for_each(visit)?;
    }
    Ok(None)
}

/// The brackets that separate entries, if the text is a list as in `[a, b]` or `words = {a, b};`.
fn enclosing_brackets(text: &str) -> Option<&'static str> {
    let (open, brackets) = match trimmed(text).trim_end_matches([';', ',']).chars().next_back()? {
        ']' => ('[', "[]{}"),
        '}' => ('{', "[]{}"),
        ')' => ('(', "[]{}()"),
        _ => return None,
    };
    let before = text.split_once(open)?.0.trim_end_matches([' ', '\t', '\u{feff}']);
    before
        .chars()
        .next_back()
        .is_none_or(|c| "=:".contains(c) || is_line_end(c))
        .then_some(brackets)
}

/// A row without its flags, as in `cat/MS`, and its fields, as in `cat po:noun`.
fn hunspell_stem(row: &str) -> &str {
    let stem = row.split_once('/').map_or(row, |(stem, _)| stem);
    let before_field = stem.split_once(':').and_then(|(head, _)| head.rsplit_once([' ', '\t']));
    before_field.map_or(stem, |(stem, _)| stem)
}

/// Whether the last row is labelled as the total, and has the sum of the numbers above it.
fn ends_in_total<'t, Rows>(body: impl Fn() -> Rows) -> bool
where
    Rows: Iterator<Item: Iterator<Item = &'t str>>,
{
    let last: Vec<_> = body().last().into_iter().flatten().take(TOTALLED_COLUMNS).collect();
    let number = |cell: &str| cell.parse::<f64>().unwrap_or(0.0);
    let is_sum = |(column, cell): (usize, &&str)| {
        let with_total: f64 = body().filter_map(|mut row| row.nth(column)).map(number).sum();
        (with_total / number(cell) - 2.0).abs() < 1e-6
    };
    last.iter().any(|cell| cell.eq_ignore_ascii_case("total"))
        && last.iter().enumerate().any(is_sum)
}

struct Table<'t> {
    header: &'t str,
    /// Any rows above it are a title.
    header_row: usize,
    separator: char,
    /// The column that has the words.
    column: usize,
}

impl<'t> Table<'t> {
    /// Finds a header, in any language, by a cell that names a column of numbers or phrases.
    fn find(text: &'t str) -> Result<Option<Self>> {
        let rows: Vec<_> = rows(text).take(HEADING_ROWS + SAMPLED_ROWS).collect();
        for (header_row, &header) in
            rows.iter().enumerate().take(HEADING_ROWS.min(rows.len().saturating_sub(1)))
        {
            let Some(separator) = ['\t', ';', ','].into_iter().find(|&c| header.contains(c)) else {
                continue;
            };
            let kinds = |row: &&str| cells(row, |c| c == separator).map(Kind::of).collect();
            let kinds: Vec<Vec<Kind>> = rows.iter().map(kinds).collect();
            let (title, names, body) =
                (&kinds[..header_row], &kinds[header_row], &kinds[header_row + 1..]);
            let count = |column: usize, kind: Kind| {
                body.iter().filter(|row| row.get(column) == Some(&kind)).count()
            };
            let is_mostly = |column: usize, kind: Kind| count(column, kind) * 2 > body.len();
            let heads_data = |(column, name): (usize, &Kind)| match name {
                Kind::Number => false,
                // Only a first column, of row numbers, is left unnamed.
                Kind::Blank if column > 0 => false,
                Kind::Word if count(column, Kind::Phrase) == body.len().max(2) => true,
                _ => is_mostly(column, Kind::Number),
            };
            let is_title = |row: &Vec<Kind>| {
                let count = |kind| row.iter().filter(|&&it| it == kind).count();
                count(Kind::Word) == 0 || count(Kind::Word) + count(Kind::Number) == 1
            };
            if !title.iter().all(is_title) || !names.iter().enumerate().any(heads_data) {
                continue;
            }
            let is_name = |column| {
                is_mostly(column, Kind::Number) && body[0].get(column) == Some(&Kind::Word)
            };
            if (0..names.len()).any(is_name) && !body[0].contains(&Kind::Number) {
                return Err(Error::Invalid(format!(
                    "the word list is a table, and {:?} may be a second header: \
                     remove that row, or give it a number",
                    rows[header_row + 1]
                )));
            }
            let column = column_of_words(&rows[header_row..], separator)?;
            return Ok(Some(Self { header, header_row, separator, column }));
        }
        Ok(None)
    }
}

/// The column with by far the most different words, given the header and the rows below it.
fn column_of_words(rows: &[&str], separator: char) -> Result<usize> {
    let split = |row| cells(row, move |c| c == separator);
    let mut columns: Vec<_> = split(rows[0]).zip(0..).map(|name| (name, BTreeSet::new())).collect();
    for row in &rows[1..] {
        for ((_, words), cell) in columns.iter_mut().zip(split(row)) {
            words.extend((Kind::of(cell) == Kind::Word).then_some(cell));
        }
    }
    columns.sort_by_key(|(_, words)| std::cmp::Reverse(words.len()));
    match &columns[..] {
        [((first, _), most), ((second, _), next), ..] if next.len() * 2 > most.len() => {
            Err(Error::Invalid(format!(
                "the word list is a table with words under both {first:?} and {second:?}: \
                 keep only the column to play with"
            )))
        }
        columns => Ok(columns.first().map_or(0, |&((_, column), _)| column)),
    }
}

/// What a cell of a table holds.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Blank,
    Word,
    /// Also a date, a price or a percentage.
    Number,
    Phrase,
}

impl Kind {
    fn of(cell: &str) -> Self {
        let is_letter = |c: char| c.is_alphabetic() && !matches!(c, 'e' | 'E');
        match cell {
            "" => Self::Blank,
            _ if is_word(&normalised(cell)) => Self::Word,
            _ if cell.contains(char::is_numeric) && !cell.contains(is_letter) => Self::Number,
            _ => Self::Phrase,
        }
    }
}

fn is_line_end(c: char) -> bool {
    matches!(c, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

fn is_separator(c: char) -> bool {
    matches!(c, ',' | ';' | '\t') || is_line_end(c)
}

fn is_padding(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}')
}

fn trimmed(text: &str) -> &str {
    text.trim_matches(is_padding)
}

/// The lines that hold more than separators.
fn rows(text: &str) -> impl Iterator<Item = &str> {
    text.split(is_line_end).filter(|row| row.contains(|c| !is_padding(c) && !is_separator(c)))
}

/// Splits at separators, except those between a pair of double quotes on one line. Each cell comes
/// without its padding and quotes.
fn cells(text: &str, is_separator: impl Fn(char) -> bool) -> impl Iterator<Item = &str> {
    let mut rest = Some(text);
    std::iter::from_fn(move || {
        let text = rest?.trim_start_matches([' ', '\u{feff}']);
        let quoted = text.strip_prefix('"').and_then(|inside| {
            let length = inside.find(|c| c == '"' || is_line_end(c))?;
            inside[length..].starts_with('"').then_some(length + 2)
        });
        // Bytes are quicker to pass over than characters.
        let from =
            quoted.unwrap_or_else(|| text.bytes().take_while(u8::is_ascii_alphabetic).count());
        let split = text[from..].split_once(&is_separator);
        rest = split.map(|(_, rest)| rest);
        Some(unwrapped(split.map_or(text, |(tail, _)| &text[..from + tail.len()])))
    })
}

/// An entry without its padding and its matching pair of quotes.
fn unwrapped(entry: &str) -> &str {
    let entry = trimmed(entry);
    if entry.starts_with(|c: char| c.is_ascii_alphabetic()) {
        return entry;
    }
    let inside =
        QUOTES.iter().find_map(|&(open, close)| entry.strip_prefix(open)?.strip_suffix(close));
    inside.map_or(entry, trimmed)
}
