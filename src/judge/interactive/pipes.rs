//! Carries bytes one way between two programs, through the judge or past it.
//!
//! Either way, neither side meets a broken pipe, and the judge chooses when the
//! interactor sees the end of its input. A relay also keeps a transcript, at the
//! cost of two more wake-ups for each message.

use std::collections::VecDeque;
use std::io::{self, PipeReader, PipeWriter, Read, Write};

use rustix::event::{PollFd, PollFlags};

use super::transcript::Transcript;

/// How far a writer may run ahead of its reader.
const BACKLOG: usize = 1 << 20;

/// The ends that the two programs get.
pub struct Ends {
    pub writer: PipeWriter,
    pub reader: PipeReader,
}

pub trait Pipe {
    fn waits_for(&self) -> Vec<PollFd<'_>>;

    /// Moves what can be moved without waiting; true if it relayed a message.
    fn pump(&mut self, buffer: &mut [u8], transcript: &mut Transcript) -> bool;

    fn writer_ended(&mut self) {}

    fn reader_ended(&mut self) {}

    /// Whether nothing more will be written, and all that was is passed on.
    fn is_drained(&self) -> bool;

    /// How many bytes wait for the reader.
    fn unread(&self) -> u64;

    /// Shows the reader the end of its input.
    fn close(&mut self);
}

pub struct Relay {
    from: Option<PipeReader>,
    to: Option<PipeWriter>,
    pending: VecDeque<u8>,
    /// Stands before the writer's lines in the transcript.
    sign: u8,
}

impl Relay {
    pub fn open(sign: u8) -> io::Result<(Box<dyn Pipe>, Ends)> {
        let (from, writer) = io::pipe()?;
        let (reader, to) = io::pipe()?;
        rustix::io::ioctl_fionbio(&from, true)?;
        rustix::io::ioctl_fionbio(&to, true)?;
        let relay = Self {
            from: Some(from),
            to: Some(to),
            pending: VecDeque::new(),
            sign,
        };
        Ok((Box::new(relay), Ends { writer, reader }))
    }
}

impl Pipe for Relay {
    fn waits_for(&self) -> Vec<PollFd<'_>> {
        let read = self.from.iter().filter(|_| self.pending.len() < BACKLOG);
        let write = self.to.iter().filter(|_| !self.pending.is_empty());
        read.map(|pipe| PollFd::new(pipe, PollFlags::IN))
            .chain(write.map(|pipe| PollFd::new(pipe, PollFlags::OUT)))
            .collect()
    }

    fn pump(&mut self, buffer: &mut [u8], transcript: &mut Transcript) -> bool {
        let mut count = 0;
        if self.pending.len() < BACKLOG {
            count = read_some(&mut self.from, buffer);
        }
        transcript.add(self.sign, &buffer[..count]);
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

    fn is_drained(&self) -> bool {
        self.from.is_none() && self.pending.is_empty()
    }

    fn unread(&self) -> u64 {
        self.to
            .as_ref()
            .map_or(0, |pipe| rustix::io::ioctl_fionread(pipe).unwrap_or(0))
    }

    fn close(&mut self) {
        self.to = None;
        self.pending.clear();
    }
}

/// One pipe from program to program, of which the judge holds spare ends.
pub struct DirectPipe {
    /// Keeps the pipe from breaking, and empties it once its reader has ended.
    reader: Option<PipeReader>,
    /// Keeps the end of the input from the reader.
    writer: Option<PipeWriter>,
    writer_ended: bool,
    reader_ended: bool,
}

impl DirectPipe {
    /// Unless it `holds_open`, the reader sees the end as soon as the writer closes its output.
    pub fn open(holds_open: bool) -> io::Result<(Box<dyn Pipe>, Ends)> {
        let (reader, writer) = io::pipe()?;
        // Refused only to a user with very many large pipes, whose writer then waits sooner.
        #[cfg(target_os = "linux")]
        let _ = rustix::pipe::fcntl_setpipe_size(&writer, BACKLOG);
        let pipe = Self {
            reader: Some(reader.try_clone()?),
            writer: holds_open.then(|| writer.try_clone()).transpose()?,
            writer_ended: false,
            reader_ended: false,
        };
        Ok((Box::new(pipe), Ends { writer, reader }))
    }
}

impl Pipe for DirectPipe {
    fn waits_for(&self) -> Vec<PollFd<'_>> {
        let reader = self.reader.iter().filter(|_| self.reader_ended);
        reader
            .map(|pipe| PollFd::new(pipe, PollFlags::IN))
            .collect()
    }

    fn pump(&mut self, buffer: &mut [u8], _: &mut Transcript) -> bool {
        if self.reader_ended {
            read_some(&mut self.reader, buffer);
        }
        false
    }

    fn writer_ended(&mut self) {
        self.writer_ended = true;
    }

    fn reader_ended(&mut self) {
        // The flag is shared with the program's end, so it could not be set sooner.
        self.reader
            .take_if(|pipe| rustix::io::ioctl_fionbio(&*pipe, true).is_err());
        self.reader_ended = true;
    }

    fn is_drained(&self) -> bool {
        self.writer_ended
    }

    fn unread(&self) -> u64 {
        self.reader
            .as_ref()
            .map_or(0, |pipe| rustix::io::ioctl_fionread(pipe).unwrap_or(0))
    }

    fn close(&mut self) {
        self.writer = None;
    }
}

/// Reads what is there, and drops the pipe at its end.
fn read_some(pipe: &mut Option<PipeReader>, buffer: &mut [u8]) -> usize {
    match pipe.as_mut().map(|pipe| pipe.read(buffer)) {
        Some(Ok(count @ 1..)) => return count,
        Some(Err(error)) if can_retry(&error) => {}
        _ => *pipe = None,
    }
    0
}

fn can_retry(error: &io::Error) -> bool {
    matches!(
        error.kind(),
        io::ErrorKind::WouldBlock | io::ErrorKind::Interrupted
    )
}
