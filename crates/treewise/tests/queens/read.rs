use treewise::Random;
use treewise::queens::{Board, Square, read_placements};

use crate::mutated;

const GRIDS: [&str; 11] = [
    ".Q..\n....\nx...\n..Q.\n",
    "\u{feff}My board\r\n\r\n . q . .\r\n . . . .\r\n X . . .\r\n . . q .",
    "# from the 2nd lesson\n_Q__\r____\r#___\r__Q_",
    "4\n.Q..\n....\n*...\n..Q.\n",
    "4-queens\n4 4\n0100\n0000\n*000\n0010\n",
    ",Q,,\n,,,\nx,,,\n,,Q,\n",
    "4 queens;;;\n;;;\n;Q;;\n.;;;\n\"x\";;;\n;;Q;\n;;;\n",
    "\tQ\t\t\n\t\t\t\nx\t\t\t\n\t\tQ\t\n",
    "\t.Q..\n\t....\n\tx...\n\t..Q.\n",
    "| |Q| | |\n| | | | |\n|x| | | |\n| | |Q| |\n",
    "[[0, 1, 0, 0],\n [0, 0, 0, 0],\n [x, 0, 0, 0],\n [0, 0, 1, 0]]",
];

const LISTS: [&str; 19] = [
    "2 4 1 3\n",
    "Solution 1:\n2, 4, 1, 3",
    "[2,4,1,3]",
    "2413",
    "4\n2 4 1 3",
    "4\n0100\n0001\n1000\n0010",
    "4x4\n2\n4\n1\n3",
    "2.0,4.0,1.0,3.0",
    "column\n2.0\n4.0\n1.00\n3.0",
    "2,0;4,0;1,0;3,0",
    "[2. 4. 1. 3.]",
    "2.000000000000000000e+00 4E+00 1e0 0.3e1",
    "```csv\n2,4,1,3\n```",
    "0.0,1.0,0.0,0.0\n0.0,0.0,0.0,1.0\n1.0,0.0,0.0,0.0\n0.0,0.0,1.0,0.0",
    "[[0. 1. 0. 0.]\n [0. 0. 0. 1.]\n [1. 0. 0. 0.]\n [0. 0. 1. 0.]]",
    "0,1,0,0,\n0,0,0,1,\n1,0,0,0,\n0,0,1,0,",
    "column\r\n2\r\n4\r\n\r\n1\r\n3\r\n",
    "{\"columns\": [2, 4, 1, 3]}",
    "0 1 0 0\n0 0 0 1\n1 0 0 0\n0 0 1 0",
];

fn placements(text: &[u8]) -> treewise::Result<Vec<Board>> {
    let mut boards = Vec::new();
    read_placements(text, |board| {
        boards.push(board);
        Ok(())
    })?;
    Ok(boards)
}

#[test]
fn every_spelling_gives_the_same_board() {
    let expected = Board { blocked: vec![Square::new(3, 1)], ..Board::from_columns(&[2, 0, 0, 3]) };
    for text in GRIDS {
        assert_eq!(Board::parse(text.as_bytes()).expect(text), expected, "{text}");
    }
    for text in LISTS {
        assert_eq!(placements(text.as_bytes()).expect(text), [Board::from_columns(&[2, 4, 1, 3])]);
    }
    assert_eq!(placements(b"2 4 1 3\n\n3 1 4 2").unwrap().len(), 2);
    assert_eq!(placements(b"1\n").unwrap(), [Board::from_columns(&[1])]);
    assert_eq!(Board::parse(b"1.\n..").unwrap(), Board::from_columns(&[1, 0]));
    assert_eq!(Board::parse(b"0.0 0.0 2.0").unwrap(), Board::from_columns(&[0, 0, 2]));
    assert_eq!(Board::parse(b",\n,").unwrap(), Board::new(2));
}

#[test]
fn faults_are_named_with_their_line() {
    for (text, cause) in [
        ("", "no board"),
        ("only a title", "no board"),
        ("..\n.?", "line 2: \"?\" is not a square"),
        ("..\r.?", "line 2: \"?\" is not a square"),
        ("...\n..\n...", "line 2: 2 squares, but line 1 has 3"),
        ("5\n2 4 1 3", "line 1: the size is 5, but the board has 4 rows"),
        ("...\n...", "2 high and 3 wide"),
        ("..\n..\n..", "3 high and 2 wide"),
        ("2 4 1 3\n2 4 -1 3", "line 2: \"-1\" is not a column"),
        ("n/a 4 1 3\n3 1 4 2", "line 1: \"n/a\" is not a column"),
        ("2 4.5 1 3", "line 1: \"4.5\" is not a column"),
        ("2 4 1.000 3", "line 1: \"1.000\" is not a column"),
        ("2 4294967297 1 3", "line 1: \"4294967297\" is not a column"),
        ("n/a 4.0 1.0 3.0\n3 1 4 2", "line 1: \"n/a\" is not a column"),
        ("2 ; ;1", "line 1: a cell is empty"),
        ("2,,1", "line 1: a cell is empty"),
        ("2 4 1 5", "line 1: square 4:5 is off the board"),
        ("1 3 0 2", "columns count from 1"),
        ("{\"count\": 4}", "missing field"),
        (&".".repeat(5000), "at most 4096"),
    ] {
        let message = placements(text.as_bytes()).expect_err(text).to_string();
        assert!(message.contains(cause), "{text}: {message}");
    }
    assert!(Board::parse(b"2 0 0 0\n3 0 0 0").unwrap_err().to_string().contains("more than one"));
}

#[test]
fn damaged_files_give_a_valid_board_or_an_error() {
    let mut random = Random::new(1);
    for text in GRIDS.iter().chain(&LISTS).cycle().take(20_000) {
        let bytes = mutated(text.as_bytes(), &mut random);
        for board in placements(&bytes).into_iter().flatten().chain(Board::parse(&bytes)) {
            board.check().unwrap();
        }
    }
}
