//! POSIX `tsort`, in the order of GNU's.

use std::fs::File;
use std::io::Read;
use std::ops::Range;

use super::huge_pages::{huge_with_capacity, reserve};
use super::interner::{BATCH, ByteNames, Interner};
use super::order::kahn;
use super::read::check_size;
use super::words::for_each_word;
use super::{DepthFirst, Direction, EdgeKind, Event, Graph, Groups, Node, strong_components};
use crate::{Control, Error, Result, Unobserved};

/// Input is read in pieces that stay in the cache.
const PIECE: usize = 1 << 15;
/// Past this, the rest of a stream is read before any of it is numbered, so that an endless one
/// is soon refused.
const STREAMED: u64 = 1 << 24;
/// So much can be read in well under a second.
const MAX_STREAM_BYTES: u64 = 1 << 28;
/// How many names the loops may list together, beyond one loop for each tangle.
const LOOP_NAMES: usize = 100_000;

/// The answer of [`tsort`].
#[derive(Clone, Debug)]
pub struct Sorted {
    names: ByteNames,
    order: Vec<Node>,
    loops: Groups,
}

impl Sorted {
    /// Every name once. Only pairs that lie on a loop can be out of order.
    pub fn order(&self) -> impl ExactSizeIterator<Item = &[u8]> {
        self.names.of(&self.order)
    }

    /// Loops of the input, each along its pairs: one for each pair that had to be ignored, as far
    /// as 100,000 names go, and at least one for each strong component that has any.
    pub fn loops(&self) -> impl ExactSizeIterator<Item = impl Iterator<Item = &[u8]>> {
        self.loops.iter().map(|nodes| self.names.of(nodes))
    }
}

/// Orders pairs of names, separated by spaces, tabs and line feeds. `a a` only declares a name.
///
/// Without loops the order is that of GNU tsort: first the names that nothing precedes, sorted by
/// their bytes, and then first in, first out, taking the newest pair of a name first.
/// O(bytes), besides that sort. The input may have 256 MiB.
///
/// ```
/// let sorted = treewise::graph::tsort(&b"b c a c"[..], &treewise::Control::new())?;
/// assert!(sorted.order().eq([b"a", b"b", b"c"]));
/// # Ok::<(), treewise::Error>(())
/// ```
///
/// # Errors
/// If the number of names is odd, the input is too large or cannot be read, or time runs out.
#[doc(alias = "topological sort")]
pub fn tsort(input: impl Read, control: &Control) -> Result<Sorted> {
    sort(read_pairs(input, STREAMED, control)?, control)
}

/// As [`tsort`]. A regular file shows its size at once, so it may have
/// [`MAX_INPUT_BYTES`](super::MAX_INPUT_BYTES), and its text is never held whole.
///
/// # Errors
/// As [`tsort`].
pub fn tsort_file(file: File, control: &Control) -> Result<Sorted> {
    let size = file.metadata().map_or(0, |found| if found.is_file() { found.len() } else { 0 });
    check_size(size)?;
    sort(read_pairs(file, if size > 0 { u64::MAX } else { STREAMED }, control)?, control)
}

fn sort((names, mut ends): (ByteNames, Vec<[Node; 2]>), control: &Control) -> Result<Sorted> {
    ends.reverse();
    let graph = Graph::new(Direction::Directed, names.len(), ends)?;
    let sort = |graph: &Graph| kahn(graph, |first| sort_by_name(first, &names), &mut Unobserved);
    let mut order = sort(&graph).members;
    let mut loops = Groups { members: Vec::new(), ends: Vec::new() };
    if order.len() < names.len() {
        control.check()?;
        order = sort(&without_loops(&graph, &mut loops)).members;
    }
    Ok(Sorted { names, order, loops })
}

fn sort_by_name(nodes: &mut [Node], names: &ByteNames) {
    let mut named: Vec<_> = nodes.iter().map(|&node| (names.get(node), node)).collect();
    named.sort_unstable();
    nodes.iter_mut().zip(named).for_each(|(place, (_, node))| *place = node);
}

