//! Graphviz input. Each panel is a cluster, and what is not a graph is a node that holds a table.

use super::style::{INK, SHADE, escape};
use super::svg::wrapped;
use super::terminal::edge_text;
use super::{Bar, Explanation, Figure, Graph, Item, Layout, Mark};

/// `text` inside a quoted string, where Graphviz reads backslash escapes and entities.
fn quoted(text: &str) -> String {
    text.replace('\\', r"\\").replace('"', "\\\"").replace('&', "&amp;")
}

pub fn render(explanation: &Explanation) -> String {
    let scene = explanation.closing_scene();
    let legend = explanation.legend_of(&scene);
    let Explanation { title, summary, answer, notes, .. } = explanation;
    let lines = [title].into_iter().chain(summary).chain(answer).chain(notes);
    // Graphviz limits the length of one quoted string, but joins several.
    let label: Vec<_> = lines
        .flat_map(|line| wrapped(line))
        .map(|line| format!(r#""{}\l""#, quoted(&line)))
        .collect();
    let mut dot = format!(
        "digraph {{\n  graph [label={}, labelloc=t, labeljust=l, fontname=Helvetica];\n  \
         node [shape=box, fontname=Helvetica, width=0.4, height=0.4];\n  \
         edge [fontname=Helvetica, fontsize=11];\n",
        if label.is_empty() { "\"\"".into() } else { label.join(" + ") }
    );
    let key = Figure::sequence(legend.iter().map(|key| Item::new(key.meaning).mark(key.mark)));
    let figures = scene.panels.iter().map(|panel| (panel.title.as_str(), &panel.figure));
    for (index, (title, figure)) in
        figures.chain((!legend.is_empty()).then_some(("Key", &key))).enumerate()
    {
        let prefix = format!("p{index}");
        let statements = match figure {
            Figure::Graph(graph) => graph_statements(graph, &prefix),
            _ => vec![format!("{prefix} [shape=plain, label=<{}>]", table(figure))],
        };
        dot += &format!(
            "  subgraph cluster_{index} {{\n    graph [label=\"{}\", peripheries=0];\n",
            quoted(title)
        );
        dot.extend(statements.iter().map(|statement| format!("    {statement};\n")));
        dot += "  }\n";
    }
    dot + "}\n"
}

fn line_style(mark: Mark) -> &'static str {
    match mark {
        Mark::Unvisited => "dotted",
        Mark::Waiting | Mark::Rejected => "dashed",
        _ => "solid",
    }
}

fn graph_statements(graph: &Graph, prefix: &str) -> Vec<String> {
    let mut statements = vec![];
    let shown = || graph.nodes.iter().enumerate().filter(|(_, node)| node.mark != Mark::Hidden);
    for (index, node) in shown() {
        let style = node.mark.style();
        let note =
            if node.note.is_empty() { String::new() } else { format!(r"\n{}", quoted(&node.note)) };
        let extra = match node.mark {
            Mark::Chosen => ", peripheries=2",
            _ if graph.layout == Layout::Forest => ", ordering=out",
            _ => "",
        };
        statements.push(format!(
            r#"{prefix}n{index} [label="{}{note}", style="rounded,filled,{}", color="{}", fillcolor="{}", penwidth={}{extra}]"#,
            quoted(&node.label), line_style(node.mark), style.line, style.fill, style.widths.0
        ));
    }
    if let Layout::Levels(levels) = &graph.layout {
        for level in 0..levels.len() {
            let members = shown().filter(|(index, _)| levels[*index] == level);
            let members: String = members.map(|(index, _)| format!(" {prefix}n{index};")).collect();
            statements.extend((!members.is_empty()).then(|| format!("{{ rank=same;{members} }}")));
        }
    }
    for edge in graph.edges.iter().filter(|edge| graph.shows(edge)) {
        let style = edge.mark.style();
        let direction = if graph.directed || edge.arrow { "forward" } else { "none" };
        statements.push(format!(
            r#"{prefix}n{} -> {prefix}n{} [label="{}", dir={direction}, style={}, color="{}", penwidth={}]"#,
            edge.from, edge.to, quoted(&edge_text(edge)), line_style(edge.mark), style.line, style.widths.1
        ));
    }
    statements
}

fn table(figure: &Figure) -> String {
    let cell = |text: &str, mark: Mark, fill: &str| {
        let [open, close] = mark.style().signs;
        let text = escape(&format!("{open}{text}{close}")).replace('\\', r"\\");
        // Graphviz mistakes these for the end of a CDATA section.
        let text = text.replace(']', "&#93;");
        format!(r#"<td bgcolor="{fill}" align="left">{text}</td>"#)
    };
    let marked = |text: &str, mark: Mark| cell(text, mark, mark.style().fill);
    let items =
        |items: &[Item]| items.iter().map(|item| marked(&item.in_one_line(), item.mark)).collect();
    let mut rows: Vec<String> = match figure {
        Figure::Graph(_) => vec![],
        Figure::Sketch(sketch) => {
            sketch.words.iter().map(|line| marked(line, Mark::Plain)).collect()
        }
        Figure::Sequence(members) => vec![items(members)],
        Figure::Table(table) => {
            let header = table.header.iter().map(|name| cell(name, Mark::Plain, SHADE)).collect();
            [header].into_iter().chain(table.rows.iter().map(|row| items(row))).collect()
        }
        Figure::Board(board) => {
            let tiles = board.has_tiles();
            let rows =
                board.rows.iter().map(|row| row.iter().map(|s| marked(&s.text(tiles), s.mark)));
            rows.map(Iterator::collect).collect()
        }
        Figure::Bars(bars) => {
            let most = Bar::longest(bars);
            let row = |bar: &Bar| {
                marked(&bar.label, bar.mark)
                    + &marked(&format!("{} {}", bar.blocks(most), bar.value), Mark::Plain)
            };
            bars.iter().filter(|bar| bar.mark != Mark::Hidden).map(row).collect()
        }
    };
    rows.retain(|row| !row.is_empty());
    rows.extend(rows.is_empty().then(|| marked("(empty)", Mark::Plain)));
    let rows = rows.join("</tr><tr>");
    format!(
        r#"<table border="0" cellborder="1" cellspacing="0" color="{INK}"><tr>{rows}</tr></table>"#
    )
}
