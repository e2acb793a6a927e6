//! Huffman codes and compression.
