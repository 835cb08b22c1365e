//! Splits a stream into tokens and the gaps between them.

use std::io::{self, Read};

use crate::base::text::UTF8_BOM;

/// A longer token is handed out in pieces of this size.
pub const PIECE: usize = 32 << 10;
const FIRST_BUFFER: usize = 2 << 10;
const FULL_BUFFER: usize = 4 * PIECE;

pub fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

pub struct Scanner<R> {
    reader: R,
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    /// The stream offset of `buffer[0]`.
    base: u64,
    ended: bool,
}

impl<R: Read> Scanner<R> {
    pub fn new(reader: R) -> io::Result<Self> {
        let mut scanner = Self {
            reader,
            buffer: vec![0; FIRST_BUFFER],
            start: 0,
            end: 0,
            base: 0,
            ended: false,
        };
        while scanner.end < UTF8_BOM.len() && scanner.read_more()? {}
        if scanner.unread().starts_with(UTF8_BOM) {
            scanner.start = UTF8_BOM.len();
        }
        Ok(scanner)
    }

    pub fn offset(&self) -> u64 {
        self.base + self.start as u64
    }

    pub fn unread(&self) -> &[u8] {
        &self.buffer[self.start..self.end]
    }

    pub fn advance(&mut self, count: usize) {
        self.start += count;
    }

    /// Adds to the unread bytes; false at the end of the stream.
    #[cold]
    fn read_more(&mut self) -> io::Result<bool> {
        if self.ended {
            return Ok(false);
        }
        // Most outputs are tiny, so the large buffer is only made once needed.
        if self.end == self.buffer.len() {
            self.buffer.resize(FULL_BUFFER, 0);
        }
        self.buffer.copy_within(self.start..self.end, 0);
        self.base += self.start as u64;
        (self.start, self.end) = (0, self.end - self.start);
        let count = loop {
            match self.reader.read(&mut self.buffer[self.end..]) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                result => break result?,
            }
        };
        self.end += count;
        self.ended = count == 0;
        Ok(!self.ended)
    }

    /// Moves past white space, showing each byte of it to `see`.
    #[inline]
    pub fn skip_gap(&mut self, mut see: impl FnMut(u8)) -> io::Result<()> {
        loop {
            while let Some(&byte) = self.unread().first() {
                if !is_space(byte) {
                    return Ok(());
                }
                see(byte);
                self.start += 1;
            }
            if !self.read_more()? {
                return Ok(());
            }
        }
    }

    /// Moves to the next line break, or to the end.
    pub fn skip_line(&mut self) -> io::Result<()> {
        loop {
            if let Some(at) = memchr::memchr(b'\n', self.unread()) {
                self.start += at;
                return Ok(());
            }
            self.start = self.end;
            if !self.read_more()? {
                return Ok(());
            }
        }
    }

    /// The next [`PIECE`] bytes of the token, or fewer if it ends there.
    #[inline]
    pub fn piece(&mut self) -> io::Result<&[u8]> {
        let mut length = 0;
        loop {
            let unread = self.unread();
            let reach = unread.len().min(PIECE);
            length += unread[length..reach]
                .iter()
                .position(|&byte| is_space(byte))
                .unwrap_or(reach - length);
            if length < unread.len() || length == PIECE || !self.read_more()? {
                self.start += length;
                return Ok(&self.buffer[self.start - length..self.start]);
            }
        }
    }
}
