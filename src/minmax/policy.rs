//! Which method runs when, and with what share of the effort and of the memory.
//!
//! Nobody knows beforehand which method suits a game, so they take turns. A clock runs, and each
//! method may have spent its share of the clock. The shares follow the evidence:
//!
//! | method | leads when |
//! |---|---|
//! | depth first | paths stay short and never repeat |
//! | deepening | depth first is held up and the question is about a distance, or games end in sudden death |
//! | best first | depth first is held up, and the defender has far fewer moves than the attacker |
//! | breadth first | the list of all positions is nearing its end |
//!
//! Effort is counted in moves listed, not in time, so one thread always does the same work. No
//! number in this file can change an answer.

use super::halt::Halt;
use super::question::{Inquiry, Question, Test};
use crate::budget::Budget;
use crate::knowledge::Goal;
use crate::value::{Player, Value};
use crate::window::Window;

/// What expanding a position costs beyond its moves.
pub(super) const EXPANSION_EFFORT: u64 = 2;

/// The clock starts high enough for small questions to end in one turn.
const FIRST_CLOCK: f64 = 4096.0;
/// Small steps keep the shares true at whatever moment a time limit strikes.
const CLOCK_GROWTH: f64 = 1.25;
/// A shorter turn would mostly go into starting it.
const LEAST_EFFORT: f64 = 512.0;

/// The effort that goes into finding out whether the game loops. It is enough for chess.
const SCOUTING_EFFORT: f64 = 12_000.0;

/// Beside a depth-first search that makes headway, deepening gets this times the square root of the
/// clock: enough to find a quick win soon, and a vanishing part of a long search.
const QUICK_WIN_EFFORT: f64 = 72.0;
/// With no move order from the game, depth first can miss a quick win for longer the more moves
/// there are. Deepening then gets this much for each move of an average position instead.
const UNORDERED_QUICK_WIN_EFFORT: f64 = 3.0;
/// Deepening looks for wins of up to this many plies, while depth first can go on.
const QUICK_PLIES: u32 = 60;
/// To prove a distance, every shorter win must be ruled out, which is just what deepening does.
const DISTANCE_SHARE: f64 = 4.0;
/// In a game of sudden death, depth first drifts into slow wins, and each ply that a proof is longer
/// multiplies its size. Deepening gets as much as depth first where a ply multiplies its work by
/// this, and the eighth power of the ratio elsewhere. Hex 5x5 measures 4, and Fox and Hounds 2.
const EVEN_SHARE_AT_GROWTH: f64 = 3.3;
const SUDDEN_DEATH_SHARES: (f64, f64) = (1.0 / 16.0, 4.0);
/// When the question is about one player's win, deepening for the other trails by this many plies.
const DEFENDERS_LAG: u32 = 4;

/// Best first gets as much as deepening at this unevenness, and the cube of the ratio elsewhere.
/// Chess problems measure 3 to 10, and games without forcing moves 1 to 2.
const EVEN_SHARE_AT: f64 = 1.9;
const BEST_FIRST_SHARES: (f64, f64) = (1.0 / 8.0, 12.0);
/// While nothing holds depth first up, it takes far more to get an even share, and the share falls
/// off with the sixth power. Connect Four measures about 3.
const SHALLOW_EVEN_SHARE_AT: f64 = 8.0;
const SHALLOW_BEST_FIRST_SHARES: (f64, f64) = (1.0 / 256.0, 1.0);

/// Breadth first gets as much as deepening at this maturity, and the square of the ratio elsewhere.
const MATURE_AT: f64 = 0.45;
const BREADTH_FIRST_SHARES: (f64, f64) = (1.0 / 32.0, 32.0);

/// When no method is sure to finish and one has run out of room, the others go on for this effort
/// before the question ends in an error: so much for each byte of the limit, and so much at most.
/// Without any proof to show that the game can be won at all, they give up much sooner.
const PATIENCE: (f64, f64) = (256.0, 8e9);
const PATIENCE_WITHOUT_HOPE: (f64, f64) = (1.0 / 2.0, 16e6);
/// A quick win takes more effort to find in a wide game, so beyond this branching the effort for
/// each byte grows in step. Then 4 MiB suffice for a win in 9 in Quixo 5x5.
const WIDE_FROM: f64 = 5.0;

