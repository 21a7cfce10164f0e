//! Lays out rows of text in aligned columns, safely for a terminal.

/// A cell longer than this does not widen its column, so one long name cannot inflate every row.
const WIDEST_COLUMN: usize = 40;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Align {
    Left,
    Right,
}

/// Appends the titles and the rows. A column that is empty in every row is left out.
pub(crate) fn write<const N: usize>(out: &mut String, columns: [(&str, Align); N], rows: &[[String; N]]) {
    let titles = columns.map(|(title, _)| title.to_owned());
    let widths: [Option<usize>; N] = std::array::from_fn(|column| {
        let widest = rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
        (widest > 0).then(|| widest.min(WIDEST_COLUMN).max(titles[column].len()))
    });
    for row in std::iter::once(&titles).chain(rows) {
        let cells = (0..N).filter_map(|column| {
            let (cell, width) = (&row[column], widths[column]?);
            Some(match columns[column].1 {
                Align::Left => format!("  {cell:<width$}"),
                Align::Right => format!("  {cell:>width$}"),
            })
        });
        out.extend([cells.collect::<String>().trim_end(), "\n"]);
    }
}
