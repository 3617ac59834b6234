use opencl_bindgen::{Module, model::Diagnostics};

fn main() -> Result<(), Diagnostics> {
    Module::new().release("sample").api("1.2").extensions(["none"]).load().write("opencl.rs")
}
