//! Operations on programs and kernels.

use std::rc::Rc;

use opencl_bindings::*;

use super::memory::Expected;
use super::objects::retain_object;
use super::worker::{Worker, insert_bounded, log, remove_random};

/// Valid options, and options that a driver must not crash on.
const OPTIONS: [(&str, Expected); 8] = [
    ("", Expected::Success),
    ("-D A=1 -w", Expected::Success),
    ("-cl-kernel-arg-info\t-cl-opt-disable", Expected::Success),
    ("-cl-mad-enable -cl-mad-enable -I .", Expected::Success),
    ("-cl-std=CL1.2", Expected::Success),
    ("-cl-std=", Expected::Either),
    ("-w -I", Expected::Failure),
    ("operand", Expected::Failure),
];

#[derive(Clone, Copy, Debug, PartialEq)]
enum State {
    Source,
    Object,
    Library,
    Executable,
    /// A build failed. Drivers differ in what remains of an earlier one.
    Unknown,
}

pub struct ProgramModel {
    program: Program,
    context_id: usize,
    state: State,
    /// `None` if the source has a syntax error.
    kernel_names: Option<Vec<String>>,
    is_linked: bool,
    /// Each live kernel holds a clone.
    kernel_token: Rc<()>,
}

impl ProgramModel {
    fn require_state(&self, states: &[State]) -> Expected {
        match self.state {
            State::Unknown if self.kernel_names.is_some() => Expected::Either,
            state => Expected::require(states.contains(&state)),
        }
    }
}

impl std::fmt::Display for ProgramModel {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { context_id, state, kernel_names, is_linked, .. } = self;
        write!(
            formatter,
            "program {kernel_names:?} ({state:?}, context {context_id}, is_linked {is_linked})"
        )
    }
}

pub fn create_program(worker: &mut Worker<'_>) -> Result<()> {
    let (target, name) = (worker.choose_target(), format!("kernel{}", worker.rng.u32(..4)));
    let is_valid = !worker.flip_coin(6);
    let source = format!(
        "kernel void {name}(global int* x) {{ {} }}",
        if is_valid { "*x = 1;" } else { "?" }
    );
    log!(worker, "create program in context {}: {source}", target.id);
    let (head, tail) = source.split_at(worker.rng.usize(..=source.len()));
    let program = target.context.create_program_with_source(&[head, tail])?;
    assert_eq!(program.source()?, source);
    let model = ProgramModel {
        program,
        context_id: target.id,
        state: State::Source,
        kernel_names: is_valid.then(|| vec![name]),
        is_linked: false,
        kernel_token: Rc::default(),
    };
    insert_bounded(&mut worker.rng, &mut worker.programs, model);
    Ok(())
}

pub fn build_or_compile_program(worker: &mut Worker<'_>) -> Result<()> {
    let Some(mut model) = remove_random(&mut worker.rng, &mut worker.programs) else {
        return Ok(());
    };
    let (options, expected) = worker.rng.choice(OPTIONS).unwrap();
    let state = worker.rng.choice([State::Object, State::Executable]).unwrap();
    log!(worker, "build {model} to {state:?} with {options:?}");
    let is_allowed = !model.is_linked && Rc::strong_count(&model.kernel_token) == 1;
    // Intel rejects a second compilation, and a build after a failure.
    let expected = expected
        .max(Expected::require(is_allowed && model.kernel_names.is_some()))
        .max(Expected::prefer(model.state == State::Source));
    let result = match state {
        State::Object => model.program.compile(&[], options, &[]),
        _ => model.program.build(&[], options),
    };
    match expected.verify(result) {
        Some(()) => model.state = state,
        None if is_allowed => model.state = State::Unknown,
        None => {}
    }
    worker.programs.push(model);
    Ok(())
}

