//! The record of one call.

use std::ops::Index;

use crate::value::Value;

/// A call, with a copy of the pointees of its inputs. Index it by C parameter name.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Call {
    /// The command's C name.
    pub command: &'static str,
    /// The index of the platform that it was routed to.
    pub platform: usize,
    /// Each parameter's C name and its argument.
    pub args: Vec<(&'static str, Value)>,
}

impl Call {
    /// Returns the argument of `param`, if the command has that parameter.
    pub fn get(&self, param: &str) -> Option<&Value> {
        self.args.iter().find(|(name, _)| *name == param).map(|(_, value)| value)
    }

    /// Asserts that the argument of `param` equals `value`.
    #[track_caller]
    pub fn passes(&self, param: &str, value: impl Into<Value>) -> &Self {
        assert_eq!(self[param], value.into(), "`{param}` of `{}`", self.command);
        self
    }
}

impl Index<&str> for Call {
    type Output = Value;

    #[track_caller]
    fn index(&self, param: &str) -> &Value {
        let Some(value) = self.get(param) else { panic!("no `{param}` in {self:?}") };
        value
    }
}
