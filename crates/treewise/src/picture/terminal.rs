//! Text for a terminal.

use unicode_width::UnicodeWidthStr;

use super::layout::Trees;
use super::{
    Bar, Board, Edge, Explanation, Figure, Graph, Item, Layout, Mark, Panel, Piece, Scene, Table,
    limits,
};

const WIDTH: usize = 100;
const INDENT: &str = "   ";

/// Text that may hold colour codes, with the columns that it takes.
#[derive(Clone, Default)]
struct Line {
    text: String,
    width: usize,
}

impl Line {
    fn new(text: &str) -> Self {
        Self { text: text.into(), width: text.width() }
    }

    fn then(mut self, other: &Self) -> Self {
        self.text += &other.text;
        self.width += other.width;
        self
    }

    fn padded(self, width: usize) -> Self {
        let padding = " ".repeat(width.saturating_sub(self.width));
        self.then(&Self::new(&padding))
    }
}

/// Sets blocks of lines side by side, `gap` apart, in as many rows as they need.
fn flow(blocks: impl IntoIterator<Item = Vec<Line>>, gap: usize) -> Vec<Line> {
    let (mut lines, mut top, mut left): (Vec<Line>, _, _) = (vec![], 0, 0);
    for block in blocks {
        let width = block.iter().map(|line| line.width).max().unwrap_or(0);
        if left > 0 && left + width > WIDTH - INDENT.len() {
            lines.extend((lines.len() - top > 1).then(Line::default));
            (top, left) = (lines.len(), 0);
        }
        lines.resize(lines.len().max(top + block.len()), Line::default());
        for (line, part) in lines[top..].iter_mut().zip(&block) {
            *line = std::mem::take(line).padded(left).then(part);
        }
        left += width + gap;
    }
    lines
}

fn pad(text: &str, width: usize, to_the_right: bool) -> String {
    let padding = " ".repeat(width.saturating_sub(text.width()));
    if to_the_right { padding + text } else { format!("{text}{padding}") }
}

#[derive(Clone, Copy)]
struct Printer {
    colour: bool,
}

impl Printer {
    fn paint(self, text: &str, ansi: &str) -> Line {
        let mut line = Line::new(text);
        if self.colour && !ansi.is_empty() {
            line.text = format!("\x1b[{ansi}m{text}\x1b[0m");
        }
        line
    }

    /// `text` between the signs of `mark`, which for a plain one are spaces.
    fn signed(self, text: &str, mark: Mark) -> Line {
        let style = mark.style();
        self.paint(&format!("{}{text}{}", style.signs[0], style.signs[1]), style.ansi)
    }

    fn marked(self, text: &str, mark: Mark) -> Line {
        if mark == Mark::Plain { Line::new(text) } else { self.signed(text, mark) }
    }

