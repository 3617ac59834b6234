//! Builds the tables through which an ICD loader calls the driver.

use std::sync::OnceLock;

use crate::entry::find_entry_point;
use crate::linkage::Linkage;
use crate::registry::SLOTS;
use crate::slots::find_fallback;

pub fn create_linkage() -> Linkage {
    static TABLES: OnceLock<[Vec<usize>; 2]> = OnceLock::new();
    let entry_point_lookups = [find_entry_point::<0>, find_entry_point::<1>];
    let create_table = |lookup: fn(&str) -> Option<usize>| {
        SLOTS.iter().map(|name| lookup(name).or_else(|| find_fallback(name)).unwrap_or(0)).collect()
    };
    let tables = TABLES.get_or_init(|| entry_point_lookups.map(create_table));
    let dispatch_tables = tables.each_ref().map(|table| table.as_ptr() as usize);
    Linkage { dispatch_tables, entry_point_lookups }
}
