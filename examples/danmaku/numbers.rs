//! Reads numbers as people type them, in the panel and in the flags.

/// What may stand between a number's thousands.
const SEPARATORS: [char; 7] = [',', '.', '_', '\'', ' ', '\u{a0}', '\u{202f}'];

/// A finite number. Its thousands may be separated, and its decimal mark may be a comma.
pub fn parse(text: &str) -> Option<f64> {
    let text = text.trim();
    let groups: Vec<_> = text.split(SEPARATORS).collect();
    let (first, rest) = groups.split_first()?;
    let has_thousands = (1..=3).contains(&first.len())
        && !first.starts_with('0')
        && rest.iter().all(|group| group.len() == 3);
    let plain = match has_thousands {
        true => groups.concat(),
        false => text.replace(',', "."),
    };
    plain.parse().ok().filter(|number: &f64| number.is_finite())
}

/// A whole number that is not negative.
pub fn parse_count(text: &str) -> Option<usize> {
    let whole = parse(text).filter(|number| *number >= 0.0 && number.fract() == 0.0);
    whole.map(|number| number as usize)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thousands_may_be_separated_and_a_decimal_mark_may_be_a_comma() {
        for text in ["3000", "3,000", " 3 000 ", "3.000", "3_000", "3'000", "3e3"] {
            assert_eq!(parse_count(text), Some(3000), "{text}");
        }
        assert_eq!(parse_count("2,000,000"), Some(2_000_000));
        for text in ["0.25", "0,25", "0,250", ".250"] {
            assert_eq!(parse(text), Some(0.25), "{text}");
        }
    }

    #[test]
    fn anything_else_is_no_count() {
        for text in ["", ",", "many", "NaN", "inf", "-1", "2.5", "3,00,0", "1 2"] {
            assert_eq!(parse_count(text), None, "{text}");
        }
    }
}