    fn items<'a>(self, items: impl IntoIterator<Item = &'a Item>) -> Vec<Line> {
        let shown = items.into_iter().filter(|item| item.mark != Mark::Hidden);
        flow(shown.map(|item| vec![self.marked(&item.in_one_line(), item.mark)]), 2)
    }

    fn panel(self, panel: &Panel) -> Vec<Line> {
        let mut lines = match &panel.figure {
            Figure::Graph(graph) => {
                match Trees::of(graph).filter(|_| graph.layout == Layout::Forest) {
                    Some(trees) => self.forest(graph, &trees),
                    None => self.graph(graph),
                }
            }
            Figure::Board(board) => self.board(board),
            Figure::Table(table) => self.table(table),
            Figure::Sequence(items) => self.items(items),
            Figure::Bars(bars) => self.bars(bars),
            Figure::Sketch(sketch) if sketch.words.is_empty() => return vec![],
            Figure::Sketch(sketch) => sketch.words.iter().map(|line| Line::new(line)).collect(),
        };
        lines.extend(lines.is_empty().then(|| Line::new("(empty)")));
        if panel.title.is_empty() {
            return lines;
        }
        if let ([line], Figure::Sequence(_)) = (&lines[..], &panel.figure) {
            return vec![self.paint(&format!("{}: ", panel.title), "2").then(line)];
        }
        [self.paint(&panel.title, "2")].into_iter().chain(lines).collect()
    }

    fn panels<'a>(self, panels: impl IntoIterator<Item = &'a Panel>) -> String {
        let panels: Vec<_> = panels.into_iter().collect();
        let rows = panels.chunk_by(|_, next| !next.starts_row);
        let lines = rows.flat_map(|row| flow(row.iter().map(|panel| self.panel(panel)), 4));
        lines.map(|line| format!("{INDENT}{}", line.text).trim_end().to_owned() + "\n").collect()
    }

    /// Each caption with its line of pseudocode, and the panels that changed.
    fn steps(self, explanation: &Explanation) -> String {
        let (mut text, mut scene) = (String::new(), Scene::new());
        for (step, number) in explanation.steps.iter().zip(1..) {
            let line = step.line.map(|line| self.paint(&format!("  (line {line})"), "2").text);
            text += &format!("{number}. {}{}\n", step.caption, line.unwrap_or_default());
            if number <= limits::PRINTED_STEPS {
                step.change.apply(&mut scene);
                let edited = step.change.edits.chunk_by(|a, b| a.0 == b.0);
                let changed = edited.filter_map(|edits| scene.panels.get(edits[0].0));
                let figures = self.panels(changed.filter(|panel| !panel.backdrop));
                text += &figures;
                text += if figures.lines().count() > 1 { "\n" } else { "" };
            }
        }
        text
    }

    fn forest(self, graph: &Graph, trees: &Trees) -> Vec<Line> {
        let edge_to = |node: usize| {
            trees.parent_edge[node].map(|edge| &graph.edges[edge]).filter(|edge| graph.shows(edge))
        };
        let outline = |root: usize| {
            let mut lines = vec![];
            // Each node with the text before it, and the text before its children.
            let mut stack = vec![(root, String::new(), String::new())];
            while let Some((node, lead, indent)) = stack.pop() {
                let item = &graph.nodes[node];
                lines.push(Line::new(&lead).then(&self.marked(&item.in_one_line(), item.mark)));
                let edges = trees.children[node].iter().rev().filter_map(|&child| edge_to(child));
                for (from_last, edge) in edges.enumerate() {
                    let (corner, trunk) =
                        if from_last == 0 { ('└', ' ') } else { ('├', '│') };
                    let label = edge_text(edge);
                    let branch =
                        if label.is_empty() { "─ ".into() } else { format!("─{label}─ ") };
                    let below = format!("{indent}{trunk}{}", " ".repeat(branch.width()));
                    stack.push((edge.to, format!("{indent}{corner}{branch}"), below));
                }
            }
            lines
        };
        let is_root =
            |&node: &usize| graph.nodes[node].mark != Mark::Hidden && edge_to(node).is_none();
        flow((0..graph.nodes.len()).filter(is_root).map(outline), 3)
    }

    /// The nodes, by level where there are levels, and then the edges in columns.
    fn graph(self, graph: &Graph) -> Vec<Line> {
        let mut lines = vec![];
        if let Layout::Levels(levels) = &graph.layout {
            for level in 0..levels.iter().max().map_or(0, |last| last + 1) {
                let nodes = graph.nodes.iter().zip(levels).filter(|(_, of)| **of == level);
                let name =
                    graph.row_names.get(level).map_or(String::new(), |name| format!("{name}: "));
                let row = self.items(nodes.map(|(node, _)| node));
                let lead =
                    |index| Line::new(if index == 0 { &name } else { "" }).padded(name.width());
                lines.extend(row.iter().enumerate().map(|(index, line)| lead(index).then(line)));
            }
        } else {
            lines = self.items(&graph.nodes);
        }
        let describe = |edge: &Edge| {
            let link = if graph.directed || edge.arrow { "→" } else { "—" };
            let ends =
                format!("{} {link} {}", graph.nodes[edge.from].label, graph.nodes[edge.to].label);
            self.signed(&ends, edge.mark)
                .then(&Line::new(format!(" {}", edge_text(edge)).trim_end()))
        };
        let edges: Vec<_> =
            graph.edges.iter().filter(|edge| graph.shows(edge)).map(describe).collect();
        let widest = edges.iter().map(|edge| edge.width).max().unwrap_or(0);
        lines.extend(flow(edges.into_iter().map(|edge| vec![edge.padded(widest)]), 2));
        lines
    }

    fn board(self, board: &Board) -> Vec<Line> {
        let tiles = board.has_tiles();
        let widest = board.rows.iter().flatten().map(|square| square.text(tiles).width()).max();
        let line = |row: &Vec<super::Square>| {
            let cells = row
                .iter()
                .map(|s| self.signed(&pad(&s.text(tiles), widest.unwrap_or(0), true), s.mark));
            cells.fold(Line::default(), |line, cell| line.then(&cell))
        };
        board.rows.iter().map(line).collect()
    }

    fn table(self, table: &Table) -> Vec<Line> {
        let header: Vec<_> = table.header.iter().map(Item::new).collect();
        let rows = || [&header].into_iter().filter(|row| !row.is_empty()).chain(&table.rows);
        let column = |index: usize| {
            let widths =
                rows().filter_map(|row| row.get(index)).map(|cell| cell.in_one_line().width());
            (widths.max().unwrap_or(0), table.is_numeric(index))
        };
        let columns: Vec<_> = (0..table.columns()).map(column).collect();
        let line = |row: &Vec<Item>| {
            let mut columns = columns.iter();
            row.chunk_by(|a, b| a.mark == b.mark).fold(Line::default(), |line, run| {
                let cells = run.iter().zip(&mut columns);
                let cells: Vec<_> = cells
                    .map(|(cell, &(width, right))| pad(&cell.in_one_line(), width, right))
                    .collect();
                line.then(&self.signed(&cells.join("  "), run[0].mark))
            })
        };
        rows().map(line).collect()
    }

    fn bars(self, bars: &[Bar]) -> Vec<Line> {
        let most = Bar::longest(bars);
        let widest = bars.iter().map(|bar| bar.label.width()).max().unwrap_or(0);
        let line = |bar: &Bar| {
            let value = pad(&bar.value.to_string(), most.to_string().len(), true);
            let figures = format!("{}  {value}", pad(&bar.label, widest, true));
            self.signed(&figures, bar.mark).then(&Line::new(&format!(" {}", bar.blocks(most))))
        };
        bars.iter().filter(|bar| bar.mark != Mark::Hidden).map(line).collect()
    }
}

