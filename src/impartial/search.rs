//! Asks whether a part has one of a few values, which is far cheaper than finding every option's.
//!
//! A part's value is the least that none of its options has. So only values up to the largest one
//! asked about are *on trial*, and each option in turn, small ones first, is asked whether it has
//! one of those. A yes rules that value out. The search ends when all that was asked is ruled out,
//! or when the options run out, which proves the least value left. The method is Beling and
//! Rogalski's; sparing the largest piece of a sum its exact value is Lemoine and Viennot's.

use std::cmp::Reverse;
use std::ops::Range;

use super::Impartial;
use super::job::{Job, bytes_of};
use super::value_set::ValueSet;
use crate::error::{Error, Result};
use crate::platform::with_best_instructions;

/// Values that are ruled out are remembered only if that took at least this many moves. For fewer,
/// the memo costs more than it saves.
const MANY_MOVES: usize = 48;

/// The value of `piece`. If only some values are `wanted`, `None` may come back for any other.
pub(super) fn search<R: Impartial>(
    job: &mut Job<R>,
    piece: &R::Part,
    wanted: Option<ValueSet>,
) -> Result<Option<u32>> {
    if let Some(value) = job.memo.get(piece) {
        return Ok(Some(value));
    }
    let mut step = Step::Ask(Question { part: piece.clone(), wanted, ruled_out: ValueSet::NONE });
    let mut search = Search { job, frames: Vec::new(), choices: Vec::new(), pieces: Vec::new() };
    with_best_instructions(
        #[inline(always)]
        || loop {
            step = match step {
                Step::Ask(question) => search.begin(question)?,
                Step::Answer(answer) if search.frames.is_empty() => return Ok(answer),
                Step::Answer(answer) => search.take(answer),
                Step::Advance => search.advance()?,
            }
        },
    )
}

enum Step<Part> {
    Ask(Question<Part>),
    /// Answers the latest open question: the part's value, or `None` if it has none of those
    /// wanted.
    Answer(Option<u32>),
    Advance,
}

struct Question<Part> {
    part: Part,
    wanted: Option<ValueSet>,
    ruled_out: ValueSet,
}

impl<Part> Question<Part> {
    /// The values to ask about now. Empty if the part's value is too large for a search.
    #[inline(always)]
    fn asked(&self) -> ValueSet {
        // An exact value is found by asking about one at a time: all at once would prune nothing.
        self.wanted.unwrap_or(ValueSet::only(self.ruled_out.mex()))
    }
}

/// The pieces that one move leaves: an option, in the terms of game theory.
struct Choice {
    /// Its pieces of unknown value, the largest first.
    pieces: Range<usize>,
    /// The XOR of the values of its other pieces.
    known: u32,
    /// The sum of the squares of the sizes of `pieces`. The least is tried first.
    effort: u64,
}

struct Frame<Part> {
    question: Question<Part>,
    asked: ValueSet,
    moves: usize,
    first_choice: usize,
    first_piece: usize,
    bytes: usize,
}

impl<Part> Frame<Part> {
    /// The values that are still possible, up to the largest that is asked.
    #[inline(always)]
    fn open(&self) -> ValueSet {
        let ruled_out = self.question.ruled_out;
        self.asked.without(ruled_out).and_smaller().without(ruled_out)
    }
}

/// The top frame owns the ends of `choices` and `pieces`. Its next choice is the last, and those
/// that it has dropped have no value that is still open.
struct Search<'s, 'j, R: Impartial> {
    job: &'s mut Job<'j, R>,
    frames: Vec<Frame<R::Part>>,
    choices: Vec<Choice>,
    pieces: Vec<R::Part>,
}

