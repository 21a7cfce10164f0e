//! A thread that does one document's slow work, in order.
//!
//! So an old analysis is freed before the next is made, and by the thread whose allocator can use
//! the memory again. A pool of threads would hold the memory of one analysis for each thread.

use std::sync::mpsc::{self, Sender};

use tokio::sync::oneshot;

type Work = Box<dyn FnOnce() + Send>;

/// The thread starts with its first work, and ends after its last once this is dropped.
#[derive(Default)]
pub struct Worker(Option<Sender<Work>>);

impl Worker {
    /// The work is done whether or not its result is awaited.
    pub fn run<T: Send + 'static>(&mut self, work: impl FnOnce() -> T + Send + 'static) -> oneshot::Receiver<T> {
        let (sender, result) = oneshot::channel();
        let work: Work = Box::new(move || drop(sender.send(work())));
        if let Err(refused) = self.0.get_or_insert_with(start).send(work) {
            // The system gave us no thread.
            refused.0();
        }
        result
    }
}

fn start() -> Sender<Work> {
    let (sender, queue) = mpsc::channel::<Work>();
    let thread = std::thread::Builder::new().stack_size(crate::STACK_BYTES);
    drop(thread.spawn(move || queue.into_iter().for_each(|work| work())));
    sender
}
