//! Reading an arena file.

use std::collections::HashMap;

use attractor::{Player, Score};
use toml::{Table, Value};

use crate::common::Result;

pub enum Position {
    Turn(Player, Vec<usize>),
    Final(Score),
}

/// Positions are numbered in the order of the sections: One's, Two's, the finals.
pub struct ArenaFile {
    pub names: Vec<String>,
    pub positions: Vec<Position>,
    pub start: usize,
}

impl ArenaFile {
    pub fn parse(text: &str) -> Result<Self> {
        // A lone carriage return is a line end to some editors, but an error in TOML.
        let mut file: Table = text.replace("\r\n", "\n").replace('\r', "\n").parse()?;
        let start = take(&mut file, "start")?;
        let mut entries = Vec::new();
        for (section, owner) in
            [("one", Some(Player::One)), ("two", Some(Player::Two)), ("finals", None)]
        {
            match take(&mut file, section)? {
                Some(Value::Table(table)) => {
                    entries.extend(table.into_iter().map(|(name, entry)| (name, owner, entry)))
                }
                Some(_) => {
                    return Err(format!("`{section}` must be a section, headed [{section}]").into());
                }
                None => {}
            }
        }
        if let Some(key) = file.keys().next() {
            return Err(format!(
                "unknown key `{key}`: an arena has `start`, [one], [two] and [finals]"
            )
            .into());
        }
        let start = start.ok_or(
            "there is no start: put a line such as `start = \"a\"` before the first section",
        )?;

        let mut numbers = HashMap::new();
        for (number, (name, ..)) in entries.iter().enumerate() {
            if numbers.insert(name.as_str(), number).is_some() {
                return Err(
                    format!("the position {name:?} is repeated: it is in two sections").into()
                );
            }
        }
        let number_of = |name: &Value, place: &str| {
            let name = match name {
                Value::String(name) => name.clone(),
                Value::Integer(name) => name.to_string(),
                other => {
                    return Err(format!("{place} {other}, which is not the name of a position"));
                }
            };
            numbers
                .get(name.as_str())
                .copied()
                .ok_or_else(|| format!("{place} the unknown position {name:?}"))
        };
        let position = |(name, owner, entry): &(String, Option<Player>, Value)| {
            let Some(owner) = owner else { return Ok(Position::Final(score(name, entry)?)) };
            let nexts = entry.as_array().map_or(std::slice::from_ref(entry), Vec::as_slice);
            if nexts.is_empty() {
                return Err(format!(
                    "the position {name:?} is stuck: it is not final and has no move"
                ));
            }
            let place = format!("{name:?} moves to");
            Ok(Position::Turn(
                *owner,
                nexts
                    .iter()
                    .map(|next| number_of(next, &place))
                    .collect::<std::result::Result<_, _>>()?,
            ))
        };
        let positions = entries.iter().map(position).collect::<std::result::Result<_, _>>()?;
        let start = number_of(&start, "the start is")?;
        Ok(Self { names: entries.into_iter().map(|(name, ..)| name).collect(), positions, start })
    }

    /// All that decides the values, as text.
    pub fn outline(&self) -> String {
        let describe = |position: &Position| match position {
            Position::Turn(player, nexts) => format!("{player} {nexts:?}\n"),
            Position::Final(outcome) => format!("{}\n", outcome.0),
        };
        self.positions.iter().map(describe).collect()
    }
}

/// Removes a top-level key, in any letter case.
fn take(file: &mut Table, wanted: &str) -> Result<Option<Value>> {
    let keys: Vec<_> =
        file.keys().filter(|key| key.eq_ignore_ascii_case(wanted)).cloned().collect();
    match &keys[..] {
        [first, second, ..] => Err(format!("`{first}` is repeated as `{second}`").into()),
        keys => Ok(keys.first().and_then(|key| file.remove(key))),
    }
}

fn score(name: &str, entry: &Value) -> std::result::Result<Score, String> {
    let number = match entry {
        Value::Integer(number) => Some(*number as f64),
        Value::Float(number) => Some(*number),
        Value::String(text) => text.trim().parse().ok(),
        _ => None,
    };
    let whole = number.filter(|&number| f64::from(number as i32) == number);
    whole.map(|number| Score(number as i32)).ok_or_else(|| {
        format!(
            "the final {name:?} has the score {entry}: it must be a whole number from {} to {}",
            i32::MIN,
            i32::MAX
        )
    })
}
