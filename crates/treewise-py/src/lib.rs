//! `treewise._native`: conversions between Python and the library. The Python modules give it its
//! public face.

mod buffer;
mod code;
mod combinatorics;
mod compress;
mod cover;
mod error;
mod explanation;
mod graph;
mod numbering;
mod output;
mod puzzle;
mod queens;
mod run;
mod search;
mod tuples;

use pyo3::prelude::*;

#[pymodule(gil_used = true)]
mod _native {
    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{explanation::Explanation, output::write_whole};

    #[pymodule_init]
    fn register_parts(module: &Bound<'_, PyModule>) -> PyResult<()> {
        crate::code::register(module)?;
        crate::combinatorics::register(module)?;
        crate::compress::register(module)?;
        crate::cover::register(module)?;
        crate::graph::register(module)?;
        crate::puzzle::register(module)?;
        crate::queens::register(module)?;
        crate::search::register(module)?;
        Ok(())
    }

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// The vector instructions in use: portable, neon, avx2 or avx512.
    #[pyfunction]
    fn simd() -> &'static str {
        treewise::simd::Simd::active().level().name()
    }
}
