//! How the program takes its memory.

/// It takes memory in huge pages, which spares the check of a large file most of its page faults.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const HUGE_PAGE_BYTES: usize = 2 << 20;

/// A huge page has to be cleared whole, and in a virtual machine perhaps fetched from the host, so it pays only
/// for an input that fills one.
pub fn suit_input(bytes: usize) {
    // A command soon ends. Pages that it gave back meanwhile would only have to be cleared again.
    mimalloc::option_set(mimalloc::sys::mi_option_purge_delay, -1);
    if bytes < HUGE_PAGE_BYTES {
        use_small_pages();
    }
}

/// A server runs for days beside an editor, so memory counts for more than page faults do.
pub fn keep_tight() {
    mimalloc::option_set(mimalloc::sys::mi_option_purge_delay, 0);
    use_small_pages();
}

fn use_small_pages() {
    #[cfg(target_os = "linux")]
    let _ = rustix::thread::disable_transparent_huge_pages(true);
}
