use treewise::graph::{Format, ReadOptions, Weights};

use crate::{dropping, edges, ordered, read, read_with};

#[test]
fn every_way_to_write_two_edges_gives_them() {
    for text in [
        "a b b c",
        "\u{feff}a b\r\n\r\n b\tc\r\n",
        "# From\tTo, of a toy\na\tb\nb\tc\n",
        "a,b\nb,c",
        "a; b\rb; c\r",
        "a|b\nb|c",
        "sep=;\na;b\nb;c",
        "\"a\", \"b\"\n\"b\", \"c\"",
        "source,target\na,b\n,\n\nb,c\nsource,target\nc,\n",
        "Dependencies, as of May\n\nTo Node;Note;From Node\nb;\"two\nlines\";a\nc;;b\n",
        "sep=\t\nsrc\tdst\t\na\tb\t\nb\tc\t\n",
        "#,u,v\n1,a,b\n2,b,c",
        "parent,child\na,b\nb,c",
        "Source Target\na b # first\nb c",
        "#from to\na b\n\u{feff}b c",
        "source,target,note\na,b\nb,c,why",
        "task,depends on\na,b\nb,c\nc,None",
        "id,name,depends on\na,Alpha,b\nb,Beta,c\nc,Gamma,-",
        "Task ID,Task Name,Predecessors\nx,a,b\ny,b,c\nz,c,",
        "name,start,end,needs\na,May,June,b\nb,April,May,c",
        "digraph{a->b->c}",
        "```csv\nfrom,to\na,b\nb,c\n```\n",
        "# Plan\n```mermaid\nflowchart LR\nsubgraph one [One]\na --> b\nend\nb == so ==> c~~~a\n```",
        "digraph one { a -> b }\ndigraph two { b -> c }",
        "a b {}\nb c {'color': 'red, {dark}'}",
        "a -> b\nb→c;",
        "a->b->c",
        "a: b\nb: c\nc:",
        "a: [b]\nb: [c]\nc: []",
        "#x.py\n# GMT today\n# \na b\nb c\nc",
        "Needs\n\n| From | To |\n|:--|---|\n| a | b |\n| b | c |",
        " from | to\n------+----\n a    | b\n b    | c",
        "\"from\" \"to\"\n\"a\" \"b\"\n\"b\" \"c\"\n\"c\" NA",
        "Roads of the south\nsource target\na b\nb c",
        "\"task\",\"needs\"\n\"a\",\"b\"\n\"b\",\"c\"\n\"c\",NA",
        "task,needs\na,['b']\nb,['c']\nc,[]",
        "task,predecessor\na,b\nb,c",
        "task,dep1,dep2\na,,b\nb,c,",
        "from,to,oneway\na,b,yes\nc,b,-1",
        ",a,b,c\na,0,1,0\nb,0,0,1\nc,0,0,0",
        "  a b c\na 0 1 0\nb 0 0 1\nc 0 0 0",
        r#"[["a", "b"], ["b", "c"]]"#,
        r#"{"edges": [["a", "b"], ["b", "c"]]}"#,
        r#"[{"from": "a", "to": "b"}, {"to": "c", "from": "b"}]"#,
        r#"{"nodes": [{"name": "a"}, {"name": "b"}, {"name": "c"}],
            "links": [{"source": 0, "target": 1}, {"source": 1, "target": 2}]}"#,
        "graph TD\n  a[Start] -->|go| b{Ok?} -. no .-> c",
        "a: \"b\"\nb: ./x/../c",
        r#"{"a": ["b"], "b": [], "c": null, "b": ["c"]}"#,
        ".PHONY: a\na: b # why\n\ttouch $@\nb : | c\n",
    ] {
        let file =
            read_with(text, &ReadOptions::default()).unwrap_or_else(|e| panic!("{text:?}: {e}"));
        assert_eq!((edges(&file).as_str(), file.graph.node_count()), ("a>b b>c", 3), "{text:?}");
    }
}

