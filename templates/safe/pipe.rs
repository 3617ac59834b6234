#![cfg(has = "cl_pipe_info")]
//! Pipes.

use crate::argument::{HandleArg, implement_object_argument};
use crate::memory::{check_kind, define_memory_kind};
use crate::runtime::constants::CL_MEM_OBJECT_PIPE;
use crate::{Mem, Result};

/// A queue of packets between kernels. The host cannot read or write it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Pipe {
    mem: Mem,
}

define_memory_kind!(Pipe);
implement_object_argument!(Pipe, Pipe, ());

impl Pipe {
    #[inline]
    fn from_mem(mem: Mem) -> Result<Self> {
        check_kind(&mem, mem.mem_type()?.raw() == CL_MEM_OBJECT_PIPE)?;
        Ok(Self { mem })
    }
}
