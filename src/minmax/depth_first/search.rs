//! The search core: alpha-beta on an explicit stack, so that it can pause and go to any depth.

use std::hint::select_unpredictable;

use super::backup::Backup;
use super::claims::Claims;
use super::history::{History, Mark, Tag};
use super::leaf_table::LeafTable;
use super::loop_check::LoopCheck;
use super::node::{DelayedProbes, Node};
use crate::error::{Error, Result};
use crate::game::Game;
use crate::knowledge::{Bounds, Goal};
use crate::memory;
use crate::minmax::facts::Facts;
use crate::minmax::handle::{Handle, part};
use crate::minmax::proven::Proven;
use crate::minmax::question::Test;
use crate::minmax::table::{Place, Table, Usage};
use crate::moves::ensure_listable;
use crate::payoff::Payoff;
use crate::platform::with_best_instructions;
use crate::spot_check::KeyWitnesses;
use crate::symmetry::fold;
use crate::value::Player;
use crate::window::Window;

/// Up to this many children are scanned for the best each time, since a cut-off usually comes
/// before a sort would pay.
const SCANNED: usize = 32;
/// How many more children are listed before one is looked up in main memory.
const PROBE_LAG: usize = 7;
/// Puts a move ahead of all that have only a learnt priority.
const BLOCK_BONUS: i64 = 1 << 53;
/// The rank of a child that another thread was working on.
const DEFERRED: i64 = i64::MIN;

/// A position on the path.
struct Frame<State> {
    node: Node<State>,
    backup: Backup,
    /// Its children that wait for a search lie in `waiting` from here up.
    children: usize,
    /// The count of expansions when it began.
    began: u64,
    mark: Mark,
    is_claimed: bool,
    /// The latest move to be searched, or the one that won at once.
    latest_move: Tag,
}

/// One thread's search.
///
/// # Invariant
///
/// All bounds that it returns, absorbs or stores hold the true value, whatever the window, the
/// path or the other threads: no repetition or depth limit ever enters them. The bounds that it
/// returns also *settle* the window: they lie wholly at or below alpha, wholly at or above beta,
/// or are exact. Going down a ply shifts the window away from zero by one step, and it is turned
/// around only when the mover changes.
#[repr(align(128))]
pub(super) struct Search<State> {
    /// The first is a stand-in whose only child is the root.
    path: Vec<Frame<State>>,
    waiting: Vec<Node<State>>,
    most_waiting: usize,
    pub leaf_table: LeafTable<State>,
    pub history: History,
    keys: KeyWitnesses<State>,
    goal: Goal,
    pub loop_check: LoopCheck,
    pub expanded: u64,
    pub moves_listed: u64,
    pub usage: Usage,
}

impl<State: Clone + Eq + std::hash::Hash + std::fmt::Debug> Search<State> {
    pub fn new() -> Self {
        let (history, usage) = (History::default(), Usage::default());
        Self {
            path: Vec::new(),
            waiting: Vec::new(),
            most_waiting: 0,
            leaf_table: LeafTable::new(),
            history,
            keys: KeyWitnesses::new(),
            goal: Goal::Value,
            loop_check: LoopCheck::below(0),
            expanded: 0,
            moves_listed: 0,
            usage,
        }
    }

    /// Gives back the stack.
    pub fn unwind(&mut self) {
        while self.leave().is_some() {}
        (self.path, self.waiting) = Default::default();
    }

    pub fn begin(&mut self, root: &State, place: Place, test: Test) {
        let node =
            || Node { state: root.clone(), place, rank: 0, tag: Tag::NONE, one: Player::One };
        let backup = Backup::new(test.window, Player::One);
        (self.goal, self.loop_check) = (test.goal, LoopCheck::below(test.horizon as usize));
        while self.leave().is_some() {}
        self.waiting.push(node());
        // The root has not been looked up yet, so `began` must differ from the count of expansions.
        let (began, mark) = (u64::MAX, Mark::default());
        self.path.push(Frame {
            node: node(),
            backup,
            children: 0,
            began,
            mark,
            is_claimed: false,
            latest_move: Tag::NONE,
        });
    }

    /// Lets about `bytes` more of children wait before [`run`](Self::run) pauses.
    pub fn allow_growth(&mut self, bytes: usize, heap_per_state: usize) {
        self.most_waiting =
            self.waiting.len() + bytes / (size_of::<Node<State>>() + heap_per_state);
    }

    /// Whether it must pause until its loops or its memory have been checked.
    #[inline(always)]
    pub fn needs_check(&self) -> bool {
        self.depth() >= self.loop_check.depth || self.waiting.len() > self.most_waiting
    }

