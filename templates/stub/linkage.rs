//! The addresses of the driver's own entry points, for the modules that those entry points call.

use std::sync::OnceLock;

/// Each address exists twice, for platforms with an even and with an odd index.
pub struct Linkage {
    /// The addresses of the ICD dispatch tables.
    pub dispatch_tables: [usize; 2],
    /// Returns the address of a selected command, by C name.
    pub entry_point_lookups: [fn(&str) -> Option<usize>; 2],
}

/// Set by the first `Stub::new`, before any object exists.
pub static LINKAGE: OnceLock<Linkage> = OnceLock::new();

/// Returns the address of a platform's dispatch table, which is the first word of its objects.
pub fn get_dispatch_table(platform: usize) -> usize {
    LINKAGE.wait().dispatch_tables[platform % 2]
}

/// Whether `address` is one of this driver's dispatch tables.
pub fn is_dispatch_table(address: usize) -> bool {
    LINKAGE.get().is_some_and(|linkage| linkage.dispatch_tables.contains(&address))
}

/// Returns the address of `command` on a platform.
pub fn find_entry_point(command: &str, platform: usize) -> Option<usize> {
    LINKAGE.get()?.entry_point_lookups[platform % 2](command)
}
