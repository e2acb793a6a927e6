//! Make rules without variables or patterns, as compilers write them into depfiles.

use std::iter::Peekable;
use std::str::CharIndices;

use super::{Builder, error_at, quoted};
use crate::Result;
use crate::graph::{First, Node};

enum Token {
    Word(String),
    Colon,
    /// What follows are order-only prerequisites.
    Bar,
    LineEnd,
}

struct Lexer<'a> {
    text: &'a str,
    chars: Peekable<CharIndices<'a>>,
    /// Whether the format was only guessed, so that a comma more likely shows a list.
    guessed: bool,
}

impl<'a> Lexer<'a> {
    fn place(&mut self) -> usize {
        self.chars.peek().map_or(self.text.len(), |&(place, _)| place)
    }

    fn rest(&mut self) -> &'a str {
        &self.text[self.place()..]
    }

    fn eat(&mut self, ascii: &str) -> bool {
        self.rest().starts_with(ascii) && self.chars.nth(ascii.len() - 1).is_some()
    }

    fn eat_continuation(&mut self) -> bool {
        self.eat("\\\n") || self.eat("\\\r\n")
    }

    fn skip_line(&mut self) {
        while self.eat_continuation() || self.chars.next().is_some_and(|(_, c)| c != '\n') {}
    }

    fn next(&mut self) -> Result<Token> {
        while self.eat(" ") || self.eat("\t") || self.eat("\r") || self.eat_continuation() {}
        if self.rest().is_empty() || self.rest().starts_with(['\n', '#', ';']) {
            self.skip_line();
            return Ok(Token::LineEnd);
        }
        if self.eat("::") || self.eat("&:") || self.eat(":") {
            return Ok(Token::Colon);
        }
        if self.eat("|") { Ok(Token::Bar) } else { self.word().map(normalised).map(Token::Word) }
    }

    fn word(&mut self) -> Result<String> {
        // Clang's `-MV` and CMake quote a path with spaces.
        if self.eat("\"") {
            let rest = self.rest();
            let Some(path) = rest
                .find(['"', '\n'])
                .filter(|&end| rest[end..].starts_with('"'))
                .map(|end| &rest[..end])
            else {
                return Err(self.error("a quote is not closed".into()));
            };
            self.chars.nth(path.chars().count());
            return Ok(path.into());
        }
        let mut word = String::new();
        loop {
            let is_drive = word.len() == 1 && word.as_bytes()[0].is_ascii_alphabetic();
            match self.rest().as_bytes() {
                [b'\\', b' ' | b'#' | b':', ..] | [b'$', b'$', ..] => drop(self.chars.next()),
                [b':', b'\\' | b'/', next, ..] if is_drive && !next.is_ascii_whitespace() => {}
                [] | [b' ' | b'\t' | b'\r' | b'\n' | b'#' | b';' | b':' | b'|', ..] => break,
                [b'\\', b'\n', ..] | [b'\\', b'\r', b'\n', ..] | [b'&', b':', ..] => break,
                [b'$', b'(' | b'{' | b'@' | b'<' | b'^' | b'*', ..] => {
                    return Err(self.needs_make("a variable"));
                }
                _ => {}
            }
            word.extend(self.chars.next().map(|(_, c)| c));
        }
        match word.as_str() {
            _ if word.split('/').next().is_some_and(|start| start.contains('=')) => {
                Err(self.needs_make("a variable"))
            }
            _ if word.starts_with('%')
                || word.contains("/%")
                || word.contains("%.")
                || word.contains('*') =>
            {
                Err(self.needs_make("a pattern"))
            }
            _ if word == "-"
                || word.starts_with('[') && !word.contains(']')
                || word.ends_with([',', ']'])
                || word.starts_with(['"', '\''])
                || self.guessed && word.contains(',') =>
            {
                Err(self.error(format!("{} is no file name; this is not a depfile", quoted(&word))))
            }
            _ => Ok(word),
        }
    }

    fn needs_make(&mut self, what: &str) -> crate::Error {
        self.error(format!("only make can expand {what}; give plain rules, as `cc -M` writes"))
    }

    fn error(&mut self, cause: String) -> crate::Error {
        error_at(self.text, self.place(), cause)
    }
}

