//! Python's objects as the items, colours and labels of an exact cover problem.

use std::path::PathBuf;
use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::types::{
    PyBytes, PyDict, PyFrozenSet, PyList, PyMapping, PySet, PyString, PyTuple, PyType,
};
use treewise::cover::{Matrix, Names, Problem, ReadOptions};
use treewise::files::read_at_most;
use treewise::{Error, InputKind, Setting};

use crate::error::{Result, bad_input};

const MAX_FILE_BYTES: u64 = 512 << 20;
/// While the primary items are not all known, a secondary item's number has this added.
const SECONDARY: u32 = 1 << 31;
/// In place of a colour.
const PLAIN: u32 = u32::MAX;

#[pyclass(frozen, module = "treewise._native")]
pub struct CoverProblem {
    pub matrix: Arc<Matrix>,
    /// The primary ones first.
    #[pyo3(get)]
    pub items: Py<PyTuple>,
    colours: Py<PyTuple>,
    /// None if options go by their numbers.
    #[pyo3(get)]
    labels: Option<Py<PyTuple>>,
}

impl CoverProblem {
    pub fn label<'py>(&self, py: Python<'py>, option: usize) -> PyResult<Bound<'py, PyAny>> {
        match &self.labels {
            Some(labels) => labels.bind(py).get_item(option),
            None => Ok(option.into_pyobject(py)?.into_any()),
        }
    }
}

fn shown(object: PyResult<Bound<'_, PyAny>>) -> String {
    let text = object.and_then(|object| object.repr());
    text.map_or_else(|_| "?".into(), |text| treewise::text::printable(&text.to_string()).into())
}

impl Names for CoverProblem {
    fn item(&self, item: usize) -> String {
        Python::attach(|py| shown(self.items.bind(py).get_item(item)))
    }

    fn option(&self, option: usize) -> String {
        Python::attach(|py| shown(self.label(py, option)))
    }

    fn colour(&self, colour: usize) -> String {
        Python::attach(|py| shown(self.colours.bind(py).get_item(colour)))
    }
}

/// The members of `collection`. Those of a set come sorted, since its order differs between runs.
fn members<'py>(collection: &Bound<'py, PyAny>) -> Result<Bound<'py, PyAny>> {
    if collection.is_instance_of::<PyString>() {
        let text = shown(Ok(collection.clone()));
        return Err(bad_input(format!("{text} is text, not items: split it, or put it in a list")));
    }
    if !collection.is_instance_of::<PySet>() && !collection.is_instance_of::<PyFrozenSet>() {
        return Ok(collection.clone());
    }
    Ok(collection.py().import("treewise.cover")?.call_method1("_in_order", (collection,))?)
}

/// Numbers items and colours in the order that they come.
struct Numbering<'py> {
    numbers: Bound<'py, PyDict>,
    /// Primary, then secondary.
    items: [Vec<Bound<'py, PyAny>>; 2],
    colours: Bound<'py, PyDict>,
    /// Whether an item that was not declared is primary, and not an error.
    is_open: bool,
}

impl<'py> Numbering<'py> {
    fn declare(&mut self, item: Bound<'py, PyAny>, is_secondary: bool) -> Result<u32> {
        let known = self.numbers.len();
        Matrix::check_size(known + 1, 0, 0)?;
        let items = &mut self.items[usize::from(is_secondary)];
        let number = items.len() as u32 + SECONDARY * u32::from(is_secondary);
        self.numbers.set_item(&item, number)?;
        if self.numbers.len() == known {
            return Err(bad_input(format!("item {} is given twice", shown(Ok(item)))));
        }
        items.push(item);
        Ok(number)
    }

    fn item(&mut self, item: Bound<'py, PyAny>) -> Result<u32> {
        if let Some(number) = self.numbers.get_item(&item)? {
            return Ok(number.extract()?);
        }
        let text = item.extract::<&str>().ok().and_then(|text| text.split_once(':'));
        if let Some((name, colour)) = text
            && self.numbers.get_item(name)?.is_some_and(|at| at.ge(SECONDARY).unwrap_or(false))
        {
            let cause = format!("for a colour, make the option a dict with {name:?}: {colour:?}");
            return Err(InputKind::Ambiguous
                .because(format!("{} is no item; {cause}", shown(Ok(item.clone()))))
                .into());
        }
        if self.is_open {
            return self.declare(item, false);
        }
        let cause = format!("{} is not one of the problem's items", shown(Ok(item)));
        let error = InputKind::NotFound.because(cause);
        Err(error.remedy("to cover it at most once", "secondary", Setting::Any).into())
    }

