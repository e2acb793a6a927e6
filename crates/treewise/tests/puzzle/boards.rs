use std::collections::{HashMap, HashSet};

use treewise::combinatorics::unrank_small;
use treewise::puzzle::{Board, Puzzle, Size, Unsolvable, batch_lines, decode_batch};
use treewise::{Error, Random};

use crate::oracle::all_solutions;
use crate::{puzzle, random_board, size};

const SPELLINGS: [&str; 25] = [
    "264137058",
    "264137_58",
    "264/137/x58",
    "2 6 4 1 3 7 0 5 8",
    "2,6,4,1,3,7,X,5,8",
    "2 6 4/1 3 7/0 5 8",
    "2/6/4/1/3/7/0/5/8",
    "\r\n2\t6\t4\r\n\r\n1\t3\t7\r\n_\t5\t8\r\n",
    "2;6;4\n1;3;7\n0;5;8\n;;\n",
    "2 6 4; 1 3 7; 0 5 8",
    "[[2, 6, 4],\n [1, 3, 7],\n [0, 5, 8]]",
    "\"2\",\"6\",\"4\"\r\"1\",\"3\",\"7\"\r\"0\",\"5\",\"8\"",
    "# saved by NumPy\n2.0 6.0 4.0\n1e+00 3e+00 7e+00\n0.0 5.0 8.0",
    "02 06 04 01 03 07 00 05 08",
    "Puzzle number 1\n2 6 4\n1 3 7\n0 5 8",
    "8-puzzle, saved 2026/01/02\r\n\r\nleft,middle,right\r\n2,6,4\r\n1,3,7\r\n0,5,8\r\n",
    "```text\n2 6 4\n1 3 7\n0 5 8\n```",
    "２６４/１３７/０５８",
    "Start:\r2 6 4; 1 3 7; 0 5 8",
    "3\n 2 6 4\n 1 3 7\n 0 5 8\n",
    "3 3\n2 6 4 1 3 7 0 5 8",
    "A hard one\n3x3\n264\n137\n058",
    "8\n2\n6\n4\n1\n3\n7\n0\n5\n8",
    "3x3 264137058",
    "Run 3 of 10 on day 4\n264137058",
];

#[test]
fn every_spelling_gives_the_same_board() {
    let expected = Board::new(size("3x3"), vec![2, 6, 4, 1, 3, 7, 0, 5, 8]).unwrap();
    for text in SPELLINGS {
        assert_eq!(Board::parse(text, None).unwrap(), expected, "{text:?}");
    }
}

#[test]
fn the_size_comes_from_the_rows_the_caller_or_the_other_board() {
    let size_of = |start, goal, stated| Puzzle::parse(start, goal, stated).unwrap().start().size();
    assert_eq!(size_of("123/450", None, None), size("2x3"));
    assert_eq!(size_of("123450", None, Some(size("3x2"))), size("3x2"));
    assert_eq!(size_of("123450", Some("12/34/50"), None), size("3x2"));
    assert_eq!(size_of("123/450", Some("012345"), None), size("2x3"));
    assert_eq!(size_of("1230", None, Some(size("1x4"))), size("1x4"));
}

#[test]
fn a_row_or_a_column_is_never_reshaped() {
    let size_of = |start| Puzzle::parse(start, None, None).map(|puzzle| puzzle.start().size());
    assert_eq!(size_of("[[1],[0],[2],[3]]").unwrap(), size("4x1"));
    assert_eq!(size_of("[[1, 0, 2, 3]]").unwrap(), size("1x4"));
    assert_eq!(size_of("[1, 0, 2, 3]").unwrap(), size("2x2"));
    assert_eq!(size_of("4 1\n1\n0\n2\n3").unwrap(), size("4x1"));
    // Width first, as the rows show.
    assert_eq!(size_of("3 2\n1 2 3\n4 0 5").unwrap(), size("2x3"));
    assert_eq!(size_of("3 2\n1 2\n3 4\n0 5").unwrap(), size("3x2"));
    assert_eq!(size_of("3 2\n1 0").unwrap(), size("2x2"));
    assert_eq!(size_of("1x23").unwrap(), size("2x2"));
    for text in ["1/0/2/3", "1\n0\n2\n3"] {
        assert!(size_of(text).unwrap_err().to_string().contains("one column or a square"));
    }
}