    /// Expands up to `quota` positions, and returns the root's bounds if that settles it.
    pub fn run<G: Game<P, State = State>, P: Payoff>(
        &mut self,
        facts: Facts<G, P>,
        proven: &mut Handle<Proven<G, P>>,
        claims: &Claims,
        quota: u64,
    ) -> Result<Option<Bounds>> {
        self.history.wake_after(self.expanded);
        let pause_at = self.expanded + quota;
        // The way back from a long path stores results, and the table must get time to grow.
        let least_depth = self.depth().saturating_sub(quota as usize + LoopCheck::FIRST_CHECK);
        with_best_instructions(
            #[inline(always)]
            || loop {
                let depth = self.depth();
                let frame = &self.path[depth];
                if !frame.backup.is_cut_off() && self.waiting.len() > frame.children {
                    if self.expanded >= pause_at || self.needs_check() {
                        return Ok(None);
                    }
                    self.visit_best_child(facts, proven, claims)?;
                } else if depth == 0 {
                    return Ok(Some(frame.backup.best));
                } else if depth < least_depth {
                    return Ok(None);
                } else {
                    self.conclude(facts.game, proven, claims);
                }
            },
        )
    }

    #[inline(always)]
    fn visit_best_child<G: Game<P, State = State>, P: Payoff>(
        &mut self,
        facts: Facts<G, P>,
        proven: &mut Handle<Proven<G, P>>,
        claims: &Claims,
    ) -> Result<()> {
        let depth = self.depth();
        let frame = &mut self.path[depth];
        let scanned = frame.children.max(self.waiting.len().saturating_sub(SCANNED));
        let (mut best, mut best_rank) = (scanned, DEFERRED);
        for (index, child) in (scanned..).zip(&self.waiting[scanned..]) {
            (best, best_rank) = select_unpredictable(
                child.rank > best_rank,
                (index, child.rank),
                (best, best_rank),
            );
        }
        let (child, window) = (&mut self.waiting[best], frame.backup.child_window());

        if best_rank != DEFERRED && claims.contains(child.place) {
            child.rank = DEFERRED;
            return Ok(());
        }
        let was_just_looked_up = self.expanded == frame.began;
        let known = if was_just_looked_up {
            Bounds::UNKNOWN
        } else if best_rank == DEFERRED {
            child.stored(facts.game, &mut part!(proven, .table))
        } else {
            child.look_up(facts.game, depth + 1, &self.leaf_table, &mut part!(proven, .table))
        };
        let child = self.waiting.swap_remove(best);
        frame.latest_move = child.tag;
        let (one, window) = (child.one::<G, P>(), window.seen_by(child.one::<G, P>()));
        if frame.backup.absorb(known)
            || frame
                .backup
                .absorb(known.and(proven.evident(facts, &child.state, window).seen_by(one)))
        {
            self.history.learn(child.tag, frame.mark, frame.backup.is_cut_off(), 0);
            return Ok(());
        }
        self.expand(facts.game, proven, child, window)
    }

    /// Puts `node` on the path, and stacks the children that it takes a search to settle.
    #[inline(always)]
    fn expand<G: Game<P, State = State>, P: Payoff>(
        &mut self,
        game: &G,
        proven: &mut Handle<Proven<G, P>>,
        node: Node<State>,
        window: Window,
    ) -> Result<()> {
        let table = &mut part!(proven, .table);
        let (mover, children, depth) =
            (game.player(&node.state), self.waiting.len(), self.path.len());
        let (mut backup, mut count) = (Backup::new(window.after_move(), mover), 0);

        // One child in the table may spare the search of all.
        let is_far = !self.leaf_table.serves(depth + 1) && table.is_large;
        let mut probes = DelayedProbes { probed: children, kept: children };
        let mut latest_move = Tag::NONE;
        for candidate in game.candidates(&node.state, self.goal) {
            count += 1;
            ensure_listable(count, &candidate.next)?;
            let bounds = match candidate.bounds {
                None => {
                    game.outcome(&candidate.next).map(|outcome| Bounds::exactly(outcome.into()))
                }
                given => given,
            };
            if bounds.is_some_and(|bounds| backup.absorb(bounds)) {
                if backup.is_cut_off() {
                    if candidate.priority.is_none() {
                        latest_move = self.history.rank(&candidate.action, mover, node.tag).1;
                    }
                    break;
                }
                continue;
            }
            let (state, one) = fold(game, candidate.next);
            self.keys.attest(game, &state)?;
            let (priority, tag) = match candidate.priority {
                Some(priority) => (priority, Tag::NONE),
                None => self.history.rank(&candidate.action, mover, node.tag),
            };
            let (place, rank) =
                (Table::locate(game, &state), (i64::from(priority) << 31) - count as i64);
            let child = Node { state, place, rank, tag, one };
            if is_far {
                table.prefetch(game, place, &child.state);
                memory::push(&mut self.waiting, child);
                probes.catch_up(game, &mut self.waiting, PROBE_LAG, table, &mut backup);
            } else if !backup.absorb(child.look_up(game, depth + 1, &self.leaf_table, table)) {
                memory::push(&mut self.waiting, child);
            }
            if backup.is_cut_off() {
                break;
            }
        }
        if count == 0 {
            return Err(Error::stuck(&node.state));
        }

        if is_far {
            probes.catch_up(game, &mut self.waiting, 0, table, &mut backup);
            self.waiting.truncate(probes.kept);
        }
        if self.waiting.len() - children > SCANNED && !backup.is_cut_off() {
            self.waiting[children..].sort_unstable_by_key(|child| child.rank);
        }
        (self.expanded, self.moves_listed) = (self.expanded + 1, self.moves_listed + count as u64);
        self.leaf_table.count_expansion(depth);
        let (began, mark) = (self.expanded, self.history.enter(node.tag));
        memory::push(
            &mut self.path,
            Frame { node, backup, children, began, mark, is_claimed: false, latest_move },
        );
        Ok(())
    }

