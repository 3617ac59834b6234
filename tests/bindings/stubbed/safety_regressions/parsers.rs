//! Seeded property tests of the runtime's parsers, for bitcode and for compiler options.

use fastrand::Rng;

use super::quirks::create_fixture;
use super::*;

const OCLGRIND: [&str; 2] = ["Oclgrind", "OpenCL 1.2 (Oclgrind 21.10)"];
const POCL: [&str; 2] = ["Portable Computing Language", "OpenCL 3.0 PoCL 7.1"];

/// Writes the LLVM bitstream format.
#[derive(Default)]
struct BitWriter(Vec<bool>);

impl BitWriter {
    fn write_fixed(&mut self, value: usize, width: u32) {
        self.0.extend((0..width).map(|shift| value as u64 >> shift & 1 == 1));
    }

    fn write_variable(&mut self, value: usize, width: u32) {
        let rest = value >> (width - 1);
        self.write_fixed(value, width - 1);
        self.0.push(rest != 0);
        if rest != 0 {
            self.write_variable(rest, width);
        }
    }

    fn align_to_word(&mut self) {
        self.0.resize(self.0.len().next_multiple_of(32), false);
    }

    /// Writes a block whose abbreviation IDs have `id_width` bits, inside one with `outer_width`.
    fn write_block(&mut self, outer_width: u32, block_id: usize, id_width: u32, mut body: Self) {
        body.write_fixed(0, id_width);
        body.align_to_word();
        self.write_fixed(1, outer_width);
        self.write_variable(block_id, 8);
        self.write_variable(id_width as usize, 4);
        self.align_to_word();
        self.write_fixed(body.0.len() / 32, 32);
        self.0.extend(body.0);
    }

    /// Defines an abbreviation: the literal `code`, and then each encoding with its optional width.
    fn write_abbreviation(
        &mut self,
        id_width: u32,
        code: usize,
        encodings: &[(usize, Option<usize>)],
    ) {
        self.write_fixed(2, id_width);
        self.write_variable(1 + encodings.len(), 5);
        self.write_fixed(1, 1);
        self.write_variable(code, 8);
        for &(encoding, width) in encodings {
            self.write_fixed(encoding << 1, 4);
            width.inspect(|&width| self.write_variable(width, 5));
        }
    }
}

/// Returns a module with random symbols, and the names that it defines with external linkage.
fn generate_module(rng: &mut Rng) -> (Vec<u8>, Vec<String>) {
    const TYPE_BLOCK: usize = 17;
    const VARIABLE: usize = 7;
    const FUNCTION: usize = 8;
    const INTERNAL_LINKAGE: usize = 3;
    let (mut module, mut string_table, mut definitions) =
        (BitWriter::default(), String::new(), Vec::new());
    let id_width = rng.u32(3..6);
    let mut types = BitWriter::default();
    for _ in 0..rng.usize(..8) {
        let operand_count = rng.usize(..4);
        types.write_fixed(3, 2);
        types.write_variable(rng.usize(1..22), 6);
        types.write_variable(operand_count, 6);
        (0..operand_count).for_each(|_| types.write_variable(rng.usize(..10), 6));
    }
    module.write_block(id_width, TYPE_BLOCK, 2, types);
    // Abbreviation 4 is a function, as an array of variable-width operands.
    module.write_abbreviation(id_width, FUNCTION, &[(3, None), (2, Some(6))]);
    for index in 0..rng.usize(..6) {
        let name = format!("{}{index}", "x".repeat(rng.usize(..70)));
        let (is_function, is_defined, is_external) = (rng.bool(), rng.bool(), rng.bool());
        // A function has a flag for a prototype, and a variable has the ID of its initializer.
        let (code, body) =
            if is_function { (FUNCTION, !is_defined) } else { (VARIABLE, is_defined) };
        let linkage = if is_external { 0 } else { INTERNAL_LINKAGE };
        let operands = [
            string_table.len(),
            name.len(),
            rng.usize(..10),
            0,
            body.into(),
            linkage,
            rng.usize(..),
        ];
        if is_function && rng.bool() {
            module.write_fixed(4, id_width);
        } else {
            module.write_fixed(3, id_width);
            module.write_variable(code, 6);
        }
        module.write_variable(operands.len(), 6);
        operands.into_iter().for_each(|operand| module.write_variable(operand, 6));
        let noise = BitWriter((0..rng.usize(..100)).map(|_| rng.bool()).collect());
        module.write_block(id_width, rng.usize(TYPE_BLOCK + 1..30), 4, noise);
        string_table += &name;
        definitions.extend((is_defined && is_external).then_some(name));
    }
    let mut strings = BitWriter::default();
    strings.write_abbreviation(3, 1, &[(5, None)]);
    strings.write_fixed(4, 3);
    strings.write_variable(string_table.len(), 6);
    strings.align_to_word();
    string_table.bytes().for_each(|byte| strings.write_fixed(byte.into(), 8));
    strings.align_to_word();

    let mut file = BitWriter::default();
    file.write_block(2, 8, id_width, module);
    file.write_block(2, 23, 3, strings);
    let to_byte = |bits: &[bool]| bits.iter().rfold(0, |byte, &bit| byte << 1 | u8::from(bit));
    (b"BC\xC0\xDE".iter().copied().chain(file.0.chunks(8).map(to_byte)).collect(), definitions)
}