/// At a restart, random games may take one part in this many of the test's effort, within a cap.
pub(super) const PLAYOUT_PARTS: u64 = 4;
pub(super) const MOST_PLAYOUT_EFFORT: u64 = 1 << 21;
/// Leaf tables are never evicted, so a method's may take only one part in this many of the memory.
pub(super) const LEAF_TABLE_PARTS: usize = 8;

/// A way to answer a test.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// Alpha-beta, on tests for ever slower wins.
    Deepening,
    /// Alpha-beta, on the test itself.
    DepthFirst,
    /// Proof-number search.
    BestFirst,
    /// The attractor.
    BreadthFirst,
}

impl Method {
    pub const ALL: [Self; 4] =
        [Self::Deepening, Self::DepthFirst, Self::BestFirst, Self::BreadthFirst];
}

/// The thresholds that the crate's tests lower, so that small games cross them. Not a stable API.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub struct Tuning {
    /// This method gets all the effort for as long as it can go on.
    pub favourite: Option<Method>,
    /// Threads join an alpha-beta test after this many expansions. Sooner, they cost more to wake.
    pub team_from: u64,
    /// Threads join a proof-number search once its graph has this many nodes.
    pub provers_from: u64,
    /// A test that learns its move order starts over after this many expansions, and each time that
    /// they quadruple: it chose its first moves when it knew least.
    pub first_restart: u64,
    /// From this many expansions on, a restart first plays random games to seed the move order. A
    /// smaller test loses more by their crude advice than it gains.
    pub playouts_from: u64,
    /// A game with a path of this length and no loop on it is long. Board games end sooner.
    pub long_from: usize,
    /// A loop that leads to no more positions than this is solved on the spot.
    pub small_loop: u64,
    /// A table of this many bytes has outgrown a core's cache: it is prefetched, and a leaf
    /// table takes over near the leaves.
    pub large_table: usize,
}

impl Default for Tuning {
    fn default() -> Self {
        Self {
            favourite: None,
            team_from: 1 << 14,
            provers_from: 1 << 10,
            first_restart: 1 << 12,
            playouts_from: 1 << 18,
            long_from: 256,
            small_loop: 512,
            large_table: 2 << 20,
        }
    }
}

impl Tuning {
    /// The further that alpha-beta has got, the larger the loop that it is worth solving for it.
    pub(super) fn loop_allowance(&self, expanded: u64) -> u64 {
        self.small_loop + expanded / 4
    }
}

/// A method may hold one of this many parts of the memory.
pub(super) fn memory_parts(method: Method, maturity: f64) -> usize {
    match method {
        Method::Deepening | Method::DepthFirst => 2,
        Method::BestFirst => 3,
        Method::BreadthFirst if deserves_all_memory(maturity) => 1,
        Method::BreadthFirst => 8,
    }
}

/// A list that has expanded half of its positions is likely to end, and then answers everything.
pub(super) fn deserves_all_memory(maturity: f64) -> bool {
    maturity >= 1.0
}

/// Whether random games are hardly ever `drawn`, and end with a good part of the moves still to
/// choose from, as in Hex. Games that are lost by running out of moves, as dominoes is, end with few.
pub(super) fn is_sudden_death(drawn: f64, choice_at_end: f64) -> bool {
    // Four in a row on 5x5 measures 0.005 and 0.66, Hex 0 and 0.4, and dominoes 0 and 0.09.
    const MOST_DRAWN: f64 = 0.002;
    const LEAST_CHOICE: f64 = 0.15;
    drawn < MOST_DRAWN && choice_at_end > LEAST_CHOICE
}

/// What earlier questions have solved must not squeeze out the table.
pub(super) fn may_keep_solved(bytes: usize, budget: &Budget) -> bool {
    budget.has_room_for(2 * bytes)
}

