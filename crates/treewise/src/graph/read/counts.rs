//! A first line that counts nodes and edges, as in contests and textbooks. It would pass for an edge.

use super::{Builder, Remedies, detect, line_at, pairs, start_of};
use crate::table::{Separator, is_comment, is_number};
use crate::{Error, InputKind, Result};

/// How many lines show whether nodes have numbers or names.
const SAMPLE_LINES: usize = 20;

fn cells(line: &str) -> impl Iterator<Item = &str> {
    let cells = line.split([' ', '\t', ',', ';', '|']).map(|cell| cell.trim_matches('"'));
    cells.filter(|cell| !cell.is_empty()).take_while(|cell| !is_comment(cell))
}

fn whole(cell: &str) -> Option<usize> {
    cell.parse().ok()
}

/// A first line `NODES EDGES`.
pub(super) struct Counts {
    pub line: usize,
    nodes: usize,
    /// The number of the first node, if the edges show it.
    base: Option<usize>,
    /// What stands between its numbers, if the line is as wide as the edges below it.
    edge_separator: Option<Separator>,
}

impl Counts {
    /// The counts that `text` surely starts with. Fails if they could as well be an edge.
    pub fn find(text: &str) -> Result<Option<Self>> {
        let mut lines = pairs::content(text).filter(|line| cells(line).next().is_some());
        let Some(first) = lines.next() else { return Ok(None) };
        let numbers: Vec<_> = cells(first).take(4).map(whole).collect();
        let ([Some(nodes), Some(edges)] | [Some(nodes), Some(edges), Some(_)]) = numbers[..] else {
            return Ok(None);
        };
        let mut sample = lines.clone().take(SAMPLE_LINES);
        let named = sample.all(|line| !cells(line).take(2).any(is_number));
        let next_width = lines.clone().next().map_or(0, |line| cells(line).count());
        let wider = next_width > numbers.len();
        let (mut below, mut least, mut most) = (0, usize::MAX, 0);
        for line in lines {
            below += 1;
            for node in cells(line).take(if named { 0 } else { 2 }).map(whole) {
                let Some(node) = node.filter(|&node| node <= nodes) else { return Ok(None) };
                (least, most) = (least.min(node), most.max(node));
            }
        }
        // As an edge, the line would lead to a node far beyond all others.
        let beyond = edges.saturating_sub(1) > nodes;
        // A start and a goal may follow the edges.
        let has_query = edges > 2 && below == edges + 1;
        let fits = edges == below || has_query || named || beyond && edges < below;
        if below == 0 || !fits || least == 0 && most == nodes {
            return Ok(None);
        }
        let line = line_at(text, start_of(text, first));
        let base = (least == 0 || most == nodes).then_some(least.min(1)).filter(|_| !named);
        let edge_separator =
            (next_width == numbers.len()).then(|| detect::any_table(text).separator());
        let counts = Self { line, nodes, base, edge_separator };
        let sure = edges == below && numbers.len() == 2 && (named || wider || beyond);
        if sure && nodes <= text.len() { Ok(Some(counts)) } else { Err(counts.doubt()) }
    }

    /// Adds the nodes that no edge names. Fails if it is not clear which those are.
    pub fn complete(&self, builder: &mut Builder) -> Result<()> {
        let named = builder.names().count();
        if let Some(base) = self.base.filter(|_| named < self.nodes) {
            (base..base + self.nodes)
                .try_for_each(|node| builder.node(&node.to_string()).map(drop))?;
        }
        if builder.names().count() == self.nodes { Ok(()) } else { Err(self.doubt()) }
    }

    fn doubt(&self) -> Error {
        let error = InputKind::Ambiguous.because("this could count nodes and edges, or be an edge");
        let error = error.on_line(self.line).or_skip("to leave it out", self.line);
        match self.edge_separator {
            Some(separator) => error.or_edges("if it is an edge", separator),
            None => error,
        }
    }
}