impl Bar {
    /// The bar in block characters, where `most` takes 30 columns.
    pub(super) fn blocks(&self, most: u64) -> String {
        let eighths = (u128::from(self.value) * 240).div_ceil(u128::from(most)) as usize;
        "█".repeat(eighths / 8) + ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8]
    }
}

impl super::Square {
    pub(super) fn text(&self, among_tiles: bool) -> String {
        match self.piece {
            _ if self.mark == Mark::Hidden => " ".into(),
            Piece::Empty if among_tiles => "_".into(),
            Piece::Empty => ".".into(),
            Piece::Attacked => "x".into(),
            Piece::Queen => "Q".into(),
            Piece::Tile(number) => number.to_string(),
        }
    }
}

/// The number and label of an edge.
pub fn edge_text(edge: &Edge) -> String {
    match (edge.number.as_str(), edge.label.as_str()) {
        ("", label) => label.into(),
        (number, "") => format!("#{number}"),
        (number, label) => format!("#{number} {label}"),
    }
}

pub fn render(explanation: &Explanation, colour: bool) -> String {
    let printer = Printer { colour };
    let mut paragraphs = vec![printer.paint(&explanation.title, "1").text + "\n"];
    let legend = explanation.whole_legend();
    let keys = legend.iter().map(|key| vec![printer.marked(key.meaning, key.mark)]);
    paragraphs[0].extend(flow(keys, 2).into_iter().map(|line| line.text + "\n"));

    let numbered = (1..).zip(&explanation.pseudocode);
    paragraphs.push(numbered.map(|(number, line)| format!("{number:>3} │ {line}\n")).collect());
    paragraphs.push(printer.steps(explanation));
    let closing = explanation.closing_scene();
    let not_yet_printed = |panel: &&Panel| {
        panel.backdrop
            || explanation.still.is_some()
            || explanation.steps.len() > limits::PRINTED_STEPS
    };
    paragraphs.push(printer.panels(closing.panels.iter().filter(not_yet_printed)));
    let cost: Vec<_> = explanation.cost.iter().map(|(name, n)| format!("{name} {n}")).collect();
    let cost = (!cost.is_empty()).then(|| format!("Cost: {}", cost.join(", ")));
    let lines = explanation.summary.iter().chain(&explanation.answer).chain(&cost);
    paragraphs.push(lines.map(|line| format!("{line}\n")).collect());
    paragraphs
        .push(explanation.notes_on_steps().iter().map(|note| format!("Note: {note}\n")).collect());
    let paragraphs = paragraphs.iter().map(|text| text.trim_end()).filter(|text| !text.is_empty());
    paragraphs.collect::<Vec<_>>().join("\n\n") + "\n"
}
