//! The error type.

use std::fmt;

use crate::runtime::{Dispatch, Extension, constants, find_value_name};
use crate::{Version, sys};

/// The result of a call.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The failure of a command. It prints the command, the cause and any build logs.
#[derive(Clone)]
pub struct Error(Box<Details>);

#[derive(Clone)]
struct Details {
    command: &'static str,
    kind: ErrorKind,
    /// The extension of the command. Extensions share status codes, so its names come first.
    extension: Option<&'static Extension>,
    /// The values that caused the error; empty if there are none.
    detail: String,
    logs: Vec<BuildLog>,
}

/// The cause of an [`Error`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum ErrorKind {
    /// This status code: from the driver, or for a violated precondition of the specification.
    Status(i32),
    /// The OpenCL library could not be opened.
    Load(sys::LoadError),
    /// The platform, which implements this version, does not have the command.
    Unavailable(Version),
    /// The platform, device or context does not support an extension.
    Unsupported {
        /// The extension.
        extension: &'static str,
    },
    /// The driver's revision of an extension is not known to be compatible with the bindings.
    Revision {
        /// The extension.
        extension: &'static str,
        /// The revision that the bindings are for, if the registry has one.
        required: Option<Version>,
        /// The driver's revision, if it reports one.
        found: Option<Version>,
    },
    /// An argument is an object of another platform.
    OtherPlatform,
    /// An argument was rejected for this reason before the driver was called.
    InvalidArgument(&'static str),
    /// The driver returned no error code, but a null object or allocation.
    NoObject,
    /// A thread for callbacks could not be started.
    NoThread,
}

/// The compiler's output for one device.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BuildLog {
    /// The device's name.
    pub device: String,
    /// The log.
    pub log: String,
}

/// The name of a status code, whichever version and extensions the crate has.
#[inline]
pub(crate) fn get_status_name(code: i32) -> Option<&'static str> {
    sys::error_name(code)
        .or(constants::get_status_name(code))
        .or(find_value_name("Status", code as u64))
}

impl Error {
    /// An error of `command`.
    #[cold]
    pub fn new(command: &'static str, kind: ErrorKind) -> Self {
        let (detail, logs) = (String::new(), Vec::new());
        Self(Box::new(Details { command, kind, extension: None, detail, logs }))
    }

    #[cold]
    pub(crate) fn with_detail(
        command: &'static str,
        kind: ErrorKind,
        detail: fmt::Arguments<'_>,
    ) -> Self {
        let mut error = Self::new(command, kind);
        error.0.detail = fmt::format(detail);
        error
    }

    #[cold]
    pub(crate) fn from_missing_command(command: &'static str, dispatch: &Dispatch) -> Self {
        Self::new(command, ErrorKind::Unavailable(dispatch.version()))
    }

    #[cold]
    pub(crate) fn from_status(
        command: &'static str,
        extension: Option<&'static Extension>,
        code: i32,
    ) -> Self {
        let mut error = Self::new(command, ErrorKind::Status(code));
        error.0.extension = extension;
        error
    }

    /// Whether this crate, and not the driver, rejected the call.
    #[inline]
    pub(crate) fn has_detail(&self) -> bool {
        !self.0.detail.is_empty()
    }

    #[inline]
    pub(crate) fn with_logs(mut self, logs: Vec<BuildLog>) -> Self {
        self.0.logs = logs;
        self
    }

    /// The C name of the command that failed.
    #[inline]
    pub fn command(&self) -> &'static str {
        self.0.command
    }

    /// The cause.
    #[inline]
    pub fn kind(&self) -> &ErrorKind {
        &self.0.kind
    }

    /// The status code, if there is one. Compare it with constants such as `sys::CL_INVALID_VALUE`.
    #[inline]
    pub fn code(&self) -> Option<i32> {
        if let ErrorKind::Status(code) = self.0.kind { Some(code) } else { None }
    }

    /// The logs of a failed build, compile or link.
    #[inline]
    pub fn build_logs(&self) -> &[BuildLog] {
        &self.0.logs
    }

    fn write_status(&self, f: &mut fmt::Formatter<'_>, code: i32) -> fmt::Result {
        let Details { command, extension, detail, .. } = &*self.0;
        let mut name = get_status_name(code);
        for &(extension_code, extension_name) in extension.map_or(&[][..], |own| own.errors) {
            name = if extension_code == code { Some(extension_name) } else { name };
        }
        match name {
            Some(name) => write!(f, "{command} failed with {name} ({code})"),
            None => write!(f, "{command} failed with the unknown error code {code}"),
        }?;
        if detail.is_empty() { Ok(()) } else { write!(f, ": {detail}") }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Details { command, kind, detail, logs, .. } = &*self.0;
        let revision = |revision: &Option<Version>| {
            revision.map_or("an unknown revision".to_owned(), |known| format!("revision {known}"))
        };
        match kind {
            ErrorKind::Status(code) => self.write_status(f, *code),
            _ if !detail.is_empty() => write!(f, "{command}: {detail}"),
            ErrorKind::Load(error) => error.fmt(f),
            ErrorKind::Unavailable(version) => {
                let (major, minor) = (version.major(), version.minor());
                write!(f, "{command} is not available on this OpenCL {major}.{minor} platform")
            }
            ErrorKind::Unsupported { extension } => {
                write!(f, "{command}: {extension} is not supported")
            }
            ErrorKind::Revision { extension, required, found } => {
                let (required, found) = (revision(required), revision(found));
                write!(
                    f,
                    "{command}: incompatible revision of {extension}: the bindings are for {required}, and the driver has {found}"
                )
            }
            ErrorKind::OtherPlatform => {
                write!(f, "{command}: an argument is an object of another platform")
            }
            ErrorKind::InvalidArgument(reason) => write!(f, "{command}: {reason}"),
            ErrorKind::NoObject => write!(f, "{command} returned null"),
            ErrorKind::NoThread => {
                write!(f, "{command}: the thread for callbacks could not be started")
            }
        }?;
        for BuildLog { device, log } in logs {
            write!(f, "\n--- log of {device} ---\n{}", log.trim_ascii_end())?;
        }
        Ok(())
    }
}

/// Prints as `Display` does, so that `unwrap` and `?` in `main` show readable build logs.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}
