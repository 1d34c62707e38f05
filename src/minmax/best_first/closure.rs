//! Closing loops: the attacker's attractor, within the graph.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hash::Hash;

use super::graph::{Numbers, ProofGraph, UNFOLLOWED};

const END: u32 = u32::MAX;

/// An edge between two nodes, in the list of those that lead to one child.
struct Link {
    parent: u32,
    edge: u32,
    next: u32,
}

impl<State: Eq + Hash> ProofGraph<State> {
    /// Refutes every node from which the attacker cannot even force play to a proven position or
    /// to a move that has not been followed: the defender can stay among those nodes for ever.
    ///
    /// The others get proof numbers that depend on no path. They are found smallest first, as in
    /// Dijkstra's algorithm, since a node's is never below that of a child that it relies on.
    pub fn close(&mut self) {
        let count = self.nodes.len();
        let (mut links, mut first_link) = (Vec::new(), vec![END; count]);
        let (mut awaited, mut smallest) = (vec![0u32; count], BinaryHeap::new());
        for parent in 0..count as u32 {
            for edge in self.node(parent).edges.clone() {
                let link = &mut self.edges[edge as usize];
                if link.child != UNFOLLOWED && !link.numbers.is_settled() {
                    link.numbers = Numbers::HOPELESS;
                    let next =
                        std::mem::replace(&mut first_link[link.child as usize], links.len() as u32);
                    links.push(Link { parent, edge, next });
                    awaited[parent as usize] += 1;
                } else if !link.numbers.has_hope() && !link.numbers.is_settled() {
                    // Its child was pruned, so nothing is known against it.
                    link.numbers = Numbers { proof: Numbers::LARGEST, disproof: 1 };
                }
            }
            self.update(parent);
            if self.node(parent).numbers.has_hope() {
                smallest.push(Reverse((self.node(parent).numbers.proof, parent)));
            }
        }

        let links_into = |child: u32| {
            let link = |index: u32| links.get(index as usize);
            std::iter::successors(link(first_link[child as usize]), move |it| link(it.next))
        };
        let mut is_attracted = vec![false; count];
        while let Some(Reverse((_, child))) = smallest.pop() {
            if std::mem::replace(&mut is_attracted[child as usize], true) {
                continue;
            }
            self.update(child);
            for &Link { parent, edge, .. } in links_into(child) {
                self.report(parent, edge);
                awaited[parent as usize] -= 1;
                if self.node(parent).attacker_moves && !self.node(parent).numbers.is_settled() {
                    smallest.push(Reverse((self.node(child).numbers.proof, parent)));
                } else if awaited[parent as usize] == 0 {
                    self.update(parent);
                    let numbers = self.node(parent).numbers;
                    smallest.extend(numbers.has_hope().then_some(Reverse((numbers.proof, parent))));
                }
            }
        }

        for child in (0..count as u32).filter(|&child| !is_attracted[child as usize]) {
            if !self.node(child).numbers.is_settled() {
                self.set(child, Numbers::REFUTED);
            }
            links_into(child).for_each(|link| self.report(link.parent, link.edge));
        }
    }
}
