//! Known codes, and random ones against slow ways to the same answer.

use treewise::huffman::code::{
    Bits, ByteCode, Code, Codebook, Decimal, Left, Method, Symbol, Tree, parse_weights,
};
use treewise::{Control, Error, Random, UBig};

fn of_text(text: &str) -> Codebook<char> {
    Codebook::of(text.chars(), Method::Textbook).unwrap()
}

fn words_and_wpl(list: &str, method: Method) -> (String, String) {
    let book = Codebook::new(parse_weights(list.as_bytes()).unwrap(), method).unwrap();
    (book.code().words().join(" "), book.wpl().to_string())
}

#[test]
fn texts_get_their_textbook_codes() {
    for (text, words, wpl) in [
        ("abracadabra", "0 110 100 101 111", "23"),
        (
            "this is an example of a huffman tree",
            "111 000 001 1101 0100 0101 10100 0110 0111 10101 10110 10111 1000 1001 11000 11001",
            "135",
        ),
        ("aaaa", "0", "4"),
        ("", "", "0"),
    ] {
        let book = of_text(text);
        assert_eq!(
            (book.code().words().join(" ").as_str(), book.wpl().to_string().as_str()),
            (words, wpl)
        );
    }
    assert_eq!(of_text("哈夫曼树又称最优树").wpl(), &27_u32.into());
    let bits = of_text("abracadabra").encode("abracadabra".chars(), &Control::new()).unwrap();
    assert_eq!((bits.as_bytes(), bits.len()), (&[0b0110_1110, 0b1000_1010, 0b1101_1100][..], 23));
}

#[test]
fn weights_get_their_textbook_codes() {
    for (method, words) in [
        (Method::Textbook, "0001 10 1110 1111 110 01 0000 001"),
        (Method::LowerIndexLeft, "0110 10 1110 1111 110 00 0111 010"),
    ] {
        assert_eq!(words_and_wpl("5,29,7,8,14,23,3,11", method), (words.into(), "271".into()));
    }
}

#[test]
fn weights_are_exact() {
    let textbook = |list| words_and_wpl(list, Method::Textbook);
    assert_eq!(textbook(".1,.7,.8,.8"), (textbook("1,7,8,8").0, "4.8".into()));
    assert_eq!(textbook("4294967297,4294967296,1"), ("0 11 10".into(), "12884901891".into()));
    assert_eq!(textbook("18446744073709551617,18446744073709551616").0, "1 0");
    // Each of these fits 128 bits, but not their sum.
    assert_eq!(textbook("3e38,2e38,2e38,3e38").0, textbook("3,2,2,3").0);
    assert_eq!(textbook("3e-90,2,2e-90,1").0, "001 1 000 01");
}

#[test]
fn the_node_table_is_numbered_from_one() {
    let tree = Tree::new(&[5_u32, 2, 2, 1].map(Decimal::from), Left::Lighter).unwrap();
    let rows =
        tree.nodes.iter().map(|n| format!("{} {} {} {}", n.weight, n.parent, n.left, n.right));
    let expected = ["5 7 0 0", "2 5 0 0", "2 6 0 0", "1 5 0 0", "3 6 4 2", "5 7 3 5", "10 0 1 6"];
    assert_eq!(rows.collect::<Vec<_>>(), expected);
}

#[test]
fn fibonacci_weights_give_words_past_64_bits_that_still_code() {
    let pairs =
        std::iter::successors(Some((UBig::ONE, UBig::ONE)), |(a, b)| Some((b.clone(), a + b)));
    let book = Codebook::new((0..150_u8).zip(pairs.map(|pair| pair.0)), Method::Textbook).unwrap();
    assert_eq!(book.word(&0).unwrap().len(), 149);
    let (message, control) = (book.symbols().repeat(40), Control::new());
    let bits = book.encode(&message, &control).unwrap();
    assert_eq!(bits.to_string(), book.code().words().concat().repeat(40));
    assert_eq!(book.decode(&bits, &control).unwrap(), message);
    let bytes = ByteCode::new(book.code().clone(), book.symbols().to_vec()).unwrap();
    assert_eq!(bytes.encode(&message, &control).unwrap(), bits);
    assert_eq!(bytes.decode(&bits, &control).unwrap(), message);
    assert_eq!(
        serde_json::from_str::<Codebook<u8>>(&serde_json::to_string(&book).unwrap()).unwrap(),
        book
    );
}

/// The rule as textbooks state it, sorting the forest before each merge.
fn words_by_the_book(weights: &[usize]) -> Vec<String> {
    let mut words = vec![String::new(); weights.len()];
    let mut forest: Vec<_> =
        weights.iter().enumerate().map(|(at, &weight)| (weight, at, vec![at])).collect();
    for number in weights.len()..2 * weights.len() - 1 {
        forest.sort();
        let (left, right) = (forest.remove(0), forest.remove(0));
        left.2.iter().for_each(|&leaf| words[leaf].insert(0, '0'));
        right.2.iter().for_each(|&leaf| words[leaf].insert(0, '1'));
        forest.push((left.0 + right.0, number, [left.2, right.2].concat()));
    }
    words
}

/// The least weighted path length over all lengths up to `limit` that fit in `room`.
fn least_wpl(weights: &[usize], limit: usize, room: usize) -> Option<usize> {
    let Some((weight, rest)) = weights.split_first() else { return Some(0) };
    let with = |length: usize| {
        Some(
            weight * length
                + least_wpl(rest, limit, room.checked_sub(1_usize << (limit - length))?)?,
        )
    };
    (1..=limit).filter_map(with).min()
}

