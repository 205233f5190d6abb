//! One column: what it holds, and how its cells are read and written.

use super::Link;
use crate::level::fields::{Declared, Record};
use crate::level::{Level, Place, Wave, check::FieldKey, did_you_mean, limits::Bounds};
use std::any::{Any, TypeId};

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// The column does not apply to this row.
    Blank,
    Number(f64),
    Flag(bool),
    Text(String),
}

impl Value {
    /// In full, as it is typed and copied.
    pub fn text(&self) -> String {
        match self {
            Self::Blank => String::new(),
            Self::Number(number) if number.is_infinite() => "never".into(),
            Self::Number(number) => number.to_string(),
            Self::Flag(flag) => flag.to_string(),
            Self::Text(text) => text.clone(),
        }
    }

    pub fn number(&self) -> Option<f64> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    Number(Bounds),
    Flag,
    Text,
    Choice(Vec<String>),
    /// Follows from other cells.
    Derived,
}

type Getter = Box<dyn Fn(&Level, Place) -> Value>;
type Setter = Box<dyn Fn(&mut Level, Place, Value) -> Result<(), String>>;

pub struct Column {
    /// Unique in its table.
    pub key: String,
    pub title: String,
    pub unit: &'static str,
    pub help: String,
    /// The heading that it comes under in the inspector.
    pub section: &'static str,
    pub kind: Kind,
    /// For an optional column, the value of a row that does not use it.
    pub usual: Option<Value>,
    /// What Delete sets a cell to.
    pub cleared: Value,
    /// What empty text stands for.
    pub placeholder: &'static str,
    /// For a column whose cells name other rows.
    pub link: Option<Link>,
    /// The field that it shows, if it shows one.
    pub field: FieldKey,
    get: Getter,
    set: Option<Setter>,
}

