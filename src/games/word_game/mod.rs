//! Quart de singe and Ghost: players spell a word together, a letter at a time.

mod alphabet;
mod layout;
mod word_list;

pub use alphabet::Accents;
pub use word_list::{ListOptions, WordList};

use crate::{Error, Game, Outcome, Player, Result};
use alphabet::{Alphabet, normalised};

/// The shortest word that counts in Ghost.
const GHOST_LETTERS: usize = 4;

/// Players add a letter in turn, and the letters must start a word of the list.
#[derive(Clone, Debug)]
pub struct WordGame {
    /// A trie in preorder, so a node's first child, if it has one, comes right after it.
    nodes: Vec<Node>,
    words: usize,
    alphabet: Alphabet,
    is_ghost: bool,
}

#[derive(Clone, Copy, Debug)]
struct Node {
    letter: char,
    parent: u32,
    /// Zero if there is none.
    next_sibling: u32,
    mover: Player,
    is_leaf: bool,
}

/// The letters played so far. [`WordGame::spell`] gives them back.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "store", derive(serde::Serialize, serde::Deserialize))]
pub struct Prefix(u32);

impl WordGame {
    /// Quart de singe: whoever cannot add a letter loses, and completing a word does not end play.
    pub fn new(list: &WordList) -> Self {
        Self::build(list, false)
    }

    /// Ghost: only words of four letters or more count, and whoever completes one loses.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] if no word is long enough.
    pub fn ghost(list: &WordList) -> Result<Self> {
        let game = Self::build(list, true);
        if game.words == 0 {
            return Err(Error::Invalid(format!(
                "Ghost needs a word of at least {GHOST_LETTERS} letters"
            )));
        }
        Ok(game)
    }

    fn build(list: &WordList, is_ghost: bool) -> Self {
        let root =
            Node { letter: ' ', parent: 0, next_sibling: 0, mover: Player::One, is_leaf: true };
        let (mut nodes, mut words) = (vec![root], 0);
        // The last word added, and its nodes from the root down, each with the bytes that it
        // spells.
        let (mut last, mut path) = ("", vec![(0, 0)]);
        for word in list.iter().filter(|word| !is_ghost || word.chars().count() >= GHOST_LETTERS) {
            debug_assert!(last <= word, "the list is sorted");
            words += 1;
            let shared = word.bytes().zip(last.bytes()).take_while(|(a, b)| a == b).count();
            if is_ghost && shared > 0 && shared == last.len() {
                // Play ends at the shorter word that this one starts with.
                continue;
            }
            let kept = path.iter().rposition(|&(_, bytes)| bytes <= shared).unwrap_or(0);
            if let Some(&(elder, _)) = path.get(kept + 1) {
                nodes[elder as usize].next_sibling = nodes.len() as u32;
            }
            path.truncate(kept + 1);
            for letter in word[path[kept].1..].chars() {
                let (parent, bytes) = path[path.len() - 1];
                nodes[parent as usize].is_leaf = false;
                path.push((nodes.len() as u32, bytes + letter.len_utf8()));
                nodes.push(Node { letter, parent, mover: !nodes[parent as usize].mover, ..root });
            }
            last = word;
        }
        Self { nodes, words, alphabet: list.alphabet.clone(), is_ghost }
    }

    /// How many different words count.
    pub fn words(&self) -> usize {
        self.words
    }

    /// `letters` in capitals, folded as the list was.
    pub fn fold(&self, letters: &str) -> String {
        let mut folded = String::new();
        self.alphabet.spell(&normalised(letters.trim()), &mut folded);
        folded
    }

    /// The position after `letters`, which are [folded](Self::fold) first.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] if play cannot get there.
    pub fn position(&self, letters: &str) -> Result<Prefix> {
        let folded = self.fold(letters);
        crate::replay(self, self.start(), folded.chars()).map_err(|error| {
            Error::Invalid(match error {
                Error::GameOver(_) if self.is_ghost => {
                    format!("a word is complete before {folded:?} is")
                }
                _ => format!("no word starts with {folded:?}"),
            })
        })
    }

    /// The letters of a position.
    ///
    /// # Panics
    ///
    /// It may panic if `prefix` comes from a game with other words.
    pub fn spell(&self, prefix: &Prefix) -> String {
        let ancestry =
            std::iter::successors(Some(prefix.0), |&node| Some(self.nodes[node as usize].parent));
        let letters =
            ancestry.take_while(|&node| node != 0).map(|node| self.nodes[node as usize].letter);
        letters.collect::<Vec<_>>().iter().rev().collect()
    }
}

impl Game for WordGame {
    type State = Prefix;
    /// The letter added. Moves come in alphabetical order.
    type Move = char;

    fn start(&self) -> Prefix {
        Prefix(0)
    }

    #[inline]
    fn player(&self, prefix: &Prefix) -> Player {
        self.nodes[prefix.0 as usize].mover
    }

    #[inline]
    fn successors(&self, prefix: &Prefix) -> impl Iterator<Item = (char, Prefix)> {
        let sibling =
            |&node: &u32| Some(self.nodes[node as usize].next_sibling).filter(|&next| next != 0);
        let children = std::iter::successors(Some(prefix.0 + 1), sibling);
        children.map(|node| (self.nodes[node as usize].letter, Prefix(node)))
    }

    #[inline]
    fn outcome(&self, prefix: &Prefix) -> Option<Outcome> {
        let Node { mover, is_leaf, .. } = self.nodes[prefix.0 as usize];
        is_leaf.then_some(Outcome::win(if self.is_ghost { mover } else { !mover }))
    }

    #[inline]
    fn key(&self, prefix: &Prefix) -> Option<u64> {
        Some(prefix.0.into())
    }
}
