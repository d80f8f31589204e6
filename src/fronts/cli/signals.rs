//! Ctrl-C and SIGTERM, held back until a command has said where it stopped.

use std::sync::{
    Arc, LazyLock,
    atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst},
};

use signal_hook::{
    consts::{SIGINT, SIGTERM},
    flag,
};

/// While one lives, Ctrl-C and SIGTERM only leave a mark. They take effect when it is dropped.
pub(super) struct HeldSignals;

/// Whether signals take effect at once, and the one that has come.
static SIGNALS: LazyLock<(Arc<AtomicBool>, Arc<AtomicUsize>)> = LazyLock::new(|| {
    let (are_free, come) = (Arc::new(AtomicBool::new(true)), Arc::default());
    for signal in [SIGINT, SIGTERM] {
        // A signal that cannot be caught ends the process without a word, as it would have anyway.
        let _ = flag::register_conditional_default(signal, Arc::clone(&are_free));
        let _ = flag::register_usize(signal, Arc::clone(&come), signal as usize);
    }
    (are_free, come)
});

impl HeldSignals {
    pub fn new() -> Self {
        SIGNALS.0.store(false, SeqCst);
        Self
    }

    pub fn has_come(&self) -> bool {
        SIGNALS.1.load(SeqCst) != 0
    }
}

impl Drop for HeldSignals {
    fn drop(&mut self) {
        SIGNALS.0.store(true, SeqCst);
        if self.has_come() {
            let _ = signal_hook::low_level::emulate_default_handler(SIGNALS.1.load(SeqCst) as i32);
        }
    }
}
