use treewise::cover::{Format, Problem, ReadOptions, TextProblem, read_batch};

fn read(text: &str) -> treewise::Result<TextProblem> {
    Problem::parse(text.as_bytes(), ReadOptions::default())
}

/// Each option's items, by their numbers.
fn rows(problem: &TextProblem) -> Vec<Vec<u32>> {
    let row = |option| problem.matrix().option(option).map(|(item, _)| item).collect();
    (0..problem.option_count()).map(row).collect()
}

#[test]
fn dlx_text_has_comments_colours_and_options_that_are_never_chosen() {
    let text = "\u{feff}| a comment\r\n\r\n p\tq |x  long-name\r\nx:0\r\n | more\r\nx:: p\r\nq x::\r\nq x:red long-name";
    let problem = read(text).unwrap();
    assert_eq!((problem.primary_count(), problem.items().len()), (2, 4));
    assert_eq!(problem.option_text(3), "q x:red long-name");
    assert!(problem.search().solutions().eq([[1, 2]]));
    assert_eq!(rows(&read("0 1 2 |\n0 1\n2\n1 0\n").unwrap()), [vec![0, 1], vec![2], vec![1, 0]]);
    assert_eq!(read("a b\n").unwrap().option_count(), 0);
}

#[test]
fn a_matrix_is_the_same_however_it_is_written() {
    let texts = [
        "1 0 1\n0 1 0\n1 1 0\n",
        "101\r\n010\r\n\r\n110",
        "1,0,1\n0,1,0\n1,1,0\n",
        "1;0;1;\n0;1;0;\n;;;\n1;1;0;\n",
        "# saved\n1.0e+00 0.0e+00 1.0e+00\n0 1 0\n# note\n1 1 0\n",
        "Shifts, week 2\n\n1 0 1\n0 1 0\n1 1 0\n",
        "a,b,c\nTRUE,FALSE,TRUE\nfalse,true,false\nTrue,True,False\n",
        ",0,1,2\n0,1,0,1\n1,0,1,0\n2,1,1,0\n",
        "0,1,2\n1,0,1\n0,1,0\n1,1,0\n",
        "Roster,,,\nname,a,b,c\nAda,1,,1\nBo,,1,\nCy,1,1,\n",
        "\"V1\" \"V2\" \"V3\"\n\"1\" 1 0 1\n\"2\" 0 1 0\n\"3\" 1 1 0\n",
        "Ada\t1\t0\t1\nBo\t0\t1\t0\nCy\t1\t1\t0\n",
        "|    | a | b | c |\n|---:|---|---|---|\n| 0 | 1 | 0 | 1 |\n| 1 | 0 | 1 | 0 |\n| 2 | 1 | 1 | 0 |\n",
        "a b c\n101\n010\n110\n",
        "[[1, 0, 1], [0, 1, 0],\n [1, 1, 0]]",
        "[[1,0,1],[0,1,0],[1,1,0]]",
    ];
    for text in texts {
        let problem = read(text).unwrap_or_else(|error| panic!("{text:?}: {error}"));
        assert_eq!(problem.items().len(), 3, "{text:?}");
        assert_eq!(rows(&problem), [vec![0, 2], vec![1], vec![0, 1]], "{text:?}");
    }
    assert_eq!(read(texts[9]).unwrap().option_text(0), "Ada: a c");

    assert_eq!(rows(&read("a,b\n1,0\n0,1\n").unwrap()), [[0], [1]]);
    assert_eq!(rows(&read("1,1,1\n").unwrap()), [[0, 1, 2]]);
    let options = ReadOptions { secondary: 1, ..ReadOptions::default() };
    assert_eq!(
        Problem::parse(texts[0].as_bytes(), options).unwrap().search().solutions().count(),
        2
    );
}

#[test]
fn text_that_is_both_needs_its_format() {
    let text = "1 0\n0 1\n";
    assert!(read(text).unwrap_err().to_string().contains("could be a row of a matrix"));
    for (format, options) in [(Format::Dlx, 1), (Format::Matrix, 2)] {
        let read = ReadOptions { format: Some(format), secondary: 0 };
        assert_eq!(Problem::parse(text.as_bytes(), read).unwrap().option_count(), options);
    }
}

#[test]
fn malformed_text_is_refused_at_its_line() {
    for (text, message) in [
        ("| only this\n", "there is no line of items"),
        ("\na b a\n", "line 2: item \"a\" is given twice"),
        ("a | b | c\n", "line 1: the line of items has | twice"),
        ("a|b\n", "line 1: the item name \"a|b\" holds : or |"),
        ("2:3|a b\n", "line 1: \"2:3|a\" gives an item a multiplicity"),
        ("a b\na\n\nb c\n", "line 4: \"c\" is not among the items of line 1"),
        ("0 1 2\n0 1\n2 3\n", "line 3: \"3\" is not among"),
        ("a b\na b a\n", "line 2: item \"a\" is in the option twice"),
        ("a | x\na:1\n", "line 2: primary item \"a\" has a colour"),
        ("a | x\na x:\n", "line 2: \"x:\" is neither ITEM nor ITEM:COLOUR"),
        ("1 0 1\n0 1 0\n0 1\n", "line 3: this row has 2 columns, not 3"),
        ("1 1\n0 1 0\n0 1 1\n", "line 2: this row has 3 columns, not 2"),
        ("1 0 1\n0 2 0\n", "line 2: \"2\" is neither 0 nor 1"),
        ("1 l 1\n0 1 0\n", "line 1: \"l\" is neither 0 nor 1"),
        ("Roster\n\n1,l,O\n0,1,0\n", "line 3: this is neither a row of 0 and 1 nor a header"),
        ("l 0 1\n0 1 0\n0 1 1\n", "line 2: this row starts with 0 or 1"),
        (",0,1\n0,1,0\n1,0,1\n", "line 2: "),
        ("1,0,1\n0,,1\n", "line 2: \"\" is neither 0 nor 1"),
        ("a,b,c\n1,0,1\n0,1\n", "line 3: a cell is empty"),
        ("[[1,0],[2,0]]\n\n", "row 2 is not 2 columns of 0 and 1"),
    ] {
        let error = read(text).map(|problem| rows(&problem)).expect_err(text).to_string();
        assert!(error.starts_with(message), "{text:?}: {error}");
    }
}

#[test]
fn a_batch_is_a_list_of_options_on_each_line() {
    let batch = read_batch(b"# clues\n1 3\r\n\n[2,1]\n[]\n", 3).unwrap();
    assert_eq!(batch, [vec![0, 2], vec![1, 0], vec![]]);
    assert!(
        read_batch(b"1\n0\n", 3).unwrap_err().to_string().starts_with("line 2: there is no option")
    );
}
