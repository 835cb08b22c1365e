//! Runs a program on many inputs in one start of it.
//!
//! The program holds a loop that forks before any of its own code runs, once for each input.
//! That costs a fraction of a start. Files that a run leaves are seen by the next, so what a
//! batch shows is only a lead, which an ordinary run must confirm.
//!
//! All numbers are 64-bit words. The loop reads four: one run's limits of CPU microseconds and of
//! steps, and the microseconds and bytes of output after which it takes no further input. Each
//! input follows as its length, the mutant's site or -1, its slip, and its bytes. For each, the
//! loop writes a mark, the wait status, CPU microseconds, peak KiB, steps, the output's length and
//! the number of slots; then the output; then the [`Slot`]s. The mark is written last.

use std::fs;
use std::sync::Mutex;
use std::time::Duration;

use super::site::MutantSite;
use crate::base::diagnostic::{IoContext, Result};
use crate::base::model::{Limits, MIB, Verdict};
use crate::base::threads::{self, lock};
use crate::judge::{Context, Runner};
use crate::language::Program;
use crate::problem::Problem;

const MARK: i64 = 0x6e_7269_6163;
const WORD: usize = 8;
const CPU_BUDGET_MS: u64 = 500;
const BYTE_BUDGET: u64 = 8 * MIB;
/// Inputs that one start takes at most, and so what a core may be left to finish alone.
const MAX_BATCH: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Ending {
    Finished,
    /// It failed, or passed the limit on memory or output.
    Crashed,
    /// It passed the limit on steps, or that on time.
    OutOfSteps,
}

/// What one site saw in one run.
#[derive(Clone, Copy, Debug)]
pub struct Slot {
    pub site: u32,
    pub hits: u64,
    pub trues: u64,
    /// Of a comparison: far below, just below, equal, just above, far above.
    /// Of a value: each of 0 to 15, then five kinds of fraction.
    pub flags: u32,
    /// The operands of the nearest miss, or the least and the greatest value.
    pub pair: (i64, i64),
}

#[derive(Clone, Debug)]
pub struct Record {
    pub ending: Ending,
    pub output: Vec<u8>,
    pub cpu: Duration,
    pub steps: u64,
    pub slots: Vec<Slot>,
}

pub type Request<'a> = (&'a [u8], Option<MutantSite>);

/// A program, with or without the fork loop, and the sandboxes that it has run in.
pub struct Batches {
    problem: Problem,
    program: Program,
    pub has_loop: bool,
    idle: Mutex<Vec<Runner>>,
}

impl Batches {
    /// Each run gets the problem's limits.
    pub fn new(problem: &Problem, program: Program, has_loop: bool) -> Self {
        Self {
            problem: problem.clone(),
            program,
            has_loop,
            idle: Mutex::default(),
        }
    }

    /// Runs on all of the context's cores, and gives what `keep` makes of each record, in order.
    pub fn run<T: Send>(
        &self,
        cx: &Context,
        requests: &[Request],
        max_steps: u64,
        keep: impl Fn(Record) -> T + Sync,
    ) -> Result<Vec<T>> {
        let shares = if cx.jobs > 1 { 2 * cx.jobs } else { 1 };
        let size = requests.len().div_ceil(shares).clamp(1, MAX_BATCH);
        let batches: Vec<_> = requests.chunks(size).collect();
        let done = threads::map_in_parallel(cx.jobs, &batches, |batch| {
            let mut kept = Vec::with_capacity(batch.len());
            while kept.len() < batch.len() {
                let rest = &batch[kept.len()..];
                let records = self.with_runner(cx, |runner| self.start(runner, rest, max_steps))?;
                kept.extend(records.into_iter().map(&keep));
            }
            Ok(kept)
        })?;
        Ok(done.into_iter().flatten().collect())
    }

    /// The records of the first requests, one at least, from one start of the program.
    pub fn run_first(&self, cx: &Context, requests: &[Request]) -> Result<Vec<Record>> {
        self.with_runner(cx, |runner| self.start(runner, requests, u64::MAX))
    }

    fn with_runner<T>(
        &self,
        cx: &Context,
        work: impl FnOnce(&mut Runner) -> Result<T>,
    ) -> Result<T> {
        let idle = lock(&self.idle).pop();
        let mut runner = idle.map_or_else(|| self.new_runner(cx), Ok)?;
        let done = work(&mut runner)?;
        lock(&self.idle).push(runner);
        Ok(done)
    }

