//! How many dominoes a player is sure to lay, and how little room that leaves the opponent.
//!
//! The idea is Nathan Bullock's. Split the free cells into disjoint areas, and let the players take
//! them in turn, the most valuable first:
//!
//! - a *shelter* is two dominoes side by side with a wall behind, so that laying the outer one
//!   makes the inner one safe. No two shelters touch;
//! - a *vulnerable* domino is one that the opponent can spoil, and two that touch can be spoiled at
//!   once. They lie in neighbouring lines, so the player breaks such pairs up by first taking those
//!   in, say, the odd lines: the *cover*;
//! - a *safe* domino is out of the opponent's reach. It has an *option* if it can shift along by
//!   one, onto a cell that the opponent could use.
//!
//! The opponent needs two cells for a move. The player wins by laying more dominoes than the
//! opponent has pairs of cells left, or than would fit in those cells at all.

use super::axis::Axis;
use super::cells::Cells;

/// One player's areas, counted.
#[derive(Clone, Copy)]
pub(super) struct Territory {
    pub safe: i64,
    pub shelters: i64,
    /// Vulnerable dominoes that take at least one, two, three and four cells from the opponent.
    pub vulnerable: [i64; 4],
    /// The same, among the cover.
    cover: [i64; 4],
    /// Options that take at least one, two and three cells.
    options: [i64; 3],
    /// The cells that the opponent can reach, and the most dominoes that fit in them.
    pub exposed: i64,
    pub opposing: i64,
    /// For ranking moves: the placements along a wall, and the shelters with overlaps allowed.
    pub walls: i64,
    pub possible_shelters: i64,
}

impl Territory {
    #[inline(always)]
    pub fn new<Set: Cells>(own: &Axis<Set>, other: &Axis<Set>, free: Set) -> Self {
        let exposed = other.reach(free);
        let safe = own.packing(free & !exposed);

        let (walled_before, walled_after) = (free & !other.after(free), free & !other.before(free));
        let squares = |cells| other.placements(own.placements(cells));
        let cells_of = |squares| other.covered_by(own.covered_by(squares));
        let walls = [own.placements(walled_before), own.placements(walled_after)];
        let near = own.disjoint(squares(free) & walls[0]);
        let clear = free & !(cells_of(near) | other.beside(cells_of(near)));
        let shelters = near | own.disjoint(squares(clear) & other.before(walls[1]));

        let vulnerable = own.packing(free & !cells_of(shelters) & !own.covered_by(safe));
        let crowded = own.touching(vulnerable, other.beside(own.covered_by(vulnerable)));
        let (odd, even) = (crowded & own.odd_lines, crowded & !own.odd_lines);
        let cover = if odd.count() < even.count() { odd } else { even };

        let used = own.covered_by(vulnerable) | cells_of(shelters);
        let spare = exposed & !used & !other.beside(used);
        let ahead = spare & own.after(own.after(safe));
        let options = ahead | spare & own.before(safe & !own.before(own.before(ahead)));
        let options = options & !other.after(options);

        // An unused cell against a wall is lost to the opponent along with its one neighbour.
        let unused = exposed & !used & !options;
        let (first, second) =
            (other.after(unused & walled_before), other.before(unused & walled_after));
        let (one, two) = (first | second, first & second);
        let wholly_exposed = own.placements(exposed);
        // Such cells count only for a domino that cannot be spoiled together with another area.
        let lone = vulnerable & !own.touching(vulnerable, other.beside(used));
        let (plus_one, plus_two) =
            (own.touching(lone, one), own.touching(lone, two) | lone & own.placements(one));
        let worth = [
            wholly_exposed | plus_one,
            wholly_exposed & plus_one | plus_two,
            wholly_exposed & plus_two,
        ];
        let by_worth = |set: Set| {
            [
                set.count(),
                (set & worth[0]).count(),
                (set & worth[1]).count(),
                (set & worth[2]).count(),
            ]
        };
        Self {
            safe: safe.count(),
            shelters: shelters.count(),
            vulnerable: by_worth(vulnerable),
            cover: by_worth(cover),
            options: [options.count(), (options & one).count(), (options & two).count()],
            exposed: exposed.count(),
            opposing: other.packing(free).count(),
            walls: walls[0].count() + walls[1].count(),
            possible_shelters: (squares(free) & (walls[0] | other.before(walls[1]))).count(),
        }
    }

    /// By how many half-moves the player is surely ahead. From zero up, that is a win.
    #[inline(always)]
    pub fn lead(&self, moves_first: bool) -> i64 {
        // The players take the areas of each kind in turn. `turn` is 1 if this player picks next.
        let turn = i64::from(moves_first);
        let (shelters, turn) = ((self.shelters + turn) >> 1, (self.shelters + turn) & 1);
        let double_blows = (self.cover[0] + 1 - turn) >> 1;
        let share = |worth: usize| {
            let distractions = (self.cover[0] - self.cover[worth]).min((self.cover[0] + turn) >> 1);
            (self.vulnerable[worth] + turn - double_blows - distractions).max(0)
        };
        let dominoes = self.safe + 2 * shelters + (share(0) >> 1);
        let options = |worth: usize| (self.options[worth] + (share(0) & 1)) >> 1;
        let taken = 4 * shelters
            + (share(0) >> 1)
            + (share(1) >> 1)
            + (share(2) >> 1)
            + (share(3) >> 1)
            + options(0)
            + options(1)
            + options(2);
        let room = (self.exposed - taken - 1).min(2 * (self.opposing - 2 * shelters));
        2 * (dominoes - i64::from(moves_first)) - room
    }
}
