//! Checks that a driver's revision of an extension has the signatures that the layer was built for.

use std::ffi::c_void;
use std::ops::RangeInclusive;
use std::ptr::null_mut;

use crate::targets::find_slot_target;

const CL_DEVICE_TYPE_ALL: u64 = 0xFFFF_FFFF;
const CL_DEVICE_EXTENSIONS_WITH_VERSION: u32 = 0x1060;

type Handle = *mut c_void;
type GetPlatforms = unsafe extern "system" fn(u32, *mut Handle, *mut u32) -> i32;
type GetDevices = unsafe extern "system" fn(Handle, u64, u32, *mut Handle, *mut u32) -> i32;
type GetDeviceInfo = unsafe extern "system" fn(Handle, u32, usize, Handle, *mut usize) -> i32;

/// The revisions of an extension in which a command has the generated signature.
pub struct RevisionRule {
    pub extension: &'static str,
    pub accepted: &'static [RangeInclusive<[u32; 3]>],
    /// Whether a driver that reports no revision is accepted.
    pub accepts_unknown: bool,
}

/// `cl_name_version`
#[derive(Clone, Copy)]
#[repr(C)]
struct NameVersion {
    version: u32,
    name: [u8; 64],
}

/// Returns the first rule that the devices of `platform`, or of all platforms if it is null, violate.
///
/// # Safety
///
/// `platform` must be null or valid.
pub unsafe fn find_violated_rule(
    platform: Handle,
    rules: &[RevisionRule],
) -> Option<&RevisionRule> {
    if rules.is_empty() {
        return None;
    }
    // SAFETY: the caller guarantees `platform`.
    let reported = unsafe { list_extensions(platform) }.unwrap_or_default();
    rules.iter().find(|rule| {
        let mut revisions = (reported.iter())
            .filter(|it| it.name.split(|&byte| byte == 0).next() == Some(rule.extension.as_bytes()))
            .map(|it| [it.version >> 22, it.version >> 12 & 0x3FF, it.version & 0xFFF])
            .peekable();
        match revisions.peek() {
            None => !rule.accepts_unknown,
            Some(_) => !revisions.all(|it| rule.accepted.iter().any(|range| range.contains(&it))),
        }
    })
}

/// # Safety
///
/// `platform` must be null or valid.
unsafe fn list_extensions(platform: Handle) -> Option<Vec<NameVersion>> {
    // SAFETY: each type is that of its command, and each buffer has the capacity that is passed.
    unsafe {
        let get_platforms: GetPlatforms = find_slot_target("clGetPlatformIDs")?;
        let get_devices: GetDevices = find_slot_target("clGetDeviceIDs")?;
        let get_info: GetDeviceInfo = find_slot_target("clGetDeviceInfo")?;
        let platforms = match platform.is_null() {
            true => list_handles(|capacity, items, len| get_platforms(capacity, items, len)),
            false => vec![platform],
        };
        let devices = platforms.into_iter().flat_map(|platform| {
            list_handles(|capacity, items, len| {
                get_devices(platform, CL_DEVICE_TYPE_ALL, capacity, items, len)
            })
        });
        let list_device_extensions = |device| {
            let (key, mut size) = (CL_DEVICE_EXTENSIONS_WITH_VERSION, 0);
            if get_info(device, key, 0, null_mut(), &mut size) != 0 {
                return Vec::new();
            }
            let empty = NameVersion { version: 0, name: [0; _] };
            let mut items = vec![empty; size / size_of::<NameVersion>()];
            get_info(device, key, size_of_val(&*items), items.as_mut_ptr().cast(), null_mut());
            items
        };
        Some(devices.flat_map(list_device_extensions).collect())
    }
}

/// Counts and then fetches a list of handles. Returns an empty list if `command` fails.
fn list_handles(command: impl Fn(u32, *mut Handle, *mut u32) -> i32) -> Vec<Handle> {
    let mut len = 0;
    if command(0, null_mut(), &mut len) != 0 {
        return Vec::new();
    }
    let mut handles = vec![null_mut(); len as usize];
    command(len, handles.as_mut_ptr(), null_mut());
    handles.retain(|handle| !handle.is_null());
    handles
}