#[test]
fn random_codes_follow_the_rule_and_are_optimal() {
    let mut random = Random::new(1);
    for _ in 0..300 {
        let weights: Vec<_> =
            (0..2 + random.below(5)).map(|_| random.below(4) << random.below(4)).collect();
        let build = |method| Codebook::new(weights.iter().copied().enumerate(), method);
        assert_eq!(build(Method::Textbook).unwrap().code().words(), words_by_the_book(&weights));
        let limited =
            (1..5).map(|limit| (Method::Canonical { max_length: Some(limit) }, limit.into()));
        let free =
            [Method::Textbook, Method::LowerIndexLeft, Method::Canonical { max_length: None }];
        for (method, limit) in limited.chain(free.map(|method| (method, 5))) {
            let book = build(method).ok();
            assert!(
                book.iter().flat_map(|book| book.code().words()).all(|word| word.len() <= limit)
            );
            let least = least_wpl(&weights, limit, 1 << limit).map(Decimal::from);
            assert_eq!(book.map(|book| book.wpl().clone()), least, "{weights:?} {method:?}");
        }
    }
}

#[test]
fn a_large_alphabet_comes_back() {
    let (mut random, control) = (Random::new(2), Control::new());
    let message: Vec<_> = (0..100_000)
        .map(|_| {
            (200_000 / (1 + random.below(200_000)) + random.below(2) * random.below(50_000))
                .to_string()
        })
        .collect();
    let book = Codebook::of(message.clone(), Method::Textbook).unwrap();
    let bits = book.encode(&message, &control).unwrap();
    assert_eq!(book.wpl(), &bits.len().into());
    assert!(
        book.decode(&Bits::parse(bits.to_string().as_bytes()).unwrap(), &control).unwrap()
            == message
    );
}

#[test]
fn faults_are_named_with_their_place() {
    let control = Control::new();
    let code = |words: &str| Code::new(words.split(' ').map(Into::into).collect());
    let decode =
        |words, bits: &str| code(words)?.decode(&Bits::parse(bits.as_bytes())?, &control).map(drop);
    let bytes = ByteCode::new(code("0 1").unwrap(), b"ab".into()).unwrap();
    for (result, cause) in [
        (decode("0 10 11", "0101"), "bit 4: the bits end inside a code word, after 1"),
        (decode("0 10", "0110"), "bit 2: no code word starts with 11"),
        (decode("0 01", ""), "the word \"0\" is also the start of another"),
        (decode("01 0", ""), "the word \"0\" is also the start of another"),
        (decode("1 1", ""), "the word \"1\" is also the start of another"),
        (decode("0 ", ""), "is not made of 0s and 1s"),
        (Bits::new(&[0][..], 9).map(drop), "9 bits take 2 bytes"),
        (
            of_text("ab").encode("abc".chars(), &control).map(drop),
            "item 3: the code has no symbol 'c'",
        ),
        (
            code("0").unwrap().encode(&[0, 1], &control).map(drop),
            "item 2: the code has no symbol 1",
        ),
        (
            bytes.encode(&[&[b'a'; 70_001][..], &[0; 99]].concat(), &control).map(drop),
            "byte 70002: the code has no symbol 0x00",
        ),
        (ByteCode::new(code("0 1").unwrap(), b"aa".into()).map(drop), "a byte of its own"),
    ] {
        let message = result.unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
    let bits = bytes.encode(&[b'a'; 100_000], &control).unwrap();
    control.cancel();
    assert!(matches!(bytes.encode(&[b'a'; 100_000], &control), Err(Error::GaveUp(_))));
    assert!(matches!(bytes.decode(&bits, &control), Err(Error::GaveUp(_))));
}

#[test]
fn each_limit_is_refused_as_one() {
    let powers = |count| Vec::from_iter((0..count).map(|shift| Decimal::from(UBig::ONE << shift)));
    let canonical =
        |count, max_length| Code::from_weights(&powers(count), Method::Canonical { max_length });
    assert_eq!(canonical(129, None).unwrap().lengths().max(), Some(128));
    assert_eq!(canonical(300, Some(128)).unwrap().lengths().max(), Some(128));
    let long_word =
        format!(r#"{{"codes": [{{"symbol": "a", "code": "{}"}}]}}"#, "0".repeat(3 << 20));
    for (result, cause) in [
        (canonical(130, None).map(drop), "at most 128 bits"),
        (canonical(300, Some(200)).map(drop), "at most 128 bits"),
        (Code::from_weights(&powers(16_400), Method::Textbook).map(drop), "bits in all"),
        (Codebook::<Symbol>::load(long_word.as_bytes()).map(drop), "inner nodes"),
        (Codebook::new((0_u32..).zip(0_u32..), Method::Textbook).map(drop), "2097152 symbols"),
        (parse_weights(b"a,1\nb,1e400").map(drop), "line 2: the weight"),
        (parse_weights(&[b"1", &[b','; 9 << 20][..], b"2"].concat()).map(drop), "4194304 cells"),
        (
            parse_weights(&[b"1", &[b','; 1 << 20][..], b"2\n"].concat().repeat(9)).map(drop),
            "8388608 cells",
        ),
        (
            Code::from_weights(&vec!["1e-399".parse().unwrap(); 400_000], Method::Textbook)
                .map(drop),
            "399 places",
        ),
        (parse_weights(b"a=1\nb=1e400").map(drop), "line 2: the weight"),
    ] {
        assert!(
            matches!(&result, Err(Error::Limit(message)) if message.contains(cause)),
            "{result:?}"
        );
    }
}
