//! Lists and ranks.

use treewise::UBig;
use treewise::combinatorics::{Family, Names, Notation, Space, SubsetSum};
use treewise::picture::Explanation;
use treewise::table::Numeral;

use crate::form::{At, Facts, Form, Result};

pub fn explain(family: &str, verb: &str, form: &Form, facts: &mut Facts) -> Result<Explanation> {
    let control = &form.control();
    let list = form.text("items");
    let names = Names::from_list(list).at("items")?;
    let family = match family {
        "subsets" => Family::Subsets(form.parsed("order")?.unwrap_or_default()),
        "combinations" => Family::Combinations(form.required_number("k")?),
        _ => Family::Permutations(form.number("k")?.unwrap_or(names.pool().total())),
    };
    let space = Space::new(family, names.pool(), control).at("items")?;
    let all = Space::permutations(names.pool()).at("items")?.iter().next().unwrap_or_default();
    facts.names.extend(all.iter().map(|&item| names.name(item).into_owned()));
    match verb {
        "list" => Ok(space.explain_list(&names, control)?),
        "unrank" => {
            space.explain_unrank(&form.required_number::<UBig>("rank")?, &names, control).at("rank")
        }
        "rank" => {
            let notation = Notation::Separated(" ".into());
            let words = notation
                .split(form.text("arrangement"), std::slice::from_ref(&names))
                .at("arrangement")?;
            let arrangement = names.indices(&words).at("arrangement")?;
            space
                .check(&arrangement, |item| format!("{:?}", names.name(item)))
                .at("arrangement")?;
            facts.arrangement = words;
            space.explain_rank(&arrangement, &names, control).at("arrangement")
        }
        _ => Err(form.unknown_verb()),
    }
}

pub fn subset_sum(form: &Form, facts: &mut Facts) -> Result<Explanation> {
    let words = form.text("amounts").split_whitespace().map(|word| word.trim_end_matches(','));
    facts.names.extend(words.map(String::from));
    let amounts = facts.names.iter().map(|word| Numeral::parse(word, "amount"));
    let amounts = amounts.collect::<treewise::Result<Vec<_>>>().at("amounts")?;
    let total = Numeral::parse(form.text("sum").trim(), "total").at("sum")?;
    let within = Numeral::parse(form.given("within").unwrap_or("0"), "distance").at("within")?;
    let (problem, scale) = SubsetSum::of_decimals(&amounts, &total, &within).at("amounts")?;
    Ok(problem.explain(scale.0, &form.control())?)
}
