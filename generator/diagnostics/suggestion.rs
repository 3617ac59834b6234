//! Suggestions for misspelled names.

/// Returns the candidate with the smallest edit distance from `name`, within a tolerance.
pub fn find_nearest<'a>(
    name: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    // Bounds the total time. One comparison is quadratic in the length of `name`.
    const MAX_STEPS: usize = 5_000_000;
    let tolerance = (name.len() / 3).clamp(1, 8);
    let name = name.to_ascii_lowercase();
    candidates
        .into_iter()
        .filter(|candidate| candidate.len().abs_diff(name.len()) <= tolerance)
        .take(MAX_STEPS / name.len().saturating_pow(2).max(1))
        .map(|candidate| (strsim::osa_distance(&name, &candidate.to_ascii_lowercase()), candidate))
        .filter(|&(distance, _)| distance <= tolerance)
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, candidate)| candidate)
}
