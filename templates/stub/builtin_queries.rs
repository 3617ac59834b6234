//! The built-in query results of platforms and objects, by the name of the query key.

use crate::codes::*;
use crate::command::QueryType;
use crate::invocation::Invocation;
use crate::layout::Layout;
use crate::memory::{ALIGNMENT, MAX_SIZE};
use crate::object::Object;
use crate::platform::Platform;
use crate::value::Value;

pub fn get_builtin_result(call: &Invocation, key: &str, query_type: QueryType) -> Option<Value> {
    let key = key.trim_end_matches("_KHR");
    let platform = call.stub.descriptions.get(call.platform)?;
    let Ok(object) = call.get_receiver() else { return get_platform_result(platform, key) };
    let list_handles =
        |kind| object.ancestors(kind).into_iter().map(|ancestor| ancestor.handle::<()>());
    match query_type {
        QueryType::One(Layout::Handle(kind)) => list_handles(kind).next().map(Value::from),
        QueryType::Many(Layout::Handle(kind)) => Some(list_handles(kind).collect()),
        _ => get_object_result(call, &object, key)
            .or_else(|| object.memory.as_ref()?.get_query_result(key))
            .or_else(|| get_platform_result(platform, key)),
    }
}

fn get_platform_result(platform: &Platform, key: &str) -> Option<Value> {
    let key =
        ["CL_PLATFORM_", "CL_DEVICE_", "CL_"].iter().find_map(|prefix| key.strip_prefix(prefix))?;
    let ((major, minor), extensions) = (platform.version, platform.extensions.iter());
    let pack_version =
        |[major, minor, patch]: [u32; 3]| Value::from(major << 22 | minor << 12 | patch);
    Some(match key {
        "NAME" => platform.name.as_str().into(),
        "VENDOR" => "opencl-bindgen".into(),
        "PROFILE" => "FULL_PROFILE".into(),
        "ICD_SUFFIX" => "STUB".into(),
        "VERSION" => format!("OpenCL {major}.{minor} stub").into(),
        "NUMERIC_VERSION" => pack_version([major, minor, 0]),
        "OPENCL_C_VERSION" => format!("OpenCL C 1.{}", if major > 1 { 2 } else { minor }).into(),
        "DRIVER_VERSION" => env!("CARGO_PKG_VERSION").into(),
        "EXTENSIONS" => extensions.map(|(name, _)| *name).collect::<Vec<_>>().join(" ").into(),
        "EXTENSIONS_WITH_VERSION" => {
            extensions.map(|&(name, revision)| [pack_version(revision), name.into()]).collect()
        }
        "TYPE" => CL_DEVICE_TYPE_ACCELERATOR.into(),
        "AVAILABLE" | "COMPILER_AVAILABLE" | "LINKER_AVAILABLE" | "IMAGE_SUPPORT" => true.into(),
        "ENDIAN_LITTLE" => cfg!(target_endian = "little").into(),
        "ADDRESS_BITS" => usize::BITS.into(),
        "MAX_COMPUTE_UNITS" => 64.into(),
        "MAX_WORK_ITEM_DIMENSIONS" => 3.into(),
        "MAX_WORK_ITEM_SIZES" => [256; 3].into(),
        "MAX_WORK_GROUP_SIZE" | "KERNEL_WORK_GROUP_SIZE" => 256.into(),
        "KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE" => 1.into(),
        "MAX_MEM_ALLOC_SIZE" | "GLOBAL_MEM_SIZE" => MAX_SIZE.into(),
        "MEM_BASE_ADDR_ALIGN" => (ALIGNMENT * 8).into(),
        // Coarse-grained and fine-grained buffers.
        "SVM_CAPABILITIES" => 0b11.into(),
        _ => return None,
    })
}

fn get_object_result(call: &Invocation, object: &Object, key: &str) -> Option<Value> {
    let get_argument = |param| object.origin.get(param).cloned();
    Some(match key {
        "CL_DEVICE_NAME" => "Stub device".into(),
        "CL_DEVICE_REFERENCE_COUNT" if object.is_root() => 1.into(),
        _ if key.contains("_REFERENCE_COUNT") => object.references().into(),
        "CL_CONTEXT_NUM_DEVICES" | "CL_PROGRAM_NUM_DEVICES" => {
            object.ancestors("cl_device_id").len().into()
        }
        "CL_COMMAND_BUFFER_NUM_QUEUES" => get_argument("num_queues")?,
        "CL_CONTEXT_PROPERTIES" | "CL_MEM_PROPERTIES" | "CL_QUEUE_PROPERTIES_ARRAY" => {
            get_argument("properties")?
        }
        "CL_QUEUE_PROPERTIES" => match get_argument("properties")? {
            bits @ Value::Int(_) => bits,
            list => list.property(CL_QUEUE_PROPERTIES)?.clone(),
        },
        "CL_MEM_FLAGS" => get_argument("flags")?,
        "CL_PIPE_PACKET_SIZE" => get_argument("pipe_packet_size")?,
        "CL_PIPE_MAX_PACKETS" => get_argument("pipe_max_packets")?,
        "CL_KERNEL_FUNCTION_NAME" => get_argument("kernel_name")?,
        "CL_EVENT_COMMAND_EXECUTION_STATUS" => object.get_status().into(),
        "CL_PROGRAM_SOURCE" => {
            let to_string = |part: &Value| String::from_utf8_lossy(part.bytes()).into_owned();
            get_argument("strings")?.items().iter().map(to_string).collect::<String>().into()
        }
        "CL_PROGRAM_BINARIES" => get_binaries(call, object),
        "CL_PROGRAM_BINARY_SIZES" => {
            get_binaries(call, object).items().iter().map(|binary| binary.bytes().len()).collect()
        }
        _ => return None,
    })
}

/// Returns one binary for each device, of different sizes.
fn get_binaries(call: &Invocation, program: &Object) -> Value {
    let make_placeholder = |index: usize| Value::Bytes(b"stub".repeat(index + 1));
    let scripted = call.stub.lock_script().get_query_result("CL_PROGRAM_BINARIES", call);
    scripted.or_else(|| program.origin.get("binaries").cloned()).unwrap_or_else(|| {
        (0..program.ancestors("cl_device_id").len()).map(make_placeholder).collect()
    })
}
