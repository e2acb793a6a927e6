//! Lists of items, lines of arrangements, and tables of amounts with their subset sums.

#![no_main]

use treewise::Control;
use treewise::combinatorics::{Equal, Family, Names, Notation, Sheet, Space, SubsetSum, Writer};
use treewise::table::Numeral;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let text = String::from_utf8_lossy(data);
    arrangements(&text, data);
    // The first line is `TOTAL WITHIN COLUMN`.
    if let Some((options, table)) = text.split_once('\n') {
        let _ = sums(&Vec::from_iter(options.splitn(3, ' ')), table);
    }
});

fn arrangements(text: &str, data: &[u8]) {
    let names = Names::from_list(text).or_else(|_| Names::from_lines(data)).ok();
    let object = Notation::Object(vec!["a".into()]);
    let separated = [" ", ""].map(|separator| Notation::Separated(separator.into()));
    for notation in [Notation::Json, object.clone()].into_iter().chain(separated) {
        let _ = notation.split(text, names.as_slice());
    }
    let Some(names) = names else { return };
    let kept = names.clone().settled(Some(Equal::Keep), Family::Product(1)).unwrap();
    assert_eq!(kept.pool().kinds(), names.pool().total());
    let mut writer = Writer::new(&names, &object).unwrap();
    for tuple in Space::product([names.pool().kinds() as u32]).unwrap().slice(..20) {
        let words = object.split(writer.line(&tuple), names.as_ref()).unwrap();
        assert_eq!(names.indices(&words).unwrap(), tuple);
    }
}

fn sums(options: &[&str], table: &str) -> treewise::Result<()> {
    let sheet = Sheet::read(table, options.get(2).copied())?;
    sheet.cells(0);
    let number = |at: usize| Numeral::parse(options.get(at).unwrap_or(&"0"), "number");
    let amounts = &sheet.amounts[..sheet.amounts.len().min(18)];
    let (problem, _) = SubsetSum::of_decimals(amounts, &number(0)?, &number(1)?)?;
    let control = Control::new().max_memory(1 << 22);
    let (mut matches, mut listed) = (problem.matches(), 0u32);
    problem.nearest(&control)?;
    while matches.advance(&control)?.is_some() {
        listed += 1;
        if listed > 5000 {
            return Ok(());
        }
    }
    assert_eq!(problem.count(&control)?, listed.into());
    Ok(())
}
