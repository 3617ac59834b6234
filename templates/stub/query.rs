//! Runs queries. The result is the scripted one, or else the built-in one, or else zero.

use crate::builtin_queries::get_builtin_result;
use crate::codes::*;
use crate::command::{Query, QueryType, Role};
use crate::invocation::Invocation;
use crate::layout::{self, Layout, POINTER_SIZE};
use crate::registry::QUERIES;
use crate::support::Result;
use crate::value::Value;

pub fn run_query(call: &Invocation) -> Result<()> {
    let (command, key) =
        (call.command.name, call.find_word(|role| matches!(role, Role::QueryKey(_))));
    // A key that was promoted from an extension has two names.
    let iter_queries =
        || QUERIES.iter().filter(|query| query.1 == key && query.2.contains(&command));
    let (name, query_type) = match iter_queries().next() {
        Some(Query(name, _, _, query_type)) => (*name, *query_type),
        None if (command, key) == ("clGetPlatformInfo", CL_PLATFORM_ICD_SUFFIX_KHR) => {
            ("CL_PLATFORM_ICD_SUFFIX_KHR", QueryType::Chars)
        }
        None => return Err(CL_INVALID_VALUE),
    };
    let scripted = iter_queries()
        .find_map(|Query(name, ..)| call.stub.lock_script().get_query_result(name, call));
    let value =
        scripted.or_else(|| get_builtin_result(call, name, query_type)).unwrap_or(Value::Null);
    let (address, capacity) = (
        call.find_word(|role| role == Role::QueryValue),
        call.find_word(|role| matches!(role, Role::Capacity(_))),
    );
    let bytes = match (&value, query_type) {
        (Value::Bytes(bytes), _) => bytes.clone(),
        (_, QueryType::One(layout)) => layout.encode_value(&value),
        (_, QueryType::Many(layout)) => layout.encode_array(&value),
        (_, QueryType::Chars) => [value.bytes(), &[0]].concat(),
    };
    if address != 0 && capacity < bytes.len() {
        return Err(CL_INVALID_VALUE);
    }
    call.write_output(|role| matches!(role, Role::OutSize(_)), bytes.len());
    // SAFETY: `param_value` is null or valid for writes of `bytes`. For binaries it holds pointers,
    // each null or valid for writes of the reported size.
    unsafe {
        match (name, &value) {
            ("CL_PROGRAM_BINARIES", Value::List(binaries)) if address != 0 => {
                for (index, binary) in binaries.iter().enumerate() {
                    let target = Layout::Pointer.read_value(address + index * POINTER_SIZE);
                    layout::write_bytes(target.word(), binary.bytes());
                }
            }
            _ => layout::write_bytes(address, &bytes),
        }
    }
    Ok(())
}
