//! Text in a cell: kept from running as a formula, and split into lists.

use crate::level::limits::LIST;
use std::borrow::Cow;

/// What a spreadsheet writes into CSV for a formula that failed.
pub fn is_error_code(text: &str) -> bool {
    const CODES: &str = "#N/A #REF! #DIV/0! #VALUE! #NAME? #NUM! #NULL! #SPILL! #CALC! #ERROR! #NV #BEZUG! #WERT!";
    let is_numbered = || text.strip_prefix("Err:").is_some_and(|number| number.parse::<u16>().is_ok());
    (text.starts_with('#') && CODES.split(' ').any(|code| code == text)) || is_numbered()
}

fn needs_guard(text: &str) -> bool {
    text.starts_with(['=', '+', '-', '@', '\'']) || text.trim() != text || is_error_code(text)
}

/// Puts an apostrophe before what a spreadsheet would run as a formula or take for an error, or what a reader would trim.
pub fn guard(text: &str) -> Cow<'_, str> {
    if needs_guard(text) { format!("'{text}").into() } else { text.into() }
}

/// Undoes [`guard`], and trims other text.
pub fn unguard(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|text| needs_guard(text)).unwrap_or(cell.trim())
}

const SEPARATORS: [char; 4] = [',', ';', '|', '\n'];

/// `a, b`, with quotes around an item that would not come back whole.
pub fn join<S: AsRef<str>>(items: impl IntoIterator<Item = S>) -> String {
    let quoted = |item: S| match item.as_ref() {
        plain if !plain.is_empty() && plain.trim() == plain && !plain.contains(SEPARATORS) && !plain.contains('"') => {
            plain.into()
        }
        odd => format!("\"{}\"", odd.replace('"', "\"\"")),
    };
    items.into_iter().map(quoted).collect::<Vec<String>>().join(", ")
}

pub fn split(list: &str) -> Result<Vec<String>, String> {
    let mut in_quotes = false;
    let separates = |symbol| {
        in_quotes ^= symbol == '"';
        !in_quotes && SEPARATORS.contains(&symbol)
    };
    let unquoted = |item: &str| match item.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(inner) => inner.replace("\"\"", "\""),
        None => item.to_owned(),
    };
    let items = list.split(separates).map(str::trim).filter(|item| !item.is_empty());
    let items: Vec<_> = items.take(LIST + 1).map(unquoted).collect();
    if items.len() > LIST { Err(format!("the list is longer than the limit of {LIST}")) } else { Ok(items) }
}

/// Lower-case letters and digits only, so that `Fire Rate` is `fire_rate`.
pub fn squeezed(name: &str) -> String {
    name.chars().filter(|symbol| symbol.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Lower-case words, split at separators, digits and capitals: `nonTowerZone_2` is `non`, `tower`, `zone`.
pub fn words(name: &str) -> Vec<String> {
    let (mut words, mut previous) = (Vec::<String>::new(), ' ');
    for symbol in name.chars() {
        if symbol.is_alphabetic() {
            if !previous.is_alphabetic() || (previous.is_lowercase() && symbol.is_uppercase()) {
                words.push(String::new());
            }
            words.last_mut().into_iter().for_each(|word| word.extend(symbol.to_lowercase()));
        }
        previous = symbol;
    }
    words
}
