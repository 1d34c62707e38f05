//! A shortcut for games in which every move leads to a position found later.

use crate::arena::{Code, Edges, Ledger, Role};
use crate::budget::Meter;
use crate::error::Result;

/// Settles positions from the last to the first, and returns whether it got there. It gives up at
/// a move to a position that is still open; what it has settled by then stays true.
///
/// Games in which each move fills a cell pass whole, with no reversed edges and no counters.
pub(super) fn sweep(
    moves: &Edges,
    ledger: &mut Ledger,
    held: usize,
    meter: &Meter,
) -> Result<bool> {
    // For each code, the code of the value one ply before.
    let mut codes_before: Vec<Option<Code>> = Vec::new();
    for position in (0..moves.len()).rev() {
        if position % (1 << 16) == 0 {
            meter.check(moves.len() as u64, held + moves.memory() + ledger.memory())?;
        }
        let Role::Open(mover) = ledger.role(position) else { continue };
        let (mut best, mut best_code, mut is_open) = (i64::MIN, 0, false);
        for &next in moves.of(position as u32) {
            let code = ledger.code(next as usize) as usize;
            let liking = ledger.palette()[code].0 * i64::from(mover.sign());
            is_open |= ledger.is_open(next as usize);
            (best, best_code) =
                std::hint::select_unpredictable(liking > best, (liking, code), (best, best_code));
        }
        if is_open {
            return Ok(false);
        }
        if best_code >= codes_before.len() {
            codes_before.resize(ledger.palette().len(), None);
        }
        let code = *codes_before[best_code].get_or_insert_with(|| {
            ledger.code_of(Role::Settled(ledger.palette()[best_code].before_move()))
        });
        ledger.set(position, code);
    }
    Ok(true)
}
