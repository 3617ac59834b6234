//! Entry points for ICD loaders, layers and drivers, which applications do not call.

use super::*;

#[test]
pub fn call_icd_entry_points() {
    let fixture @ Fixture { platform, .. } = &Fixture::new();
    let (icd, data, name) =
        (fixture.load_extension(KhrIcd::load), make_opaque_pointer(0x100), "clTerminateContextKHR");
    // SAFETY: the stub stores no dispatch data.
    unsafe {
        let platforms = assert_call!(fixture, icd.icd_get_platform_ids()
            => clIcdGetPlatformIDsKHR(expect_list(1)));
        assert_eq!(platforms, std::slice::from_ref(platform));
        let address = assert_call!(fixture,
            icd.icd_get_function_address_for_platform(platform, name)
            => clIcdGetFunctionAddressForPlatformKHR(platform, name));
        assert_eq!(address, platform.function_address(name).unwrap());
        assert_call!(fixture, icd.icd_set_platform_dispatch_data(platform, data)
            => clIcdSetPlatformDispatchDataKHR(platform, data));
    }
}

#[test]
pub fn call_loader_and_layer_entry_points() {
    let fixture @ Fixture { stub, .. } = &Fixture::new();
    let (loader, layers) =
        (fixture.load_extension(LoaderInfo::load), fixture.load_extension(LoaderLayers::load));
    stub.answer("CL_ICDL_NAME", "loader").output("clInitLayer", "num_entries_ret", 9);
    let name = assert_call!(fixture, loader.icdl_name()
        => clGetICDLoaderInfoOCLICD(CL_ICDL_NAME, 7, NON_NULL, NULL));
    assert_eq!(name, "loader");
    let (target_dispatch, layer_dispatch) =
        (make_opaque_pointer(0x100), make_opaque_pointer(0x200));
    // SAFETY: the stub does not dereference the dispatch tables.
    unsafe {
        assert_call!(fixture, layers.api_version()
            => clGetLayerInfo(expect_query(CL_LAYER_API_VERSION, 4)));
        let entry_count = assert_call!(fixture,
            layers.init_layer(5, target_dispatch, layer_dispatch)
            => clInitLayer(5, target_dispatch, NON_NULL, layer_dispatch));
        assert_eq!(entry_count, 9);
        assert_call!(fixture, layers.init_layer_with_properties(5, target_dispatch, layer_dispatch,
                &LayerProperties::new())
            => clInitLayerWithProperties(5, target_dispatch, NON_NULL, layer_dispatch, NULL));
        assert_call!(fixture, layers.deinit_layer() => clDeinitLayer());
    }
}

#[test]
pub fn call_apple_logging_functions() {
    let fixture = &Fixture::new();
    let (apple, info, data) = (
        fixture.load_extension(AppleContextLoggingFunctions::load),
        make_opaque_pointer(0x100),
        make_opaque_pointer(0x200),
    );
    // SAFETY: the stub logs nothing.
    unsafe {
        assert_call!(fixture, apple.log_messages_to_system_log("text", info, 5, data)
            => clLogMessagesToSystemLogAPPLE("text", info, 5, data));
        assert_call!(fixture, apple.log_messages_to_stdout("text", info, 5, data)
            => clLogMessagesToStdoutAPPLE("text", info, 5, data));
        assert_call!(fixture, apple.log_messages_to_stderr("text", info, 5, data)
            => clLogMessagesToStderrAPPLE("text", info, 5, data));
    }
}
