//! The values of a heap game, heap after heap.

use std::fmt;

use super::sparse::SparseSpace;
use super::{HeapGame, Period, Remains};
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::impartial::Play;
use crate::impartial::sum::winning_plays;
use crate::platform::with_best_instructions;

const MAX_SPLITS: usize = 1 << 24;
const MAX_HEAPS: usize = u32::MAX as usize;

/// The Grundy values of all heaps up to a size or, once a period is proven, of every heap.
///
/// ```
/// use attractor::Budget;
/// use attractor::impartial::{HeapGame, HeapTable};
///
/// let kayles = HeapTable::solve(&HeapGame::octal("0.77")?, 1000, &Budget::new())?;
/// assert_eq!(kayles.period().map(|it| (it.preperiod, it.period)), Some((71, 12)));
/// assert_eq!(kayles.value(&[1_000_000_000_000])?, 1);
/// # Ok::<(), attractor::Error>(())
/// ```
#[derive(Clone)]
pub struct HeapTable {
    game: HeapGame,
    values: Vec<u16>,
    period: Option<Period>,
}

impl HeapTable {
    /// Finds the values of heaps 0 to `up_to`, on one thread, and stops early if they prove a
    /// period.
    ///
    /// # Errors
    ///
    /// [`Error::Stopped`], or [`Error::TooLarge`] past a value of 65,535 or 2³² - 1 stored heaps.
    pub fn solve(game: &HeapGame, up_to: u64, budget: &Budget) -> Result<Self> {
        let (meter, mut space) = (budget.start()?, SparseSpace::new(game));
        let wanted = usize::try_from(up_to).unwrap_or(usize::MAX).saturating_add(1);
        loop {
            // Looking for a period or for new colours reads the whole table, so it is done rarely.
            let stored = space.values.len();
            Error::ensure_at_most(stored + 1, MAX_HEAPS, "heaps in a table with no period")?;
            let end = (stored + stored / 4 + 16).min(wanted).min(MAX_HEAPS);
            with_best_instructions(
                #[inline(always)]
                || {
                    for heap in stored..end {
                        meter.tick(heap, heap, space.bytes())?;
                        space.extend(game)?;
                    }
                    Ok::<_, Error>(())
                },
            )?;
            meter.check(end as u64, space.bytes() + end * size_of::<u32>())?;
            let period = Period::proven_by(&space.values, game);
            if period.is_some() || end == wanted {
                return Ok(Self { game: game.clone(), values: space.values, period });
            }
            space.recolour();
        }
    }

    /// The period, if the heaps that were asked for prove one. `None` does not say that there is
    /// none.
    pub fn period(&self) -> Option<Period> {
        self.period
    }

    /// The Grundy value of the sum of `heaps`. The mover wins unless it is 0.
    ///
    /// # Errors
    ///
    /// [`Error::Unsolved`] for a heap past the end of a table with no period.
    #[inline]
    pub fn value(&self, heaps: &[u64]) -> Result<u32> {
        heaps.iter().try_fold(0, |sum, &heap| {
            let stored = |heap| self.values.get(usize::try_from(heap).ok()?);
            let value = stored(heap).or_else(|| stored(self.period?.reduce(heap)));
            Ok(sum ^ u32::from(*value.ok_or_else(|| Error::unsolved(&heap))?))
        })
    }

    /// Every move that wins the sum of `heaps`, in the order of [`Sum`](crate::impartial::Sum)'s
    /// moves.
    ///
    /// # Errors
    ///
    /// As for [`value`](Self::value), and [`Error::TooLarge`] if a heap has more than 2²⁴ moves.
    pub fn winning_moves(&self, heaps: &[u64]) -> Result<Vec<Play<u64, Remains>>> {
        if self.value(heaps)? == 0 {
            return Ok(Vec::new());
        }
        let largest =
            heaps.iter().map(|&it| it.try_into().unwrap_or(usize::MAX)).max().unwrap_or(0);
        let splits = self.game.splitting_takes().map(|take| largest.saturating_sub(take) / 2);
        Error::ensure_at_most(
            splits.fold(0, usize::saturating_add),
            MAX_SPLITS,
            "moves from one heap",
        )?;
        let values: Vec<_> = heaps.iter().map(|&it| self.value(&[it])).collect::<Result<_>>()?;
        winning_plays(&self.game, heaps, &values, |left, value| Ok(self.value(left)? == value))
    }

    /// How many values are stored.
    pub fn positions(&self) -> u64 {
        self.values.len() as u64
    }
}

impl fmt::Debug for HeapTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("HeapTable")
            .field("positions", &self.positions())
            .field("period", &self.period)
            .finish_non_exhaustive()
    }
}
