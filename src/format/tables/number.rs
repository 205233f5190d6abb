//! Numbers as spreadsheets show them: `1,200`, `12,5`, `40%`, `$120`.

use crate::format::fault::excerpt;

/// What a sheet shows of its decimal mark, which settles whether `1,200` is twelve hundred.
#[derive(Clone, Copy, Debug, Default)]
pub struct Convention {
    point_seen: bool,
    comma_seen: bool,
    delimiter: Option<u8>,
}

/// A number's sign, digits and marks, without what decorates them.
struct Bare {
    digits: String,
    exponent: i32,
}

enum Mark {
    None,
    Decimal(char),
    /// Once, before three digits.
    Either(char),
}

fn other(mark: char) -> char {
    if mark == '.' { ',' } else { '.' }
}

fn bare(text: &str) -> Option<Bare> {
    let shown = text.replace(['−', '–'], "-");
    let text = shown.replace(['$', '€', '£', '¥'], "");
    // The accounting format shows 0 as a dash, after a currency sign or padded to line up with the digits.
    let text = if text.trim() == "-" && (text != shown || text.ends_with("  ")) {
        "0"
    } else {
        text.trim().trim_start_matches('\'')
    };
    let (text, percent) = text.strip_suffix('%').map_or((text, 0), |rest| (rest.trim_end(), -2));
    let (text, power) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    // Spaces and apostrophes only ever group thousands.
    let mut groups = text.split(|symbol: char| symbol.is_whitespace() || matches!(symbol, '\'' | '’'));
    let mut digits = groups.next()?.to_owned();
    for group in groups {
        (group.find(['.', ',']).unwrap_or(group.len()) == 3).then(|| digits.push_str(group))?;
    }
    let unsigned = digits.strip_prefix(['-', '+']).unwrap_or(&digits);
    let is_numeric = unsigned.bytes().all(|byte| byte.is_ascii_digit() || matches!(byte, b'.' | b','));
    let exponent = power.parse::<i32>().ok()?.checked_add(percent)?;
    (is_numeric && unsigned.bytes().any(|byte| byte.is_ascii_digit())).then_some(Bare { digits, exponent })
}

/// The seconds in `1:30` or `0:01:30`.
pub fn clock(text: &str) -> Option<f64> {
    let parts = text
        .trim()
        .rsplitn(3, ':')
        .map(|part| part.replace(',', ".").parse::<f64>().ok().filter(|it| it.is_sign_positive()));
    parts.zip([1.0, 60.0, 3600.0]).map(|(part, seconds)| Some(part? * seconds)).sum()
}

impl Bare {
    fn unsigned(&self) -> &str {
        self.digits.trim_start_matches(['-', '+'])
    }

    fn mark(&self) -> Mark {
        let digits = self.unsigned();
        let Some(at) = digits.rfind(['.', ',']) else { return Mark::None };
        let (before, last) = (&digits[..at], char::from(digits.as_bytes()[at]));
        let could_group = digits.len() - at == 4 && (1..=3).contains(&at) && !before.starts_with('0');
        match () {
            () if before.contains(last) => Mark::Decimal(other(last)),
            () if could_group && !before.contains(other(last)) => Mark::Either(last),
            () => Mark::Decimal(last),
        }
    }

    fn value(&self, decimal: char) -> Option<f64> {
        let whole = self.unsigned().split(decimal).next()?;
        let mut groups = whole.split(other(decimal)).skip(1).map(str::len).collect::<Vec<_>>();
        // Indian grouping has pairs before the last three digits.
        let is_grouped = groups.pop().is_none_or(|last| last == 3) && groups.iter().all(|size| matches!(size, 2 | 3));
        let plain = self.digits.replace(other(decimal), "").replace(decimal, ".");
        format!("{plain}e{}", self.exponent).parse().ok().filter(|value: &f64| is_grouped && value.is_finite())
    }
}

impl Convention {
    pub fn of<'a>(numbers: impl Iterator<Item = &'a str>, delimiter: Option<u8>) -> Self {
        let mut convention = Self { delimiter, ..Self::default() };
        for number in numbers.filter_map(bare) {
            match number.mark() {
                Mark::Decimal('.') => convention.point_seen = true,
                Mark::Decimal(_) => convention.comma_seen = true,
                _ => {}
            }
        }
        convention
    }

    /// `shift` moves the decimal mark, for a column of percentages. It is done on the digits, so that 7% is 0.07 exactly.
    pub fn read(self, text: &str, is_whole: bool, shift: i32) -> Result<f64, String> {
        let not_a_number = || format!("`{}` is not a number", excerpt(text));
        let mut number = bare(text).ok_or_else(not_a_number)?;
        number.exponent = number.exponent.saturating_add(if text.contains('%') { 0 } else { shift });
        let decimal = match (number.mark(), self.point_seen, self.comma_seen) {
            (Mark::Decimal(mark), ..) => mark,
            (Mark::None, ..) | (Mark::Either(_), true, false) => '.',
            (Mark::Either(_), false, true) => ',',
            (Mark::Either('.'), _, false) if !is_whole && self.points_are_usual(&number) => '.',
            (Mark::Either(mark), ..) => {
                let (large, digits) = (number.digits.replace(mark, ""), &number.digits);
                // Any number of decimals but three will do.
                let small = digits.strip_suffix('0').map_or_else(|| format!("{digits}0"), str::to_owned);
                return Err(format!(
                    "`{}` is ambiguous; write {large} for thousands, or {small} for a decimal",
                    excerpt(text)
                ));
            }
        };
        number.value(decimal).ok_or_else(not_a_number)
    }

    /// Sheets with decimal commas do not split cells at commas, and our own exports end no fraction in 0.
    fn points_are_usual(self, number: &Bare) -> bool {
        self.delimiter == Some(b',') || (self.delimiter == Some(b'\t') && !number.digits.ends_with('0'))
    }
}