/// Numbers the first `streamed` bytes as they come, and the others once all are there.
fn read_pairs(
    mut input: impl Read,
    streamed: u64,
    control: &Control,
) -> Result<(ByteNames, Vec<[Node; 2]>)> {
    // Room that is never written costs nothing, and growing costs fresh pages.
    let mut pairs =
        Pairs { interner: Interner::new(), ends: huge_with_capacity(PIECE), single: None };
    let (mut text, mut total) = (Vec::with_capacity(2 * PIECE), 0);
    loop {
        control.check()?;
        control.report("reading", total, None);
        let unfinished = text.len();
        let piece = if total < streamed { PIECE } else { STREAMED as usize };
        let fresh = input.by_ref().take(piece as u64).read_to_end(&mut text)?;
        total += fresh as u64;
        check_size(total)?;
        if total > streamed.max(MAX_STREAM_BYTES) {
            return Err(Error::Limit("larger than the limit of 256 MiB for a stream".into()));
        }
        if fresh < piece {
            break;
        }
        if total == streamed {
            reserve(&mut text, (MAX_STREAM_BYTES + STREAMED) as usize);
        }
        let last = || memchr::memrchr3(b' ', b'\t', b'\n', &text[unfinished..]);
        if let Some(last) = (total < streamed).then(last).flatten() {
            pairs.add(&text[..unfinished + last], control)?;
            text.drain(..unfinished + last);
        }
    }
    pairs.add(&text, control)?;
    if pairs.single.is_some() {
        return Err(crate::InputKind::Malformed.because("input contains an odd number of tokens"));
    }
    Ok((pairs.interner.into_names(), pairs.ends))
}

struct Pairs {
    interner: Interner,
    ends: Vec<[Node; 2]>,
    /// A name that waits for its partner.
    single: Option<Node>,
}

impl Pairs {
    fn add(&mut self, text: &[u8], control: &Control) -> Result<()> {
        let is_separator = |byte| (byte == b' ') | (byte == b'\t') | (byte == b'\n');
        let (mut words, mut count) = ([const { 0..0 }; BATCH], 0);
        for_each_word(text, is_separator, |word| {
            words[count] = word;
            count = (count + 1) % BATCH;
            if count > 0 {
                return Ok(());
            }
            self.add_words(text, &words);
            Ok::<_, Error>(control.check()?)
        })?;
        self.add_words(text, &words[..count]);
        Ok(())
    }

    fn add_words(&mut self, text: &[u8], words: &[Range<usize>]) {
        let mut nodes = &self.interner.numbers(text, words)[..words.len()];
        reserve(&mut self.ends, BATCH);
        if let (Some(from), [to, rest @ ..]) = (self.single, nodes) {
            self.ends.extend((from != *to).then_some([from, *to]));
            (self.single, nodes) = (None, rest);
        }
        let (pairs, single) = nodes.as_chunks();
        self.ends.extend(pairs.iter().filter(|[from, to]| from != to));
        self.single = self.single.or(single.first().copied());
    }
}

/// `graph` without the back edges of a depth-first search. The loops they close go to `loops`.
fn without_loops(graph: &Graph, loops: &mut Groups) -> Graph {
    let components = strong_components(graph);
    let labels = components.labels(graph.node_count());
    let mut reported = vec![false; components.len()];
    let mut kept = vec![true; graph.edge_count()];
    let mut listed = foldhash::HashSet::default();
    let (mut depths, mut allowance) = (vec![0; graph.node_count()], LOOP_NAMES);
    let mut search = DepthFirst::everywhere(graph);
    while let Some(event) = search.next() {
        match event {
            Event::Discover { node } => depths[node as usize] = search.stack().len() - 1,
            Event::Edge { edge, from, to, kind: EdgeKind::Back } => {
                kept[edge as usize] = false;
                let members = &search.stack()[depths[to as usize]..];
                let first = !std::mem::replace(&mut reported[labels[to as usize] as usize], true);
                if (first || members.len() <= allowance) && listed.insert([from, to]) {
                    allowance -= if first { 0 } else { members.len() };
                    loops.members.extend(members);
                    loops.ends.push(loops.members.len() as u32);
                }
            }
            _ => {}
        }
    }
    let ends = graph.ends().iter().zip(kept).filter_map(|(&ends, kept)| kept.then_some(ends));
    Graph::build(Direction::Directed, graph.node_count(), ends.collect())
}
