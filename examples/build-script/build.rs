use opencl_bindgen::{Module, model::Diagnostics};

fn main() -> Result<(), Diagnostics> {
    // A real project has its own copy of Khronos's file: `.registry("cl.xml")`.
    Module::new().release("sample").api("1.2").extensions(["none"]).load().write("opencl.rs")
}
