//! Whatever the threads do, a table gives back only what was stored for that very state.

use loom::sync::Arc;
use loom::thread;

use super::compact::Compact;
use super::locked::{Entry, Locked};
use super::packed::{self, buckets_for};
use super::{Part as _, Table, Usage, WAYS};
use crate::game::Game;
use crate::knowledge::{Bounds, Goal, INFINITE};
use crate::minmax::handle::Handle;
use crate::payoff::{Outcome, Score};
use crate::value::{Player, Value};

type Packed = packed::Packed<Outcome>;
type Whole = Locked<u64, Bounds>;

fn truth(key: u64) -> Value {
    Value::win(if key.is_multiple_of(2) { Player::One } else { Player::Two }, key as u32 % 100)
}

fn at_least(value: Value) -> Bounds {
    Bounds { lower: value, ..Bounds::UNKNOWN }
}

fn at_most(value: Value) -> Bounds {
    Bounds { upper: value, ..Bounds::UNKNOWN }
}

/// Two threads write the same key and evict from one bucket, while one of them reads.
fn race<Part: 'static>(
    new: fn() -> Part,
    put: fn(&Part, u64, Bounds),
    get: fn(&Part, u64) -> Bounds,
) {
    let mut model = loom::model::Builder::new();
    (model.preemption_bound, model.max_branches) = (Some(2), 10_000);
    model.check(move || {
        let table = Arc::new(new());
        (10..9 + WAYS as u64).for_each(|key| put(&table, key, Bounds::exactly(truth(key))));
        let shared = Arc::clone(&table);
        let other = thread::spawn(move || {
            put(&shared, 1, at_least(truth(1)));
            put(&shared, 2, Bounds::exactly(truth(2)));
        });
        put(&table, 1, at_most(truth(1)));
        assert!(get(&table, 2).contains(truth(2)));
        other.join().unwrap();
        assert!([1, 2, 10].into_iter().all(|key| get(&table, key).contains(truth(key))));
        assert_eq!(get(&table, 3), Bounds::UNKNOWN);
    });
}

#[test]
fn racing_packed_entries_never_mix() {
    race(
        || Packed::new(1),
        |table, key, bounds| assert!(table.put(key, bounds, 0).is_some()),
        Packed::get,
    );
}

#[test]
fn racing_whole_entries_never_mix() {
    race(
        || Whole::new(1),
        |table, key, bounds| _ = Handle::Shared(table).put(7, key, bounds, 0),
        |table, key| Handle::Shared(table).get(7, &key),
    );
}

/// Loom's types work only inside a model, even on one thread.
fn alone(test: fn()) {
    let mut model = loom::model::Builder::new();
    model.max_branches = 1_000_000;
    model.check(test);
}

#[test]
fn a_packed_entry_is_exact_or_refused() {
    alone(|| {
        let short = (0..=125).flat_map(|plies| [Value::new(1, plies), Value::new(-1, plies)]);
        for value in short.chain([Value::DRAW, Value::worst_of(1), Value::best_of(-1)]) {
            let table = Packed::new(1);
            table.put(5, at_least(value), 0);
            table.put(5, at_most(value), 0);
            assert_eq!(table.get(5), Bounds::exactly(value));
        }
        let table = Packed::new(2);
        for value in
            [Value::new(1, 126), Value::new(-1, 300), Value::new(2, 0), Value::new(i32::MIN, 0)]
        {
            assert_eq!(
                (table.put(5, at_least(value), 0), table.put(5, at_most(value), 0)),
                (None, None)
            );
        }
        assert_eq!(table.put(1 << 45, at_most(Value::DRAW), 0), None);
        assert_eq!(table.put((1 << 45) - 1, at_most(Value::DRAW), 0), Some(true));
        assert_eq!((buckets_for((1 << 45) - 1), table.get(u64::MAX).upper), (2, INFINITE));
    });
}

