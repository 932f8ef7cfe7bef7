//! Keeps threads awake over several short stages.
//!
//! Waking a thread takes tens of microseconds, which is as long as such a stage.

use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use core::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Mutex, PoisonError, RwLock, TryLockError};

use crate::executor::Executor;

/// A thread that waits looks so many times before it lets others run.
const SPINS: usize = 64;

/// A helper that has waited so many times that long goes home. It may be on the stack of a thread that the
/// leader waits for, since a pool runs other tasks on a thread that waits.
const PATIENCE: usize = 20_000;

type Work<'a> = &'a (dyn Fn() + Sync);

impl dyn Executor + '_ {
    /// Calls `lead` with an executor of up to so many `threads`, which spin between its stages.
    pub fn with_team(&self, threads: usize, lead: impl FnOnce(&dyn Executor) + Send) {
        let size = threads.min(self.threads());
        if size <= 1 {
            return lead(&crate::Serial);
        }
        let (team, lead) = (Team::new(size), Mutex::new(Some(lead)));
        self.broadcast(size, &|| {
            let lead = lead.lock().unwrap_or_else(PoisonError::into_inner).take();
            match lead {
                Some(lead) => {
                    let _dismissal = OnDrop(|| team.is_dismissed.store(true, Relaxed));
                    lead(&team);
                }
                None => team.help(),
            }
        });
    }
}

struct Team {
    size: usize,
    /// A helper reads it for as long as it works.
    work: RwLock<Option<Work<'static>>>,
    /// How many more times that is to be called.
    calls: AtomicUsize,
    is_busy: AtomicBool,
    is_dismissed: AtomicBool,
}

impl Team {
    fn new(size: usize) -> Self {
        Self {
            size,
            work: RwLock::new(None),
            calls: AtomicUsize::new(0),
            is_busy: AtomicBool::new(false),
            is_dismissed: AtomicBool::new(false),
        }
    }

    fn take_call(&self) -> bool {
        (self
            .calls
            .fetch_update(Relaxed, Relaxed, |left| left.checked_sub(1)))
        .is_ok()
    }

    fn help(&self) {
        let has_news = || self.calls.load(Relaxed) > 0 || self.is_dismissed.load(Relaxed);
        while (0..PATIENCE).any(|_| wait_briefly(has_news)) && !self.is_dismissed.load(Relaxed) {
            if let Ok(work) = self.work.try_read()
                && let Some(work) = *work
                && self.take_call()
            {
                work();
            }
        }
    }

    /// Waits until no helper is at work.
    fn set_work(&self, work: Option<Work<'static>>) {
        let set = || match self.work.try_write() {
            Ok(mut own) => {
                *own = work;
                true
            }
            Err(TryLockError::WouldBlock) => false,
            Err(TryLockError::Poisoned(_)) => unreachable!("no writer can panic"),
        };
        while !wait_briefly(set) {}
    }
}

impl Executor for Team {
    fn threads(&self) -> usize {
        self.size
    }

    /// The leader makes the calls that no helper is there for.
    fn broadcast(&self, times: usize, work: Work) {
        if self.is_busy.swap(true, Acquire) {
            return (0..times).for_each(|_| work());
        }
        let _end = OnDrop(|| {
            self.calls.store(0, Relaxed);
            self.set_work(None);
            self.is_busy.store(false, Release);
        });
        #[expect(
            unsafe_code,
            reason = "a crowd's tick is slower on two threads than on one without it"
        )]
        // SAFETY: Helpers use `work` only while they hold the read lock. Before this call returns or
        // unwinds, `_end` takes the write lock and removes it.
        self.set_work(Some(unsafe {
            core::mem::transmute::<Work, Work<'static>>(work)
        }));
        self.calls.store(times, Relaxed);
        while self.take_call() {
            work();
        }
    }
}

/// Returns whether it is over. If not, this thread has given way to any other that can run.
fn wait_briefly(is_over: impl Fn() -> bool) -> bool {
    for _ in 0..SPINS {
        if is_over() {
            return true;
        }
        core::hint::spin_loop();
    }
    std::thread::yield_now();
    false
}

struct OnDrop<F: FnMut()>(F);

impl<F: FnMut()> Drop for OnDrop<F> {
    fn drop(&mut self) {
        (self.0)();
    }
}
