//! The table reader and the parser of numbers.

#![no_main]

use treewise::table::{self, Numeral, Separator, Table};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Ok(text) = table::text_of(data) else { return };
    for table in [Table::read(&text), Table::bare(&text, Separator::Spaces)] {
        let (mut rows, mut numbers) = (table.rows(), table.numbers(1, "amount"));
        while let Ok(true) = rows.advance() {
            assert!(rows.width() > 0 && !rows.raw().is_empty() && rows.line() > 0);
            if let Ok(number) = numbers.parse(rows.cell(1)) {
                assert!(table::is_number(rows.cell(1)));
                assert_eq!(Numeral::parse(&number.to_string(), "amount").unwrap(), number);
            }
        }
    }
});