/// What the methods have seen of the game.
#[derive(Debug)]
pub(super) struct Evidence {
    pub has_repeated: bool,
    /// How many times fewer replies the attacker's most forcing move leaves than is usual.
    pub unevenness: f64,
    /// The positions that breadth first has expanded, for each that still waits.
    pub maturity: f64,
    /// The moves that deepening lists at an average position.
    pub branching: f64,
    pub has_proven_any: bool,
    pub has_pruned: bool,
    pub learns_order: bool,
    pub is_sudden_death: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Turn {
    pub method: Method,
    pub test: Test,
    pub effort: u64,
}

/// The course of one question.
pub(super) struct Policy {
    clock: f64,
    spent: [f64; 4],
    /// For each method that cannot go on: why, and on which test.
    stopped: [Option<(Halt, Window)>; 4],
    is_long: bool,
    has_repeated: bool,
    /// The total effort at which memory first ran short.
    short_of_room_since: Option<f64>,
}

impl Policy {
    pub fn new() -> Self {
        Self {
            clock: FIRST_CLOCK,
            spent: [0.0; 4],
            stopped: [None; 4],
            is_long: false,
            has_repeated: false,
            short_of_room_since: None,
        }
    }

    /// A question that is asked again may have more memory.
    pub fn forget_shortage(&mut self) {
        self.retry_crowded_out();
        self.short_of_room_since = None;
    }

    fn retry_crowded_out(&mut self) {
        self.stopped = self.stopped.map(|it| it.filter(|it| it.0 != Halt::OutOfRoom));
    }

    pub fn record(&mut self, turn: Turn, effort: u64, halt: Halt) {
        self.spent[turn.method as usize] += effort.max(1) as f64;
        match halt {
            Halt::Settled(_) | Halt::Paused => {}
            Halt::Long => self.is_long = true,
            Halt::Loop => self.stopped[turn.method as usize] = Some((halt, turn.test.window)),
            Halt::OutOfRoom => {
                if turn.method == Method::BreadthFirst {
                    // The list may have crowded out the others.
                    self.retry_crowded_out();
                }
                self.stopped[turn.method as usize] = Some((halt, turn.test.window));
                self.short_of_room_since.get_or_insert(self.total());
            }
        }
    }

    /// `None` when the question is not likely to be answered within the memory.
    pub fn next_turn(
        &mut self,
        inquiry: &Inquiry,
        evidence: &Evidence,
        (tuning, budget): (&Tuning, &Budget),
    ) -> Option<Turn> {
        self.has_repeated |= evidence.has_repeated;
        if evidence.has_pruned {
            self.short_of_room_since.get_or_insert(self.total());
        }
        let tests = self.tests(inquiry, tuning);
        let is_sure_to_finish = tests[Method::DepthFirst as usize].is_some()
            || tests[Method::Deepening as usize].is_some() && inquiry.horizon().is_some();
        if !is_sure_to_finish && self.has_lost_patience(evidence, budget)
            || tests.iter().all(Option::is_none)
        {
            return None;
        }
        let is_held_up = self.is_long || tests[Method::DepthFirst as usize].is_none();
        let may_lead =
            |it: &Method| tests[*it as usize].is_some_and(|it| it.horizon <= QUICK_PLIES);
        let favourite = tuning.favourite.filter(may_lead);
        loop {
            for method in Method::ALL {
                let Some(test) = tests[method as usize] else { continue };
                let share = match favourite {
                    Some(favourite) => f64::from(method == favourite),
                    None => self.share((method, test), inquiry.question, is_held_up, evidence),
                };
                let effort = share * self.clock - self.spent[method as usize];
                if effort >= LEAST_EFFORT {
                    return Some(Turn { method, test, effort: effort as u64 });
                }
            }
            self.clock *= CLOCK_GROWTH;
        }
    }

