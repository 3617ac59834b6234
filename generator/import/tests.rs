//! Seeded property tests. `tests/fuzz` checks the same property with coverage guidance.

use super::fuzzing::check_header;

const HEADER: &str = include_str!("../../tests/tool/import/fixtures/constructs.h");

#[test]
fn a_mutated_header_gives_an_error_or_a_valid_overlay() {
    let mut random = fastrand::Rng::with_seed(14);
    let words: Vec<_> = HEADER.split_inclusive([' ', '\n', '(', ')', ',', ';']).collect();
    let imported_count = (0..60).filter(|_| {
        let mut mutated = words.clone();
        for _ in 0..random.usize(1..12) {
            let (index, other) = (random.usize(..words.len()), random.usize(..words.len()));
            mutated[index] = if random.bool() { words[other] } else { "" };
        }
        check_header(&mutated.concat())
    });
    assert!(imported_count.count() > 30);
}
