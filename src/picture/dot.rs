//! An outline in Graphviz's DOT.

use std::fmt;

use petgraph::dot::{Config, Dot};
use petgraph::graph::{DiGraph, EdgeReference, NodeIndex};

use super::Picture;
use super::outline::{Outline, Position};
use crate::error::Result;
use crate::game::Game;
use crate::payoff::Payoff;
use crate::solver::Solver;
use crate::value::Player;

const BOLD: &str = "style = bold, penwidth = 3";

/// A node or an edge. petgraph escapes what is displayed, but not the attributes.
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

impl<G: Game<P>, P: Payoff, S: Solver<G, P> + ?Sized> Picture<'_, G, S, P> {
    pub(super) fn dot(&self, outline: &Outline<G::State, G::Move>) -> Result<String> {
        let mut graph = DiGraph::new();
        for position in &outline.positions {
            graph.add_node(self.node(position));
        }
        for (source, Position { state, value, steps }) in outline.positions.iter().enumerate() {
            let has_best = outline.strategy_of.is_none()
                && !steps.is_empty()
                && value.winner() != Some(!self.solver.game().player(state));
            let best = has_best.then(|| self.solver.best_move(state)).transpose()?;
            for step in steps {
                let Some(target) = step.target else { continue };
                let (source, target) = (NodeIndex::new(source), NodeIndex::new(target));
                let text = (self.move_label)(&step.action);
                // Moves to one family share an arrow. The best move is the first of them, so the
                // arrow is already bold if it should be.
                if let Some(edge) =
                    self.is_folded.then(|| graph.find_edge(source, target)).flatten()
                {
                    let mark: &mut Mark = &mut graph[edge];
                    mark.text += &format!(", {text}");
                } else {
                    let is_bold = step.is_chosen || best.as_ref() == Some(&step.action);
                    let attributes = if is_bold { BOLD } else { "color = gray45" }.into();
                    graph.add_edge(source, target, Mark { text, attributes });
                }
            }
        }

        let edge_attributes = |_, edge: EdgeReference<Mark, u32>| edge.weight().attributes.clone();
        let node_attributes = |_, (_, mark): (_, &Mark)| mark.attributes.clone();
        let body = Dot::with_attr_getters(
            &graph,
            &[Config::GraphContentOnly],
            &edge_attributes,
            &node_attributes,
        );
        Ok(format!(
            "digraph {{\n    rankdir = LR\n    nodesep = 0.1\n    \
             node [fontname = monospace, margin = 0.03]\n    \
             edge [fontname = monospace]\n{}{body}}}\n",
            caption(outline)
        ))
    }

    fn node(&self, Position { state, value, steps }: &Position<G::State, G::Move>) -> Mark {
        let shape = match self.solver.game().player(state) {
            _ if steps.is_empty() => "octagon",
            Player::One => "ellipse",
            Player::Two => "box",
        };
        let colour = match value.winner() {
            Some(Player::One) => "lightskyblue",
            Some(Player::Two) => "lightsalmon",
            None => "gray85",
        };
        let dashes = if steps.iter().any(|step| step.target.is_none()) { ",dashed" } else { "" };
        Mark {
            text: format!("{}\n{value}\n", (self.state_label)(state)),
            attributes: format!(
                "shape = {shape}, style = \"filled{dashes}\", fillcolor = {colour}"
            ),
        }
    }
}

/// Says what the picture leaves out, if anything.
fn caption<State: Eq, Move>(outline: &Outline<State, Move>) -> String {
    let mut steps = outline.positions.iter().flat_map(|position| &position.steps);
    let mut notes = Vec::from_iter(outline.cut.iter().map(|size| format!("cut at {size}")));
    if steps.any(|step| outline.leads_to_twin(step)) {
        notes.push("symmetric positions are drawn once".into());
    }
    if notes.is_empty() { String::new() } else { format!("    label = \"{}\"\n", notes.join("; ")) }
}