    /// Stores the result of the last position on the path, and hands it to its parent.
    #[inline(always)]
    fn conclude<G: Game<P, State = State>, P: Payoff>(
        &mut self,
        game: &G,
        proven: &mut Handle<Proven<G, P>>,
        claims: &Claims,
    ) {
        let Some(Frame { node, backup, began, is_claimed, latest_move, .. }) = self.leave() else {
            return;
        };
        let one = node.one::<G, P>();
        let (bounds, work) =
            (backup.conclusion(self.goal), (self.expanded - began + 1).ilog2() as u8);
        if self.leaf_table.serves(self.path.len()) && !is_claimed {
            if LeafTable::<State>::is_sampled(node.place) {
                self.sample(
                    game,
                    &mut part!(proven, .table),
                    node.place,
                    node.state.clone(),
                    bounds,
                );
            }
            self.leaf_table.put(node.place, node.state, bounds);
        } else {
            part!(proven, .table).put(
                game,
                node.place,
                node.state,
                (bounds, self.goal),
                work,
                &mut self.usage,
            );
        }
        if is_claimed {
            claims.release(node.place);
        }
        if let Some(parent) = self.path.last_mut() {
            let is_settled = parent.backup.absorb(bounds.seen_by(one));
            debug_assert!(is_settled, "a search must settle its window");
            self.history.learn(node.tag, parent.mark, parent.backup.is_cut_off(), work);
            if latest_move != Tag::NONE && backup.is_cut_off() && !parent.backup.is_cut_off() {
                // The move that refuted this one may be a threat, which playing it first would block.
                let waiting = &mut self.waiting[parent.children..];
                if let Some(block) = waiting
                    .iter()
                    .position(|it| it.tag.is_same_move_as(latest_move) && it.rank != DEFERRED)
                {
                    waiting[block].rank = waiting[block].rank.saturating_add(BLOCK_BONUS);
                    if waiting.len() > SCANNED {
                        waiting[block..].rotate_left(1);
                    }
                }
            }
        }
    }

    /// Tells the leaf table whether it has lost this result before.
    #[cold]
    fn sample<G: Game<P, State = State>, P: Payoff>(
        &mut self,
        game: &G,
        table: &mut Handle<Table<G, P>>,
        place: Place,
        state: State,
        bounds: Bounds,
    ) {
        let known = table.get(game, place, &state);
        // The table may have dropped the distances.
        let is_repeat = if self.goal == Goal::Score {
            known.lower.wide_score() >= bounds.lower.wide_score()
                && known.upper.wide_score() <= bounds.upper.wide_score()
        } else {
            known.and(bounds) == known
        };
        self.leaf_table.count_sample(is_repeat);
        table.put(game, place, state, (bounds, self.goal), 0, &mut self.usage);
    }

    #[inline(always)]
    fn leave(&mut self) -> Option<Frame<State>> {
        let frame = self.path.pop()?;
        self.waiting.truncate(frame.children);
        self.history.leave(frame.node.tag, frame.mark);
        Some(frame)
    }

    /// Claims the positions on the path, and backs out of any that another thread has settled.
    pub fn synchronise<G: Game<P, State = State>, P: Payoff>(
        &mut self,
        game: &G,
        proven: &mut Handle<Proven<G, P>>,
        claims: &Claims,
    ) {
        for depth in 1..self.path.len() {
            let was_claimed = std::mem::replace(&mut self.path[depth].is_claimed, true);
            let (window, node) =
                (self.path[depth - 1].backup.child_window(), &self.path[depth].node);
            // A thread that finishes a position releases it, so only then is the table worth a look.
            if !claims.contains(node.place) {
                if was_claimed
                    && window.is_settled_by(node.stored(game, &mut part!(proven, .table)))
                {
                    return self.retreat_to(depth - 1, claims);
                }
                claims.claim(node.place);
            }
        }
    }

    /// Abandons the path below `depth`. The first position of that part waits for another visit.
    pub fn retreat_to(&mut self, depth: usize, claims: &Claims) {
        while self.depth() > depth
            && let Some(frame) = self.leave()
        {
            claims.release(frame.node.place);
            self.waiting.push(frame.node);
        }
    }

    #[inline(always)]
    pub fn depth(&self) -> usize {
        self.path.len().saturating_sub(1)
    }

    /// The states on the path from the root down.
    pub fn path(&self) -> impl DoubleEndedIterator<Item = &State> {
        self.path.iter().skip(1).map(|frame| &frame.node.state)
    }

    pub fn memory(&self, heap_per_state: usize) -> usize {
        self.waiting.capacity() * size_of::<Node<State>>()
            + self.path.capacity() * size_of::<Frame<State>>()
            + (self.waiting.len() + self.path.len()) * heap_per_state
            + self.leaf_table.memory(heap_per_state)
    }
}
