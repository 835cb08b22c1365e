//! Adds up what a program and all its processes use, while it runs and after.
//!
//! The kernel's totals at `wait4` are exact, and decide where they are complete.
//! They leave out children that a parent discards by ignoring `SIGCHLD`, and they
//! give the largest process's memory, not the sum. Samples fill both gaps.

use std::cell::Cell;
use std::collections::HashMap;
use std::time::Duration;

use crate::sandbox::child::{ProcessSample, Reaped};
use crate::sandbox::system;

/// More than rounding can put between a process's clock and its final total.
const ROUNDING: Duration = Duration::from_millis(2);
/// The kernel counts resident pages in batches, so two readings can differ by about this much.
const COUNTER_DRIFT_KIB: u64 = 512;

/// The helper's own peak memory. The kernel starts a program's peak from its
/// parent's, so a figure no higher than this says nothing about the program.
#[derive(Default)]
pub struct HelperPeak(Cell<u64>);

impl HelperPeak {
    /// Puts the pages that the program touched in place of such a figure.
    pub fn correct(&self, reaped: &mut Reaped) {
        if reaped.peak_kib > self.0.get() {
            self.0.set(system::own_peak_kib() + COUNTER_DRIFT_KIB);
        }
        if reaped.peak_kib <= self.0.get() {
            reaped.peak_kib = reaped
                .peak_kib
                .min(reaped.faults * rustix::param::page_size() as u64 / 1024);
        }
    }
}

#[derive(Default)]
pub struct Meter {
    reaped_cpu: Duration,
    /// The last reading of each live process's own clock.
    clocks: HashMap<(i32, u64), Duration>,
    /// The sum of the last readings of all processes, gone or not.
    seen_cpu: Duration,
    /// The highest total that a sample showed.
    sampled_cpu: Duration,
    /// Time between samples, once for each process then ready to run.
    runnable_time: Duration,
    /// How long each live thread has waited for a core.
    delays: HashMap<i32, Duration>,
    /// How long the program was held up by waiting for a core.
    pub core_wait: Duration,
    pub peak_kib: u64,
    /// The machine's shared memory at the first sample.
    shared_at_start_kib: Option<u64>,
}

impl Meter {
    pub fn add_reaped(&mut self, reaped: &Reaped) {
        self.reaped_cpu += reaped.cpu;
        self.peak_kib = self.peak_kib.max(reaped.peak_kib);
    }

    /// Parents must have been read before their children, or one reaped in between counts twice.
    pub fn sample_cpu(&mut self, processes: &[ProcessSample], interval: Duration) {
        let before = std::mem::take(&mut self.clocks);
        let mut total = self.reaped_cpu;
        for process in processes {
            let key = (process.pid, process.start_time);
            let earlier = before.get(&key).copied().unwrap_or_default();
            self.seen_cpu += process.cpu.saturating_sub(earlier);
            self.clocks.insert(key, process.cpu.max(earlier));
            total += process.cpu + process.children_cpu;
            self.runnable_time += interval * u32::from(process.runnable);
        }
        self.sampled_cpu = self.sampled_cpu.max(total);
    }

    /// A plain sum counts shared pages twice. The true one means walking page
    /// tables, so it is taken only when `thorough` or when it could pass the limit.
    pub fn sample_memory(&mut self, processes: &[ProcessSample], limit_kib: u64, thorough: bool) {
        let sizes = || processes.iter().map(|process| process.resident_kib);
        let (sum, largest) = (sizes().sum::<u64>(), sizes().max().unwrap_or(0));
        self.peak_kib = self.peak_kib.max(largest);
        if sum > self.peak_kib && (sum > limit_kib || thorough && sum > largest + largest / 4) {
            let mut joint = system::joint_memory_kib(processes);
            // A process that ends in mid-count hands its share of pages to one counted later.
            if joint > limit_kib {
                joint = joint.min(system::joint_memory_kib(processes));
            }
            self.peak_kib = self.peak_kib.max(joint);
        }

        // Pages of a shared mapping stay in memory after a program has dropped them from its own count.
        let shared = system::machine_shared_kib();
        let growth = shared.saturating_sub(*self.shared_at_start_kib.get_or_insert(shared));
        if growth > 0 && largest + growth > limit_kib {
            let estimate = system::memory_with_shared_kib(processes, growth);
            if estimate > limit_kib {
                self.peak_kib = self.peak_kib.max(estimate);
            }
        }
    }

    /// Threads that wait side by side hold the program up once, so the longest wait counts.
    pub fn sample_delays(&mut self, processes: &[ProcessSample]) {
        let before = std::mem::take(&mut self.delays);
        self.delays = processes
            .iter()
            .flat_map(system::run_queue_delays)
            .collect();
        let growth = |(thread, delay): (&i32, &Duration)| {
            delay.saturating_sub(before.get(thread).copied().unwrap_or_default())
        };
        self.core_wait += self.delays.iter().map(growth).max().unwrap_or_default();
    }

    /// The least that the program has used so far.
    pub fn cpu(&self) -> Duration {
        self.reaped_cpu.max(self.seen_cpu).max(self.sampled_cpu)
    }

    /// The total, once every process is gone.
    pub fn final_cpu(&self) -> Duration {
        let discarded_children = self.seen_cpu > self.reaped_cpu + ROUNDING;
        // Short-lived ones are seldom seen, so readings alone would fall far short.
        if discarded_children {
            self.cpu().max(self.runnable_time)
        } else {
            self.cpu()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MS: Duration = Duration::from_millis(1);

    fn process(pid: i32, cpu: u32, children_cpu: u32, runnable: bool) -> ProcessSample {
        ProcessSample {
            pid,
            cpu: MS * cpu,
            children_cpu: MS * children_cpu,
            runnable,
            ..ProcessSample::default()
        }
    }

    #[test]
    fn a_child_that_was_waited_for_counts_once() {
        let mut meter = Meter::default();
        meter.sample_cpu(
            &[process(2, 5, 0, false), process(3, 40, 0, true)],
            MS * 500,
        );
        meter.sample_cpu(&[process(2, 6, 50, true)], MS * 500);
        assert_eq!(meter.cpu(), MS * 56);
        meter.add_reaped(&Reaped {
            status: 0,
            cpu: MS * 60,
            peak_kib: 1,
            faults: 1,
        });
        assert_eq!(meter.final_cpu(), MS * 60);
    }

    #[test]
    fn discarded_children_are_charged_for_the_time_between_samples() {
        let mut meter = Meter::default();
        for pid in 3..13 {
            meter.sample_cpu(
                &[process(2, 1, 0, false), process(pid, 1, 0, true)],
                MS * 10,
            );
        }
        meter.add_reaped(&Reaped {
            status: 0,
            cpu: MS,
            peak_kib: 1,
            faults: 1,
        });
        assert_eq!(meter.final_cpu(), MS * 100);
    }
}
