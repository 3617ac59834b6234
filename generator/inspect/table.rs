//! Aligns text in columns.

use crate::diagnostics::make_printable;

/// Returns one line per row, with each column as wide as its widest cell.
pub fn format_table<const N: usize>(rows: impl IntoIterator<Item = [String; N]>) -> String {
    let rows: Vec<_> = rows.into_iter().map(|row| row.map(|cell| make_printable(&cell))).collect();
    let widths: [usize; N] = std::array::from_fn(|column| {
        rows.iter().map(|row| row[column].len()).max().unwrap_or_default()
    });
    let format_row = |row: &[String; N]| {
        let pad_cell = |(cell, width): (&String, usize)| {
            format!("{cell}{}", " ".repeat(width + 2 - cell.len()))
        };
        row.iter().zip(widths).map(pad_cell).collect::<String>().trim_end().to_owned() + "\n"
    };
    rows.iter().map(format_row).collect()
}