/// Links two programs that both have `binary`.
fn link_binary_twice(fixture: &Fixture, other: &Program, binary: &[u8]) -> Result<Program> {
    fixture
        .stub
        .answer("CL_PROGRAM_BINARIES", [Value::Bytes(binary.into()), Value::Bytes(Vec::new())]);
    fixture.context.link_program(&[], "", &[&fixture.program, other])
}

#[test]
fn link_reports_first_external_definition_of_bitcode() {
    let fixture = &create_fixture(OCLGRIND[0], OCLGRIND[1]);
    let other = fixture.context.build_program("", "").unwrap();
    for seed in 0..200 {
        let (binary, definitions) = generate_module(&mut Rng::with_seed(seed));
        let message =
            link_binary_twice(fixture, &other, &binary).err().map(|error| error.to_string());
        let actual_name = message.as_ref().map(|message| message.split('`').nth(1).expect(message));
        assert_eq!(actual_name, definitions.first().map(String::as_str), "seed {seed}");
    }
}

#[test]
fn corrupt_bitcode_causes_no_panic() {
    let fixture = &create_fixture(OCLGRIND[0], OCLGRIND[1]);
    let other = fixture.context.build_program("", "").unwrap();
    for seed in 0..1000 {
        let rng = &mut Rng::with_seed(seed);
        let (mut binary, _) = generate_module(rng);
        for _ in 0..rng.usize(1..4) {
            let (start, byte) = (rng.usize(4..binary.len()), [0, 0xFF, rng.u8(..)][rng.usize(..3)]);
            binary[start..].iter_mut().take(rng.usize(1..12)).for_each(|other| *other = byte);
        }
        binary.truncate(rng.usize(..2 * binary.len()));
        if let Err(error) = link_binary_twice(fixture, &other, &binary) {
            assert_eq!(error.code(), Some(CL_LINK_PROGRAM_FAILURE), "seed {seed}: {error}");
        }
    }
}

/// Returns the options that the driver receives, or `None` if the wrapper rejects them.
fn pass_options(fixture: &Fixture, options: &str) -> Option<String> {
    let (result, calls) = fixture.stub.record(|| fixture.program.build(&[], options));
    let build = calls.iter().find(|call| call.command == "clBuildProgram");
    let expected_code = build.is_none().then_some(Some(CL_INVALID_BUILD_OPTIONS));
    assert_eq!(result.err().map(|error| error.code()), expected_code, "{options:?}");
    build.map(|call| String::from_utf8(call["options"].bytes().into()).unwrap())
}

#[test]
fn valid_options_reach_driver_with_single_spaces() {
    const OPTIONS: [&[&str]; 6] =
        [&["-w"], &["-DA=é"], &["-D", "B=\"1  -x\""], &["-I", "\"a b\""], &["-Werror"], &["-O2"]];
    for [name, version] in [OCLGRIND, POCL, ["Other", "OpenCL 3.0"]] {
        let fixture = &create_fixture(name, version);
        for seed in 0..100 {
            let rng = &mut Rng::with_seed(seed);
            let words = (0..rng.usize(..6))
                .map(|_| rng.choice(OPTIONS).unwrap())
                .collect::<Vec<_>>()
                .concat();
            let options: String = words
                .iter()
                .flat_map(|word| [word, rng.choice([" ", "\t", "\r\n", "  \x0B"]).unwrap()])
                .collect();
            assert_eq!(
                pass_options(fixture, &options),
                Some(words.join(" ")),
                "{name}: {options:?}"
            );
        }
    }
}

#[test]
fn accepted_options_meet_limits_of_driver() {
    const FRAGMENTS: [&str; 16] = [
        " -D", " -I", " -g", " -cl-a", " -load", " -w", "-", "@", "\"", "\\", " ", "\t", "\n", "é",
        "x", " -Dx",
    ];
    for [name, version] in [OCLGRIND, POCL] {
        let (fixture, mut accepted_count) = (&create_fixture(name, version), 0);
        for seed in 0..2000 {
            let rng = &mut Rng::with_seed(seed);
            let options: String =
                (0..rng.usize(1..7)).map(|_| rng.choice(FRAGMENTS).unwrap()).collect();
            let Some(passed) = pass_options(fixture, &options) else { continue };
            accepted_count += 1;
            let context = format!("{name}: {options:?} became {passed:?}");
            assert_eq!(pass_options(fixture, &passed).as_ref(), Some(&passed), "{context}");
            assert!(!passed.contains(['\t', '\n']), "{context}");
            if !passed.contains(['"', '\\']) {
                let words = Vec::from_iter(passed.split_whitespace());
                assert!(!matches!(words.last(), Some(&"-D" | &"-I")), "{context}");
                let count_words =
                    |prefix| words.iter().filter(|word| word.starts_with(prefix)).count();
                assert!(name != OCLGRIND[0] || count_words("-load") == 0, "{context}");
                // PoCL stops at the operand of `-g`, which is not a valid option.
                let has_operand = words.iter().any(|word| !word.starts_with('-'));
                assert!(name != POCL[0] || has_operand || count_words("-g") <= 1, "{context}");
            }
        }
        assert!(accepted_count > 100, "{name} accepted {accepted_count} strings");
    }
}
