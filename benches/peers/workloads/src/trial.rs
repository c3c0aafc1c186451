//! How a contestant hands its work to the runner.

/// One way for a library to do a job.
pub struct Idiom {
    /// What sets it apart from the library's other ways.
    pub name: &'static str,
    /// Sets up the world. Not timed; what it leaves allocated is the contestant's memory.
    pub build: Box<dyn FnOnce() -> Box<dyn Trial>>,
}

/// Names a way to do a job.
pub fn idiom(name: &'static str, build: impl FnOnce() -> Box<dyn Trial> + 'static) -> Idiom {
    Idiom { name, build: Box::new(build) }
}

/// A job that is set up and ready to be timed. Steps count from 0, and all contestants take the same number.
pub trait Trial {
    /// What has to happen before a step without being timed. Called only for jobs that need it.
    fn prepare(&mut self, step: u32);
    /// The timed work. Returns the sum of what it read, which joins the checksum.
    fn step(&mut self, step: u32) -> u64;
    /// A digest of the state that the steps left.
    fn checksum(&mut self) -> u64;
}

/// What a step returns: the sum of what it read, or nothing.
pub trait Reading {
    /// Its share of the checksum.
    fn value(self) -> u64;
}

impl Reading for u64 {
    fn value(self) -> u64 {
        self
    }
}

impl Reading for () {
    fn value(self) -> u64 {
        0
    }
}

/// A trial that calls `step` on `state`.
pub fn trial<S: 'static, R: Reading>(
    state: S,
    step: impl FnMut(&mut S, u32) -> R + 'static,
    checksum: impl FnMut(&mut S) -> u64 + 'static,
) -> Box<dyn Trial> {
    prepared_trial(state, |_, _| {}, step, checksum)
}

/// A trial with untimed work before each step.
pub fn prepared_trial<S: 'static, R: Reading>(
    state: S,
    prepare: impl FnMut(&mut S, u32) + 'static,
    step: impl FnMut(&mut S, u32) -> R + 'static,
    checksum: impl FnMut(&mut S) -> u64 + 'static,
) -> Box<dyn Trial> {
    Box::new(Closures { state, prepare, step, checksum })
}

/// A trial of memory, which only holds `state`.
pub fn built<S: 'static>(
    state: S,
    checksum: impl FnMut(&mut S) -> u64 + 'static,
) -> Box<dyn Trial> {
    trial(state, |_, _| {}, checksum)
}

struct Closures<S, P, F, C> {
    state: S,
    prepare: P,
    step: F,
    checksum: C,
}

impl<S, R, P, F, C> Trial for Closures<S, P, F, C>
where
    R: Reading,
    P: FnMut(&mut S, u32),
    F: FnMut(&mut S, u32) -> R,
    C: FnMut(&mut S) -> u64,
{
    fn prepare(&mut self, step: u32) {
        (self.prepare)(&mut self.state, step);
    }

    fn step(&mut self, step: u32) -> u64 {
        (self.step)(&mut self.state, step).value()
    }

    fn checksum(&mut self) -> u64 {
        (self.checksum)(&mut self.state)
    }
}
