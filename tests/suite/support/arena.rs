//! Explicit arenas, typed or random.

use std::hash::{Hash, Hasher};

use attractor::{Bounds, Candidate, Game, Goal, Indexed, Player, Score, Value};
use proptest::prelude::*;

#[derive(Clone, Debug)]
pub enum Node {
    Turn(Player, Vec<usize>),
    Final(i32),
}

/// A position, whose hash can be made useless.
#[derive(Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Spot(pub usize, bool);

impl Hash for Spot {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_usize(if self.1 { 0 } else { self.0 });
    }
}

impl std::fmt::Debug for Spot {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "spot {}", self.0)
    }
}

/// Hooks that are right because they peek at the true values.
#[derive(Clone, Debug, Default)]
pub struct Knowledge {
    pub values: Vec<Value>,
    /// Varies which hook says how much at which position.
    pub salt: usize,
}

/// A move is the place of a successor in its list.
#[derive(Clone, Debug, Default)]
pub struct TestArena {
    pub nodes: Vec<Node>,
    pub names: Vec<String>,
    pub has_constant_hash: bool,
    pub has_predecessors: bool,
    pub knowledge: Option<Knowledge>,
}

impl TestArena {
    /// Reads `"r One a b; a Two r; b +1"`. The first position is the start.
    pub fn parse(text: &str) -> Self {
        let rows: Vec<Vec<&str>> =
            text.split(';').map(|row| row.split_whitespace().collect()).collect();
        let names: Vec<String> = rows.iter().map(|row| row[0].into()).collect();
        let numbers = |row: &[&str]| {
            row[2..]
                .iter()
                .map(|next| names.iter().position(|name| name == next).unwrap())
                .collect()
        };
        let node = |row: &Vec<&str>| match row[1] {
            "One" => Node::Turn(Player::One, numbers(row)),
            "Two" => Node::Turn(Player::Two, numbers(row)),
            score => Node::Final(score.parse().unwrap()),
        };
        Self { nodes: rows.iter().map(node).collect(), names, ..Self::default() }
    }

    pub fn named(&self, name: &str) -> Spot {
        self.spot(self.names.iter().position(|known| known == name).unwrap())
    }

    pub fn spot(&self, number: usize) -> Spot {
        Spot(number, self.has_constant_hash)
    }

    pub fn spots(&self) -> Vec<Spot> {
        (0..self.nodes.len()).map(|number| self.spot(number)).collect()
    }

    pub fn nexts(&self, number: usize) -> &[usize] {
        if let Node::Turn(_, nexts) = &self.nodes[number] { nexts } else { &[] }
    }

    /// The true value of each position.
    pub fn values(&self) -> Vec<Value> {
        let values = super::reference_values(self, self.spots());
        self.spots().iter().map(|spot| values[spot]).collect()
    }

    pub fn with_knowledge(&self, salt: usize) -> Self {
        Self { knowledge: Some(Knowledge { values: self.values(), salt }), ..self.clone() }
    }

    fn hint(&self, spot: &Spot, twist: usize) -> Bounds {
        let Some(Knowledge { values, salt }) = &self.knowledge else { return Bounds::UNKNOWN };
        let (value, score) = (values[spot.0], values[spot.0].score());
        let is_unscored = values.iter().all(|value| value.score().unsigned_abs() <= 1);
        match (spot.0 * 7 + salt + twist) % 6 {
            0 => Bounds::scores(score..=score),
            1 => Bounds::scores(score.saturating_sub(1)..=score.saturating_add(2)),
            2 => Bounds::for_player(Player::One, value, Value::new(i32::MAX, 0)),
            3 if salt % 2 == 0 => Bounds::exactly(value),
            _ if is_unscored => Bounds::UNSCORED,
            _ => Bounds::UNKNOWN,
        }
    }
}

impl Game<Score> for TestArena {
    type State = Spot;
    type Move = usize;

    fn start(&self) -> Spot {
        self.spot(0)
    }

    fn player(&self, spot: &Spot) -> Player {
        match self.nodes[spot.0] {
            Node::Turn(player, _) => player,
            Node::Final(_) => [Player::One, Player::Two][spot.0 % 2],
        }
    }

    fn successors(&self, spot: &Spot) -> impl Iterator<Item = (usize, Spot)> {
        assert!(self.outcome(spot).is_none(), "asked for the successors of a final");
        self.nexts(spot.0).iter().map(|&next| self.spot(next)).enumerate()
    }

