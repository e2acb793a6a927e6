//! Lists of weights, saved codes and files of bits.

use treewise::huffman::code::{Bits, Codebook, Decimal, Method, Symbol, parse_weights};
use treewise::{Control, Random};

const SAVED: &str = r#"{"version":1,"codes":[{"symbol":"a","weight":0.5,"code":"00"},{"symbol":"\n","weight":2,"code":"01"},{"symbol":"树","weight":"9007199254740993","code":"1"}],"wpl":"9007199254740998"}"#;

fn read(list: &str) -> String {
    match parse_weights(list.as_bytes()) {
        Ok(weighted) => {
            weighted.iter().map(|(symbol, weight)| format!("{symbol}={weight} ")).collect()
        }
        Err(error) => error.to_string(),
    }
}

const NAMED: [&str; 13] = [
    "a=5,b=0.25,树=7",
    "a = 5 ; b: 25% ，树=7e0\n",
    "Letters\r\n\r\na=5\r\nb=.25\r\n树=7\r\n",
    "{\n\"a\": 5,\n\"b\": 0.25, \"\\u6811\": 7}",
    "{'a': 5, 'b': 0.25, '树': 7}",
    "a,5\nb,0.25\n树,7",
    "\u{feff}Export of 2024\n\nSYMBOL;Weight;\n\"a\";5;\n;;\nb;0,25;\n树;7;\n;;\n",
    "id\tcount\tname\n1\t5\ta\n2\t0.25\tb\n3\t7\t树\n",
    "Buchstabe|Anzahl\na|5\nb|0.25\n树|7",
    "      5 a\n   0.25 b\n      7 树\n",
    "a b 树\n5 0.25 7",
    "字符,a,b,树\n权值,5,0.25,7",
    ",a,5\r,b,0.25\r,树,7\r",
];

#[test]
fn weights_are_read_however_they_are_written() {
    for list in NAMED {
        assert_eq!(read(list), "a=5 b=0.25 树=7 ", "{list}");
    }
    for list in ["5,29,7", "5, 29, 7,", "[5, 29, 7]", "5 29\n7", "weight\n5\n\n29\n7\n", "5，29、7"]
    {
        assert_eq!(read(list), "1=5 2=29 3=7 ", "{list}");
    }
    assert_eq!(read("a;1.234,5\nb;1.200"), "a=1234.5 b=1200 ");
    assert_eq!(read("the of and\n5 29 7"), "the=5 of=29 and=7 ");
    assert_eq!(read("| word | count |\n|---|--:|\n| a | 1 |\n| b | 2 |"), "a=1 b=2 ");
    assert_eq!(read("a,1\n ,2"), "a=1  =2 ");
    assert_eq!(read("5,29"), "1=5 2=29 ");
    assert_eq!(read("symbol,weight\n7,1\n8,2"), "7=1 8=2 ");
    assert_eq!(read("a=1, =2,,=3,==4"), "a=1  =2 ,=3 ==4 ");
    assert_eq!(read("a,1\n\" \",2\n\",\",3\n:,4"), "a=1  =2 ,=3 :=4 ");
    assert_eq!(read("a,1\n;,2"), "a=1 ;=2 ");
}

#[test]
fn unclear_weights_are_refused_with_their_line() {
    for (list, cause) in [
        ("a=1\nb=-2", "line 2: the weight \"-2\" is negative"),
        ("a=1,b,c=2", "line 1: \"b\" is not of the form symbol=weight"),
        ("a=0,5", "line 1: \"5\" is not of the form symbol=weight"),
        ("5,x,7", "line 1: the weight \"x\" is not a decimal number"),
        ("5,,7", "line 1: a symbol or its weight is missing"),
        ("ab,5x\nb,2\nc,3", "line 1: the weight \"5x\" is not a decimal number"),
        ("a,1\n\n\nb,2,3", "line 4: expected 2 columns"),
        ("1,5\n2,29", "line 1: two columns of numbers need a header"),
        ("a;1,234\nb;2", "line 1: the weight \"1,234\" is ambiguous"),
        ("a;0,5\nb;1.200", "line 2: the weight \"1.200\" is ambiguous"),
        ("a,1\nb,2\nTotal,3", "line 3: this row looks like a total"),
        ("1e999999999", "more than 400 digits"),
        ("symbol,weight\na,\nb,2", "line 2: a symbol or its weight is missing"),
        (" \n", "there are no weights here"),
        ("nan", "line 1: there are no weights here"),
    ] {
        assert!(read(list).contains(cause), "{list}: {}", read(list));
    }
}

