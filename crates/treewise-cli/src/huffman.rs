//! The huffman commands.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use treewise::Control;
use treewise::huffman::code::{
    Bits, Codebook, MAX_SAVED_BYTES, Method, Symbol, count_bytes, count_characters, parse_weights,
};

use crate::explain::Explain;
use crate::session::{Exit, Session};
use crate::{input, output};

/// The largest file to count, or of 0s and 1s.
const MAX_FILE: u64 = 1 << 28;
const MAX_MESSAGE: u64 = 1 << 26;
const MAX_WEIGHTS: u64 = 1 << 25;

#[derive(clap::Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Textbook Huffman codes: the table, and text to 0s and 1s and back
    Huffman {
        #[command(subcommand)]
        verb: Verb,
    },
}

#[derive(clap::Subcommand)]
pub enum Verb {
    /// Print the code table for a file, a text or a list of weights
    #[command(after_help = "\
Examples:
  treewise huffman code --text abracadabra --explain
  treewise huffman code --weights a=0.1,b=0.7,c=0.2 --picture tree.svg
  treewise huffman code book.txt --json > code.json")]
    Code(Code),
    /// Print a file or a text as 0s and 1s
    #[command(after_help = "\
Examples:
  treewise huffman encode --text abracadabra
  treewise huffman encode book.txt --code code.json > book.bits")]
    Encode(Encode),
    /// Turn 0s and 1s back into the exact input
    #[command(after_help = "\
Example:
  treewise huffman decode book.bits --code code.json > book.txt")]
    Decode(Decode),
}

#[derive(clap::Args)]
struct Message {
    /// The input [default: standard input]
    #[arg(group = "source")]
    file: Option<PathBuf>,
    /// Take this text as the input
    #[arg(long, value_name = "T", group = "source", allow_hyphen_values = true)]
    text: Option<String>,
    /// Take bytes as the symbols, not Unicode characters
    #[arg(long)]
    bytes: bool,
}

#[derive(clap::Args)]
struct Rule {
    /// Of two merged nodes, put the one with the lower number left, not the lighter one
    #[arg(long, conflicts_with_all = ["canonical", "max_length"])]
    lower_index_left: bool,
    /// Make a canonical code: words count up by length, then by symbol
    #[arg(long)]
    canonical: bool,
    /// Make the best canonical code that has no longer word
    #[arg(long, value_name = "BITS", value_parser = clap::value_parser!(u8).range(1..=128))]
    max_length: Option<u8>,
}

#[derive(clap::Args)]
pub struct Code {
    #[command(flatten)]
    message: Message,
    /// Take these weights: 5,29,7 or a=0.1,b=0.7
    #[arg(
        long,
        value_name = "LIST",
        group = "source",
        conflicts_with = "bytes",
        allow_hyphen_values = true
    )]
    weights: Option<String>,
    /// Take the weights in this file: such a list, a JSON object, or rows of symbol and weight
    #[arg(long, value_name = "FILE", group = "source", conflicts_with = "bytes")]
    weights_from: Option<PathBuf>,
    #[command(flatten)]
    rule: Rule,
    #[command(flatten)]
    explain: Explain,
}

#[derive(clap::Args)]
pub struct Encode {
    #[command(flatten)]
    message: Message,
    /// Use the code that `huffman code --json` printed [default: the input's own code]
    #[arg(long, value_name = "CODE.json", conflicts_with = "Rule")]
    code: Option<PathBuf>,
    #[command(flatten)]
    rule: Rule,
    #[command(flatten)]
    explain: Explain,
}

#[derive(clap::Args)]
pub struct Decode {
    /// The 0s and 1s; white space is skipped [default: standard input]
    file: Option<PathBuf>,
    /// The code that `huffman code --json` printed
    #[arg(long, value_name = "CODE.json")]
    code: PathBuf,
    /// Insist on a code over bytes. The saved code already says which it is
    #[arg(long)]
    bytes: bool,
    #[command(flatten)]
    explain: Explain,
}

impl Command {
    pub fn run(self, session: &Session) -> Result<Exit> {
        let control = session.control();
        session.strictly(|| match self {
            Self::Huffman { verb: Verb::Code(code) } => code.run(session, &control),
            Self::Huffman { verb: Verb::Encode(encode) } => encode.run(session, &control),
            Self::Huffman { verb: Verb::Decode(decode) } => decode.run(session, &control),
        })?;
        Ok(Exit::ANSWERED)
    }
}

impl Message {
    fn read(&self, limit: u64) -> Result<Vec<u8>> {
        match &self.text {
            Some(text) => Ok(text.clone().into_bytes()),
            None => input::read(self.file.as_deref(), limit),
        }
    }

