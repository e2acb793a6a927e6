//! Turns a table from the layout that is quick to build into the one that is quick to search.

use super::index::Index;
use super::run_tasks;
use crate::Control;
use crate::control::Stop;
use crate::simd::{Simd, compiled_for};

/// A task takes one cache line of each class.
const TASK_WORDS: usize = 8;

/// Fills `by_order`, a row of classes for each order, from `by_class`, a row of orders for each class.
pub fn transpose(
    index: &Index,
    by_class: &[u64],
    by_order: &mut [u64],
    simd: Simd,
    control: &Control,
) -> Result<(), Stop> {
    let Index { order_words, class_words, .. } = *index;
    let tasks = by_order.chunks_mut(TASK_WORDS * 64 * class_words).enumerate().collect();
    let fill = |(task, rows): (usize, &mut [u64])| {
        compiled_for(
            simd,
            #[inline(always)]
            || {
                for (column, classes) in by_class.chunks_exact(64 * order_words).enumerate() {
                    for (word, rows) in (task * TASK_WORDS..).zip(rows.chunks_mut(64 * class_words))
                    {
                        let mut square =
                            std::array::from_fn(|class| classes[class * order_words + word]);
                        flip(&mut square);
                        rows[column..]
                            .iter_mut()
                            .step_by(class_words)
                            .zip(square)
                            .for_each(|(to, word)| *to = word);
                    }
                }
            },
        );
        0
    };
    run_tasks(tasks, fill, control).map(drop)
}

/// Mirrors 64 by 64 bits about their diagonal, by swapping ever smaller corners.
#[inline(always)]
fn flip(square: &mut [u64; 64]) {
    #[inline(always)]
    fn swap_corners<const SIDE: usize>(square: &mut [u64; 64]) {
        let low_columns = u64::MAX / ((1 << SIDE) + 1);
        for [upper, lower] in square.as_chunks_mut::<SIDE>().0.as_chunks_mut().0 {
            for (upper, lower) in upper.iter_mut().zip(lower) {
                let difference = (*upper >> SIDE ^ *lower) & low_columns;
                *upper ^= difference << SIDE;
                *lower ^= difference;
            }
        }
    }
    swap_corners::<32>(square);
    swap_corners::<16>(square);
    swap_corners::<8>(square);
    swap_corners::<4>(square);
    swap_corners::<2>(square);
    swap_corners::<1>(square);
}