#[test]
fn padding_does_not_count_against_the_limit() {
    let padded = format!("{:100} 5 a\n", "").repeat(100_000);
    assert_eq!(parse_weights(padded.as_bytes()).unwrap().len(), 100_000);
}

#[test]
fn decimals_print_in_their_shortest_form() {
    for (written, printed) in
        [("007.50", "7.5"), ("1.5E3", "1500"), ("12e-4", "0.0012"), ("-0.0", "0"), ("5.", "5")]
    {
        assert_eq!(written.parse::<Decimal>().unwrap().to_string(), printed);
    }
}

#[test]
fn a_code_saved_by_version_1_loads_and_is_saved_the_same() {
    let weighted = parse_weights(r#"a=.5,"\n"=2,树=9007199254740993"#.as_bytes()).unwrap();
    let book = Codebook::new(weighted, Method::Textbook).unwrap();
    assert_eq!(Codebook::<Symbol>::load(SAVED.as_bytes()).unwrap(), book);
    assert_eq!(serde_json::to_string(&book).unwrap(), SAVED);
    let bare = Codebook::<Symbol>::load(br#"{"codes": [{"symbol": 255, "code": "1"}]}"#).unwrap();
    assert_eq!(bare.word(&Symbol::Byte(255)), Some("1"));
}

#[test]
fn a_symbol_may_be_called_code() {
    let saved =
        br#"{"codes": [{"symbol": "code", "code" : "1"}, {"code": "0", "symbol": "\"code\":"}]}"#;
    assert_eq!(Codebook::<Symbol>::load(saved).unwrap().word(&"code".into()), Some("1"));
}

#[test]
fn a_damaged_saved_code_is_refused() {
    for (from, to, cause) in [
        (":1,", ":2,", "has version 2"),
        ("\"01\"", "\"0\"", "no prefix code"),
        ("树", "a", "listed twice"),
        ("0.5", "-1", "is negative"),
        ("\"a\"", "256", "a byte from 0 to 255"),
    ] {
        let message =
            Codebook::<Symbol>::load(SAVED.replace(from, to).as_bytes()).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn mutated_files_are_refused_or_give_a_code_that_works() {
    let (mut random, control, mut accepted) = (Random::new(1), Control::new(), 0);
    for _ in 0..20_000 {
        let samples = [NAMED[random.below(NAMED.len())], SAVED, "0001 1\n0100000001"];
        let mut file = samples[random.below(3)].as_bytes().to_vec();
        for _ in 0..1 + random.below(3) {
            let (at, marks) = (random.below(file.len()), b"01\"',;=: \n-e.%{}[]|\t\xe6");
            drop(file.splice(at..at + random.below(2), [marks[random.below(marks.len())]]));
        }
        let listed =
            parse_weights(&file).and_then(|weighted| Codebook::new(weighted, Method::Textbook));
        for book in [listed, Codebook::<Symbol>::load(&file)].into_iter().flatten() {
            let bits = book.encode(book.symbols(), &control).unwrap();
            assert_eq!(book.decode(&bits, &control).unwrap(), book.symbols());
            accepted += 1;
        }
        if let Ok(bits) = Bits::parse(&file) {
            file.retain(|byte| !byte.is_ascii_whitespace());
            assert_eq!(bits.to_string().as_bytes(), file);
        }
    }
    assert!(accepted > 1000);
}