#[test]
fn a_goal_may_follow_the_start() {
    let expected = puzzle("264137058", "815736402");
    for text in [
        "2 6 4 1 3 7 0 5 8\n8 1 5 7 3 6 4 0 2\n",
        "2 6 4 1 3 7 0 5 8 8 1 5 7 3 6 4 0 2",
        "2 6 4 1 3 7 0 5 8 / 8 1 5 7 3 6 4 0 2",
        "264137058,815736402",
        "start,goal\r\n264137058,815736402\r\n",
        "264/137/058 815/736/402",
        "2 6 4/1 3 7/0 5 8\t8 1 5/7 3 6/4 0 2",
        "264/137/058 -> 815736402",
        "3\n2 6 4\n1 3 7\n0 5 8\n\n8 1 5\n7 3 6\n4 0 2",
        "[[2,6,4],[1,3,7],[0,5,8]] [[8,1,5],[7,3,6],[4,0,2]]",
    ] {
        assert_eq!(Puzzle::parse(text, None, None).expect(text), expected, "{text:?}");
        assert_eq!(Puzzle::parse(text, Some("815736402"), None).unwrap(), expected);
        assert!(Puzzle::parse(text, Some("123456780"), None).is_err());
        assert!(Board::parse(text, None).is_err());
    }
}

#[test]
fn printed_boards_read_back() {
    let mut random = Random::new(1);
    for shape in ["1x1", "1x4", "4x1", "1x9", "1x12", "12x1", "2x5", "11x10"] {
        let board = random_board(size(shape), &mut random);
        assert_eq!(Board::parse(&board.to_string(), None).unwrap(), board);
        for text in [format!("{board}"), format!("{board:#}")] {
            assert_eq!(Board::parse(&text, Some(board.size())).unwrap(), board);
        }
    }
}

