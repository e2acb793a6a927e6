use treewise::Error;
use treewise::graph::{DotNames, ReadOptions, Weights};

use crate::{dropping, edges, read, read_with};

pub const EVERYTHING: &str = r#"/* comment */ # line
DiGraph "name" + "d" {
  rankdir = LR; Node [shape=box][color=red]; graph []
  树 -> "a" + "b" -> <<b>x</b>> -> -.5 -> 1. [label=<a<br/>b>; style="a,b",] // comment
  p:port:n, q:s -> "say \"hi\"" -> "back\\" -> "long\
line"
  subgraph s { m edge [color=red] n -> o } subgraph s { r } -> { t { u } }
  "node" -> "edge" [key=1] "node" -> "edge" [key=1] "node" -> "edge" e -> e
}"#;

#[cfg(target_os = "linux")]
fn assert_agrees_with_graphviz(text: &str) {
    let program = r#"N{printf("%s\n",$.name)} E{printf("%s>%s\n",$.tail.name,$.head.name)}"#;
    let printed =
        String::from_utf8(crate::peer("gvpr", &["-q", program], text.as_bytes())).unwrap();
    let file = read(text);
    let ends =
        file.graph.ends().iter().map(|&[a, b]| format!("{}>{}", &file.names[a], &file.names[b]));
    let mut ours: Vec<_> = file.names.iter().map(String::from).chain(ends).collect();
    let mut theirs: Vec<_> = printed.lines().collect();
    ours.sort();
    theirs.sort();
    assert_eq!(ours, theirs, "{text}");
}

#[cfg(target_os = "linux")]
#[test]
fn nodes_and_edges_are_those_of_graphviz() {
    use treewise::Random;

    fn statements(random: &mut Random, depth: usize) -> String {
        let mut text = String::new();
        for _ in 0..random.below(4) {
            for link in 0..=random.below(3) {
                text += if link > 0 { " -> " } else { " " };
                let name = ["a", "\"a\"", "b:p", "c,d", "<e>", "é", "7"][random.below(7)];
                text += &match random.below(if depth < 3 { 5 } else { 1 }) {
                    3 => format!("{{{}}}", statements(random, depth + 1)),
                    4 => format!(
                        "subgraph s{} {{{}}}",
                        random.below(2),
                        statements(random, depth + 1)
                    ),
                    _ => name.into(),
                };
            }
            text += ["", ";", "\n", "[color=red]"][random.below(4)];
        }
        text
    }
    assert_agrees_with_graphviz(EVERYTHING);
    for seed in 0..120 {
        let strict = if seed % 3 == 0 { "strict" } else { "" };
        assert_agrees_with_graphviz(&format!(
            "{strict} digraph {{{}}}",
            statements(&mut Random::new(seed), 0)
        ));
    }
}

#[test]
fn defaults_last_as_long_as_their_subgraph() {
    let text =
        "digraph { a -> b; subgraph s { edge [color=Red weight=2] c -> d; d -> e [color=blue] }
        f -> g; subgraph s { h -> i } j -> k [color=\"red\" weight=.5] }";
    assert_eq!(edges(&read(text)), "a>b=1 c>d=2 d>e=2 f>g=1 h>i=2 j>k=0.5");
    assert_eq!(edges(&read_with(text, &dropping("color=red")).unwrap()), "a>b=1 d>e=2 f>g=1");
}

#[test]
fn a_strict_graph_merges_edges_and_their_attributes() {
    let file = read("strict graph { a -- b [weight=2]; b -- c; b -- a [weight=3]; a -- b }");
    assert_eq!((edges(&file).as_str(), file.graph.is_directed()), ("a>b=3 b>c=1", false));
}

#[test]
fn labels_name_only_nodes_with_serial_ids_unless_asked() {
    let text = r#"digraph { node [label="\N"]; a [label=Start]; 1 [label=<<b>x</b><br/>y>]
        n2 [label="x\nv2"]; n3 [label="x #2"]; a -> 1 -> n2 -> n3 -> 4 [label=5] }"#;
    let unweighted = ReadOptions { weights: Weights::Ignored, ..ReadOptions::default() };
    assert_eq!(edges(&read_with(text, &unweighted).unwrap()), "a>x x>x #3 x #3>x #2 x #2>4");
    let weights = Weights::Named("label".into());
    let options = ReadOptions { dot_names: DotNames::Label, weights, ..ReadOptions::default() };
    assert!(edges(&read_with(text, &options).unwrap()).starts_with("Start>x=5 "));
    assert!(read_with("digraph { a -> b }", &options).is_err());
}

#[test]
fn mistakes_name_their_line() {
    for (rest, cause) in [
        ("a -> b", "the file ends"),
        ("a -- b }", "`->` in a digraph"),
        ("a -> }", "a node or subgraph"),
        ("\"a -> b\n}", "quote is not closed"),
        ("/* a -> b\n}", "comment is not closed"),
        ("7zip -> b }", "\"7zip\" needs quotes"),
        ("a.b -> c }", "found \".\""),
        ("a -> b [weight=-1] }", "negative"),
        ("} graph { a -- a }", "a graph and a digraph"),
    ] {
        let error = read_with(&format!("digraph {{\n{rest}"), &ReadOptions::default())
            .unwrap_err()
            .to_string();
        assert!(error.starts_with("line 2: ") && error.contains(cause), "{error}");
    }
}

#[test]
fn deep_nesting_and_huge_products_are_refused() {
    let many: String = (0..5000).map(|node| format!("{node} ")).collect();
    for text in [
        format!("digraph {}", "{".repeat(100_000)),
        format!("digraph {{ {{{many}}} -> {{{many}}} }}"),
        format!("{many}a.o: {many}"),
    ] {
        assert!(matches!(read_with(&text, &ReadOptions::default()), Err(Error::Limit(_))));
    }
}