pub(super) fn read(builder: &mut Builder) -> Result<()> {
    builder.expect_only_kinds(&["normal", "order-only"])?;
    builder.first = First::Target;
    let text = builder.text;
    let guessed = builder.options.format.is_none();
    let mut lexer = Lexer { text, chars: text.char_indices().peekable(), guessed };
    let mut after_rule = false;
    while !lexer.rest().is_empty() {
        if after_rule && lexer.eat("\t") {
            lexer.skip_line();
        } else {
            after_rule |= read_line(&mut lexer, builder)?;
        }
    }
    Ok(())
}

/// Reads a rule, or returns false for an empty line.
fn read_line(lexer: &mut Lexer, builder: &mut Builder) -> Result<bool> {
    let (text, start) = (lexer.text, lexer.place());
    let malformed = || error_at(text, start, "expected `TARGET: PREREQUISITE…`");
    let mut names = Vec::new();
    loop {
        match lexer.next()? {
            Token::Word(name) => names.push(name),
            Token::LineEnd if names.is_empty() => return Ok(false),
            Token::Colon if !names.is_empty() => break,
            _ => return Err(malformed()),
        }
    }
    if matches!(&names[..], [name] if is_special(name)) {
        lexer.skip_line();
        return Ok(true);
    }
    if matches!(&names[..], [name] if is_suffix_rule(name)) {
        return Err(lexer.needs_make("a suffix rule"));
    }
    let targets: Vec<Node> = names.iter().map(|name| builder.node(name)).collect::<Result<_>>()?;
    let (mut prerequisites, mut kind) = (Vec::new(), "normal");
    loop {
        match lexer.next()? {
            Token::Word(name) => {
                let node = builder.node(&name)?;
                prerequisites.extend((!builder.drops_kind(kind)).then_some(node));
            }
            Token::Bar => kind = "order-only",
            Token::Colon => return Err(malformed()),
            Token::LineEnd => break,
        }
    }
    builder.check_edges(
        targets.len().saturating_mul(prerequisites.len()).saturating_add(builder.ends.len()),
    )?;
    for target in targets {
        builder.ends.extend(prerequisites.iter().map(|&prerequisite| [target, prerequisite]));
    }
    Ok(true)
}

/// `.PHONY` and its like are settings, not files.
fn is_special(target: &str) -> bool {
    let name = target.strip_prefix('.').unwrap_or_default();
    name.len() > 3 && name.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'_')
}

/// `.c.o`.
fn is_suffix_rule(target: &str) -> bool {
    let is_suffix = |part: &str| (1..=3).contains(&part.len()) && !part.contains('/');
    let parts = target.strip_prefix('.').and_then(|rest| rest.split_once('.'));
    parts.is_some_and(|(from, to)| is_suffix(from) && to == "o")
}

/// `path` without `.`, `x/..` and doubled slashes, as Ninja spells it. Links are not followed.
fn normalised(path: String) -> String {
    let slash = if path.contains('/') { "/" } else { "\\" };
    let (root, rest) = path.split_at(path.len() - path.trim_start_matches(slash).len());
    if !rest.split(slash).any(|part| matches!(part, "" | "." | "..")) || rest.is_empty() {
        return path;
    }
    let mut parts = Vec::new();
    for part in rest.split(slash).filter(|part| !matches!(*part, "" | ".")) {
        match parts.last() {
            Some(&last) if part == ".." && last != ".." => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    if parts.is_empty() && root.is_empty() {
        ".".into()
    } else {
        root.to_owned() + &parts.join(slash)
    }
}
