//! An input that is read as a stream.

use std::fs::{File, Metadata};
use std::io::{self, Cursor, Read};
use std::path::Path;

use anyhow::{Result, bail, ensure};
use treewise::huffman::{gzip, tw};

/// An open file, pipe or standard input.
pub struct Source {
    pub file: File,
    /// As it was before any reading changed the access time.
    pub metadata: Metadata,
}

#[derive(Clone, Copy, PartialEq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    Tw,
    Gzip,
    Uncompressed,
}

impl Source {
    /// Opens `path`, or standard input without one.
    pub fn open(path: Option<&Path>) -> Result<Self> {
        ensure!(
            !path.is_some_and(Path::is_dir),
            "this is a folder; mirror it with -r, or pack it with tar -I 'treewise compress'"
        );
        let file = crate::input::open(path)?;
        Ok(Self { metadata: file.metadata()?, file })
    }

    /// Its length, if it is a regular file.
    pub fn size(&self) -> Option<u64> {
        self.metadata.is_file().then_some(self.metadata.len())
    }

    /// Its format, and a reader of all of it.
    pub fn recognise(&self) -> io::Result<(Format, impl Read + Send)> {
        let mut prefix = Vec::new();
        (&self.file).take(3).read_to_end(&mut prefix)?;
        let format = match &prefix {
            prefix if tw::is_tw(prefix) => Format::Tw,
            prefix if gzip::is_gzip(prefix) => Format::Gzip,
            _ => Format::Uncompressed,
        };
        Ok((format, Cursor::new(prefix).chain(&self.file)))
    }

    /// Decompresses it to `writer`, whichever format it has. Also returns the position of any
    /// bytes that follow gzip data.
    pub fn decompress(
        &self,
        writer: impl io::Write + Send,
        options: &tw::Options,
        control: &treewise::Control,
    ) -> Result<(tw::Sizes, Option<u64>)> {
        Ok(match self.recognise()? {
            (Format::Tw, reader) => {
                (options.decompress_stream(reader, writer, self.size(), control)?, None)
            }
            (Format::Gzip, reader) => {
                gzip::decompress_members(reader, writer, self.size(), control)?
            }
            (Format::Uncompressed, _) => bail!("this is neither .tw nor gzip data"),
        })
    }
}
