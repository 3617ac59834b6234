//! The result of a subcommand that ran to completion.

/// The discriminant is the exit code. A subcommand that returns an error exits with 2.
pub enum Outcome {
    Success = 0,
    /// A check failed, such as `lint` or `generate --check`.
    CheckFailed = 1,
}
