//! Memory use over many cycles.

use crate::fixture::*;

fn get_resident_kib() -> usize {
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let line = status.lines().find(|line| line.starts_with("VmRSS")).unwrap();
    line.split_whitespace().nth(1).unwrap().parse().unwrap()
}

/// Asserts that the resident set grows by under 2 MiB after the first tenth of the cycles.
fn assert_launches_do_not_leak(cycle_count: usize) {
    run_test(|fixture| {
        let program = fixture.context.build_program(TWICE_SOURCE, "")?;
        let run_cycles = |count| (0..count).try_for_each(|_| fixture.assert_doubles(&program));
        run_cycles(cycle_count / 10)?;
        let initial_kib = get_resident_kib();
        run_cycles(cycle_count - cycle_count / 10)?;
        let growth_kib = get_resident_kib().saturating_sub(initial_kib);
        assert!(growth_kib < 2048, "growth_kib = {growth_kib}");
        Ok(())
    });
}

#[test]
fn launches_5_000_times() {
    assert_launches_do_not_leak(5_000);
}

#[test]
#[ignore = "slow; tests/run-drivers runs it"]
fn launches_200_000_times() {
    assert_launches_do_not_leak(200_000);
}
