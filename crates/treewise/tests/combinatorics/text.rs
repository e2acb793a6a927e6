//! Whatever the items are called, a written line reads back as the same arrangement.

use treewise::combinatorics::{Names, Notation, Space, SubsetOrder, Writer};
use treewise::{Control, Random};

use crate::{assert_fails, big, families};

const PIECES: [&str; 16] = [
    "a",
    "b",
    "ab",
    "1",
    " ",
    ",",
    "-",
    "\"",
    "\\",
    "\n",
    "\t",
    "树",
    "\u{202e}",
    "\u{85}",
    "]",
    "a name longer than any block that is copied at once",
];

fn seeded_text(random: &mut Random, most: usize) -> String {
    (0..random.below(most + 1)).map(|_| PIECES[random.below(PIECES.len())]).collect()
}

fn notations() -> Vec<Notation> {
    let separated = [" ", ",", "", "--", ", ", "\t", "1"].map(|s| Notation::Separated(s.into()));
    [&separated[..], &[Notation::Json]].concat()
}

fn assert_reads_back(names: &Names, notation: &Notation, space: &Space) {
    let mut text = Vec::new();
    Writer::new(names, notation).unwrap().list(space.iter(), &mut text, &Control::new()).unwrap();
    let text = String::from_utf8(text).unwrap();
    assert!(!text.contains(['\u{202e}', '\u{85}']));
    assert_eq!(big(text.lines().count()), *space.size());
    let mut single = Writer::new(names, notation).unwrap();
    for (line, arrangement) in text.split_inclusive('\n').zip(space) {
        assert_eq!(single.line(&arrangement), line);
        let words = notation.split(line, names.as_ref()).unwrap();
        assert_eq!(names.indices(&words).unwrap(), arrangement, "{line:?} in {notation:?}");
        if *notation == Notation::Json {
            serde_json::from_str::<Vec<serde_json::Value>>(line).unwrap();
        }
    }
}

#[test]
fn awkward_names_read_back() {
    let mut random = Random::new(6);
    for _ in 0..40 {
        let names = Names::Words((0..4).map(|_| seeded_text(&mut random, 3)).collect());
        for notation in notations() {
            for family in families(4) {
                let space = Space::new(family, names.pool(), &Control::new()).unwrap();
                assert_reads_back(&names, &notation, &space);
            }
        }
    }
}

#[test]
fn long_lists_read_back() {
    let long = |growth: usize| {
        Names::Words((0..7).map(|i| i.to_string().repeat(1 + growth * i)).collect())
    };
    let billion = 1_000_000_000;
    for notation in notations() {
        for growth in [0, 1, 5, 12] {
            assert_reads_back(&long(growth), &notation, &Space::permutations(7).unwrap());
        }
        for order in SubsetOrder::ALL {
            assert_reads_back(&Names::Numbers(13), &notation, &Space::subsets(13, order).unwrap());
        }
        let pairs = Space::combinations(billion, 2).unwrap().reversed().slice(..big(50));
        assert_reads_back(&Names::Numbers(billion), &notation, &pairs);
    }
}

#[test]
fn any_text_is_read_or_refused() {
    let mut random = Random::new(8);
    let (names, mut refused) = (Names::from_list("a,ab,树").unwrap(), 0);
    for _ in 0..5000 {
        let text = seeded_text(&mut random, 8);
        for notation in notations() {
            refused += usize::from(notation.split(&text, names.as_ref()).is_err());
        }
        let cut = &text.as_bytes()[..random.below(text.len() + 1)];
        assert_eq!(Names::from_lines(cut).is_ok(), str::from_utf8(cut).is_ok());
    }
    assert!((1..5000 * notations().len()).contains(&refused));
}

fn spelled(names: &Names) -> Vec<String> {
    let Names::Words(items) = names else { panic!("these are words") };
    items.values().to_vec()
}

#[test]
fn items_as_people_type_and_save_them() {
    assert_eq!(
        spelled(&Names::from_list(r#" a, b c ,"d,e" , """#).unwrap()),
        ["a", "b c", "d,e", ""]
    );
    assert_eq!(Names::from_list("").unwrap().pool().total(), 0);
    assert_fails(Names::from_list("a,b,"), "item 3 is empty");
    assert_fails(Names::from_list("a,\"b"), "item 2 opens a quote");
    assert_fails(Names::from_list("\"a\"b"), "item 1 goes on after");
    let file = "\u{feff}a \r\n\r\nb,c\rd";
    assert_eq!(spelled(&Names::from_lines(file.as_bytes()).unwrap()), ["a", "b,c", "d"]);
}

#[test]
fn numbers_sort_by_value_and_anything_else_as_text() {
    let sorted = |text: &str| {
        spelled(&Names::sorted(&text.split(' ').map(String::from).collect::<Vec<_>>())).join(" ")
    };
    assert_eq!(sorted("10 9 -1 -20 2.5 0 1e3"), "-20 -1 0 2.5 9 10 1e3");
    assert_eq!(sorted("100000000000000000000 99999999999999999999").as_bytes()[0], b'9');
    assert_eq!(sorted("10 9 inf"), "10 9 inf");
}
