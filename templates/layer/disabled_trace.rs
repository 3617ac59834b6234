//! The tracer's interface in a layer that was generated without `--trace`.

pub fn print_note(_: std::fmt::Arguments) {}

pub fn print_summary() {}