    fn outcome(&self, spot: &Spot) -> Option<Score> {
        if let Node::Final(score) = self.nodes[spot.0] { Some(Score(score)) } else { None }
    }

    fn bounds(&self, spot: &Spot) -> Bounds {
        self.hint(spot, 0)
    }

    fn candidates(&self, spot: &Spot, goal: Goal) -> impl Iterator<Item = Candidate<usize, Spot>> {
        let mut moves: Vec<_> = self.successors(spot).collect();
        let Some(Knowledge { values, salt }) = &self.knowledge else {
            return moves.into_iter().map(Candidate::from).collect::<Vec<_>>().into_iter();
        };
        // The one move that must stay: for the score alone, the worst that still keeps it.
        let sign = self.player(spot) == Player::One;
        moves.sort_by_key(|(_, next)| values[next.0]);
        if !sign {
            moves.reverse();
        }
        let keeps_score =
            |(_, next): &&(usize, Spot)| values[next.0].score() == values[spot.0].score();
        let needed =
            *if goal == Goal::Score { moves.iter().find(keeps_score) } else { moves.last() }
                .unwrap();
        moves.retain(|&(action, _)| action == needed.0 || (action + salt) % 3 != 0);
        let candidate = |(action, next): (usize, Spot)| {
            let candidate = Candidate::from((action, next)).priority(((action + salt) % 4) as i32);
            if (action + salt) % 2 == 0 { candidate.bounds(self.hint(&next, 1)) } else { candidate }
        };
        moves.into_iter().map(candidate).collect::<Vec<_>>().into_iter()
    }

    fn key(&self, spot: &Spot) -> Option<u64> {
        // Some keys are too wide for a small table, and all differ only in high bits.
        Some((spot.0 as u64) << (self.knowledge.as_ref()?.salt % 50))
    }
}

impl Indexed<Score> for TestArena {
    fn index_count(&self) -> u64 {
        self.nodes.len() as u64 * 3
    }

    fn index(&self, spot: &Spot) -> u64 {
        spot.0 as u64 * 3
    }

    fn state_at(&self, index: u64) -> Option<Spot> {
        index.is_multiple_of(3).then(|| self.spot(index as usize / 3))
    }

    fn predecessors(&self, spot: &Spot) -> Option<impl Iterator<Item = Spot>> {
        let leads_here = |before: &Spot| self.nexts(before.0).contains(&spot.0);
        self.has_predecessors.then(|| self.spots().into_iter().filter(leads_here))
    }
}

/// Arenas of up to `most` positions, with and without loops, with extra turns, scores and
/// duplicate moves.
pub fn arenas(most: usize) -> impl Strategy<Value = TestArena> {
    let scores = prop_oneof![
        3 => Just(vec![-1, 0, 1]),
        2 => Just(vec![-3, -2, -1, 0, 1, 2, 3]),
        1 => Just(vec![i32::MIN, -i32::MAX, -1, 0, 70_000, i32::MAX - 1, i32::MAX]),
    ];
    let node = (0..4u8, any::<bool>(), prop::collection::vec(any::<u16>(), 1..4));
    (prop::collection::vec(node, 1..=most), scores, any::<[bool; 4]>()).prop_map(
        |(seeds, scores, flags)| {
            let ([has_loops, is_narrow, has_constant_hash, has_predecessors], count) =
                (flags, seeds.len());
            let node = |(number, (kind, is_one, picks)): (usize, (u8, bool, Vec<u16>))| {
                let first = if has_loops { 0 } else { number + 1 };
                if kind == 0 || first == count {
                    return Node::Final(scores[usize::from(picks[0]) % scores.len()]);
                }
                // Moves to near positions make for longer games.
                let (first, span) = if is_narrow {
                    (first.max(number.saturating_sub(2)), 5)
                } else {
                    (first, count)
                };
                let nexts =
                    picks.iter().map(|&pick| first + usize::from(pick) % span.min(count - first));
                Node::Turn(if is_one { Player::One } else { Player::Two }, nexts.collect())
            };
            let nodes = seeds.into_iter().enumerate().map(node).collect();
            TestArena { nodes, has_constant_hash, has_predecessors, ..TestArena::default() }
        },
    )
}
