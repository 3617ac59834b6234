//! The pages under `docs/`.

mod reference;
mod tutorials;

/// Returns the language and the text of each fenced code block in `page`.
fn parse_code_blocks(page: &str) -> impl Iterator<Item = (&str, &str)> {
    page.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap())
}
