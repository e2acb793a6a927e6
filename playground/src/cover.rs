//! Exact cover.

use treewise::cover::{Asked, Problem, ReadOptions};
use treewise::picture::Explanation;

use crate::form::{At, Form, Result};

pub fn list(form: &Form) -> Result<Explanation> {
    let secondary = form.number("secondary")?.unwrap_or(0);
    let options = ReadOptions { format: form.parsed("format")?, secondary };
    let problem = Problem::parse(form.text("problem").as_bytes(), options).at("problem")?;
    let asked = Asked::Solutions(form.number("limit")?);
    Ok(problem.search().explain(&problem, asked, &form.control())?)
}
