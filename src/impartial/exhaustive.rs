//! A Grundy value by its definition: the least number that is the value of no option.
//!
//! This visits every part that play can reach, so it finds any loop.

use foldhash::HashSet;

use super::Impartial;
use super::job::{Job, bytes_of};
use crate::error::{Error, Result};

/// A part whose value waits for those of others.
struct Frame<Part> {
    part: Part,
    waits_for: Vec<Part>,
    /// How many parts to put in `waits_for`. Taking them all at once would fill the stack with the
    /// square of a heap's size, and one at a time would list the moves too often, so it doubles.
    batch: usize,
    bytes: usize,
}

impl<R: Impartial> Job<'_, R> {
    /// The value of a piece.
    pub(super) fn exhaust(&mut self, root: R::Part) -> Result<u32> {
        let (mut stack, mut on_stack) = (Vec::new(), HashSet::default());
        let (mut next, mut values) = (Some(root.clone()), Vec::new());
        loop {
            if let Some(part) = next.filter(|part| self.memo.get(part).is_none()) {
                if !on_stack.insert(part.clone()) {
                    return Err(Error::Loop(format!("{part:?}")));
                }
                self.count_part()?;
                stack.push(Frame { part, waits_for: Vec::new(), batch: 4, bytes: 0 });
            }
            let Some(frame) = stack.last_mut() else {
                return Ok(self.memo.get(&root).expect("the root leaves the stack with a value"));
            };
            if frame.waits_for.is_empty() {
                self.list_values(frame, &mut values)?;
            }
            next = frame.waits_for.pop();
            if let Some(Frame { part, bytes, .. }) = stack.pop_if(|_| next.is_none()) {
                self.stack_bytes -= bytes;
                on_stack.remove(&part);
                self.memo_with_room()?.insert(part, mex(&values));
            }
        }
    }

    /// Finds the values of all the frame's options, or else a batch of parts to wait for.
    fn list_values(&mut self, frame: &mut Frame<R::Part>, values: &mut Vec<u32>) -> Result<()> {
        let rules = self.rules;
        values.clear();
        for (_, parts) in rules.moves(&frame.part) {
            self.count_move(values.len() + 1, &frame.part)?;
            let mut sum = 0;
            self.for_each_piece(parts, |piece| match self.memo.get(&piece) {
                Some(value) => sum ^= value,
                None => frame.waits_for.push(piece),
            })?;
            values.push(sum);
            if frame.waits_for.len() >= frame.batch {
                break;
            }
        }
        frame.batch *= 2;
        let own_bytes = size_of_val(frame) + bytes_of(std::slice::from_ref(&frame.part));
        let bytes = 2 * own_bytes + bytes_of(&frame.waits_for);
        self.stack_bytes = self.stack_bytes + bytes - std::mem::replace(&mut frame.bytes, bytes);
        self.tick()
    }
}

fn mex(values: &[u32]) -> u32 {
    let mut is_present = vec![false; values.len()];
    for &value in values {
        if let Some(mark) = is_present.get_mut(value as usize) {
            *mark = true;
        }
    }
    is_present.iter().take_while(|&&mark| mark).count() as u32
}
