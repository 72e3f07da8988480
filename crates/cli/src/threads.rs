use std::{
    ops::Range,
    sync::{LazyLock, mpsc},
};

use heatweave_science::{
    Pool,
    parallel::{Backend, Erased, Pending, Work},
};
use indicatif::{ProgressBar, ProgressFinish};
use rayon::iter::{ParallelBridge, ParallelIterator};

const STEPS: f64 = 1000.0;

/// Runs shards on rayon's threads, with a progress bar if standard error is a terminal.
struct Threads(ProgressBar);

pub fn pool() -> Pool {
    Pool::new(Threads(
        ProgressBar::new(STEPS as u64).with_finish(ProgressFinish::AndClear),
    ))
}

impl Backend for Threads {
    fn run<'a>(
        &'a self,
        work: &'a dyn Work,
        shards: &'a [Range<usize>],
        finished: &'a mut dyn FnMut(usize, Erased),
    ) -> Pending<'a> {
        if let [only] = shards {
            finished(0, work.run_shard(only.clone()));
        } else {
            let (sender, outputs) = mpsc::channel();
            rayon::in_place_scope(|scope| {
                // The bridge takes shards in order, so few outputs wait for an earlier one.
                scope.spawn(move |_| {
                    shards
                        .iter()
                        .enumerate()
                        .par_bridge()
                        .for_each(|(index, items)| {
                            let _ = sender.send((index, work.run_shard(items.clone())));
                        });
                });
                outputs
                    .into_iter()
                    .for_each(|(index, output)| finished(index, output));
            });
        }
        Box::pin(async { Ok(()) })
    }

    fn report(&self, fraction: f64) {
        self.0.set_position((fraction * STEPS) as u64);
    }

    fn memory_limit(&self) -> u64 {
        *MEMORY_LIMIT
    }
}

/// Three quarters of what the machine, its container and the shell allow. The rest is for the tables themselves.
static MEMORY_LIMIT: LazyLock<u64> = LazyLock::new(|| {
    let of_system = |mut system: sysinfo::System| {
        system.refresh_memory();
        [
            Some(system.total_memory()),
            system.cgroup_limits().map(|limits| limits.total_memory),
        ]
    };
    let caps = sysinfo::System::new()
        .into_iter()
        .flat_map(of_system)
        .flatten();
    #[cfg(unix)]
    let caps = caps.chain(
        [rlimit::Resource::AS, rlimit::Resource::DATA]
            .into_iter()
            .flat_map(|resource| resource.get_soft()),
    );
    caps.filter(|&cap| cap > 0).min().unwrap_or(u64::MAX) / 4 * 3
});