    fn share(
        &self,
        (method, test): (Method, Test),
        question: Question,
        is_held_up: bool,
        evidence: &Evidence,
    ) -> f64 {
        let is_shallow = !is_held_up && !self.has_repeated;
        let within = |share: f64, (least, most)| share.clamp(least, most);
        match method {
            Method::DepthFirst => 1.0,
            Method::Deepening if !is_held_up && evidence.is_sudden_death => {
                let growth = self.spent[method as usize].powf(1.0 / f64::from(test.horizon));
                within((growth / EVEN_SHARE_AT_GROWTH).powi(8), SUDDEN_DEATH_SHARES)
            }
            Method::Deepening if !is_held_up => {
                let effort = if evidence.learns_order {
                    UNORDERED_QUICK_WIN_EFFORT * evidence.branching
                } else {
                    QUICK_WIN_EFFORT
                };
                (effort / self.clock.sqrt()).min(1.0)
            }
            Method::Deepening if matches!(question, Question::Value) => DISTANCE_SHARE,
            Method::Deepening => 1.0,
            Method::BestFirst if is_shallow => within(
                (evidence.unevenness / SHALLOW_EVEN_SHARE_AT).powi(6),
                SHALLOW_BEST_FIRST_SHARES,
            ),
            Method::BestFirst => {
                within((evidence.unevenness / EVEN_SHARE_AT).powi(3), BEST_FIRST_SHARES)
            }
            Method::BreadthFirst if is_shallow => 0.0,
            Method::BreadthFirst => {
                within((evidence.maturity / MATURE_AT).powi(2), BREADTH_FIRST_SHARES)
            }
        }
    }

    /// What each method would work on, if it can go on.
    fn tests(&self, inquiry: &Inquiry, tuning: &Tuning) -> [Option<Test>; 4] {
        let (goal, is_running) =
            (inquiry.question.goal(), |it: Method| self.stopped[it as usize].is_none());
        let horizon = inquiry.horizon().filter(|&plies| plies as usize <= tuning.long_from);
        let own = Test { window: inquiry.test, goal, horizon: horizon.unwrap_or(0) };
        // A test on the distance meets a position once for each length of path to it, which is
        // quadratic in a long game. A full window finds each exact value once.
        let is_full = self.is_long && goal == Goal::Value && horizon.is_none();
        // A test with a horizon never shows whether the game loops, so a short try at the score
        // comes first.
        let score_test = inquiry
            .score_test()
            .filter(|_| self.spent[Method::DepthFirst as usize] < SCOUTING_EFFORT);
        let direct = match score_test {
            Some(window) if horizon.is_some() => Test { window, goal, horizon: 0 },
            _ if is_full => Test { window: Window::FULL, ..own },
            _ => own,
        };

        let is_alone = !is_running(Method::DepthFirst);
        let quick =
            self.quickest_win(inquiry, if is_alone { Value::MAX_PLIES } else { QUICK_PLIES });
        let quick = quick.filter(|_| is_running(Method::Deepening));
        // What stopped one test need not stop the next, but deepening gets there more surely.
        let may_retry = |(_, window)| quick.is_none() && window != direct.window;
        [
            quick,
            self.stopped[Method::DepthFirst as usize].is_none_or(may_retry).then_some(direct),
            is_running(Method::BestFirst).then_some(own),
            is_running(Method::BreadthFirst).then_some(own),
        ]
    }

    fn quickest_win(&self, inquiry: &Inquiry, most_plies: u32) -> Option<Test> {
        let is_shallow =
            !self.is_long && !self.has_repeated && self.stopped.iter().all(Option::is_none);
        let lag = |player| match inquiry.question {
            Question::Side(window) | Question::Threshold(window) if !is_shallow => {
                u32::from(player != window.attacker()) * DEFENDERS_LAG
            }
            _ => 0,
        };
        let wins = [Player::Two, Player::One]
            .map(|player| Some((inquiry.quickest_win(player)?, lag(player))));
        let ((window, horizon), _) = wins
            .into_iter()
            .flatten()
            .filter(|&((_, plies), _)| plies <= most_plies)
            .min_by_key(|&((_, plies), lag)| plies + lag)?;
        Some(Test { window, goal: Goal::Value, horizon })
    }

    fn has_lost_patience(&self, evidence: &Evidence, budget: &Budget) -> bool {
        let Some(since) = self.short_of_room_since else { return false };
        if evidence.has_proven_any && budget.is_finite() {
            return false;
        }
        let (per_byte, most) = if evidence.has_proven_any {
            PATIENCE
        } else {
            let (per_byte, most) = PATIENCE_WITHOUT_HOPE;
            (per_byte * (evidence.branching / WIDE_FROM).max(1.0), most)
        };
        self.total() - since >= (per_byte * budget.memory_limit() as f64).min(most)
    }

    fn total(&self) -> f64 {
        self.spent.iter().sum()
    }
}
