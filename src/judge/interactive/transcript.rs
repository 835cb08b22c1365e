//! The last lines of an interaction.

use std::collections::VecDeque;

use crate::base::text;

const TRANSCRIPT_BYTES: usize = 4096;
const TRANSCRIPT_LINES: usize = 12;

/// The last bytes of a dialogue, each with the sign of its speaker.
#[derive(Default)]
pub struct Transcript {
    bytes: VecDeque<(u8, u8)>,
    cut: bool,
}

impl Transcript {
    pub fn add(&mut self, sign: u8, bytes: &[u8]) {
        let excess = (self.bytes.len() + bytes.len()).saturating_sub(TRANSCRIPT_BYTES);
        let dropped = excess.min(self.bytes.len());
        self.cut |= excess > 0;
        self.bytes.drain(..dropped);
        self.bytes
            .extend(bytes[excess - dropped..].iter().map(|&byte| (sign, byte)));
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