/// `fire_rate` becomes `Fire rate`.
pub fn title_of(name: &str) -> String {
    let mut letters = name.chars().map(|letter| if letter == '_' { ' ' } else { letter });
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// A kind of row that a [`Place`] can name.
pub trait Row: Declared {
    fn at(level: &Level, place: Place) -> Option<&Self> {
        (holder::<Self>(place).record(level)? as &dyn Any).downcast_ref()
    }

    fn at_mut(level: &mut Level, place: Place) -> Option<&mut Self> {
        (holder::<Self>(place).record_mut(level)? as &mut dyn Any).downcast_mut()
    }
}

impl<R: Declared> Row for R {}

/// A wave's own cells are on the row of its first group.
fn holder<R: Any>(place: Place) -> Place {
    match place {
        Place::Group { wave, group: 0 } if TypeId::of::<R>() == TypeId::of::<Wave>() => Place::Wave(wave),
        _ => place,
    }
}

impl Column {
    pub fn derived(
        title: &str,
        unit: &'static str,
        help: &str,
        get: impl Fn(&Level, Place) -> Value + 'static,
    ) -> Self {
        Self {
            key: format!("{title} {unit}"),
            title: title.to_owned(),
            unit,
            help: help.to_owned(),
            section: "",
            kind: Kind::Derived,
            usual: None,
            cleared: Value::Blank,
            placeholder: "",
            link: None,
            field: ("", None),
            get: Box::new(get),
            set: None,
        }
    }

    /// A column whose writing reaches beyond its own row.
    pub fn new(
        name: &str,
        kind: Kind,
        help: &str,
        get: impl Fn(&Level, Place) -> Value + 'static,
        set: impl Fn(&mut Level, Place, Value) -> Result<(), String> + 'static,
    ) -> Self {
        let cleared = match &kind {
            Kind::Number(bounds) => Value::Number(bounds.clamp(0.0)),
            Kind::Flag => Value::Flag(false),
            Kind::Choice(options) if !options.contains(&String::new()) => Value::Blank,
            _ => Value::Text(String::new()),
        };
        Self {
            key: name.to_owned(),
            kind,
            cleared,
            set: Some(Box::new(set)),
            ..Self::derived(&title_of(name), "", help, get)
        }
    }

    /// A column that reads and writes only its own row. Delete gives a cell what a blank row has.
    pub fn of<R: Row>(
        name: &str,
        kind: Kind,
        help: &str,
        get: impl Fn(&dyn Record) -> Value + 'static,
        set: impl Fn(&mut dyn Record, Value) -> Result<(), String> + 'static,
    ) -> Self {
        let cleared = get((R::TYPE.blank)());
        let get = move |level: &Level, place| R::at(level, place).map_or(Value::Blank, |row| get(row));
        let set = move |level: &mut Level, place, value| R::at_mut(level, place).map_or(Ok(()), |row| set(row, value));
        Self { cleared, ..Self::new(name, kind, help, get, set) }
    }

    /// Keeps the column out of the way while every row holds what Delete would give it.
    pub fn optional(self) -> Self {
        Self { usual: Some(self.cleared.clone()), ..self }
    }

    pub fn always_shown(self) -> Self {
        Self { usual: None, ..self }
    }

    /// Does more to the level each time that a cell has been set.
    pub fn then(mut self, follow: fn(&mut Level, Place)) -> Self {
        let followed = |set: Setter| -> Setter {
            Box::new(move |level, place, value| set(level, place, value).map(|()| follow(level, place)))
        };
        self.set = self.set.map(followed);
        self
    }

    pub fn with_unit(self, unit: &'static str) -> Self {
        Self { unit, ..self }
    }

    pub fn titled(self, title: impl Into<String>) -> Self {
        Self { title: title.into(), ..self }
    }

    pub fn under(self, section: &'static str) -> Self {
        Self { section, ..self }
    }

    pub fn linking(mut self, link: Link) -> Self {
        self.link = Some(link);
        self
    }

    pub fn or_else(self, placeholder: &'static str) -> Self {
        Self { placeholder, ..self }
    }

    pub fn get(&self, level: &Level, row: Place) -> Value {
        (self.get)(level, row)
    }

    /// Whether its cells are filled by picking from a list.
    pub fn has_list(&self) -> bool {
        self.link.is_some() || matches!(self.kind, Kind::Choice(_))
    }

    pub fn is_used(&self, level: &Level, row: Place) -> bool {
        let value = self.get(level, row);
        value != Value::Blank && self.usual.as_ref() != Some(&value)
    }

    /// Refuses a value that the column cannot hold. Derived and blank cells stay as they are.
    pub fn set(&self, level: &mut Level, row: Place, value: Value) -> Result<(), String> {
        let present = self.get(level, row);
        let Some(set) =
            self.set.as_ref().filter(|_| ![&Value::Blank, &value].contains(&&present) && value != Value::Blank)
        else {
            return Ok(());
        };
        if let (Kind::Number(bounds), Value::Number(number)) = (&self.kind, &value) {
            bounds.check(*number).map_err(|cause| format!("{} {cause}", self.title))?;
        }
        set(level, row, value)
    }

    /// Sets a cell from typed or pasted text.
    pub fn enter(&self, level: &mut Level, row: Place, text: &str) -> Result<(), String> {
        let by_ids = self.link.and_then(|link| link.by_ids(level, row, text.trim()));
        self.set(level, row, self.parse(by_ids.as_deref().unwrap_or(text))?)
    }

    /// What typed or pasted text means in this column.
    pub fn parse(&self, text: &str) -> Result<Value, String> {
        let (trimmed, lower) = (text.trim(), text.trim().to_lowercase());
        match &self.kind {
            Kind::Derived => Ok(Value::Blank),
            _ if trimmed.is_empty() => Ok(self.cleared.clone()),
            Kind::Text => Ok(Value::Text(trimmed.to_owned())),
            Kind::Number(_) => super::cells::parse_number(trimmed).map(Value::Number),
            Kind::Flag => match lower.as_str() {
                "true" | "yes" | "y" | "x" | "1" => Ok(Value::Flag(true)),
                "false" | "no" | "n" | "0" => Ok(Value::Flag(false)),
                _ => Err(format!("{} is true or false, not `{trimmed}`", self.title)),
            },
            Kind::Choice(options) => {
                let begun: Vec<_> = options.iter().filter(|option| option.to_lowercase().starts_with(&lower)).collect();
                let whole =
                    begun.iter().find(|it| **it == trimmed).or(begun.iter().find(|it| it.to_lowercase() == lower));
                match whole.or(begun.first().filter(|_| begun.len() == 1)) {
                    Some(&option) => Ok(Value::Text(option.clone())),
                    None if lower == self.placeholder => Ok(self.cleared.clone()),
                    None => {
                        Err(format!("`{trimmed}` is no choice for {}{}", self.title, did_you_mean(trimmed, options)))
                    }
                }
            }
        }
    }
}
