//! The parameters of a kernel, and which arguments each accepts.

use std::fmt;

use super::constants::*;
use super::{Call, Object};
use crate::{Error, ErrorKind, Kernel, Result};

/// The kinds of kernel argument.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs, reason = "each is named after its type")]
pub enum ArgKind {
    Value,
    Buffer,
    Svm,
    Usm,
    /// A memory object of any kind.
    Memory,
    Image,
    Pipe,
    Sampler,
    Queue,
    Local,
    Null,
    /// An argument that every parameter accepts.
    Unchecked,
}

/// The type of a kernel argument.
pub struct ArgType {
    kind: ArgKind,
    /// The size and the name of the value, or of the elements of the memory.
    size: usize,
    get_name: fn() -> &'static str,
}

impl ArgType {
    /// An argument whose value, or whose elements, are of type `T`.
    #[inline]
    pub const fn new<T>(kind: ArgKind) -> Self {
        Self { kind, size: size_of::<T>(), get_name: std::any::type_name::<T> }
    }

    /// The scalar that the type consists of; `None` for a struct.
    #[inline]
    fn get_scalar(&self) -> Option<Scalar> {
        let name = (self.get_name)().trim_start_matches('[');
        let name = name.split_once(';').map_or(name, |(element, _)| element);
        let name = name.rsplit_once(':').map_or(name, |(_, last)| last);
        match name {
            "f32" => Some(Scalar::Float(4)),
            "f64" => Some(Scalar::Float(8)),
            "Half" => Some(Scalar::Float(2)),
            "usize" | "isize" => Some(Scalar::Integer(size_of::<usize>())),
            _ => match name.strip_prefix("cl_") {
                Some(vector) => Some(parse_built_in_type(vector)?.0),
                None => {
                    Some(Scalar::Integer(name.strip_prefix(['i', 'u'])?.parse::<usize>().ok()? / 8))
                }
            },
        }
    }
}

impl fmt::Display for ArgType {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (kind, name) = (self.kind, (self.get_name)());
        match kind {
            ArgKind::Value => write!(f, "`{name}` of {} bytes", self.size),
            ArgKind::Buffer | ArgKind::Svm | ArgKind::Usm => write!(f, "`{kind:?}<{name}>`"),
            _ => write!(f, "`{kind:?}`"),
        }
    }
}

/// A built-in scalar type, with its size. Signedness is not checked.
#[derive(Clone, Copy, PartialEq)]
enum Scalar {
    Integer(usize),
    Float(usize),
}

/// The scalar and the size of a built-in type, such as `uint` or `float3`.
#[inline]
fn parse_built_in_type(name: &str) -> Option<(Scalar, usize)> {
    let name = name.trim_prefix("unsigned ");
    let scalar_name = name.trim_end_matches(|c: char| c.is_ascii_digit());
    let scalar @ (Scalar::Integer(size) | Scalar::Float(size)) = match scalar_name {
        "char" | "uchar" => Scalar::Integer(1),
        "short" | "ushort" => Scalar::Integer(2),
        "int" | "uint" => Scalar::Integer(4),
        "long" | "ulong" => Scalar::Integer(8),
        "half" => Scalar::Float(2),
        "float" => Scalar::Float(4),
        "double" => Scalar::Float(8),
        _ => return None,
    };
    let lane_count = match &name[scalar_name.len()..] {
        "" => 1,
        "2" => 2,
        "3" | "4" => 4,
        "8" => 8,
        "16" => 16,
        _ => return None,
    };
    Some((scalar, size * lane_count))
}

/// Whether `name` is a built-in image type, and not a typedef such as `image_info_t`.
#[inline]
fn is_image_type(name: &str) -> bool {
    let Some(shape) = name.strip_circumfix("image", "_t") else { return false };
    let shape = shape.trim_suffix("_depth").trim_suffix("_msaa");
    matches!(shape, "1d" | "1d_array" | "1d_buffer" | "2d" | "2d_array" | "3d")
}

/// One parameter of a kernel.
pub(crate) struct Parameter {
    /// The address of the [`ArgType`] that it accepted last, which needs no second check.
    pub(crate) accepted_type: usize,
    /// 0 if the driver has no metadata.
    address_qualifier: u32,
    type_name: String,
}

impl Parameter {
    #[inline]
    fn accepts(&self, argument: &ArgType) -> bool {
        use ArgKind::*;
        let (kind, name) = (argument.kind, self.type_name.as_str());
        // The elements of a pointer to pointers are not of a built-in type.
        let built_in = parse_built_in_type(name.trim_suffix('*').trim_end());
        let has_elements = || match (built_in, argument.get_scalar()) {
            // Bytes can hold anything, and `cl_half` is a 16-bit integer.
            (Some((Scalar::Integer(1), _)), _) | (_, Some(Scalar::Integer(1))) => true,
            (Some((Scalar::Float(2), _)), Some(Scalar::Integer(2))) => true,
            (Some((expected, _)), Some(actual)) => expected == actual,
            _ => true,
        };
        match self.address_qualifier {
            0 => true,
            _ if kind == Unchecked => true,
            _ if is_image_type(name) => matches!(kind, Image | Memory),
            _ if name == "sampler_t" => kind == Sampler,
            _ if name == "queue_t" => kind == Queue,
            CL_KERNEL_ARG_ADDRESS_LOCAL => kind == Local,
            CL_KERNEL_ARG_ADDRESS_PRIVATE => match built_in {
                Some((_, size)) => kind == Value && argument.size == size && has_elements(),
                // A struct or a typedef. The driver checks its size.
                None => matches!(kind, Value | Sampler | Queue),
            },
            _ if name.ends_with('*') => {
                matches!(kind, Buffer | Svm | Usm | Memory | Null) && has_elements()
            }
            // The type of a pipe is that of its packets.
            _ if built_in.is_some() => matches!(kind, Pipe | Memory),
            _ => !matches!(kind, Value | Sampler | Queue | Local),
        }
    }
}