#[test]
fn bad_boards_name_their_fault() {
    let cases = [
        ("113456780", None, "start: row 1, column 2: tile 1 is repeated"),
        ("123456789", None, "start: there is no blank"),
        ("1200", None, "row 2, column 2: the blank is repeated"),
        ("123456780", Some("1230"), "differ in size: 3x3 and 2x2"),
        ("123/450", Some("12/34/50"), "differ in size: 2x3 and 3x2"),
        ("1230", Some("1 2 9 0"), "goal: row 2, column 1: a 2x2 board has tiles up to 3, not 9"),
        ("1 2 3/4 0", None, "row 1 has 3 and row 2 has 2"),
        ("1 2/-3 0", None, "row 2: \"-3\" is not a tile"),
        ("1234567891011121314150", None, "is not a tile"),
        ("#DIV/0! 1 2 0", None, "\"#DIV\" is not a tile"),
        ("1 2.5 3 0", None, "\"2.5\" is not a tile"),
        ("123450", None, "6 cells do not make a square"),
        ("4\n1 2 3\n4 5 6\n7 0 8", None, "the size above it is 4x4, but it has 9 cells"),
        ("3\n1 2 3\n4 5 6\n7 0 7", None, "tile 7 is repeated"),
        ("0,1,2,3\n1,2,0,3", None, "the numbers of a table's columns"),
        (" \n", None, "there are no tiles"),
        ("NaN 5\n1 2\n3 0", None, "row 1: \"NaN\" is not a tile"),
        ("1 2\nand then\n3 0", None, "row 2: \"and\" is not a tile"),
        ("only\ntext", None, "row 1: \"only\" is not a tile"),
    ];
    for (start, goal, cause) in cases {
        let message = Puzzle::parse(start, goal, None).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
    assert!(Board::parse("123/450", Some(size("3x2"))).is_err());
    assert!(Board::parse("1230", Some(size("3x3"))).is_err());
    assert!(["3", "0x4", "3x", "-1x2"].iter().all(|text| text.parse::<Size>().is_err()));
    assert!(matches!("129x2".parse::<Size>(), Err(Error::Limit(_))));
    assert!(matches!(Board::parse(&" ".repeat(5 << 20), None), Err(Error::Limit(_))));
    assert!(matches!(Board::parse(&"1 ".repeat(20_000), None), Err(Error::Limit(_))));
}

#[test]
fn mutated_text_is_refused_or_read_as_a_whole_board() {
    let (mut random, alphabet) =
        (Random::new(2), "0189 ,;/\n\r_x[]-+#UDLR树\0".chars().collect::<Vec<_>>());
    let mut accepted = 0;
    for _ in 0..20_000 {
        let mut text: Vec<char> = SPELLINGS[random.below(SPELLINGS.len())].chars().collect();
        for _ in 0..=random.below(3) {
            let place = random.below(text.len());
            let new = alphabet[random.below(alphabet.len())];
            text.splice(place..place + random.below(2), std::iter::repeat_n(new, random.below(3)));
        }
        let text = String::from_iter(text);
        let _ = puzzle("1230", "1230").replay(&text, |_, _| {});
        if let Ok(board) = Board::parse(&text, None) {
            let mut tiles = board.tiles().to_vec();
            tiles.sort_unstable();
            assert!(tiles.into_iter().eq(0..board.size().cells() as u16), "{text:?}");
            accepted += 1;
        }
    }
    assert!(accepted > 1000);
}

#[test]
fn a_batch_keeps_its_line_numbers_and_survives_a_bad_byte() {
    let text = decode_batch(b"\xef\xbb\xbf1230\r\n\r\n# two more\n,,\n\xff\r1203 # last");
    assert_eq!(
        batch_lines(&text).collect::<Vec<_>>(),
        [(1, "1230"), (5, "\u{fffd}"), (6, "1203 ")]
    );
}

#[test]
fn solvable_means_reachable() {
    let mut random = Random::new(3);
    for shape in ["1x4", "5x1", "2x2", "2x3", "3x2", "2x3"] {
        let goal = random_board(size(shape), &mut random);
        let reachable: HashSet<_> = all_solutions(&goal).into_iter().map(|case| case.0).collect();
        let mut tiles = vec![0; goal.size().cells()];
        for rank in 0..(1..=tiles.len() as u64).product() {
            unrank_small(rank, &mut tiles);
            let start = Board::new(goal.size(), tiles.iter().map(|&tile| tile.into()).collect());
            let puzzle = Puzzle::new(start.unwrap(), goal.clone()).unwrap();
            assert_eq!(puzzle.unsolvable().is_none(), reachable.contains(&puzzle), "{puzzle:?}");
        }
    }
}

#[test]
fn the_proof_gives_its_numbers() {
    let proof = puzzle("213456708", "123456780").unsolvable();
    assert_eq!(proof, Some(Unsolvable::Parity { swaps: 2, blank_distance: 1 }));
    let line = Puzzle::parse("1320", None, Some(size("1x4"))).unwrap();
    assert_eq!(line.unsolvable(), Some(Unsolvable::Order { first: 3, second: 2 }));
}

#[test]
fn scrambles_are_uniform_over_the_solvable_boards() {
    let mut random = Random::new(4);
    for (shape, boards) in [("2x2", 12), ("1x5", 5), ("2x3", 360)] {
        let (goal, mut seen) = (random_board(size(shape), &mut random), HashMap::new());
        for _ in 0..boards * 400 {
            *seen.entry(Puzzle::scramble(goal.clone(), &mut random)).or_insert(0) += 1;
        }
        assert_eq!(seen.len(), boards);
        assert!(
            seen.iter().all(|(puzzle, n)| puzzle.unsolvable().is_none() && (310..490).contains(n))
        );
    }
}

#[test]
fn moves_replay_as_directions_or_tiles() {
    let puzzle = puzzle("123405786", "123456780");
    for moves in ["RD", "r, d\n", "5 6"] {
        let mut slid = Vec::new();
        let replay =
            puzzle.replay(moves, |tile, board| slid.push((tile, board.to_string()))).unwrap();
        assert_eq!((replay.solved, replay.length), (true, 2));
        assert_eq!(slid, [(5, "1 2 3/4 5 0/7 8 6".into()), (6, "1 2 3/4 5 6/7 8 0".into())]);
    }
    assert!(!puzzle.replay("R", |_, _| {}).unwrap().solved);
    let faults = [
        ("RR", "move 2: the blank cannot go right off the board"),
        ("RQ", "move 2: \"Q\" is not one of U, D, L and R"),
        ("5 1", "move 2: tile 1 is not next to the blank"),
    ];
    for (moves, message) in faults {
        assert_eq!(puzzle.replay(moves, |_, _| {}).unwrap_err().to_string(), message);
    }
}
