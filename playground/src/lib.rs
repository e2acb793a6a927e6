//! The library behind one call, for the playground's worker: JSON in, JSON out.
//!
//! The worker writes a request where [`reserve`] says, calls [`respond`], and reads the response
//! at [`buffer`]. A verb is a function from a page's [`Form`] to an explanation.

mod combinatorics;
mod cover;
mod form;
mod graph;
mod huffman;
mod problems;

use std::cell::RefCell;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use treewise::picture::{self, Explanation};
use treewise::text;

use form::{Facts, Failure, Form, Result};

thread_local! {
    static BUFFER: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

/// Makes room for a request of `length` bytes, and returns where.
#[unsafe(no_mangle)]
pub extern "C" fn reserve(length: usize) -> *mut u8 {
    BUFFER.set(vec![0; length]);
    buffer()
}

/// Where the request or response starts.
#[unsafe(no_mangle)]
pub extern "C" fn buffer() -> *mut u8 {
    BUFFER.with_borrow_mut(Vec::as_mut_ptr)
}

/// Replaces the request by its response, and returns that one's length.
#[unsafe(no_mangle)]
pub extern "C" fn respond() -> usize {
    let request = serde_json::from_slice(&BUFFER.take()).expect("the page sends a request");
    BUFFER.set(serde_json::to_vec(&Response::to(request)).expect("a response is plain data"));
    BUFFER.with_borrow(Vec::len)
}

#[derive(Deserialize)]
#[serde(tag = "want", rename_all = "lowercase")]
enum Request {
    /// The steps, for the player.
    Film(Form),
    Svg(Form),
    Html(Form),
    /// The text of a dropped file.
    Text {
        bytes: Vec<u8>,
    },
    /// The tiles of a puzzle, before its search starts.
    Tiles(Form),
    Scramble(Form),
    /// The style rules that depend on the library's colours.
    Colours,
}

#[derive(Default, Serialize)]
struct Response {
    film: Option<Box<RawValue>>,
    text: Option<String>,
    facts: Facts,
    failure: Option<Failure>,
}

impl Response {
    fn to(request: Request) -> Self {
        let mut response = Self::default();
        response.failure = response.fill(request).err();
        response
    }

    fn fill(&mut self, request: Request) -> Result<()> {
        let facts = &mut self.facts;
        match request {
            Request::Film(form) => {
                self.film = RawValue::from_string(explain(&form, facts)?.film()).ok();
            }
            Request::Svg(form) => self.text = Some(explain(&form, facts)?.svg()),
            Request::Html(form) => self.text = Some(explain(&form, facts)?.html()),
            Request::Text { bytes } => self.text = Some(text::decode(&bytes)?.into_owned()),
            Request::Tiles(form) => problems::tiles(&form, facts)?,
            Request::Scramble(form) => self.text = Some(problems::scramble(&form)?),
            Request::Colours => self.text = Some(picture::colour_rules()),
        }
        Ok(())
    }
}

/// Runs the verb of `form`, which is named as in the command.
fn explain(form: &Form, facts: &mut Facts) -> Result<Explanation> {
    match form.verb.split_once(' ').unwrap_or_default() {
        ("huffman", verb) => huffman::explain(verb, form, facts),
        ("graph", verb) => graph::explain(verb, form, facts),
        ("subsets", "list") if form.has("sum") => combinatorics::subset_sum(form, facts),
        (family @ ("subsets" | "combinations" | "permutations"), verb) => {
            combinatorics::explain(family, verb, form, facts)
        }
        ("cover", "list") => cover::list(form),
        ("queens", verb) => problems::queens(verb, form),
        ("puzzle", "solve") => problems::puzzle(form),
        _ => Err(form.unknown_verb()),
    }
}
