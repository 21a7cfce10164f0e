//! How the program takes its memory.

/// It takes small pages. A huge one has to be cleared whole, and in a virtual machine often fetched from the host,
/// which takes several times as long as the faults that it spares.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// A command soon ends. Pages that it gave back meanwhile would only have to be cleared again.
pub fn keep_pages() {
    mimalloc::option_set(mimalloc::sys::mi_option_purge_delay, -1);
}

/// A server runs for days beside an editor, so memory counts for more than page faults do.
pub fn keep_tight() {
    mimalloc::option_set(mimalloc::sys::mi_option_purge_delay, 0);
}
