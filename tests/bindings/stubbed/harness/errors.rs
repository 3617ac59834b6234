//! Assertions on returned errors.

use super::*;

/// Returns the error message of `result`. Panics if it is `Ok`.
#[track_caller]
pub fn get_error_message<T>(result: Result<T>) -> String {
    result.map(drop).unwrap_err().to_string()
}

/// Returns the OpenCL error code of `result`. Panics if it is `Ok`.
#[track_caller]
pub fn get_error_code<T>(result: Result<T>) -> Option<i32> {
    result.map(drop).unwrap_err().code()
}

impl Fixture {
    /// Asserts that `wrapper` fails without calling its command, and that the reason or message of
    /// the error contains `expected_message`.
    #[track_caller]
    pub fn assert_rejected<T>(&self, expected_message: &str, wrapper: impl FnOnce() -> Result<T>) {
        let (result, calls) = self.stub.record(wrapper);
        let error = result.map(drop).unwrap_err();
        let reason = match error.kind() {
            ErrorKind::InvalidArgument(reason) => reason,
            _ => "",
        };
        assert!(
            reason.contains(expected_message) || error.to_string().contains(expected_message),
            "{error}"
        );
        assert!(calls.iter().all(|call| call.command != error.command()), "{calls:?}");
    }
}
