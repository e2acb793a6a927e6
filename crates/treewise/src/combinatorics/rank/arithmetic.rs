//! Long products, multiplied in balanced pairs so that they cost less than quadratic time.

use std::iter::{repeat_n, successors};

use crate::{Control, Result, UBig, parallel};

/// Numbers of about this many words are worth threads and a progress report.
const LARGE: usize = 1 << 13;

/// `make` of each of `0..count`: one level of a tree over numbers of `words` words in all.
pub fn level<T: Send>(
    count: usize,
    words: usize,
    control: &Control,
    make: impl Fn(usize) -> T + Sync,
) -> Result<Vec<T>> {
    let checked = |index| control.check().map(|()| make(index));
    if words < LARGE {
        control.check()?;
        return Ok((0..count).map(&make).collect());
    }
    control.report("big-number arithmetic, words a piece", (words / count) as u64, None);
    Ok(parallel::map(0..count, checked).into_iter().collect::<Result<_, _>>()?)
}

/// Joins neighbours. An odd one out is kept as it is.
pub fn pair_up<T: Clone + Send + Sync>(
    parts: &[T],
    words: usize,
    control: &Control,
    join: impl Fn(&T, &T) -> T + Sync,
) -> Result<Vec<T>> {
    level(parts.len().div_ceil(2), words, control, |pair| match &parts[2 * pair..] {
        [first, second, ..] => join(first, second),
        last => last[0].clone(),
    })
}

/// Joins neighbours until at most one part is left.
pub fn join_all<T: Clone + Send + Sync>(
    mut parts: Vec<T>,
    words: usize,
    control: &Control,
    join: impl Fn(&T, &T) -> T + Sync,
) -> Result<Option<T>> {
    while parts.len() > 1 {
        parts = pair_up(&parts, words, control, &join)?;
    }
    Ok(parts.pop())
}

/// Multiplies runs of `factors` while they fit a word. Gives at least one run, each as the number of
/// factors up to its end and its product.
pub fn word_runs(factors: impl IntoIterator<Item = u32>) -> Vec<(usize, u64)> {
    let (mut runs, mut end, mut run) = (Vec::new(), 0, 1u64);
    for factor in factors {
        run = run.checked_mul(factor.into()).unwrap_or_else(|| {
            runs.push((end, run));
            factor.into()
        });
        end += 1;
    }
    runs.push((end, run));
    runs
}

fn product(factors: impl IntoIterator<Item = u32>, control: &Control) -> Result<UBig> {
    let parts: Vec<UBig> = word_runs(factors).into_iter().map(|(_, run)| run.into()).collect();
    let words = parts.len();
    Ok(join_all(parts, words, control, |a, b| a * b)?.unwrap_or(UBig::ONE))
}

/// The ways to choose `k` of `n`.
pub fn binomial(n: u32, k: u32, control: &Control) -> Result<UBig> {
    if k > n {
        return Ok(UBig::ZERO);
    }
    let k = k.min(n - k);
    if k > 256 && k > n / 64 {
        return multinomial([k, n - k].into_iter(), control);
    } else if k > 256 {
        return Ok(product((0..k).map(|i| n - i), control)? / product(1..=k, control)?);
    }
    // Every partial result is a binomial too, so each division is exact.
    let (mut ways, mut above, mut below) = (UBig::ONE, 1u64, 1u64);
    for i in 0..k {
        if above.checked_mul((n - i).into()).is_none() {
            ways = ways * above / below;
            (above, below) = (1, 1);
        }
        above *= u64::from(n - i);
        below *= u64::from(i + 1);
    }
    Ok(if ways.is_one() { (above / below).into() } else { ways * above / below })
}

/// The orders of items that have these `counts` of copies. Built from its prime factors, by Legendre's
/// formula, so that no number along the way is larger than the result.
pub fn multinomial(counts: impl Iterator<Item = u32>, control: &Control) -> Result<UBig> {
    let mut counts: Vec<u32> = counts.collect();
    counts.sort_unstable_by(|a, b| b.cmp(a));
    let total: u32 = counts.iter().sum();
    let factors = primes_up_to(total).into_iter().flat_map(|prime| {
        let in_factorial = |n: &u32| {
            successors(Some(n / prime), |&part| (part >= prime).then(|| part / prime)).sum::<u32>()
        };
        let below: u32 = counts.iter().take_while(|&&n| n >= prime).map(in_factorial).sum();
        repeat_n(prime, (in_factorial(&total) - below) as usize)
    });
    product(factors, control)
}

fn primes_up_to(n: u32) -> Vec<u32> {
    let mut composite = vec![false; n as usize + 1];
    for factor in 2..=n.isqrt() as usize {
        if !composite[factor] {
            composite[factor * factor..].iter_mut().step_by(factor).for_each(|mark| *mark = true);
        }
    }
    (2..=n).filter(|&number| !composite[number as usize]).collect()
}
