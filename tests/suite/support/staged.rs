//! Indexed games for the tests of tablebases.

use std::ops::Range;

use attractor::{Game, Indexed, Outcome, Player, Score};
use proptest::prelude::*;

use super::{Node, Spot, TestArena, arenas};

/// An arena whose positions are numbered so that play leads only to the same or an earlier stage.
#[derive(Clone, Debug)]
pub struct Staged {
    pub arena: TestArena,
    /// The numbered positions, in order of index.
    pub order: Vec<usize>,
    /// Where in `order` each position is.
    pub places: Vec<u64>,
    /// Where in `order` each stage ends.
    pub ends: Vec<usize>,
    /// Only every so many indices are used.
    pub spread: u64,
    pub befores: Vec<Vec<usize>>,
    /// Positions whose number is a multiple of this give no predecessors.
    pub silent: Option<usize>,
}

impl Staged {
    /// Numbers the positions in `order`, and cuts wherever it is possible and `cuts` says so.
    pub fn new(arena: TestArena, order: Vec<usize>, cuts: impl Fn(usize) -> bool) -> Self {
        let (mut places, mut befores) =
            (vec![0; arena.nodes.len()], vec![vec![]; arena.nodes.len()]);
        order.iter().zip(0..).for_each(|(&node, place)| places[node] = place);
        let (mut ends, mut furthest) = (Vec::new(), 0);
        for (place, &node) in order.iter().enumerate() {
            if furthest < place.max(1) as u64 && cuts(place) {
                ends.push(place);
            }
            for &next in arena.nexts(node) {
                befores[next].push(node);
                if let Node::Turn(..) = arena.nodes[next] {
                    furthest = furthest.max(places[next]);
                }
            }
        }
        ends.push(order.len());
        Self { arena, order, places, ends, spread: 1, befores, silent: None }
    }
}

impl Game<Score> for Staged {
    type State = Spot;
    type Move = usize;

    fn start(&self) -> Spot {
        self.arena.start()
    }

    fn player(&self, spot: &Spot) -> Player {
        self.arena.player(spot)
    }

    fn successors(&self, spot: &Spot) -> impl Iterator<Item = (usize, Spot)> {
        self.arena.successors(spot)
    }

    fn outcome(&self, spot: &Spot) -> Option<Score> {
        self.arena.outcome(spot)
    }
}

impl Indexed<Score> for Staged {
    fn index_count(&self) -> u64 {
        self.order.len() as u64 * self.spread
    }

    fn index(&self, spot: &Spot) -> u64 {
        assert!(self.outcome(spot).is_none(), "asked for the index of a final");
        self.places[spot.0] * self.spread
    }

    fn state_at(&self, index: u64) -> Option<Spot> {
        let place = (index / self.spread) as usize;
        index.is_multiple_of(self.spread).then(|| self.arena.spot(self.order[place]))
    }

    fn predecessors(&self, spot: &Spot) -> Option<impl Iterator<Item = Spot>> {
        let is_silent = self.silent.is_some_and(|silent| spot.0.is_multiple_of(silent));
        (!is_silent).then(|| self.befores[spot.0].iter().map(|&before| self.arena.spot(before)))
    }

    fn stages(&self) -> Vec<Range<u64>> {
        let bounds = [0].iter().chain(&self.ends).map(|&end| end as u64 * self.spread);
        bounds.clone().zip(bounds.skip(1)).map(|(start, end)| start..end).collect()
    }
}

/// The same game with only its winners, which takes the paths for games without scores.
pub struct Unscored<'g>(pub &'g Staged);

impl Game for Unscored<'_> {
    type State = Spot;
    type Move = usize;

    fn start(&self) -> Spot {
        self.0.start()
    }

    fn player(&self, spot: &Spot) -> Player {
        self.0.player(spot)
    }

    fn successors(&self, spot: &Spot) -> impl Iterator<Item = (usize, Spot)> {
        self.0.successors(spot)
    }

    fn outcome(&self, spot: &Spot) -> Option<Outcome> {
        Some(Player::ahead_at(self.0.outcome(spot)?.0).map_or(Outcome::DRAW, Outcome::win))
    }
}