#[test]
fn every_way_to_write_weights_gives_them() {
    for text in [
        "a b 1.5\nb c 2",
        "a,b,1.5\nb,c,2",
        "a b {'weight': np.float64(1.5)}\nb c {'weight': 2}",
        "from,to,length\na,b,1.5 km\nb,c,2 km",
        "source,target,cost,reverse_cost\na,b,1.5,-1\nc,b,-1,2",
        "x,a,b,c\na,0,1.5,inf\nb,inf,0,2\nc,inf,inf,0",
        r#"[["a", "b", 1.5], ["b", "c", 2]]"#,
        "from to weight\na b 1.5 # why\nb c 2",
        "digraph { a -> b [weight=1.5 label=7]; b -> c [weight=2] }",
        "a\tb\t1,5\nb\tc\t2",
        "SOURCE;TARGET;Length (m)\na;b;1,50\nb;c;2",
        "u,v,key,osmid,length\na,b,0,7,1.5\nb,c,0,8,2e0",
        "town,other town,distance\na,b,1.5\nb,c,2",
    ] {
        assert_eq!(edges(&read(text)), "a>b=1.5 b>c=2", "{text:?}");
    }
}

#[test]
fn a_file_of_many_batches_is_the_same_graph_in_every_format() {
    let ends: Vec<_> = (0..3000).map(|edge| [edge / 7, 500 + edge * 31 % 1000]).collect();
    let written =
        |form: fn(u32, u32) -> String| ends.iter().map(|&[a, b]| form(a, b)).collect::<String>();
    for text in [
        written(|a, b| format!("{a} {b}\n")),
        written(|a, b| format!("{a},{b}\n")),
        written(|a, b| format!("{a}: {b}\n")),
        format!("digraph {{{}}}", written(|a, b| format!("{a} -> {b};"))),
        format!(r#"{{{} "0": []}}"#, written(|a, b| format!(r#""{a}": [{b}],"#))),
    ] {
        assert!(edges(&read(&text)) + " " == written(|a, b| format!("{a}>{b} ")));
    }
}

#[test]
fn a_line_that_surely_counts_nodes_and_edges_is_no_edge() {
    for (text, nodes, expected) in [
        ("3 2\na b\nb c", 3, "a>b b>c"),
        ("3 2\n1 2 5\n2 3 7", 3, "1>2=5 2>3=7"),
        ("4 1\r\n0,2,5\r\n", 4, "0>2=5"),
        ("3 5\n1 2\n2 1\n2 3\n3 2\n1 3", 3, "1>2 2>1 2>3 3>2 1>3"),
    ] {
        let file = read(text);
        assert_eq!((file.graph.node_count(), edges(&file).as_str()), (nodes, expected));
    }
}

#[test]
fn ordinary_lists_keep_every_line() {
    for text in [
        "1 2\n2 3\n3 1",
        "3 1\n1 2\n2 3",
        "0 1\n1 0",
        "2 3\n0 1\n1 2\n0 2",
        "5 2\n5 0\n4 0\n4 1\n2 3\n3 1",
        "0 1 5\n1 2 3\n0 2 9",
        "1,2,3\n2,3,4\n3,4,5",
        "socks shoes\nshirt tie\ntie jacket\nwatch wrist",
        "Ulm Bonn\nKiel Hof\nHof Jena",
        "foo bar\na b\nb c",
        "Makefile build\nbuild test",
        "graph list\nlist app",
        "db app\napp ui\norder payment",
        "my graph\nis not\nthe title",
    ] {
        assert_eq!(read(text).graph.edge_count(), text.lines().count(), "{text:?}");
    }
}

#[test]
fn an_edge_that_leads_both_ways_can_be_walked_back() {
    for text in
        ["Source,Target,Type\na,b,Undirected", "u,v,oneway\na,b,", "a -- b", "graph TD; a --- b"]
    {
        assert!(!read(text).graph.is_directed(), "{text:?}");
    }
    let mixed = read("u,v,oneway,km\na,b,no,2\nb,c,yes,3");
    assert_eq!((edges(&mixed).as_str(), mixed.mixed), ("a>b=2 b>c=3 b>a=2", true));
    assert_eq!(edges(&read("u,v,oneway\na,b,False\nb,a,False\nb,c,True")), "a>b b>a b>c");
}

#[test]
fn the_numbers_of_a_task_table_can_be_durations() {
    let timed = ReadOptions { durations: true, ..ReadOptions::default() };
    let file =
        read_with("task,needs,cost,days\na,\"b, c\",9,1.5\nb,,9,2\nc,b,9,0", &timed).unwrap();
    let durations: Vec<_> = file.durations.iter().flatten().map(ToString::to_string).collect();
    assert_eq!((durations.join(" ").as_str(), file.graph.is_weighted()), ("1.5 2 0", false));
    for (text, cause) in [
        ("task,needs,days\na,b,1", "\"b\" has no duration"),
        ("task,needs,days\na,,1\na,,2", "durations 1 and 2"),
        ("task,needs,duration\na,,1 day\nb,a,2 weeks", "not in day"),
    ] {
        assert!(read_with(text, &timed).unwrap_err().to_string().contains(cause), "{text:?}");
    }
}

#[test]
fn a_node_may_be_called_total() {
    for text in ["task,needs,duration\ntotal,,1\nb,total,2", "task,needs\nb,total\ntotal,"] {
        assert_eq!(ordered(&read(text)), "total|b");
    }
}

#[test]
fn names_of_every_length_stay_apart() {
    let name = |node: usize| format!("{}{node}", "x".repeat(node % 24));
    let text: String = (0..150_000).map(|node| name(node) + " " + &name(node + 1) + "\n").collect();
    let file = read(&text.repeat(2));
    assert!(file.names.iter().eq((0..=150_000).map(name)));
    assert!((0..150_000).cycle().zip(file.graph.ends()).all(|(at, &ends)| ends == [at, at + 1]));
}

#[test]
fn names_that_look_like_syntax_stay_names() {
    for (text, expected) in [
        ("graph node\nnode edge", "graph>node node>edge"),
        ("Vec<T> six>=1.5", "Vec<T>>six>=1.5"),
        ("source,target\n# of users,b\nb,# of users", "# of users>b b># of users"),
        ("task,depends on\n1,2.0\n2,1.0\n3,", "1>2 2>1"),
        ("from,to\n1.0,2.0", "1.0>2.0"),
        ("task,depends on,depends on\na,c,b\nb,a,", "a>c a>b b>a"),
        ("from,to\n\"a\nb\",c", "a\nb>c"),
        ("0 -> 1,2\n1 -> 2", "0>1 0>2 1>2"),
        ("New York -> San Jose, Reno", "New York>San Jose New York>Reno"),
        ("0 1 0 0\n0 0 1 0\n0 0 0 1\n1 0 0 0", "0>1 1>2 2>3 3>0"),
        ("a.o: \"my dir/x.h\" ../y.h", "a.o>my dir/x.h a.o>../y.h"),
        ("from,to\na,b\u{a0}c\nb c,a", "a>b c b c>a"),
        ("from,to\na,a;b\na;b,", "a>a;b"),
        ("job,needs\nnone,\na,none", "a>none"),
        (r#"{"nodes": ["edges"], "edges": []}"#, "nodes>edges"),
        ("a,start\nstart,end", "a>start start>end"),
        ("#1 #2\nstd::vec g:a:1", "#1>#2 std::vec>g:a:1"),
        ("f(a,b) g\ng h", "f(a,b)>g g>h"),
        ("job;needs\na;b, c\nd;e, f\ne, f;", "a>b a>c d>e, f"),
        ("New York\tSan Jose\n", "New York>San Jose"),
        ("from,to\n\"a,\"\"b\"\"\",007\n\"# x\",5\" disk", "a,\"b\">007 # x>5\" disk"),
        ("C:\\out\\a.o: C:/src/a.c", "C:\\out\\a.o>C:/src/a.c"),
        (r#"{"1": [2, "\u6811"]}"#, "1>2 1>树"),
    ] {
        assert_eq!(edges(&read(text)), expected);
    }
}

#[test]
fn depending_on_oneself_is_a_cycle_except_to_tsort() {
    let tsort = ReadOptions { format: Some(Format::Tsort), ..ReadOptions::default() };
    assert_eq!(ordered(&read_with("a a", &tsort).unwrap()), "a");
    assert_eq!(read("b a\na a").tsort_declaration(), Some("a"));
    for text in ["a a", "source,target\na,a", "a,a", "digraph{a->a}", r#"{"a":["a"]}"#, "a: a"] {
        assert_eq!(ordered(&read(text)), "cycle a");
    }
}

#[test]
fn dependencies_come_first_where_the_format_or_header_says_so() {
    for text in [r#"{"app":["lib"]}"#, "app: lib", "Task,Depends on\napp,lib\nlib,", "lib app"] {
        assert_eq!(ordered(&read(text)), "lib|app");
    }
}

#[test]
fn what_is_not_understood_is_an_error_with_its_line() {
    for (text, line, cause) in [
        ("a b\nc\nd e\nf", 2, "found one"),
        ("a b c\nd e f", 1, "3 names"),
        ("a b 1\nb c", 2, "a weight"),
        ("0 -> 1 -> 2\n1 -> 2", 1, "a chain of edges, or the neighbors"),
        ("a -> b 5\nb -> c 2", 1, "a weight or a node"),
        ("a -> b [weight=5]", 1, "one name or several"),
        ("u,v\nv,w", 1, "a header or an edge"),
        ("from to\nto x", 1, "a header or an edge"),
        ("a,b\nsource,target\nc,d", 1, "a title or a row"),
        ("from,to,oneway\na,b,T", 2, "direction"),
        ("parent,child\nNULL,a\na,b", 2, "missing value"),
        ("from,to\na,b\n# b,a", 3, "comment"),
        ("a b\n#b a", 2, "comment"),
        ("task,needs\n1,\n2,1FS+2d", 3, "no task"),
        ("task,needs,blocks\na,b,\nb,,a", 3, "further edges"),
        ("source,target,target\na,b,c", 1, "two columns"),
        ("(1, 2)\n(2, 1)", 1, "tuple"),
        ("a b 1 2\nb c 3 4", 1, "more columns"),
        ("a b c d\nb a\nc a\nd a", 1, "neighbors"),
        ("# a\nb 1.5\n# b\na 2", 1, "LGL"),
        ("*Vertices 2\n*Arcs\n1 2", 1, "Pajek"),
        ("a->b b->a", 1, "one name or several"),
        ("a b;\nb a;", 1, "no row has both"),
        ("app\n├── lib", 2, "drawn tree"),
        ("reading lists\ndigraph {\n}", 2, "\"{\""),
        ("<?xml version=\"1.0\"?>\n<gexf/>", 1, "GEXF"),
        ("0,0 0,1\n0,1 1,1", 1, "pairs or CSV"),
        ("a\0b\0", 1, "NUL"),
        ("source,target\r\n\r\na,b\r\nb c\r\n", 4, "a source and a target"),
        ("source,target\na,b,c", 2, "3 cells"),
        ("source,target\na,\"b\nb,a\n", 2, "quote"),
        ("source,target,note\na,b,\"x\nb,a,y\n", 2, "quote"),
        ("source,target,note\na,b,\"x\nb,a,\"y\"\nc,d,z\n", 2, "quote"),
        ("source,target\n,b", 2, "source is empty"),
        ("source,target,weight\na,b,1\nb,c,", 3, "missing"),
        ("source,target,weight\na,b,\"1,234\"", 2, "ambiguous"),
        ("source;target;weight\na;b;1,5\nb;c;1.234", 3, "ambiguous"),
        ("source,target,year\na,b,1999", 2, "may be weights"),
        ("Exported,May\nparent,child\na,b", 1, "a header or an edge"),
        ("Report,\na,b", 1, "a title or a node"),
        ("digraph {\n\u{a0} a -> b }", 2, "unusual space"),
        ("left,right\n1,2\n2,3", 1, "a header or an edge"),
        ("row,left,right,kind\n1,a,b,x", 1, "no header"),
        ("{\n\"name\": \"toy\"\n}", 2, "not JSON like"),
        ("[\n{\"x\": \"a\", \"y\": \"b\"}]", 2, "ends of edges"),
        ("[[0, 1, 0], [0, 0, 1], [0, 0, 0]]", 1, "matrix"),
        ("Von,Nach\nUlm,Bonn\nBonn,Kiel", 1, "a header or an edge"),
        ("Von\tNach\nUlm\tBonn", 1, "a header or an edge"),
        ("left right\n1 2", 1, "a title or an edge"),
        ("task needs\na b", 1, "a header or an edge"),
        ("source,target,weight\na,b,1\nb,a1", 3, "2 cells"),
        ("source,target,kind\na,b,x\nb a,x", 3, "2 cells"),
        ("source,target\na,b\nb,a\"", 3, "holds the name"),
        ("source,target;\na,b;\nb,a;", 2, "holds the name"),
        ("source,target\na,b;c\nb,a", 2, "holds the name"),
        ("task,needs\na,b c\nb,a", 2, "holds the name"),
        ("source,target,weight\na,b,1\nb,c,2\nTotal,,3\n,,\n", 4, "a total"),
        ("task,needs,duration\na,,1\nb,a,2\nTOTAL:,,3", 4, "a total"),
        ("source,target,wieght\na,b,\nb,c,1", 3, "may be weights"),
        ("source,target,price\na,b,$5", 2, "may be weights"),
        ("digraph {\na -> b [label=5] }", 2, "set `weight` to \"label\""),
        ("Dear all,\nplease find my graph attached here.", 1, "no row has both"),
        ("0,1,0\n0,0,1\n1,0,0", 1, "matrix"),
        ("0 5 2\n5 0 7\n2 7 0", 1, "matrix"),
        ("0,1,2\n0,1,1\n0,0,1\n0,0,0", 1, "matrix"),
        (
            "3 2\n1 2\n2 3",
            1,
            "could count nodes and edges, or be an edge; to leave it out, set `skip` to 1",
        ),
        ("# made\n3 3\n0 1\n1 2\n2 0", 2, "`skip` to 2"),
        ("3,2\n1,2\n2,3", 1, "could count"),
        ("3 2 1\n1 2 5\n2 3 7", 1, "could count"),
        ("4 2\na b\nb c", 1, "could count"),
        ("2 4\n1 2\n2 1\n1 2\n2 1\n1 2", 1, "could count"),
        ("3\n2\n0 1\n1 2", 1, "`skip` to 1"),
        ("Build order\nlib app", 1, "a title or an edge; to leave it out"),
        ("Roads of southern Bavaria\na b", 1, "a title or an edge"),
        ("getting dressed\n\nsocks shoes\nshirt tie", 1, "a title or an edge"),
        ("hello world\na1 b1\nb1 c1\nc1 d1\nd1 e1", 1, "a title or an edge"),
        ("a b\nb c\n2 edges", 3, "a note or an edge"),
        ("a b\nb c\nthanks all!", 3, "a note or an edge"),
        ("a>b b>a", 1, "not look like a name"),
        ("a b\nb→a c", 2, "not look like a name"),
        ("a b\nb a\u{a0}", 2, "not look like a name"),
        ("% note\na b", 1, "not look like a name"),
        (r#"{"source": ["a", "b"], "target": ["b", "a"]}"#, 1, "lists of nodes"),
        ("a b: c", 1, "several names or one"),
        ("a.o: b\nc d", 2, "TARGET"),
        ("a: b\nb: $(OBJECTS)", 2, "variable"),
        ("a:\n  - b", 2, "YAML"),
    ] {
        let error = read_with(text, &ReadOptions::default()).expect_err(text).to_string();
        assert!(
            error.starts_with(&format!("line {line}: ")) && error.contains(cause),
            "{text:?}: {error}"
        );
    }
}

#[test]
fn options_settle_what_the_content_leaves_open() {
    let with = |text, options| edges(&read_with(text, &options).unwrap());
    let (format, default) = (Some(Format::Pairs), ReadOptions::default);
    assert_eq!(with("a\nb: 0,0\n0,1", ReadOptions { format, ..default() }), "a>b: 0,0>0,1");
    assert_eq!(with("a->b\nb->a", ReadOptions { format, ..default() }), "a>b b>a");
    let columns =
        |a: &str, b: &str| ReadOptions { columns: Some([a.into(), b.into()]), ..default() };
    assert_eq!(with("left,right,kind\na,b,x", columns("Right", "left")), "b>a");
    assert_eq!(with("Von,Nach\nUlm,Bonn", columns("Von", "Nach")), "Ulm>Bonn");
    assert_eq!(with("Kiel,Hof\nUlm,Bonn", columns("1", "2")), "Kiel>Hof Ulm>Bonn");
    assert_eq!(with("x,a,b\ny,b,c", columns("2", "3")), "a>b b>c");
    let told = |name: &str| ReadOptions { format: name.parse().ok(), ..default() };
    assert_eq!(with("0 1 0\n0 0 2\n0 0 0", told("matrix")), "0>1=1 1>2=2");
    assert_eq!(with("[[0, 1], [0, 0]]", told("matrix")), "0>1");
    assert_eq!(with("0 3\n3 0", ReadOptions { undirected: true, ..told("matrix") }), "0>1=3");
    assert_eq!(with("0 -> 1 -> 2 -> NULL\n1 -> 2", told("adjacency")), "0>1 0>2 1>2");
    assert_eq!(with("0 -> 1 -> 2\n1 -> 2", told("pairs")), "0>1 1>2 1>2");
    assert_eq!(with("a b 1\nb c 2", told("pairs")), "a>b=1 b>c=2");
    assert_eq!(with("3 2\n1 2\n2 3", ReadOptions { skip: 1, ..default() }), "1>2 2>3");
    assert_eq!(with("source target\n3 2\n1 2\n2 3", default()), "3>2 1>2 2>3");
    assert_eq!(with("0,1,0\n0,0,1\n1,0,0", columns("1", "2")), "0>1=0 0>0=1 1>0=0");
    assert_eq!(with("source target weight\n0 1 0\n0 0 1\n1 0 0", default()), "0>1=0 0>0=1 1>0=0");
    assert!(read_with("a b", &ReadOptions { skip: 1, ..default() }).is_err());
    let table = "source,target,kind,year\na,b,test,-1\nb,c,,2";
    assert_eq!(with(table, ReadOptions { weights: Weights::Ignored, ..default() }), "a>b b>c");
    let weights = Weights::Named("year".into());
    assert_eq!(with(table, ReadOptions { weights, ..dropping("Test") }), "b>c=2");
    assert_eq!(with("a: b | c", dropping("order-only")), "a>b");
    for text in ["a b", "source,target\na,b", "{}", "digraph { a -> b [color=red] }"] {
        assert!(read_with(text, &dropping("colour=red")).is_err());
    }
    assert_eq!(with("digraph { a -> b }", dropping("color=red")), "a>b");
    assert_eq!(with("digraph { a -> b; edge [why=x] b -> c }", dropping("why=x")), "a>b");
}