    fn new_runner(&self, cx: &Context) -> Result<Runner> {
        let own = self.problem.limits;
        if !self.has_loop {
            return Runner::for_solution(cx, &self.problem, &self.program, own);
        }
        let limits = Limits {
            // Well clear of what a batch can use, or the runner would repeat it as a near miss.
            cpu_ms: 2 * (own.cpu_ms + CPU_BUDGET_MS),
            // The input is a file of the program's too.
            output_bytes: own.output_bytes.max(64 * MIB) + 2 * BYTE_BUDGET,
            ..own
        };
        Runner::new(&cx.without_margin(), &self.program, limits)
    }

    /// Starts the program once, and gives the records of the first requests: one at least.
    fn start(
        &self,
        runner: &mut Runner,
        requests: &[Request],
        max_steps: u64,
    ) -> Result<Vec<Record>> {
        let (run, taken) = if self.has_loop {
            let (batch, taken) = self.encode(requests, max_steps);
            (runner.run_bytes(&batch, &[])?, taken)
        } else {
            (runner.run_bytes(requests[0].0, &[])?, 0)
        };
        let output = fs::read(runner.output()).or_judge("read", runner.output())?;
        let mut rest = &output[..];
        let records = std::iter::from_fn(|| self.decode(&mut rest, max_steps));
        let records: Vec<_> = records.take(taken).collect();
        if !records.is_empty() {
            return Ok(records);
        }
        let ending = match run.fault {
            Some((Verdict::TimeLimit, _)) => Ending::OutOfSteps,
            None if !self.has_loop => Ending::Finished,
            _ => Ending::Crashed,
        };
        Ok(vec![Record {
            ending,
            output: if self.has_loop { Vec::new() } else { output },
            cpu: run.usage.cpu,
            steps: 0,
            slots: Vec::new(),
        }])
    }

    /// The loop's input, and how many of the requests it holds.
    fn encode(&self, requests: &[Request], max_steps: u64) -> (Vec<u8>, usize) {
        let head = [
            self.problem.limits.cpu_ms * 1000,
            max_steps.min(i64::MAX as u64),
            CPU_BUDGET_MS * 1000,
            BYTE_BUDGET,
        ];
        let mut bytes = head.map(u64::to_ne_bytes).concat();
        let mut taken = 0;
        for (input, mutant) in requests {
            if bytes.len() as u64 > BYTE_BUDGET {
                break;
            }
            let (site, slip) = mutant.map_or((-1, 0), |own| (own.site.into(), own.slip.into()));
            for word in [input.len() as i64, site, slip] {
                bytes.extend_from_slice(&word.to_ne_bytes());
            }
            bytes.extend_from_slice(input);
            taken += 1;
        }
        (bytes, taken)
    }

    /// Takes one record off `rest`, if a whole one is there. The program may have written anything.
    fn decode(&self, rest: &mut &[u8], max_steps: u64) -> Option<Record> {
        let [MARK, status, cpu, memory_kib, steps, length, count] = take_words(rest)? else {
            return None;
        };
        let output = rest.split_off(..usize::try_from(length).ok()?)?;
        let mut slots = Vec::new();
        for _ in 0..count {
            let [hits, trues, flags, x, y] = take_words(rest)?;
            slots.push(Slot {
                site: (flags >> 32) as u32,
                hits: hits as u64,
                trues: trues as u64,
                flags: flags as u32,
                pair: (x, y),
            });
        }
        let limits = self.problem.limits;
        let cpu = Duration::from_micros(cpu as u64);
        let timed_out = cpu > limits.cpu() || status == i64::from(libc::SIGPROF);
        let too_large =
            memory_kib as u64 > limits.memory_bytes / 1024 || length as u64 > limits.output_bytes;
        let ending = if steps as u64 > max_steps || timed_out {
            Ending::OutOfSteps
        } else if status != 0 || too_large {
            Ending::Crashed
        } else {
            Ending::Finished
        };
        Some(Record {
            ending,
            output: output.to_vec(),
            cpu,
            steps: steps as u64,
            slots,
        })
    }
}

fn take_words<const N: usize>(rest: &mut &[u8]) -> Option<[i64; N]> {
    let (words, _) = rest.split_off(..N * WORD)?.as_chunks::<WORD>();
    Some(std::array::from_fn(|at| i64::from_ne_bytes(words[at])))
}
