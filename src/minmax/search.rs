//! The search core: alpha-beta on an explicit stack, so that it can pause and go to any depth.

use super::history::{History, Tag};
use super::loops::Loops;
use super::table::{Place, Table, Usage};
use super::teamwork::Claims;
use super::window::Window;
use crate::error::{Error, Result};
use crate::game::Game;
use crate::knowledge::{Bounds, Goal, INFINITE};
use crate::memory;
use crate::platform::with_best_instructions;
use crate::solver::{MAX_MOVES, MOVES_OF_A_STATE};
use crate::value::{POINT, Player, Value};

/// What all threads of a search share.
pub(super) struct Shared<'g, G: Game> {
    pub game: &'g G,
    pub table: Table<G::State>,
    pub loops: Loops<G::State>,
    pub claims: Claims,
}

impl<G: Game> Shared<'_, G> {
    /// All that is known about a state without expanding it. It stops at what settles `window`.
    #[inline(always)]
    pub fn known(&self, state: &G::State, place: Place, window: Window) -> Bounds {
        let stored = self.table.get(place, state);
        if window.is_settled_by(stored) {
            return stored;
        }
        if let Some(value) =
            self.game.outcome(state).map(Value::from).or_else(|| self.loops.value(state))
        {
            return Bounds::exactly(value);
        }
        // The state is not final, so its value is at least a ply away.
        let not_yet = |value: Value| if value.0 % POINT == 0 { value.before_move() } else { value };
        let Bounds { lower, upper } = self.game.bounds(state);
        stored.and(Bounds { lower: not_yet(lower), upper: not_yet(upper) })
    }
}

/// A position on the path, or one that waits for its turn.
struct Node<State> {
    state: State,
    place: Place,
    priority: i32,
    tag: Tag,
    was_deferred: bool,
}

/// An expanded position. `window` and `best` are about its children, as its mover sees them.
struct Frame {
    window: Window,
    /// Bounds on the best of the children dealt with so far.
    best: Bounds,
    /// Its waiting children lie in `nodes` from here up, with the next on top. It lies just below.
    children: usize,
    /// The count of expansions when it began.
    began: u64,
    mover: Player,
    is_claimed: bool,
}

impl Frame {
    #[inline(always)]
    fn new(window: Window, mover: Player, children: usize, began: u64) -> Self {
        let best = Bounds::exactly(INFINITE.swapped());
        Self { window, best, children, began, mover, is_claimed: false }
    }

    /// Takes in a child's bounds if they settle it, and says whether they did.
    #[inline(always)]
    fn absorb(&mut self, child: Bounds) -> bool {
        let child = child.seen_by(self.mover);
        let is_settled = self.window.is_settled_by(child);
        if is_settled {
            self.best.lower = self.best.lower.max(child.lower);
            self.best.upper = self.best.upper.max(child.upper);
        }
        is_settled
    }

    #[inline(always)]
    fn is_cut_off(&self) -> bool {
        self.best.lower >= self.window.beta
    }

    /// The window for the next child. It rises to shut out lower scores than the best so far, but
    /// not slower wins: those are found exactly, once, which keeps long games linear.
    #[inline(always)]
    fn child_window(&mut self) -> Window {
        if self.best.lower > self.window.alpha {
            let below = Window::above_score(self.best.lower.wide_score() - 1).alpha;
            let floor = if self.best.lower == Value::DRAW { Value::DRAW } else { below };
            self.window.alpha = self.window.alpha.max(floor);
        }
        self.window.seen_by(self.mover)
    }

    /// Bounds on the position itself, once it is cut off or has no child left.
    #[inline(always)]
    fn conclusion(&self, goal: Goal) -> Bounds {
        let Bounds { lower, upper } = self.best;
        let upper = match goal {
            _ if self.is_cut_off() => INFINITE,
            // A move that the game left out may keep the score for longer.
            Goal::Score => upper.best_of_same_score(),
            Goal::Value => upper.before_move(),
        };
        Bounds { lower: lower.before_move(), upper }.seen_by(self.mover)
    }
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
    nodes: Vec<Node<State>>,
    /// The first is a stand-in whose only child is the root.
    frames: Vec<Frame>,
    history: History,
    goal: Goal,
    /// The search pauses at this depth, so that its path can be checked for a loop.
    pub alarm: usize,
    pub expanded: u64,
    pub usage: Usage,
}

impl<State: Clone + Eq + std::hash::Hash + std::fmt::Debug> Search<State> {
    pub fn new() -> Self {
        let (history, usage) = (History::default(), Usage::default());
        Self {
            nodes: Vec::new(),
            frames: Vec::new(),
            history,
            goal: Goal::Value,
            alarm: 0,
            expanded: 0,
            usage,
        }
    }

    pub fn begin(&mut self, root: State, place: Place, window: Window, goal: Goal) {
        self.goal = goal;
        self.nodes.clear();
        self.nodes.push(Node {
            state: root,
            place,
            priority: 0,
            tag: Tag::NONE,
            was_deferred: false,
        });
        self.frames.clear();
        self.frames.push(Frame::new(window, Player::One, 0, self.expanded));
    }

    /// Expands up to `quota` positions, and returns the root's bounds if that settles it.
    pub fn run<G: Game<State = State>>(
        &mut self,
        shared: &Shared<G>,
        quota: u64,
    ) -> Result<Option<Bounds>> {
        self.history.wake_after(self.expanded);
        let pause_at = self.expanded + quota;
        with_best_instructions(
            #[inline(always)]
            || loop {
                let depth = self.depth();
                let frame = &mut self.frames[depth];
                if !frame.is_cut_off() && self.nodes.len() > frame.children {
                    if self.expanded >= pause_at || depth >= self.alarm {
                        return Ok(None);
                    }
                    self.visit_next_child(shared)?;
                } else if depth == 0 {
                    return Ok(Some(frame.best));
                } else {
                    self.conclude(shared);
                }
            },
        )
    }

