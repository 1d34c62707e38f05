//! The values of many positions, in as few bytes as they need.

use std::sync::atomic::{AtomicU8, AtomicU16, AtomicU32, Ordering::Relaxed};

use foldhash::HashMap;

use crate::game::Game;
use crate::memory;
use crate::payoff::Payoff;
use crate::platform::prefetch;
use crate::value::{Player, Value};

/// A position's entry in a [`Values`].
pub(crate) type Code = u32;

/// Codes below this mark an open position, whose value is not known yet, and give its mover.
const FIRST_SETTLED: Code = 2;

/// What a position is, before anything is solved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Open(Player),
    Settled(Value),
}

impl Role {
    #[inline(always)]
    pub fn of<G: Game<P>, P: Payoff>(game: &G, state: &G::State) -> Self {
        match game.outcome(state) {
            Some(outcome) => Self::Settled(outcome.into()),
            None => Self::Open(game.player(state)),
        }
    }
}

/// A code for each position, and a palette of the values that codes stand for. Few values are
/// distinct, so most games need one byte a position; the cells widen when the palette outgrows
/// them. A position that stays open to the end is a draw.
#[derive(Debug)]
pub(crate) struct Values {
    cells: Cells,
    palette: Vec<Value>,
    /// The codes handed out by `code_of`.
    codes: HashMap<Value, Code>,
    /// The last of them for a loss, a draw and a win.
    recent: [(Value, Code); 3],
}

#[derive(Debug)]
enum Cells {
    Byte(Vec<AtomicU8>),
    Short(Vec<AtomicU16>),
    Word(Vec<AtomicU32>),
}

/// Evaluates `$body` on the cells, whatever their width.
macro_rules! with_cells {
    ($cells:expr, $name:ident => $body:expr) => {
        match $cells {
            Cells::Byte($name) => $body,
            Cells::Short($name) => $body,
            Cells::Word($name) => $body,
        }
    };
}

impl Values {
    /// `len` open positions, all with One to move.
    pub fn new(len: usize) -> Self {
        let cells = Cells::Byte(memory::filled(len, AtomicU8::default));
        Self {
            cells,
            palette: vec![Value::DRAW; FIRST_SETTLED as usize],
            codes: HashMap::default(),
            recent: [(Value::DRAW, 0); 3],
        }
    }

    #[inline]
    pub fn len(&self) -> usize {
        with_cells!(&self.cells, cells => cells.len())
    }

    /// Counts the wider cells too when they are about to be needed.
    pub fn memory(&self) -> usize {
        let is_about_to_widen = matches!(self.palette.len(), 252..=256 | 65_532..=65_536);
        with_cells!(&self.cells, cells => size_of_val(cells.as_slice()))
            * if is_about_to_widen { 3 } else { 1 }
            + size_of_val(self.palette.as_slice())
            + self.codes.capacity() * size_of::<(Value, Code)>()
    }

    #[inline]
    pub fn palette(&self) -> &[Value] {
        &self.palette
    }

    #[inline]
    #[allow(clippy::useless_conversion, reason = "the narrow cells need it")]
    pub fn code(&self, position: usize) -> Code {
        with_cells!(&self.cells, cells => cells[position].load(Relaxed).into())
    }

    #[inline]
    pub fn value(&self, position: usize) -> Value {
        self.palette[self.code(position) as usize]
    }

    #[inline]
    pub fn role(&self, position: usize) -> Role {
        match self.code(position) {
            0 => Role::Open(Player::One),
            1 => Role::Open(Player::Two),
            code => Role::Settled(self.palette[code as usize]),
        }
    }

    #[inline]
    pub fn is_open(&self, position: usize) -> bool {
        self.code(position) < FIRST_SETTLED
    }

    #[inline]
    pub fn prefetch(&self, position: usize) {
        with_cells!(&self.cells, cells => prefetch(&cells[position]));
    }

    /// Threads may set different positions at once.
    #[inline]
    pub fn set(&self, position: usize, code: Code) {
        debug_assert!((code as usize) < self.palette.len());
        with_cells!(&self.cells, cells => cells[position].store(code as _, Relaxed));
    }

    #[inline]
    pub fn push(&mut self, role: Role) {
        let code = self.code_of(role);
        with_cells!(&mut self.cells, cells => memory::push(cells, Default::default()));
        self.set(self.len() - 1, code);
    }

    #[inline]
    pub fn code_of(&mut self, role: Role) -> Code {
        match role {
            Role::Open(mover) => mover as Code,
            Role::Settled(value) => {
                // Most games have only a few kinds of final, and this spares them the hashing.
                let recent = &self.recent[(value.0.signum() + 1) as usize];
                if recent.1 >= FIRST_SETTLED && recent.0 == value {
                    recent.1
                } else {
                    self.look_up(value)
                }
            }
        }
    }

    fn look_up(&mut self, value: Value) -> Code {
        let code = self.codes.get(&value).copied().unwrap_or_else(|| self.new_code(value));
        self.codes.insert(value, code);
        self.recent[(value.0.signum() + 1) as usize] = (value, code);
        code
    }

    /// A fresh code for `value`: cheaper than `code_of` for a value that comes up only once.
    #[inline]
    pub fn new_code(&mut self, value: Value) -> Code {
        let code = self.palette.len() as Code;
        memory::push(&mut self.palette, value);
        if code == 1 << 8 || code == 1 << 16 {
            self.widen();
        }
        code
    }

    #[cold]
    fn widen(&mut self) {
        let mut codes = (0..self.len()).map(|position| self.code(position));
        let mut next = || codes.next().unwrap_or_default();
        self.cells = match self.cells {
            Cells::Byte(_) => Cells::Short(memory::filled(self.len(), || (next() as u16).into())),
            _ => Cells::Word(memory::filled(self.len(), || next().into())),
        };
    }
}

impl FromIterator<Role> for Values {
    fn from_iter<Roles: IntoIterator<Item = Role>>(roles: Roles) -> Self {
        let mut values = Self::new(0);
        roles.into_iter().for_each(|role| values.push(role));
        values
    }
}
