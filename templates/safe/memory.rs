//! The common implementation of buffers, images and pipes.

/// Makes a type with a field `mem` a kind of [`Mem`](crate::Mem). It has `fn from_mem(Mem) -> Result<Self>`.
macro_rules! define_memory_kind {
    ($name:ident $(<$element:ident>)?) => {
        // SAFETY: `mem` owns the reference.
        unsafe impl$(<$element: crate::Pod>)? crate::runtime::Object for $name$(<$element>)? {
            type Raw = <crate::Mem as crate::runtime::Object>::Raw;

            const RETAIN: &'static str = crate::Mem::RETAIN;

            #[inline(always)]
            fn handle(&self) -> std::ptr::NonNull<Self::Raw> {
                self.mem.handle()
            }

            #[inline(always)]
            fn owner(&self) -> crate::runtime::Owner {
                self.mem.owner()
            }

            #[inline(always)]
            fn get_ref_count_functions(dispatch: &'static crate::runtime::Dispatch) -> [crate::runtime::RefCountFn<Self::Raw>; 2] {
                crate::Mem::get_ref_count_functions(dispatch)
            }

            #[inline]
            unsafe fn adopt(raw: std::ptr::NonNull<Self::Raw>, call: crate::runtime::Call) -> crate::Result<Self> {
                // SAFETY: the caller transfers ownership of the reference.
                Self::from_mem(unsafe { crate::Mem::adopt(raw, call) }?)
            }
        }

        impl$(<$element: crate::Pod>)? $name$(<$element>)? {
            crate::raw_methods!(crate::sys::cl_mem);
        }

        impl$(<$element>)? std::ops::Deref for $name$(<$element>)? {
            type Target = crate::Mem;

            #[inline(always)]
            fn deref(&self) -> &crate::Mem {
                &self.mem
            }
        }

        impl$(<$element>)? From<$name$(<$element>)?> for crate::Mem {
            #[inline]
            fn from(memory: $name$(<$element>)?) -> Self {
                memory.mem
            }
        }

        /// Checks the kind of the memory object.
        impl$(<$element: crate::Pod>)? TryFrom<crate::Mem> for $name$(<$element>)? {
            type Error = crate::Error;

            #[inline]
            fn try_from(mem: crate::Mem) -> crate::Result<Self> {
                Self::from_mem(mem)
            }
        }
    };
}
pub(crate) use define_memory_kind;

/// Fails unless `mem` is of the expected kind.
#[inline]
pub(crate) fn check_kind(mem: &crate::Mem, is_expected: bool) -> crate::Result<()> {
    let call = crate::runtime::Call::new("clGetMemObjectInfo", crate::runtime::Object::owner(mem));
    call.ensure(is_expected, "the memory object is of another kind")
}

impl crate::Mem {
    #[inline(always)]
    pub(crate) fn get_state(&self) -> &crate::runtime::MemState {
        &self.0.state
    }
}
