//! Runs the Rust examples of the manual as doctests.

macro_rules! pages {
    ($($name:ident: $path:literal,)*) => {$(
        #[doc = include_str!(concat!("../../../", $path))]
        mod $name {}
    )*};
}

pages! {
    readme: "README.md",
    block_format: "docs/block-format.md",
    combinatorics: "docs/combinatorics.md",
    compression: "docs/compression.md",
    cuts: "docs/cuts.md",
    cover: "docs/cover.md",
    explanations: "docs/explanations.md",
    graphs: "docs/graphs.md",
    huffman: "docs/huffman.md",
    puzzles: "docs/puzzles.md",
    queens: "docs/queens.md",
    routes: "docs/routes.md",
    rust: "docs/rust.md",
    search: "docs/search.md",
    subset_sum: "docs/subset-sum.md",
    tsort: "docs/tsort.md",
}
