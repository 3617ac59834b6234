fn main() -> Result<(), opencl_bindgen::model::Diagnostics> {
    opencl_bindgen::Module::new().registry("cl.xml").api("1.2").link().write("opencl.rs")
}
