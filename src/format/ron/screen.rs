//! One pass over a text before the `ron` crate reads it, for what that crate would let through or explain badly.

use super::outline;
use super::tokens::{self, Kind, Token};
use crate::format::{Fault, fault::excerpt};
use crate::level::fields::{Declared, RecordType};
use crate::level::{FORMAT_VERSION, Level, Persona, Targets, limits};
use std::collections::{HashMap, HashSet};
use std::{borrow::Cow, sync::LazyLock};

const DEEPEST: usize = 32;

/// Lists are counted before they are built, since a row in memory is many times the size of its text.
static LIST_LIMITS: LazyLock<HashMap<&str, usize>> = LazyLock::new(|| {
    let mut limits = HashMap::from([("levels", limits::CAMPAIGN_LEVELS), ("tiles", limits::MAP_SIDE)]);
    let types = [Level::TYPE, Persona::TYPE].into_iter().flat_map(RecordType::with_nested);
    let declared = types.flat_map(|it| it.fields).filter(|field| field.name != "tiles");
    let of_targets = Targets::default().lists().map(|(name, _)| (name, limits::LIST));
    // Where two kinds of row have a list of one name, the larger limit holds here.
    for (name, most) in declared.filter(|it| it.is_list()).map(|it| (it.name, it.most)).chain(of_targets) {
        limits.entry(name).and_modify(|limit| *limit = most.max(*limit)).or_insert(most);
    }
    limits
});

pub fn version(text: &str) -> Result<(), Fault> {
    let root = outline::root(text).ok_or("the file is empty")?;
    if !tokens::from(text, root.start).take(2).any(|token| token.text == "(") {
        let message = format!("this is not a Towerlab file, which starts with `(`, not `{}`", excerpt(root.text));
        return Err(Fault::at_offset(text, root.start, message));
    }
    // Where a slip in the syntax hides the version, the parser names the slip.
    let version = outline::entries(text, root).find(|entry| entry.is("version"));
    version.map_or(Ok(()), |entry| known_version(text, entry.value))
}

fn known_version(text: &str, value: Token) -> Result<(), Fault> {
    let message = match value.number() {
        Some(version) if (1..=FORMAT_VERSION).any(|known| version == f64::from(known)) => return Ok(()),
        Some(version) if version > f64::from(FORMAT_VERSION) => format!(
            "the file has format version {}, and this Towerlab reads up to version {FORMAT_VERSION}; update Towerlab",
            excerpt(value.text)
        ),
        _ => format!("`version` must be from 1 to {FORMAT_VERSION}, not {}", excerpt(value.text)),
    };
    Err(Fault::at_offset(text, value.start, message))
}

/// An open bracket.
struct Scope<'a> {
    /// The field that holds it.
    field: &'a str,
    bracket: &'a str,
    keys: HashSet<Cow<'a, str>>,
    rows: usize,
}

impl Scope<'_> {
    fn is_map(&self) -> bool {
        self.bracket == "{"
    }
}

/// The text with the same lines, but with `5.0` and `1e3` spelled as whole numbers, which every numeric field takes.
pub fn tidy(text: &str) -> Result<String, Fault> {
    let (mut tidied, mut copied) = (String::with_capacity(text.len()), 0);
    let (mut scopes, mut field) = (Vec::<Scope>::new(), "");
    let mut previous = Token { kind: Kind::Comma, start: 0, text: "" };
    for token in tokens::from(text, 0) {
        let refuse = |message: String| Err(Fault::at_offset(text, token.start, message));
        // Text copied from a web page has spaces that look plain and that the parser refuses.
        let gap = &text[previous.end()..token.start];
        if !gap.is_ascii() {
            tidied.push_str(&text[copied..previous.end()]);
            tidied.extend(gap.chars().map(|symbol| if symbol.is_ascii() { symbol } else { ' ' }));
            copied = token.start;
        }
        let starts_row = matches!(previous.kind, Kind::Open | Kind::Comma) && token.kind != Kind::Close;
        if let Some(scope) = scopes.last_mut().filter(|scope| starts_row && scope.bracket == "[") {
            scope.rows += 1;
            if let Some((name, limit)) = LIST_LIMITS.get_key_value(scope.field).filter(|list| scope.rows > *list.1) {
                return refuse(format!("`{name}` has more rows than the limit of {limit}"));
            }
        }
        match token.kind {
            Kind::Open if scopes.len() == DEEPEST => {
                return refuse(format!("brackets are nested deeper than the limit of {DEEPEST}"));
            }
            Kind::Open => scopes.push(Scope { field, bracket: token.text, keys: HashSet::new(), rows: 0 }),
            Kind::Close => field = scopes.pop().map_or("", |scope| scope.field),
            Kind::Colon => {
                field = previous.text.trim_matches('"');
                if let Some(map) = scopes.last_mut().filter(|scope| scope.is_map()) {
                    if !map.keys.insert(previous.content()) {
                        return refuse(format!("`{}` is repeated in `{}`", excerpt(field), excerpt(map.field)));
                    } else if map.keys.len() > limits::LIST {
                        return refuse(format!(
                            "`{}` has more keys than the limit of {}",
                            excerpt(map.field),
                            limits::LIST
                        ));
                    }
                }
            }
            // In a map, `version` is the user's own word.
            Kind::Word
                if previous.kind == Kind::Colon && field == "version" && !scopes.last().is_some_and(Scope::is_map) =>
            {
                known_version(text, token)?
            }
            _ => {}
        }
        match (token.kind == Kind::Word).then(|| token.number()).flatten() {
            Some(number) if !number.is_finite() => {
                return refuse(format!("`{}` must be a finite number, not {}", excerpt(field), excerpt(token.text)));
            }
            Some(number) if number.fract() == 0.0 && number.abs() < 1e15 && token.text.contains(['.', 'e', 'E']) => {
                tidied.push_str(&text[copied..token.start]);
                tidied.push_str(&(number as i64).to_string());
                copied = token.end();
            }
            _ => {}
        }
        previous = token;
    }
    tidied.push_str(&text[copied..]);
    // A note that spans lines reads the same whichever system saved it.
    Ok(tidied.replace("\r\n", "\n"))
}
