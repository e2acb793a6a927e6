//! The implied edges of an acyclic graph, by bit-parallel reachability.
//!
//! An edge can be implied only if its tail has another way out and its head another way in. Such
//! heads are the columns of a reachability matrix, which is worked out one block of columns at a
//! time, and only in the rows that reach the block.

use crate::control::{Meter, Stop};
use crate::graph::huge_pages::zeroed;
use crate::graph::{Edge, Graph, Groups, Node};
use crate::simd::{Simd, compiled_for};
use crate::{Control, Result, parallel};

/// One row of a block: a cache line.
type Row = [u64; WORDS];
const WORDS: usize = 8;
const COLUMNS: u32 = u64::BITS * WORDS as u32;

/// What the rows of all threads together may take.
const MAX_ROW_BYTES: usize = 512 << 20;
/// Below this product of blocks and edges, starting threads takes longer than it saves.
const MIN_PARALLEL_WORK: u64 = 1 << 24;

/// The edges that a longer path implies. Those of `dag` must be sorted by tail, lead to smaller
/// nodes, and not repeat.
pub(super) fn implied_edges(dag: &Graph, control: &Control) -> Result<Vec<Edge>> {
    let mut is_column = vec![false; dag.node_count()];
    for &[from, to] in dag.ends() {
        is_column[to as usize] |=
            dag.neighbors(from).len() > 1 && dag.in_degrees()[to as usize] > 1;
    }
    let (mut columns, mut count) = (vec![0; dag.node_count()], 0);
    for (column, &wanted) in columns.iter_mut().zip(&is_column) {
        *column = count;
        count += u32::from(wanted);
    }
    let head = |edge: Edge| dag.ends()[edge as usize][1] as usize;
    let edges = (0..dag.edge_count() as Edge).filter(|&edge| is_column[head(edge)]);
    let labels = Vec::from_iter(edges.clone().map(|edge| columns[head(edge)] / COLUMNS));
    let blocks = Groups::by_label(edges, &labels);

    let workers = match blocks.len() as u64 * dag.edge_count() as u64 {
        0 => return Ok(Vec::new()),
        1..MIN_PARALLEL_WORK => 1,
        _ => (MAX_ROW_BYTES / size_of::<Row>() / dag.node_count()).clamp(1, parallel::threads()),
    };
    let work = |worker: usize| -> Result<Vec<Edge>, Stop> {
        let mut words = zeroed::<u64>((dag.node_count() + 1) * WORDS);
        let skipped = words.as_ptr().addr().wrapping_neg() % size_of::<Row>() / size_of::<u64>();
        let mut sweep = Sweep {
            dag,
            columns: &columns,
            rows: words[skipped..].as_chunks_mut().0,
            waiting: vec![0; dag.node_count().div_ceil(64)],
            implied: Vec::new(),
            meter: control.meter(),
        };
        for block in (worker..blocks.len()).step_by(workers) {
            if worker == 0 {
                control.report("reducing", block as u64, Some(blocks.len() as u64));
            }
            compiled_for(
                Simd::active(),
                #[inline(always)]
                || sweep.run(&blocks[block]),
            )?;
        }
        Ok(sweep.implied)
    };
    let found = if workers == 1 { vec![work(0)] } else { parallel::map(0..workers, work) };
    Ok(found.into_iter().collect::<Result<Vec<_>, Stop>>()?.concat())
}

struct Sweep<'a> {
    dag: &'a Graph,
    columns: &'a [u32],
    /// The columns that each node reaches over two edges or more. All zeros between blocks.
    rows: &'a mut [Row],
    /// A bit for each node that reaches the block and is not visited yet.
    waiting: Vec<u64>,
    implied: Vec<Edge>,
    meter: Meter<'a>,
}

impl Sweep<'_> {
    /// Judges the `edges` into one block, visiting each node after all that it reaches.
    #[inline(always)]
    fn run(&mut self, edges: &[Edge]) -> Result<(), Stop> {
        let Self { dag, columns, rows, waiting, implied, meter } = self;
        let (ends, transposed) = (dag.ends(), dag.transposed());
        let tail = |edge: Edge| ends[edge as usize][0];
        edges.iter().for_each(|&edge| set_bit(waiting, tail(edge)));
        let (first, last) = (tail(edges[0]), tail(edges[edges.len() - 1]));
        let mut edges = edges.iter().copied().peekable();
        for word in first / 64..=last / 64 {
            while let bits @ 1.. = waiting[word as usize] {
                meter.tick()?;
                waiting[word as usize] &= bits - 1;
                let node = word * 64 + bits.trailing_zeros();
                let mut row = std::mem::take(&mut rows[node as usize]);
                while let Some(edge) = edges.next_if(|&edge| tail(edge) == node) {
                    let column = columns[ends[edge as usize][1] as usize] % COLUMNS;
                    if row[column as usize / 64] >> (column % 64) & 1 == 1 {
                        implied.push(edge);
                    }
                    set_bit(&mut row, column);
                }
                for &from in transposed.neighbors(node).iter().take_while(|&&from| from <= last) {
                    rows[from as usize].iter_mut().zip(row).for_each(|(word, more)| *word |= more);
                    set_bit(waiting, from);
                }
            }
        }
        Ok(())
    }
}

#[inline(always)]
fn set_bit(words: &mut [u64], bit: Node) {
    words[bit as usize / 64] |= 1 << (bit % 64);
}
