//! The memory that the process can still get.

use std::sync::Mutex;
use std::time::Duration;

use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

use super::Timer;

/// Asking the system takes a fraction of a millisecond, so an answer is kept for this long.
const FRESH_FOR: Duration = Duration::from_millis(200);
/// The address space that a further thread takes: a stack of 2 MB, and with glibc an arena of 64 MB
/// that is twice as large while it is being made.
const THREAD_ADDRESSES: u64 = 130 << 20;

/// The bytes that the memo may take by default, where the process has twice as many to spare.
const DEFAULT_BYTES: u64 = 2 << 30;
/// The bytes that it takes without asking the system, which would slow a small count by a tenth.
const UNASKED_BYTES: u64 = 4 << 20;

/// The bytes and the threads that a job may use. They start small, until `measure` sets them to
/// what was requested, as far as there is memory for that.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Allowance {
    pub(crate) bytes: usize,
    pub(crate) threads: usize,
    /// The bytes and the threads of the settings, until they have been measured against the system.
    requested: Option<(Option<u64>, usize)>,
}

impl Allowance {
    pub(crate) const UNLIMITED: Self = Self { bytes: usize::MAX, threads: 1, requested: None };
    /// For a choice that must be the same on every machine.
    pub(crate) const USUAL: Self = Self { bytes: DEFAULT_BYTES as usize, ..Self::UNLIMITED };

    pub(crate) fn new(bytes: Option<u64>, threads: usize) -> Self {
        let unasked = bytes.unwrap_or(DEFAULT_BYTES).min(UNASKED_BYTES);
        Self { bytes: unasked as usize, threads: 1, requested: Some((bytes, threads)) }
    }

    /// Only the first call has an effect, so the job's own memory never counts against it.
    pub(crate) fn measure(&mut self) -> Self {
        if let Some((bytes, threads)) = self.requested.take() {
            let headroom = Headroom::now();
            let bytes = match bytes {
                Some(bytes) => bytes.min(headroom.bytes() / 4 * 3),
                None => DEFAULT_BYTES.min(headroom.bytes() / 2),
            };
            self.bytes = bytes.try_into().unwrap_or(usize::MAX);
            self.threads = threads_that_fit(threads, 0);
        }
        *self
    }

    /// Measures, long before a job that holds so many bytes would feel the small start.
    pub(crate) fn hold(&mut self, bytes: usize) {
        if bytes > self.bytes / 16 {
            self.measure();
        }
    }
}

/// How many of the threads fit in half of the free memory, if each but the first needs so many bytes.
pub(super) fn threads_that_fit(threads: usize, bytes: u64) -> usize {
    if threads == 1 {
        return 1;
    }
    let Headroom { physical, addresses } = Headroom::now();
    let further = (physical / bytes.max(1)).min(addresses / (bytes + THREAD_ADDRESSES)) / 2;
    1 + further.min(threads as u64 - 1) as usize
}

/// What is left under the limits of the machine, of the process's control group and of `ulimit`.
#[derive(Clone, Copy, Debug)]
struct Headroom {
    physical: u64,
    addresses: u64,
}

const UNKNOWN: Headroom = Headroom { physical: u64::MAX, addresses: u64::MAX };

impl Headroom {
    fn now() -> Self {
        static LAST: Mutex<Option<(Timer, Headroom)>> = Mutex::new(None);
        let mut last = crate::parallel::lock(&LAST);
        last.take_if(|(expiry, _)| expiry.is_due());
        last.get_or_insert_with(|| (Timer::after(FRESH_FOR), Self::measure().unwrap_or(UNKNOWN))).1
    }

    fn bytes(self) -> u64 {
        self.physical.min(self.addresses)
    }

    fn measure() -> Option<Self> {
        let mut system = System::new().ok()?;
        system.refresh_memory();
        let process = sysinfo::get_current_pid().ok().and_then(|id| {
            let wanted = ProcessRefreshKind::nothing().with_memory().without_tasks();
            system.refresh_processes_specifics(ProcessesToUpdate::Some(&[id]), false, wanted);
            system.process(id)
        });
        // A group's free memory leaves out its cache of files, which the system would give up.
        let group = process.and_then(|process| process.cgroup_limits());
        let mapped = process.map_or(0, |process| process.virtual_memory());
        let in_group = group.map(|group| group.total_memory.saturating_sub(group.rss));
        let in_machine = Some(system.available_memory()).filter(|&bytes| bytes > 0);
        Some(Self {
            physical: in_group.into_iter().chain(in_machine).min().unwrap_or(u64::MAX),
            addresses: address_limit().saturating_sub(mapped),
        })
    }
}

/// Only Linux enforces these two limits for all of the heap.
#[cfg(target_os = "linux")]
fn address_limit() -> u64 {
    let limits = [rlimit::Resource::AS, rlimit::Resource::DATA].map(|limit| limit.get_soft());
    limits.into_iter().flatten().min().unwrap_or(u64::MAX)
}

#[cfg(not(target_os = "linux"))]
fn address_limit() -> u64 {
    u64::MAX
}