/// Reads the parameters of `kernel`. The list is empty if the driver does not report their number.
#[cfg(has = "clGetKernelInfo")]
#[inline]
pub(super) fn read_parameters(kernel: &Kernel) -> Vec<Parameter> {
    // SAFETY: the query only writes a number.
    let count = unsafe { kernel.info(CL_KERNEL_NUM_ARGS).and_then(|query| query.value::<u32>()) };
    let (mut parameters, mut has_metadata) = (Vec::new(), true);
    for index in 0..count.unwrap_or(0) {
        let metadata = if has_metadata { read_metadata(kernel, index) } else { None };
        has_metadata = metadata.is_some();
        let (address_qualifier, type_name) = metadata.unwrap_or_default();
        parameters.push(Parameter { accepted_type: 0, address_qualifier, type_name });
    }
    parameters
}

#[cfg(has = "clGetKernelInfo")]
#[inline]
fn read_metadata(_kernel: &Kernel, _index: u32) -> Option<(u32, String)> {
    #[cfg(has = "clGetKernelArgInfo")]
    if let Ok(address_qualifier) = _kernel.arg_address_qualifier(_index) {
        return Some((address_qualifier.raw(), _kernel.arg_type_name(_index).ok()?));
    }
    None
}

impl Kernel {
    /// The name of parameter `index`; empty if the driver does not report it.
    #[inline]
    pub(crate) fn get_parameter_name(&self, _index: u32) -> String {
        #[cfg(has = "clGetKernelArgInfo")]
        if let Ok(name) = self.arg_name(_index) {
            let is_renamed = self.dispatch().has_quirk(super::Quirks::PARAMETER_IS_RENAMED);
            return if is_renamed { name.trim_prefix("_cl_").to_owned() } else { name };
        }
        String::new()
    }

    /// An error whose message starts with the kernel's name.
    #[cold]
    #[inline]
    pub(crate) fn make_error(
        &self,
        command: &'static str,
        status: i32,
        detail: fmt::Arguments<'_>,
    ) -> Error {
        #[cfg(has = "clGetKernelInfo")]
        // SAFETY: the query only writes a string.
        let name = unsafe { self.info(CL_KERNEL_FUNCTION_NAME) }.and_then(|query| query.string());
        #[cfg(has = "clGetKernelInfo")]
        let name = name.unwrap_or_default();
        #[cfg(lacks = "clGetKernelInfo")]
        let name = "";
        let detail = format_args!("kernel `{name}`{detail}");
        Error::with_detail(command, ErrorKind::Status(status), detail)
    }

    /// Checks that there is one argument for each parameter.
    #[inline(always)]
    pub(crate) fn check_arg_count(&self, argument_count: usize) -> Result<()> {
        match self.0.state.parameters.len() {
            // The driver rejects an argument of a kernel that has no parameter.
            count if count == argument_count || count == 0 => Ok(()),
            count => Err(self.make_count_error(count, argument_count)),
        }
    }

    #[cold]
    #[inline]
    pub(crate) fn make_count_error(&self, parameter_count: usize, argument_count: usize) -> Error {
        let detail = format_args!(" takes {parameter_count} arguments, but got {argument_count}");
        self.make_error("clSetKernelArg", CL_INVALID_KERNEL_ARGS, detail)
    }

    /// Checks that parameter `index` exists, and accepts an argument of type `argument`.
    #[inline]
    pub(crate) fn check_arg_type(&self, index: u32, argument: &ArgType) -> Result<()> {
        let parameters = &self.0.state.parameters;
        let status = match parameters.get(index as usize) {
            Some(parameter) if !parameter.accepts(argument) => CL_INVALID_ARG_VALUE,
            None if !parameters.is_empty() => CL_INVALID_ARG_INDEX,
            _ => return Ok(()),
        };
        let error = Call::new("clSetKernelArg", self.owner()).make_status_error(status);
        Err(self.explain_arg_error(error, index, argument))
    }

    /// Adds the kernel, the parameter and both types to an error about argument `index`.
    #[cold]
    #[inline]
    pub(crate) fn explain_arg_error(&self, error: Error, index: u32, argument: &ArgType) -> Error {
        let (command, parameters) = (error.command(), &self.0.state.parameters);
        let is_about_type =
            |status: &i32| (CL_INVALID_ARG_SIZE..=CL_INVALID_ARG_INDEX).contains(status);
        let Some(status) = error.code().filter(is_about_type) else { return error };
        let Some(Parameter { address_qualifier, type_name, .. }) = parameters.get(index as usize)
        else {
            let detail =
                format_args!(" has {} parameters, and none has index {index}", parameters.len());
            return self.make_error(command, status, detail);
        };
        let address_space = match *address_qualifier {
            0 => {
                return self.make_error(
                    command,
                    status,
                    format_args!(", argument {index}: got {argument}"),
                );
            }
            _ if !type_name.ends_with('*') => "",
            CL_KERNEL_ARG_ADDRESS_LOCAL => "local ",
            CL_KERNEL_ARG_ADDRESS_CONSTANT => "constant ",
            _ => "global ",
        };
        let name = self.get_parameter_name(index);
        let detail = format_args!(
            ", argument {index} (`{name}`): expected `{address_space}{type_name}`, got {argument}"
        );
        self.make_error(command, status, detail)
    }
}