pub fn link_programs(worker: &mut Worker<'_>) -> Result<()> {
    let is_any_state = worker.flip_coin(3);
    let input_states = [State::Object, State::Library];
    let candidates = Vec::from_iter(
        worker.programs.iter().filter(|model| is_any_state || input_states.contains(&model.state)),
    );
    let input_count = worker.rng.usize(1..=2);
    let inputs =
        Vec::from_iter((0..input_count).filter_map(|_| worker.rng.choice(&candidates).copied()));
    let Some(first) = inputs.first() else { return Ok(()) };
    let (state, options) =
        worker.rng.choice([(State::Library, "-create-library"), (State::Executable, "")]).unwrap();
    log!(worker, "link {:?} to {state:?}", Vec::from_iter(inputs.iter().map(ToString::to_string)));
    let mut names =
        Vec::from_iter(inputs.iter().flat_map(|model| model.kernel_names.clone()).flatten());
    names.sort();
    let expected = inputs
        .iter()
        .map(|model| {
            model
                .require_state(&input_states)
                .max(Expected::require(model.context_id == first.context_id))
        })
        .fold(
            Expected::require(names.array_windows().all(|[left, right]| left != right)),
            Expected::max,
        );
    let programs = Vec::from_iter(inputs.iter().map(|model| &model.program));
    if let Some(program) =
        expected.verify(first.program.context()?.link_program(&[], options, &programs))
    {
        let model = ProgramModel {
            program,
            context_id: first.context_id,
            state,
            kernel_names: Some(names),
            is_linked: true,
            kernel_token: Rc::default(),
        };
        insert_bounded(&mut worker.rng, &mut worker.programs, model);
    }
    Ok(())
}

pub fn use_kernel(worker: &mut Worker<'_>) -> Result<()> {
    let Some(model) = worker.rng.choice(&worker.programs) else { return Ok(()) };
    log!(worker, "query and create kernels of {model}");
    let (program, device) = (&model.program, worker.fixture.device.clone());
    let expected = model.require_state(&[State::Executable]);
    program.build_status(&device).and(program.binary_type(&device))?;
    Expected::prefer(expected == Expected::Success).verify(program.binaries());
    Expected::Failure.verify(program.create_kernel("unknown"));
    let names = model.kernel_names.clone().unwrap_or_default();
    if let Some(count) = expected.verify(program.num_kernels()) {
        assert_eq!(count, names.len());
    }
    let Some(kernel) =
        expected.verify(program.create_kernels()).and_then(|mut kernels| kernels.pop())
    else {
        return Ok(());
    };
    let (token, argument_index) = (model.kernel_token.clone(), worker.choose_size(0) as u32);
    retain_object(worker, move || {
        let _token = &token;
        assert!(names.contains(&kernel.function_name()?));
        assert_eq!((kernel.num_args()?, kernel.program()?.num_kernels()?), (1, names.len()));
        assert!(kernel.work_group_size(&device)? > 0);
        let expected = Expected::Either.max(Expected::require(argument_index == 0));
        assert!(expected.verify(kernel.arg_name(argument_index)).is_none_or(|name| name == "x"));
        kernel.context().map(drop)
    });
    Ok(())
}

/// Uses a program that other threads rebuild and query at the same time.
pub fn use_shared_program(worker: &mut Worker<'_>) -> Result<()> {
    let program = &worker.rng.choice(worker.shared_contexts).unwrap().program;
    let method_index = worker.rng.u32(..6);
    log!(worker, "use a shared program with method {method_index}");
    match method_index {
        // It fails while another thread has a kernel.
        0 => drop(Expected::Either.verify(program.build(&[], "-DA=1"))),
        1 => assert!(!program.binaries()?[0].is_empty()),
        2 => assert_eq!(program.kernel_names()?, "twice"),
        3 => assert_eq!(program.build_status(&worker.fixture.device)?, BuildStatus::SUCCESS),
        _ => assert_eq!(program.create_kernel("twice")?.function_name()?, "twice"),
    }
    Ok(())
}