impl Indexed for Unscored<'_> {
    fn index_count(&self) -> u64 {
        self.0.index_count()
    }

    fn index(&self, spot: &Spot) -> u64 {
        self.0.index(spot)
    }

    fn state_at(&self, index: u64) -> Option<Spot> {
        self.0.state_at(index)
    }

    fn predecessors(&self, spot: &Spot) -> Option<impl Iterator<Item = Spot>> {
        self.0.predecessors(spot)
    }

    fn stages(&self) -> Vec<Range<u64>> {
        self.0.stages()
    }
}

/// Random arenas cut into random stages, some of them empty. Finals may have no index.
pub fn staged_arenas(most: usize) -> impl Strategy<Value = Staged> {
    let spread = prop::sample::select(vec![1, 3, 700]);
    let silent = prop::sample::select(vec![None, None, Some(1), Some(4)]);
    (arenas(most), any::<(u64, bool)>(), spread, silent).prop_map(
        |(arena, (cuts, numbers_finals), spread, silent)| {
            let is_numbered = |&node: &usize| numbers_finals || !arena.nexts(node).is_empty();
            let mut order: Vec<_> = (0..arena.nodes.len()).filter(is_numbered).collect();
            // A position reaches more than its successor does, unless both lie on one loop.
            order.sort_by_cached_key(|&node| {
                let mut reached = vec![node];
                for done in 0..arena.nodes.len() {
                    for next in reached.get(done).map_or(&[][..], |&node| arena.nexts(node)) {
                        reached.extend((!reached.contains(next)).then_some(next));
                    }
                }
                (reached.len(), reached.into_iter().min())
            });
            let cuts = |place| (cuts & cuts >> 1) >> (place % 63) & 1 == 1;
            Staged { spread, silent, ..Staged::new(arena, order, cuts) }
        },
    )
}

pub type Pile = (u32, Player);

/// Take 1, 3 or 4 coins, and whoever takes the last wins. Its hooks can be made to slip.
#[derive(Clone, Copy)]
pub struct Coins {
    pub count: u32,
    /// Whether a take is allowed with so many coins left.
    pub allows: fn(u32, u32) -> bool,
    pub index: fn(u32) -> u32,
    pub canonical: fn(Pile) -> Pile,
    /// The takes that `predecessors` undoes with so many coins left.
    pub undoes: fn(u32) -> Option<&'static [u32]>,
}

impl Coins {
    pub fn new(count: u32) -> Self {
        let (allows, index, canonical) = (|_, _| true, |left| left, |pile| pile);
        Self { count, allows, index, canonical, undoes: |_| Some(&[1, 3, 4]) }
    }
}

impl Game for Coins {
    type State = Pile;
    type Move = u32;

    fn start(&self) -> Pile {
        (self.count, Player::One)
    }

    fn player(&self, pile: &Pile) -> Player {
        pile.1
    }

    fn successors(&self, &(left, player): &Pile) -> impl Iterator<Item = (u32, Pile)> {
        let takes = [1, 3, 4].into_iter().filter(move |&n| n <= left && (self.allows)(left, n));
        takes.map(move |n| (n, (left - n, !player)))
    }

    fn outcome(&self, &(left, player): &Pile) -> Option<Outcome> {
        (left == 0).then_some(Outcome::win(!player))
    }

    fn canonical(&self, pile: Pile) -> Pile {
        (self.canonical)(pile)
    }
}

impl Indexed for Coins {
    fn index_count(&self) -> u64 {
        u64::from(self.count) + 1
    }

    fn index(&self, &(left, _): &Pile) -> u64 {
        (self.index)(left).into()
    }

    fn state_at(&self, index: u64) -> Option<Pile> {
        Some((index as u32, Player::One))
    }

    fn predecessors(&self, &(left, player): &Pile) -> Option<impl Iterator<Item = Pile>> {
        let takes = (self.undoes)(left)?.iter().filter(move |&&n| (self.allows)(left + n, n));
        Some(takes.map(move |n| (left + n, !player)))
    }
}
