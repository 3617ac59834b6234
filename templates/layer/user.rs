//! Your layer. `opencl-bindgen loader-layer` writes this file only if it is missing.

use crate::Layer;

/// Your layer's state, which all threads share.
pub struct UserLayer;

// To intercept a command, copy its method from `layer.rs`; its types are in `crate::sys`.
// To call other commands, get their functions from `crate::next`.
impl Layer for UserLayer {}

/// The instance that receives every call. It may also be a `LazyLock`.
pub static LAYER: UserLayer = UserLayer;
