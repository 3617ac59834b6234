//! The types and values of constants and macros.

mod arithmetic;
mod constants;
mod evaluate;
mod macros;
mod type_inference;

pub use arithmetic::{IntType, Number};
pub use constants::define_constants;
pub use evaluate::{Evaluator, is_stdint_constant};
