//! Textbook Huffman codes.

mod codes;
mod explain;
mod readers;
