//! Numbers as spreadsheets write them: decimal commas, thousands marks and currency signs.

use super::{Numeral, Separator, Table};
use crate::text::quoted;
use crate::{InputKind, Result};

const MARKS: [char; 2] = ['.', ','];
/// These never stand for a decimal point.
const GROUP_MARKS: [char; 5] = [' ', '\u{a0}', '\u{202f}', '\'', '’'];
const CURRENCIES: [char; 7] = ['$', '€', '£', '¥', '₹', '₩', '￥'];

/// Whether `cell` is a number in some notation.
pub fn is_number(cell: &str) -> bool {
    Numeral::is_spelled_by(cell) || Written::of(cell).is_some()
}

/// Reads the cells of one column. `1,200` means what the column's other cells show, or is refused.
pub struct Numbers<'t> {
    table: &'t Table<'t>,
    column: Option<usize>,
    noun: &'t str,
    currency: Option<char>,
    usage: Option<Usage>,
}

/// How a column's unambiguous cells use each of the [`MARKS`].
#[derive(Clone, Copy, Default)]
struct Usage {
    decimal: [bool; 2],
    grouping: [bool; 2],
}

impl<'t> Numbers<'t> {
    /// For `column`, or for all cells. Messages call a cell "the `noun`".
    pub fn new(table: &'t Table<'t>, column: Option<usize>, noun: &'t str) -> Self {
        Self { table, column, noun, currency: None, usage: None }
    }

    /// Reads `12`, `-0,5`, `1.234,50 €` or `($1,200.00)`, which is negative.
    ///
    /// # Errors
    /// If `cell` is empty, no number, ambiguous, or in another currency than an earlier one. The
    /// error has no line: pass it to [`Rows::locate`](super::Rows::locate).
    #[inline]
    pub fn parse(&mut self, cell: &str) -> Result<Numeral> {
        let may_group = matches!(cell.as_bytes(), [.., b'.', _, _, _]);
        let is_plain =
            Numeral::is_spelled_by(cell) && (!may_group || self.is_decimal(0) == Some(true));
        if is_plain { Numeral::parse(cell, self.noun) } else { self.parse_formatted(cell) }
    }

    fn parse_formatted(&mut self, cell: &str) -> Result<Numeral> {
        let noun = self.noun;
        if cell.is_empty() {
            return Err(InputKind::Malformed.because(format!("the {noun} is missing")));
        }
        let Some(written) = Written::of(cell) else { return Numeral::parse(cell, noun) };
        if let Some(own) = written.currency
            && let Some(earlier) = self.currency.replace(own).filter(|&earlier| earlier != own)
        {
            let cause = format!("the {noun} {} is not in {earlier}, as others are", quoted(cell));
            return Err(InputKind::Invalid.because(cause));
        }
        let mut point = written.decimal;
        if let Some(mark) = written.doubtful {
            let Some(is_decimal) = self.is_decimal(mark) else {
                return Err(InputKind::Ambiguous.because(format!(
                    "the {noun} {} is ambiguous, as its {} could mark decimals or thousands; \
                     add a decimal place, or leave out the thousands mark",
                    quoted(cell),
                    ["point", "comma"][mark],
                )));
            };
            point = is_decimal.then_some(mark);
        }
        let mut plain = String::from(if written.negative { "-" } else { "" });
        plain.extend(written.digits.chars().filter_map(|c| match c {
            '0'..='9' => Some(c),
            _ => point.is_some_and(|mark| MARKS[mark] == c).then_some('.'),
        }));
        Numeral::parse(&(plain + written.suffix), noun)
    }

    /// Whether `mark` before three digits is a decimal point, if the column shows it.
    fn is_decimal(&mut self, mark: usize) -> Option<bool> {
        let (table, column) = (self.table, self.column);
        let Usage { decimal, grouping } = *self.usage.get_or_insert_with(|| usage(table, column));
        let other = 1 - mark;
        match (decimal[mark] || grouping[other], grouping[mark], decimal[other]) {
            (true, false, false) => Some(true),
            (false, true, _) => Some(false),
            // Spreadsheets separate with semicolons where a point groups thousands.
            (false, false, false) if mark == 0 => {
                (table.separator() != Separator::Byte(b';')).then_some(true)
            }
            _ => None,
        }
    }
}