    #[inline(always)]
    fn visit_next_child<G: Game<State = State>>(&mut self, shared: &Shared<G>) -> Result<()> {
        let (depth, top) = (self.depth(), self.nodes.len() - 1);
        let (frame, child) = (&mut self.frames[depth], &mut self.nodes[top]);
        let window = frame.child_window();
        // The first child is shared by all threads, since it usually makes the others needless.
        if self.expanded > frame.began && !child.was_deferred && shared.claims.contains(child.place)
        {
            child.was_deferred = true;
            self.nodes[frame.children..].rotate_right(1);
        } else if frame.absorb(shared.known(&child.state, child.place, window)) {
            self.history.learn(child.tag, frame.is_cut_off(), 0);
            self.nodes.pop();
        } else {
            self.expand(shared, window)?;
        }
        Ok(())
    }

    /// Gives the top node a frame, and stacks the children that it takes a search to settle.
    #[inline(always)]
    fn expand<G: Game<State = State>>(&mut self, shared: &Shared<G>, window: Window) -> Result<()> {
        let Shared { game, table, .. } = shared;
        // The node steps aside, because its moves borrow it while the stack grows.
        let Some(node) = self.nodes.pop() else { return Ok(()) };
        let (mover, first) = (game.player(&node.state), self.nodes.len());
        self.expanded += 1;
        let mut frame =
            Frame::new(window.seen_by(mover).after_move(), mover, first + 1, self.expanded);

        let mut count = 0;
        for candidate in game.candidates(&node.state, self.goal) {
            count += 1;
            Error::ensure_at_most(count, MAX_MOVES, MOVES_OF_A_STATE)?;
            let outcome = || Some(Bounds::exactly(game.outcome(&candidate.next)?.into()));
            if candidate.bounds.or_else(outcome).is_some_and(|bounds| frame.absorb(bounds)) {
                if frame.is_cut_off() {
                    break;
                }
                continue;
            }
            let state = game.canonical(candidate.next);
            let place = Place::of(*game, &state);
            table.prefetch(place);
            let (priority, tag) = match candidate.priority {
                Some(priority) => (priority, Tag::NONE),
                None => self.history.rank(&candidate.action, mover, node.tag),
            };
            memory::reserve(&mut self.nodes, 2);
            self.nodes.push(Node { state, place, priority, tag, was_deferred: false });
        }
        if count == 0 {
            return Err(Error::stuck(&node.state));
        }

        // One child in the table may spare the search of all.
        let mut kept = first;
        for index in first..self.nodes.len() {
            let child = &self.nodes[index];
            if frame.is_cut_off() {
                break;
            } else if !frame.absorb(table.get(child.place, &child.state)) {
                self.nodes.swap(kept, index);
                kept += 1;
            }
        }
        self.nodes.truncate(if frame.is_cut_off() { first } else { kept });
        self.nodes.push(node);
        self.nodes[first..].reverse();
        self.nodes[first + 1..].sort_by_key(|child| child.priority);
        memory::reserve(&mut self.frames, 1);
        self.frames.push(frame);
        Ok(())
    }

    /// Stores the top frame's result, and hands it to its parent.
    #[inline(always)]
    fn conclude<G: Game<State = State>>(&mut self, shared: &Shared<G>) {
        let Some(frame) = self.frames.pop() else { return };
        self.nodes.truncate(frame.children);
        let (Some(node), Some(parent)) = (self.nodes.pop(), self.frames.last_mut()) else { return };
        let (bounds, work) =
            (frame.conclusion(self.goal), (self.expanded - frame.began + 1).ilog2() as u8);
        shared.table.put(node.place, node.state, bounds, work, &mut self.usage);
        if frame.is_claimed {
            shared.claims.release(node.place);
        }
        parent.absorb(bounds);
        self.history.learn(node.tag, parent.is_cut_off(), work);
    }

    /// Claims the positions on the path, and backs out of any that another thread has settled.
    pub fn synchronise<G: Game<State = State>>(&mut self, shared: &Shared<G>) {
        for depth in 1..self.frames.len() {
            let node = &self.nodes[self.frames[depth].children - 1];
            if self.frames[depth - 1]
                .child_window()
                .is_settled_by(shared.table.get(node.place, &node.state))
            {
                return self.retreat_to(depth - 1, &shared.claims);
            }
            if !std::mem::replace(&mut self.frames[depth].is_claimed, true) {
                shared.claims.claim(node.place);
            }
        }
    }

    /// Abandons the frames below `depth`. The first of them waits to be visited again.
    pub fn retreat_to(&mut self, depth: usize, claims: &Claims) {
        while self.depth() > depth
            && let Some(frame) = self.frames.pop()
        {
            self.nodes.truncate(frame.children);
            if frame.is_claimed {
                claims.release(self.nodes[frame.children - 1].place);
            }
        }
    }

    #[inline(always)]
    pub fn depth(&self) -> usize {
        self.frames.len() - 1
    }

    /// The expanded states from the root down, skipping the first `from`.
    pub fn path(&self, from: usize) -> impl DoubleEndedIterator<Item = &State> + Clone {
        self.frames[from + 1..].iter().map(|frame| &self.nodes[frame.children - 1].state)
    }

    pub fn latest_state(&self) -> Option<&State> {
        self.nodes.last().map(|node| &node.state)
    }

    pub fn memory(&self, heap_per_state: usize) -> usize {
        self.nodes.capacity() * size_of::<Node<State>>()
            + self.nodes.len() * heap_per_state
            + self.frames.capacity() * size_of::<Frame>()
    }
}
