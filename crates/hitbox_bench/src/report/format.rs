//! Numbers, and Markdown tables that also line up in a terminal.

/// `a / b`, unless noise has swallowed one of them.
pub fn ratio(a: f64, b: f64) -> Option<f64> {
    (a > 0.0 && b > 0.0).then(|| a / b)
}

/// To three significant digits, or to the unit if that gives more.
pub fn rounded(number: f64) -> String {
    if number == 0.0 {
        return String::from("0");
    }
    let decimals = (2.0 - number.abs().log10().floor()).clamp(0.0, 6.0) as usize;
    format!("{number:.decimals$}")
}

pub fn percent(noise: Option<f64>) -> String {
    noise.map_or(String::new(), |noise| format!("±{:.1}%", 100.0 * noise))
}

pub fn megabytes(bytes: isize) -> String {
    format!("{:.2}", bytes as f64 / 1e6)
}

/// A heading that starts with `>` aligns its column to the right. No rows give no table.
pub fn table<const N: usize>(
    title: &str,
    header: [&str; N],
    rows: impl Iterator<Item = [String; N]>,
) -> String {
    let mut rows: Vec<[String; N]> = rows.collect();
    if rows.is_empty() {
        return String::new();
    }
    rows.insert(
        0,
        header.map(|name| name.trim_start_matches('>').to_owned()),
    );
    let mut lines = vec![String::from("|"); rows.len()];
    let mut rule = String::from("|");
    for (column, name) in header.iter().enumerate() {
        let cells = || rows.iter().map(|row| &row[column]);
        let width = cells().fold(0, |width, cell| cell.chars().count().max(width));
        let to_right = name.starts_with('>');
        rule += &format!(
            " {}{}|",
            "-".repeat(width),
            if to_right { ':' } else { ' ' }
        );
        for (line, cell) in lines.iter_mut().zip(cells()) {
            *line += &match to_right {
                true => format!(" {cell:>width$} |"),
                false => format!(" {cell:<width$} |"),
            };
        }
    }
    lines.insert(1, rule);
    format!("\n## {title}\n\n{}\n", lines.join("\n"))
}