    fn colour(&mut self, colour: Bound<'py, PyAny>) -> Result<u32> {
        if colour.is_none() {
            return Ok(PLAIN);
        }
        if let Some(number) = self.colours.get_item(&colour)? {
            return Ok(number.extract()?);
        }
        let number = self.colours.len();
        Matrix::check_size(number, 0, 0)?;
        self.colours.set_item(colour, number)?;
        Ok(number as u32)
    }

    /// Adds each item of `option` and its colour to `entries`.
    fn option(&mut self, option: &Bound<'py, PyAny>, entries: &mut Vec<[u32; 2]>) -> Result<()> {
        let is_plain = option.is_instance_of::<PyList>() || option.is_instance_of::<PyTuple>();
        let colours = if is_plain { None } else { option.cast::<PyMapping>().ok() };
        for item in members(option)?.try_iter()? {
            Matrix::check_size(0, 0, entries.len() + 1)?;
            let item = item?;
            let colour = match colours {
                Some(colours) => self.colour(colours.get_item(&item)?)?,
                None => PLAIN,
            };
            entries.push([self.item(item)?, colour]);
        }
        Ok(())
    }
}

impl CoverProblem {
    /// The problem whose options are `entries` of item and colour, cut after each of the `ends`.
    fn of(
        primary: usize,
        [items, colours]: [Bound<'_, PyTuple>; 2],
        labels: Option<Bound<'_, PyTuple>>,
        ends: &[u32],
        entries: &[[u32; 2]],
    ) -> Result<Self> {
        let mut matrix = Matrix::new(primary, items.len().saturating_sub(primary))?;
        let (mut start, mut row) = (0, Vec::new());
        for (option, &end) in ends.iter().enumerate() {
            let is_known = |[item, _]: &[u32; 2]| (*item as usize) < items.len();
            let given = entries.get(start..end as usize).filter(|row| row.iter().all(is_known));
            let given = given.ok_or_else(|| bad_input("the matrix is damaged"))?;
            row.clear();
            row.extend(
                given.iter().map(|&[item, colour]| (item, (colour != PLAIN).then_some(colour))),
            );
            matrix.push(&row, |item| shown(items.get_item(item as usize))).map_err(|error| {
                let label = labels.as_ref().map(|labels| shown(labels.get_item(option)));
                let place = format!("option {}", label.unwrap_or(option.to_string()));
                match error {
                    Error::Input(error) => {
                        error.kind().because(format!("{place}: {}", error.cause()))
                    }
                    other => other,
                }
            })?;
            start = end as usize;
        }
        let (items, colours) = (items.unbind(), colours.unbind());
        Ok(Self { matrix: matrix.into(), items, colours, labels: labels.map(Bound::unbind) })
    }
}

/// The arguments of `from_arrays`.
type Arrays<'py> = (
    usize,
    Py<PyTuple>,
    Py<PyTuple>,
    Option<Py<PyTuple>>,
    Bound<'py, PyBytes>,
    Bound<'py, PyBytes>,
);

fn words(bytes: &[u8]) -> Vec<u32> {
    bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect()
}

