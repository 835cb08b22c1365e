//! Carries bytes one way between two programs, and remembers the last of them.
//!
//! Standing in the middle costs a little time for each message. In return
//! neither side ever meets a broken pipe, the judge chooses when each sees the
//! end of its input, and a failure comes with its transcript.

use std::collections::VecDeque;
use std::io::{self, PipeReader, PipeWriter, Read, Write};

use rustix::event::{PollFd, PollFlags};

use crate::base::text;

/// How far a writer may run ahead of its reader.
const BACKLOG: usize = 1 << 20;
const TRANSCRIPT_BYTES: usize = 4096;
const TRANSCRIPT_LINES: usize = 12;

pub struct Relay {
    from: Option<PipeReader>,
    to: Option<PipeWriter>,
    pending: VecDeque<u8>,
    mark: u8,
}

impl Relay {
    /// The relay, the end that its writer writes to, and the end that its reader reads.
    pub fn new(mark: u8) -> io::Result<(Self, PipeWriter, PipeReader)> {
        let ((from, writer), (reader, to)) = (io::pipe()?, io::pipe()?);
        rustix::io::ioctl_fionbio(&from, true)?;
        rustix::io::ioctl_fionbio(&to, true)?;
        Ok((
            Self {
                from: Some(from),
                to: Some(to),
                pending: VecDeque::new(),
                mark,
            },
            writer,
            reader,
        ))
    }

    pub fn waits_for(&self) -> impl Iterator<Item = PollFd<'_>> {
        let read = self.from.iter().filter(|_| self.pending.len() < BACKLOG);
        let write = self.to.iter().filter(|_| !self.pending.is_empty());
        read.map(|pipe| PollFd::new(pipe, PollFlags::IN))
            .chain(write.map(|pipe| PollFd::new(pipe, PollFlags::OUT)))
    }

    /// Moves what can be moved without waiting; true if the writer had written.
    pub fn pump(&mut self, buffer: &mut [u8], transcript: &mut Transcript) -> bool {
        let mut count = 0;
        if self.pending.len() < BACKLOG {
            match self.from.as_mut().map(|pipe| pipe.read(buffer)) {
                Some(Ok(read @ 1..)) => count = read,
                Some(Err(error)) if can_retry(&error) => {}
                _ => self.from = None,
            }
        }
        transcript.add(self.mark, &buffer[..count]);
        self.pending.extend(&buffer[..count]);
        if !self.pending.is_empty() {
            match self
                .to
                .as_mut()
                .map(|pipe| pipe.write(self.pending.as_slices().0))
            {
                Some(Ok(written)) => _ = self.pending.drain(..written),
                Some(Err(error)) if can_retry(&error) => {}
                _ => self.close(),
            }
        }
        count > 0
    }

    /// Whether the writer has closed its end, and all that it wrote is passed on.
    pub fn is_drained(&self) -> bool {
        self.from.is_none() && self.pending.is_empty()
    }

    /// Whether the reader has also read all of it.
    pub fn is_read_out(&self) -> bool {
        self.is_drained()
            && self
                .to
                .as_ref()
                .is_none_or(|pipe| rustix::io::ioctl_fionread(pipe).unwrap_or(0) == 0)
    }

    /// Shows the reader the end of its input. Whatever comes later is dropped.
    pub fn close(&mut self) {
        self.to = None;
        self.pending.clear();
    }
}

fn can_retry(error: &io::Error) -> bool {
    matches!(
        error.kind(),
        io::ErrorKind::WouldBlock | io::ErrorKind::Interrupted
    )
}

/// The last bytes of a conversation, each with the mark of its speaker.
#[derive(Default)]
pub struct Transcript {
    bytes: VecDeque<(u8, u8)>,
    cut: bool,
}

impl Transcript {
    fn add(&mut self, mark: u8, bytes: &[u8]) {
        let excess = (self.bytes.len() + bytes.len()).saturating_sub(TRANSCRIPT_BYTES);
        let dropped = excess.min(self.bytes.len());
        self.cut |= excess > 0;
        self.bytes.drain(..dropped);
        self.bytes
            .extend(bytes[excess - dropped..].iter().map(|&byte| (mark, byte)));
    }

    pub fn render(&mut self) -> String {
        let lines: Vec<_> = self
            .bytes
            .make_contiguous()
            .chunk_by(|a, b| a.0 == b.0 && a.1 != b'\n')
            .collect();
        let skipped = lines.len().saturating_sub(TRANSCRIPT_LINES);
        let shown = lines[skipped..].iter().map(|line| {
            let bytes: Vec<u8> = line.iter().map(|&(_, byte)| byte).collect();
            format!(
                "{} {}",
                char::from(line[0].0),
                text::shorten(&text::escape_line(bytes.trim_ascii_end()), 100)
            )
        });
        (self.cut || skipped > 0)
            .then(|| "…".to_owned())
            .into_iter()
            .chain(shown)
            .collect::<Vec<_>>()
            .join("\n")
    }
}
