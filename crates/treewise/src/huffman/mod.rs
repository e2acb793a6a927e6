//! Huffman codes and compression.

pub mod block;
pub mod code;
pub mod gzip;
pub mod lengths;
pub mod tw;

mod buffers;
mod gather;
mod packer;
mod pipeline;
mod windows;