fn usage(table: &Table, column: Option<usize>) -> Usage {
    let (mut usage, mut rows) = (Usage::default(), table.rows());
    while rows.advance().unwrap_or(false) {
        let cells = rows.iter().skip(column.unwrap_or(0)).take(column.map_or(usize::MAX, |_| 1));
        // Once a decimal point has shown, numbers without other marks add nothing.
        let has_point = usage.decimal[0];
        let is_news = |cell: &&str| !(has_point && Numeral::is_spelled_by(cell));
        for written in cells.filter(is_news).filter_map(Written::of) {
            written.decimal.into_iter().for_each(|mark| usage.decimal[mark] = true);
            written.grouping.into_iter().for_each(|mark| usage.grouping[mark] = true);
        }
    }
    usage
}

/// A formatted number. The marks are indices into [`MARKS`].
#[derive(Default)]
struct Written<'a> {
    negative: bool,
    currency: Option<char>,
    /// With their marks.
    digits: &'a str,
    /// An exponent or a percent sign.
    suffix: &'a str,
    decimal: Option<usize>,
    grouping: Option<usize>,
    /// The only mark, where it could be either.
    doubtful: Option<usize>,
}

impl<'a> Written<'a> {
    fn of(cell: &'a str) -> Option<Self> {
        let bracketed = cell.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
        let number = bracketed.unwrap_or(cell);
        let start = number.find(|c: char| c.is_ascii_digit() || MARKS.contains(&c))?;
        let (prefix, rest) = number.split_at(start);
        let in_digits = |c: char| c.is_ascii_digit() || MARKS.contains(&c) || is_group_mark(c);
        let (digits, after) = rest.split_at(rest.find(|c| !in_digits(c)).unwrap_or(rest.len()));
        let (digits, suffix) = (digits.trim_end(), after.strip_suffix(CURRENCIES).unwrap_or(after));
        let mut signs = prefix.chars().filter(|c| !c.is_whitespace() && !CURRENCIES.contains(c));
        let negative = match (signs.next(), signs.next(), bracketed) {
            (None, _, Some(_)) | (Some('-' | '−'), None, None) => true,
            (None | Some('+'), None, None) => false,
            _ => return None,
        };
        if !suffix.is_empty() && !Numeral::is_spelled_by(&format!("1{suffix}")) {
            return None;
        }
        let currency = prefix.chars().chain(after.chars()).find(|c| CURRENCIES.contains(c));
        Self { negative, currency, digits, suffix, ..Self::default() }.with_marks()
    }

    fn with_marks(mut self) -> Option<Self> {
        let index = |mark: char| MARKS.iter().position(|&other| other == mark);
        let is_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
        let last = self.digits.chars().rfind(|c| MARKS.contains(c));
        let point = last.filter(|&mark| self.digits.matches(mark).count() == 1);
        let (whole, fraction) =
            point.and_then(|mark| self.digits.split_once(mark)).unwrap_or((self.digits, ""));
        let can_lead = |group: &str| (1..=3).contains(&group.len()) && !group.starts_with('0');
        self.decimal = point.and_then(index);
        if let Some(mark) = whole.chars().find(|c| !c.is_ascii_digit()) {
            let mut groups = whole.split(mark);
            let regular = groups.clone().all(is_digits)
                && groups.next().is_some_and(can_lead)
                && groups.all(|group| group.len() == 3);
            self.grouping = regular.then(|| index(mark))?;
        } else if can_lead(whole) && fraction.len() == 3 && !self.suffix.starts_with(['e', 'E']) {
            self.doubtful = self.decimal.take();
        }
        (is_digits(fraction) && whole.len() + fraction.len() > 0).then_some(self)
    }
}

fn is_group_mark(character: char) -> bool {
    GROUP_MARKS.contains(&character)
}