    fn label(&self) -> String {
        self.text.as_ref().map_or_else(|| input::label(self.file.as_deref()), |_| "--text".into())
    }

    fn counts(&self, content: &[u8], bytes: bool, control: &Control) -> Result<Vec<(Symbol, u64)>> {
        let count = if bytes { count_bytes } else { count_characters };
        count(content, control).with_context(|| self.label())
    }
}

impl Rule {
    fn method(&self) -> Method {
        match *self {
            Self { lower_index_left: true, .. } => Method::LowerIndexLeft,
            Self { canonical: false, max_length: None, .. } => Method::Textbook,
            Self { max_length, .. } => Method::Canonical { max_length },
        }
    }
}

fn saved_code(path: &Path, bytes: bool, message_is_piped: bool) -> Result<Codebook<Symbol>> {
    let code_is_piped = input::named(Some(path)).is_none();
    ensure!(
        !(code_is_piped && message_is_piped),
        "the code and the input cannot both be standard input"
    );
    let book = input::parse(Some(path), MAX_SAVED_BYTES, Codebook::<Symbol>::load)?;
    let fits = !bytes || book.is_over_bytes() || book.symbols().is_empty();
    ensure!(fits, "{}: this code was not made with --bytes", input::label(Some(path)));
    Ok(book)
}

impl Code {
    fn build(&self, control: &Control) -> Result<Codebook<Symbol>> {
        let (message, method) = (&self.message, self.rule.method());
        let weighted = |list: &[u8]| Codebook::new(parse_weights(list)?, method);
        match (&self.weights, &self.weights_from) {
            (Some(list), _) => weighted(list.as_bytes()).context("--weights"),
            (_, Some(file)) => input::parse(Some(file), MAX_WEIGHTS, weighted),
            _ => {
                let counts = message.counts(&message.read(MAX_FILE)?, message.bytes, control)?;
                Ok(Codebook::new(counts, method)?)
            }
        }
    }

    fn run(self, session: &Session, control: &Control) -> Result<()> {
        let book = self.build(control)?;
        self.explain.deliver(session, || book.explain())?;
        output::answer(session.json, &book, &book)
    }
}

impl Encode {
    fn run(self, session: &Session, control: &Control) -> Result<()> {
        let message = &self.message;
        let is_piped = message.text.is_none() && input::named(message.file.as_deref()).is_none();
        let saved = self.code.map(|path| saved_code(&path, message.bytes, is_piped)).transpose()?;
        let content = message.read(MAX_MESSAGE)?;
        let bytes = message.bytes || saved.as_ref().is_some_and(Codebook::is_over_bytes);
        let counts = message.counts(&content, bytes, control)?;
        let book = saved.map_or_else(|| Codebook::new(counts.clone(), self.rule.method()), Ok)?;
        let length = |symbol| book.word(symbol).map_or(0, str::len) as u64;
        let needed: u64 = counts.iter().map(|(symbol, count)| count * length(symbol)).sum();
        ensure!(
            needed < MAX_FILE,
            "{}: this would take {needed} bits, and the limit is {}; use `treewise compress`",
            message.label(),
            MAX_FILE - 1
        );
        let bits = book.encode_file(&content, control).with_context(|| message.label())?;
        self.explain.deliver(session, || book.explain_encoding(&bits))?;
        output::print(|output| match session.json {
            true => Ok(writeln!(output, r#"{{"bits":"{bits}"}}"#)?),
            false => Ok(writeln!(output, "{bits}")?),
        })
    }
}

impl Decode {
    fn run(self, session: &Session, control: &Control) -> Result<()> {
        let file = self.file.as_deref();
        let book = saved_code(&self.code, self.bytes, input::named(file).is_none())?;
        let bits = input::parse(file, MAX_FILE, Bits::parse)?;
        let content = book.decode_file(&bits, control).with_context(|| input::label(file))?;
        self.explain.deliver(session, || book.explain_decoding(&bits))?;
        #[derive(serde::Serialize)]
        #[serde(rename_all = "lowercase")]
        enum Decoded<'a> {
            Text(&'a str),
            Bytes(&'a [u8]),
        }
        output::print(|output| {
            Ok(match (session.json, book.is_over_bytes()) {
                (false, _) => output.write_all(&content),
                (true, true) => output::json_line(output, &Decoded::Bytes(&content)),
                (true, false) => {
                    output::json_line(output, &Decoded::Text(str::from_utf8(&content)?))
                }
            }?)
        })
    }
}
