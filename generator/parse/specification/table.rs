//! Splits the lines of an AsciiDoc table into rows and cells.

/// The maximum number of columns, and of rows that one cell spans.
pub const MAX_COLUMN_COUNT: usize = 32;

/// The unparsed contents of a cell.
#[derive(Clone, Default)]
pub struct Cell<'a> {
    pub lines: Vec<&'a str>,
    column_span: usize,
    row_span: usize,
}

/// Returns the rows of a table with the block attributes `attributes`. A cell that spans columns
/// or rows is followed by empty cells. Returns `None` for more than [`MAX_COLUMN_COUNT`] columns.
pub fn split_rows<'a>(lines: &[&'a str], attributes: &str) -> Option<Vec<Vec<Cell<'a>>>> {
    let (cells, first_line_width) = split_cells(lines);
    let column_count = count_columns(attributes).unwrap_or(first_line_width).max(1);
    if column_count > MAX_COLUMN_COUNT {
        return None;
    }
    // For each column, the number of following positions that an earlier cell covers.
    let mut covered_counts = vec![0; column_count];
    let (mut rows, mut row) = (Vec::new(), Vec::new());
    let mut cells = cells.into_iter().peekable();
    while cells.peek().is_some() || !row.is_empty() {
        let column = row.len();
        let cell = cells.next_if(|_| covered_counts[column] == 0).unwrap_or_default();
        for count in covered_counts[column..].iter_mut().take(cell.column_span) {
            *count = cell.row_span;
        }
        covered_counts[column] = covered_counts[column].saturating_sub(1);
        row.push(cell);
        if row.len() == column_count {
            rows.push(std::mem::take(&mut row));
        }
    }
    Some(rows)
}

/// Returns the cells, and the number of columns that start on the first line.
fn split_cells<'a>(lines: &[&'a str]) -> (Vec<Cell<'a>>, usize) {
    let (mut cells, mut first_line_width) = (Vec::<Cell>::new(), 0);
    for line in lines {
        let mut start = 0;
        let separators = memchr::memchr_iter(b'|', line.as_bytes());
        for index in separators.filter(|&index| !line[..index].ends_with('\\')) {
            let before = &line[start..index];
            let word = before.rsplit([' ', '\t']).next().unwrap_or_default();
            let spans = parse_specifier(word).filter(|_| start == 0 || word.len() < before.len());
            let content = if spans.is_some() { before.trim_suffix(word) } else { before };
            if let Some(previous) = cells.last_mut() {
                previous.lines.push(content.trim_end());
            }
            let (column_span, row_span) = spans.unwrap_or((1, 1));
            cells.push(Cell { lines: Vec::new(), column_span, row_span });
            start = index + 1;
        }
        if first_line_width == 0 {
            first_line_width = cells.iter().map(|cell| cell.column_span).sum();
        }
        if let Some(cell) = cells.last_mut() {
            cell.lines.push(&line[start..]);
        }
    }
    (cells, first_line_width)
}

/// Returns the column span and the row span of a specifier such as `2+`, `.3+^` or `a`.
fn parse_specifier(word: &str) -> Option<(usize, usize)> {
    let (spans, format) = word.split_once('+').unwrap_or(("", word));
    let style = format.trim_start_matches(['<', '^', '>', '.']);
    let parse_span = |text: &str| match text {
        "" => Some(1),
        _ => text.parse().ok().filter(|span| (1..=MAX_COLUMN_COUNT).contains(span)),
    };
    let (columns, rows) = spans.split_once('.').unwrap_or((spans, ""));
    let is_style = style.len() <= 1 && "adehlms".contains(style);
    parse_span(columns).zip(parse_span(rows)).filter(|_| is_style)
}

/// Counts the columns of `cols="1,2*,3"` or `cols="4"`.
fn count_columns(attributes: &str) -> Option<usize> {
    let (columns, _) = attributes.split_once("cols=\"")?.1.split_once('"')?;
    let count_repetitions = |column: &str| {
        column.split_once('*').and_then(|(count, _)| count.trim().parse().ok()).unwrap_or(1)
    };
    let listed_count = || columns.split(',').map(count_repetitions).fold(0, usize::saturating_add);
    Some(columns.parse().unwrap_or_else(|_| listed_count()))
}
