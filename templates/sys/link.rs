//! Links the system's OpenCL. On Windows, each `extern` block names the DLL itself.

#[cfg_attr(target_vendor = "apple", link(name = "OpenCL", kind = "framework"))]
#[cfg_attr(not(any(target_vendor = "apple", windows)), link(name = "OpenCL"))]
unsafe extern "system" {}