impl<R: Impartial> Search<'_, '_, R> {
    /// Lists the part's choices, unless those that the memo knows settle the question.
    #[inline(always)]
    fn begin(&mut self, mut question: Question<R::Part>) -> Result<Step<R::Part>> {
        question.ruled_out = question.ruled_out.with(self.job.memo.ruled_out(&question.part));
        let (rules, asked) = (self.job.rules, question.asked());
        let Question { part, wanted, mut ruled_out } = question;
        let (first_choice, first_piece) = (self.choices.len(), self.pieces.len());
        if rules.size(&part) == 0 || asked.is_empty() {
            return Ok(Step::Answer(Some(self.job.exhaust(part)?)));
        }
        if asked.without(ruled_out).is_empty() {
            return Ok(Step::Answer(None));
        }
        // A loop would deepen the stack for ever, so it is enough to compare with one frame that
        // moves up as the stack doubles (Brent's method).
        let checkpoint = self.frames.len().checked_ilog2().map(|log| &self.frames[(1 << log) - 1]);
        if checkpoint.is_some_and(|frame| frame.question.part == part) {
            return Err(Error::Loop(format!("{part:?}")));
        }
        self.job.count_part()?;
        let mut moves = 0;
        for (_, parts) in rules.moves(&part) {
            moves += 1;
            self.job.count_move(moves, &part)?;
            let choice = self.choice(parts)?;
            if !choice.pieces.is_empty() {
                self.choices.push(choice);
                continue;
            }
            ruled_out = ruled_out.with(ValueSet::only(choice.known));
            if asked.without(ruled_out).is_empty() {
                break;
            }
        }
        if asked.without(ruled_out).is_empty() {
            self.choices.truncate(first_choice);
            self.pieces.truncate(first_piece);
            return self.after_ruling_out(Question { part, wanted, ruled_out }, moves);
        }
        let choices = &mut self.choices[first_choice..];
        for Choice { pieces, effort, .. } in choices.iter_mut() {
            let pieces = &mut self.pieces[pieces.clone()];
            pieces.sort_by_key(|piece| Reverse(rules.size(piece)));
            for piece in pieces {
                *effort = effort.saturating_add(u64::from(rules.size(piece)).pow(2));
            }
        }
        choices.sort_unstable_by_key(|choice| Reverse((choice.effort, choice.pieces.start)));

        let bytes = 2 * (size_of::<Frame<R::Part>>() + size_of_val(choices))
            + bytes_of(&self.pieces[first_piece..]);
        self.job.stack_bytes += bytes;
        let question = Question { part, wanted, ruled_out };
        self.frames.push(Frame { question, asked, moves, first_choice, first_piece, bytes });
        Ok(Step::Advance)
    }

    /// The next step once all the values asked about are ruled out: ask about the next if the exact
    /// value is wanted, or else answer no. `moves` is how many were listed to get here.
    #[inline(always)]
    fn after_ruling_out(
        &mut self,
        question: Question<R::Part>,
        moves: usize,
    ) -> Result<Step<R::Part>> {
        if question.wanted.is_none() {
            return Ok(Step::Ask(question));
        }
        if moves >= MANY_MOVES {
            self.job.memo_with_room()?.rule_out(question.part, question.ruled_out);
        }
        Ok(Step::Answer(None))
    }

    /// The choice that leaves `parts`. Its pieces of unknown value go on the stack.
    #[inline(always)]
    fn choice(&mut self, parts: impl IntoIterator<Item = R::Part>) -> Result<Choice> {
        let (start, mut known) = (self.pieces.len(), 0);
        self.job.for_each_piece(
            parts,
            #[inline(always)]
            |piece| match self.job.memo.get(&piece) {
                Some(value) => known ^= value,
                None => self.pieces.push(piece),
            },
        )?;
        Ok(Choice { pieces: start..self.pieces.len(), known, effort: 0 })
    }

    /// Asks about the top frame's next piece, or ends the frame.
    #[inline(always)]
    fn advance(&mut self) -> Result<Step<R::Part>> {
        let frame = self.frames.last_mut().expect("a question is open");
        let choices = &self.choices[frame.first_choice..];
        // To have a value, a part needs an option of each smaller one.
        let too_large = frame.open().without(frame.open().least(choices.len() + 1));
        frame.question.ruled_out = frame.question.ruled_out.with(too_large);
        let open = frame.open();
        let Some(choice) = choices.last().filter(|_| !open.is_empty()) else {
            return self.finish(!open.is_empty());
        };
        // The largest open value may need every choice left to supply a smaller one. It need not be
        // asked about then: a no for the smaller ones rules it out too.
        let on_trial = open.least(choices.len());
        let wanted = on_trial.xor(choice.known).filter(|_| choice.pieces.len() == 1);
        let part = &self.pieces[choice.pieces.end - 1];
        Ok(match self.job.memo.get(part) {
            None => Step::Ask(Question { part: part.clone(), wanted, ruled_out: ValueSet::NONE }),
            known => Step::Answer(known),
        })
    }

    /// Uses the answer about the top frame's next piece.
    #[inline(always)]
    fn take(&mut self, answer: Option<u32>) -> Step<R::Part> {
        let question = &mut self.frames.last_mut().expect("a question is open").question;
        let choice = self.choices.last_mut().expect("it was asked about");
        choice.known ^= answer.unwrap_or(0);
        choice.pieces.end -= 1;
        debug_assert!(
            answer.is_some() || choice.pieces.is_empty(),
            "small pieces get exact values"
        );
        if choice.pieces.is_empty() {
            if answer.is_some() {
                question.ruled_out = question.ruled_out.with(ValueSet::only(choice.known));
            }
            self.choices.pop();
        }
        Step::Advance
    }

    #[inline(always)]
    fn finish(&mut self, is_proven: bool) -> Result<Step<R::Part>> {
        let Frame { question, moves, first_choice, first_piece, bytes, .. } =
            self.frames.pop().expect("a question is open");
        self.choices.truncate(first_choice);
        self.pieces.truncate(first_piece);
        self.job.stack_bytes -= bytes;
        if !is_proven {
            return self.after_ruling_out(question, moves);
        }
        let value = question.ruled_out.mex();
        self.job.memo_with_room()?.insert(question.part, value);
        Ok(Step::Answer(Some(value)))
    }
}