#[test]
fn scores_are_packed_without_distance_and_compact_entries_are_exact() {
    alone(|| {
        for (score, plies) in [(-127, 0), (-3, 9), (0, 0), (1, 65_534), (127, 4)] {
            let (table, bounds) =
                (packed::Packed::<Score>::new(1), Bounds::exactly(Value::new(score, plies)));
            table.put(5, bounds, 0);
            assert_eq!(table.get(5), Bounds::scores(score..=score));
            for bounds in [bounds, table.get(5), at_least(bounds.lower), Bounds::UNKNOWN] {
                assert_eq!(Compact::pack(bounds).map(Compact::unpack), Some(bounds));
            }
        }
        assert_eq!(packed::Packed::<Score>::new(1).put(5, at_least(Value::new(128, 0)), 0), None);
        for value in [Value::new(1 << 15, 0), Value::new(-1 << 15, 0), Value::new(1, 65_535)] {
            assert!(
                Compact::pack(at_least(value)).is_none() && Compact::pack(at_most(value)).is_none()
            );
        }
    });
}

#[test]
fn the_cheapest_entry_is_evicted_and_growing_loses_none() {
    alone(|| {
        let (mut packed, mut whole) = (Packed::new(1), Whole::new(1));
        let keys = (0..=WAYS as u64).map(|n| n * 0x1234_5677);
        let is_cheap = |key| key == 3 * 0x1234_5677;
        for key in keys.clone() {
            let work = if is_cheap(key) { 1 } else { 9 };
            packed.put(key, Bounds::exactly(truth(key)), work);
            Handle::Alone(&mut whole).put(key, key, Bounds::exactly(truth(key)), work);
        }
        assert_eq!(packed.grow(4), WAYS);
        whole.grow(4);
        for key in keys {
            let expected =
                if is_cheap(key) { Bounds::UNKNOWN } else { Bounds::exactly(truth(key)) };
            assert_eq!(
                (packed.get(key), Handle::Alone(&mut whole).get(key, &key)),
                (expected, expected)
            );
        }
    });
}

/// States and no play. Their keys, if any, are shifted up this far.
struct Keys(Option<u32>);

impl Game for Keys {
    type State = u64;
    type Move = ();

    fn start(&self) -> u64 {
        0
    }

    fn player(&self, _: &u64) -> Player {
        Player::One
    }

    fn successors(&self, _: &u64) -> impl Iterator<Item = ((), u64)> {
        std::iter::empty()
    }

    fn outcome(&self, _: &u64) -> Option<Outcome> {
        Some(Outcome::DRAW)
    }

    fn wide_key(&self, &state: &u64) -> Option<u128> {
        Some(u128::from(state) << self.0?)
    }
}

const STATES: u64 = 400;

/// Stores each state, with a table of at most `bytes`, and returns how many it then knows.
fn fill(game: &Keys, table: &mut Table<Keys, Outcome>, bytes: usize) -> usize {
    let mut table = Handle::Alone(table);
    for state in 0..STATES {
        let mut usage = Usage::default();
        let result = (Bounds::exactly(truth(state)), Goal::Value);
        table.put(game, Table::locate(game, &state), state, result, 0, &mut usage);
        let Handle::Alone(table) = &mut table else { unreachable!() };
        table.record(usage);
        table.resize(0, |size| size <= bytes);
        assert!(table.memory(0) <= bytes);
    }
    let is_known = |state: &u64| {
        let found = table.get(game, Table::locate(game, state), state);
        assert!(found == Bounds::UNKNOWN || found == Bounds::exactly(truth(*state)));
        found.is_exact()
    };
    (0..STATES).filter(is_known).count()
}

#[test]
fn a_table_grows_and_shrinks_with_its_memory() {
    alone(|| {
        // Keys that differ only in bits 40 to 48 are too wide for a new table, and hard to spread.
        for (shift, bytes_each) in
            [(Some(0), 8..40), (Some(40), 8..100), (Some(100), 32..150), (None, 32..200)]
        {
            let game = Keys(shift);
            let mut table = Table::new();
            let known = fill(&game, &mut table, usize::MAX);
            assert!(known > 300, "{known} with {shift:?}");
            assert!(bytes_each.contains(&(table.memory(0) / table.len())), "{}", table.memory(0));
            assert!((8..250).contains(&fill(&game, &mut table, 2000)));
        }
    });
}
