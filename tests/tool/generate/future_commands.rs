//! Commands that a later registry adds, with and without annotations.

use crate::support::prototypes::to_xml;
use crate::support::{Workspace, edit_sample};

const CORE: &str = "
    cl_graph clCreateGraph(cl_context context, const cl_uint* shape, cl_int* errcode_ret);
    cl_int clRetainGraph(cl_graph graph);
    cl_int clReleaseGraph(cl_graph graph);
    cl_int clGetGraphSizes(cl_graph graph, cl_uint num_entries, size_t* sizes, cl_uint* num_sizes);
    cl_int clGetGraphInfo(cl_graph graph, cl_uint param_name, size_t param_value_size,
        void* param_value, size_t* param_value_size_ret);
    cl_int clEnqueueGraph(cl_command_queue queue, cl_graph graph, cl_event* event);
    cl_int clResetTuner(cl_tuner_khr tuner);";

const EXTENSION: &str = "
    cl_int clTuneGraphKHR(cl_graph graph, cl_uint level);
    cl_int clRetainTunerKHR(cl_tuner_khr tuner);
    cl_int clReleaseTunerKHR(cl_tuner_khr tuner);";

const ANNOTATIONS: &str = "
    query.CL_MEM_TYPE = { command = 'clGetMemObjectInfo', type = 'cl_mem_object_type' }
    query.CL_GRAPH_NODES = { command = 'clGetGraphInfo', type = 'cl_uint' }
    command.clCreateGraph = { safety = 'safe', params.shape.array = 2 }
    command.clEnqueueGraph.safety = 'safe'
    command.clResetTuner.safety = 'safe'
    command.clTuneGraphKHR = { safety = 'safe', signature = '00000000' }";

/// An `unsafe` block that is not needed would be a warning, and a missing one an error.
const PROGRAM: &str = r#"
    macro_rules! open {
        ($bindings:ident, $stub:ident) => {{
            use $bindings::*;
            let library = unsafe { sys::Library::from_lookup(|name| $stub.symbol(name)) };
            let platform = platforms_in(library)?.remove(0);
            let device = platform.devices(DeviceType::ALL)?.remove(0);
            let context = Context::new(&[&device])?;
            let queue = context.create_queue(&device, QueueFlags::empty())?;
            (ext::KhrTune::load(&platform)?, context, queue)
        }};
    }

    fn main() -> Result<(), Box<dyn std::error::Error>> {
        let stub = stub::Stub::new(stub::Defaults, [stub::Platform::default()]);
        {
            let (tune, context, queue) = open!(before, stub);
            let graph = unsafe { context.create_graph([2, 3].as_ptr()) }?;
            assert_eq!(graph.clone().sizes()?.len(), 2);
            unsafe { queue.graph(Some(&graph)) }?.wait()?;
            let (_, calls) = stub.record(|| unsafe { tune.tune_graph(&graph, 4) });
            calls[0].passes("graph", graph.as_raw()).passes("level", 4);

            let (tune, context, queue) = open!(after, stub);
            let graph = context.create_graph([2, 3])?;
            stub.answer("CL_GRAPH_NODES", 6);
            assert_eq!(graph.nodes()?, 6);
            queue.graph(&graph)?.wait()?;
            let _: fn(&after::Platform, &after::ext::TunerKhr) -> _ = after::Platform::reset_tuner;
            unsafe { tune.tune_graph(&graph, 4) }?;
        }
        print!("{} retained, {:?} leaked", stub.count("clRetainGraph"), stub.live());
        Ok(())
    }"#;

/// Returns the sample with a new version and a new extension.
fn create_registry() -> String {
    let ((core, required), (extension, extra)) = (to_xml(CORE), to_xml(EXTENSION));
    let additions = format!(
        r#"<types><type>typedef struct _cl_graph* <name>cl_graph</name>;</type>
          <type>typedef struct _cl_tuner_khr* <name>cl_tuner_khr</name>;</type></types>
        <commands>{core}{extension}</commands>
        <feature api="opencl" name="CL_VERSION_9_0" number="9.0">
          <require><type name="cl_graph"/>{required}</require>
          <require><enum name="CL_GRAPH_NODES" value="0x4F00" type="cl_uint"/></require>
        </feature>
        <extensions><extension name="cl_khr_tune" supported="opencl" depends="CL_VERSION_9_0">
          <require>{extra}</require>
        </extension></extensions>
        </registry>"#
    );
    edit_sample(&[("</registry>", &additions)])
}

#[test]
fn a_new_command_is_unsafe_until_an_annotation_matches_it() {
    let workspace = Workspace::new();
    workspace.write("cl.xml", create_registry());
    workspace.write("annotations.toml", ANNOTATIONS);
    workspace
        .try_generate("before", "--registry cl.xml")
        .assert_exit_code(0)
        .assert_stderr_contains(
            "`unsafe` in `before`: clCreateGraph, clEnqueueGraph, clResetTuner, clTuneGraphKHR\n",
        );
    workspace
        .try_generate("after", "--registry cl.xml --annotations annotations.toml")
        .assert_exit_code(0)
        .assert_stderr_contains("warning[signature-changed]")
        .assert_stderr_contains("`unsafe` in `after`: clTuneGraphKHR\n");
    assert!(workspace.read("crates/before/src/objects/queue.rs").contains("so it is unreviewed"));

    workspace
        .generate_stub_driver("later-stub", "--registry cl.xml --annotations annotations.toml");
    let dependencies = [("before", "before"), ("after", "after"), ("stub", "later-stub")];
    workspace.add_program("later-user", &dependencies, PROGRAM);
    let features = "--features before/cl_khr_tune,after/cl_khr_tune";
    let stdout =
        workspace.run_cargo_without_warnings(&format!("run --package later-user {features}"));
    assert_eq!(stdout, "1 retained, {} leaked");
}
