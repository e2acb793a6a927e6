//! The binary heap of Dijkstra's algorithm: nodes by distance, then by number.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{Node, Units};

pub(super) enum Heap {
    /// Both in one word, which compares without a branch.
    Packed(BinaryHeap<Reverse<u64>>),
    Wide(BinaryHeap<Reverse<(Units, Node)>>),
}

const NODE_BITS: u32 = super::MAX_NODES.ilog2();

impl Heap {
    /// For distances up to `farthest`.
    pub fn new(farthest: Units, capacity: usize) -> Self {
        match farthest >> (u64::BITS - NODE_BITS) {
            0 => Self::Packed(BinaryHeap::with_capacity(capacity)),
            _ => Self::Wide(BinaryHeap::with_capacity(capacity)),
        }
    }

    #[inline]
    pub fn push(&mut self, distance: Units, node: Node) {
        match self {
            Self::Packed(heap) => {
                heap.push(Reverse((distance as u64) << NODE_BITS | u64::from(node)))
            }
            Self::Wide(heap) => heap.push(Reverse((distance, node))),
        }
    }

    #[inline]
    pub fn peek(&self) -> Option<(Units, Node)> {
        Some(match self {
            Self::Packed(heap) => {
                let &Reverse(both) = heap.peek()?;
                ((both >> NODE_BITS).into(), (both % (1 << NODE_BITS)) as Node)
            }
            Self::Wide(heap) => heap.peek()?.0,
        })
    }

    #[inline]
    pub fn pop(&mut self) {
        match self {
            Self::Packed(heap) => drop(heap.pop()),
            Self::Wide(heap) => drop(heap.pop()),
        }
    }
}
