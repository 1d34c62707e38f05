//! Pictures for Graphviz.

use std::fmt;

use petgraph::dot::{Config, Dot};
use petgraph::graph::{DiGraph, NodeIndex};

use crate::arena::States;
use crate::error::Result;
use crate::game::Game;
use crate::moves::moves;
use crate::payoff::{Outcome, Payoff};
use crate::solver::{Solver, best_successor};
use crate::strategy::Strategy;
use crate::value::{Player, Value};

const DEFAULT_LIMIT: usize = 200;

type Labeller<'a, T> = Box<dyn Fn(&T) -> String + 'a>;

/// Draws a game or a strategy as Graphviz DOT.
///
/// One's positions are ellipses, Two's are boxes, and finals are octagons. Blue is won by One, red
/// by Two, and grey is drawn; each position shows its value. The moves to play are bold. Where the
/// picture is cut, positions that miss a move are dashed. Labels stay text, whatever they hold.
///
/// ```
/// # #[cfg(feature = "games")] {
/// use attractor::{Game, Picture, games::Matchsticks};
///
/// let game = Matchsticks::new(5, [1, 2])?;
/// let solution = attractor::solve(&game)?;
/// let dot = Picture::new(&solution).state_labels(|pile| pile.left.to_string()).arena(&game.start())?;
/// assert!(dot.starts_with("digraph"));
/// # }
/// # Ok::<(), attractor::Error>(())
/// ```
pub struct Picture<'a, G: Game<P>, S: ?Sized, P: Payoff = Outcome> {
    solver: &'a S,
    limit: usize,
    state_label: Labeller<'a, G::State>,
    move_label: Labeller<'a, G::Move>,
}

/// A node or an edge. petgraph escapes what is displayed, but not the attributes.
#[derive(Default)]
struct Mark {
    text: String,
    attributes: String,
}

impl fmt::Display for Mark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Graphviz also reads entities in a label, and chokes on control characters.
        let text = self.text.replace('&', "&amp;").replace("\r\n", "\n");
        f.write_str(&text.replace(|c: char| c.is_control() && c != '\n', " "))
    }
}

impl<'a, G: Game<P>, P: Payoff, S: Solver<G, P> + ?Sized> Picture<'a, G, S, P> {
    /// A picture of up to 200 positions, labelled by `Debug`.
    pub fn new(solver: &'a S) -> Self {
        let (state_label, move_label) = (
            Box::new(|it: &G::State| format!("{it:?}")),
            Box::new(|it: &G::Move| format!("{it:?}")),
        );
        Self { solver, limit: DEFAULT_LIMIT, state_label, move_label }
    }

    /// Draws only the `positions` that are nearest to the start.
    #[must_use]
    pub fn limit(self, positions: usize) -> Self {
        Self { limit: positions, ..self }
    }

    /// Sets the text of a position.
    #[must_use]
    pub fn state_labels(self, label: impl Fn(&G::State) -> String + 'a) -> Self {
        Self { state_label: Box::new(label), ..self }
    }

    /// Sets the text of a move.
    #[must_use]
    pub fn move_labels(self, label: impl Fn(&G::Move) -> String + 'a) -> Self {
        Self { move_label: Box::new(label), ..self }
    }

    /// Every move from `start` on, with the best move in bold wherever the mover does not lose.
    ///
    /// # Errors
    ///
    /// Any error of the solver.
    pub fn arena(&self, start: &G::State) -> Result<String> {
        self.draw(start, false, |state, value| {
            let is_lost = value.winner() == Some(!self.solver.game().player(state));
            Ok(if is_lost { None } else { Some(best_successor(self.solver, state)?.0) })
        })
    }

    /// The moves of `strategy`, in bold, and every reply.
    ///
    /// # Errors
    ///
    /// Any error of the solver.
    pub fn strategy(&self, strategy: &Strategy<G::State, G::Move>) -> Result<String> {
        self.draw(strategy.start(), true, |state, _| Ok(strategy.get(state).cloned()))
    }

    fn draw(
        &self,
        start: &G::State,
        hides_alternatives: bool,
        choose: impl Fn(&G::State, Value) -> Result<Option<G::Move>>,
    ) -> Result<String> {
        let (game, meter) = (self.solver.game(), self.solver.budget().start()?);
        let (mut states, mut graph, mut edges, mut is_cut) =
            (States::new(), DiGraph::new(), Vec::new(), false);
        states.add(start.clone());
        while let Some(state) = states.as_slice().get(graph.node_count()).cloned() {
            meter.check(
                states.len() as u64,
                states.memory_with(0) + edges.len() * 2 * size_of::<Mark>(),
            )?;
            let (value, options) = (self.solver.value(&state)?, moves(game, &state)?);
            let chosen = if options.is_empty() { None } else { choose(&state, value)? };
            let mover = (!options.is_empty()).then(|| game.player(&state));
            let mut misses_a_move = false;
            for (action, next) in options {
                let is_chosen = chosen.as_ref() == Some(&action);
                if hides_alternatives && chosen.is_some() && !is_chosen {
                    continue;
                }
                let target = if states.len() < self.limit {
                    Some(states.add(next))
                } else {
                    states.number_of(&next)
                };
                let attributes =
                    if is_chosen { "style = bold, penwidth = 3" } else { "color = gray45" }.into();
                let mark = Mark { text: (self.move_label)(&action), attributes };
                misses_a_move |= target.is_none();
                edges.extend(target.map(|target| {
                    (NodeIndex::new(graph.node_count()), NodeIndex::from(target), mark)
                }));
            }
            is_cut |= misses_a_move;
            let text = format!("{}\n{value}\n", (self.state_label)(&state));
            graph.add_node(Mark { text, attributes: node_attributes(mover, value, misses_a_move) });
        }
        graph.extend_with_edges(edges);

        let edge_attributes =
            |_, edge: petgraph::graph::EdgeReference<Mark, u32>| edge.weight().attributes.clone();
        let node_attributes = |_, (_, mark): (_, &Mark)| mark.attributes.clone();
        let body = Dot::with_attr_getters(
            &graph,
            &[Config::GraphContentOnly],
            &edge_attributes,
            &node_attributes,
        );
        let note = if is_cut {
            format!("    label = \"cut at {} positions\"\n", states.len())
        } else {
            String::new()
        };
        Ok(format!(
            "digraph {{\n    rankdir = LR\n    node [fontname = monospace]\n    edge [fontname = monospace]\n{note}{body}}}\n"
        ))
    }
}

fn node_attributes(mover: Option<Player>, value: Value, misses_a_move: bool) -> String {
    let shape = match mover {
        Some(Player::One) => "ellipse",
        Some(Player::Two) => "box",
        None => "octagon",
    };
    let colour = match value.winner() {
        Some(Player::One) => "lightskyblue",
        Some(Player::Two) => "lightsalmon",
        None => "gray85",
    };
    let dashes = if misses_a_move { ",dashed" } else { "" };
    format!("shape = {shape}, style = \"filled{dashes}\", fillcolor = {colour}")
}

impl<G: Game<P>, P: Payoff, S: ?Sized> fmt::Debug for Picture<'_, G, S, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Picture").field("limit", &self.limit).finish_non_exhaustive()
    }
}