#[pymethods]
impl CoverProblem {
    #[new]
    fn new<'py>(
        options: &Bound<'py, PyAny>,
        labels: Option<Bound<'py, PyTuple>>,
        primary: Option<&Bound<'py, PyAny>>,
        secondary: &Bound<'py, PyAny>,
    ) -> Result<Self> {
        let py = options.py();
        let (numbers, colours) = (PyDict::new(py), PyDict::new(py));
        let is_open = primary.is_none();
        let mut numbering = Numbering { numbers, items: Default::default(), colours, is_open };
        for (items, is_secondary) in
            primary.map(|items| (items, false)).into_iter().chain([(secondary, true)])
        {
            for item in members(items)?.try_iter()? {
                numbering.declare(item?, is_secondary)?;
            }
        }
        let (mut ends, mut entries) = (Vec::new(), Vec::new());
        for option in options.try_iter()? {
            Matrix::check_size(0, ends.len() + 1, 0)?;
            py.check_signals()?;
            numbering.option(&option?, &mut entries)?;
            ends.push(entries.len() as u32);
        }
        let primary = numbering.items[0].len();
        for [item, _] in entries.iter_mut().filter(|[item, _]| *item >= SECONDARY) {
            *item = *item - SECONDARY + primary as u32;
        }
        let items = PyTuple::new(py, numbering.items.concat())?;
        Self::of(primary, [items, numbering.colours.keys().to_tuple()], labels, &ends, &entries)
    }

    /// `ends` and `entries` hold little-endian 32-bit words, as [`of`](Self::of) takes them.
    #[classmethod]
    fn from_arrays<'py>(
        _: &Bound<'py, PyType>,
        primary: usize,
        items: Bound<'py, PyTuple>,
        colours: Bound<'py, PyTuple>,
        labels: Option<Bound<'py, PyTuple>>,
        ends: &[u8],
        entries: &[u8],
    ) -> Result<Self> {
        Self::of(primary, [items, colours], labels, &words(ends), words(entries).as_chunks().0)
    }

    fn arrays<'py>(&self, py: Python<'py>) -> Arrays<'py> {
        let (mut ends, mut entries) = (Vec::new(), Vec::new());
        for option in 0..self.matrix.options() {
            for (item, colour) in self.matrix.option(option) {
                entries.extend([item, colour.unwrap_or(PLAIN)].map(u32::to_le_bytes));
            }
            ends.extend((entries.len() as u32 / 2).to_le_bytes());
        }
        let [items, colours] = [&self.items, &self.colours].map(|names| names.clone_ref(py));
        let labels = self.labels.as_ref().map(|labels| labels.clone_ref(py));
        let (ends, entries) = (PyBytes::new(py, &ends), PyBytes::new(py, entries.as_flattened()));
        (self.matrix.primary(), items, colours, labels, ends, entries)
    }

    /// Reads the file at `path`, or else `text`.
    #[staticmethod]
    fn read(
        py: Python<'_>,
        path: Option<PathBuf>,
        text: &str,
        format: Option<&str>,
        secondary: usize,
    ) -> Result<Self> {
        let options = ReadOptions { format: format.map(str::parse).transpose()?, secondary };
        let problem = py.detach(|| match &path {
            None => Problem::parse(text.as_bytes(), options),
            Some(path) => read_at_most(&std::fs::File::open(path)?, MAX_FILE_BYTES)
                .and_then(|bytes| Problem::parse(&bytes, options))
                .map_err(|error| error.in_file(path.display())),
        })?;
        let labels = (0..problem.option_count()).map(|option| problem.label(option));
        let mut distinct = std::collections::HashSet::new();
        let is_labelled = labels.clone().all(|label| !label.is_empty() && distinct.insert(label));
        Ok(Self {
            matrix: problem.matrix().clone(),
            items: PyTuple::new(py, problem.items())?.unbind(),
            colours: PyTuple::new(py, problem.colours())?.unbind(),
            labels: is_labelled.then(|| PyTuple::new(py, labels)).transpose()?.map(Bound::unbind),
        })
    }

    #[staticmethod]
    fn check_size(items: usize, options: usize) -> Result<()> {
        Ok(Matrix::check_size(items, options, 0)?)
    }

    /// The numbers of primary items and of options.
    fn size(&self) -> (usize, usize) {
        (self.matrix.primary(), self.matrix.options())
    }

    /// Each item of an option, with its colour or None.
    fn entries<'py>(&self, py: Python<'py>, option: usize) -> Result<Bound<'py, PyDict>> {
        if option >= self.matrix.options() {
            return Err(bad_input(format!("there is no option {option}")));
        }
        let (entries, colours) = (PyDict::new(py), self.colours.bind(py));
        for (item, colour) in self.matrix.option(option) {
            let colour = colour.map(|colour| colours.get_item(colour as usize)).transpose()?;
            entries.set_item(self.items.bind(py).get_item(item as usize)?, colour)?;
        }
        Ok(entries)
    }
}
