//! Rows to start from. The book is an ordinary roster, and each of its rows is a recipe.

use super::ids;
use super::table::rows::with_list;
use crate::level::{Level, Place};
use crate::store::builtin;
use std::sync::LazyLock;

pub fn book() -> &'static Level {
    static BOOK: LazyLock<Level> = LazyLock::new(|| Level { preset: builtin::recipes(), ..Level::default() });
    &BOOK
}

/// Adds the book's row at this place as the last of its table, with the rows that it names. Returns where it is.
pub fn add(level: &mut Level, recipe: Place) -> Result<Place, String> {
    let mut book = book().clone();
    let mut added = recipe;
    // A row is renamed in the book before those that name it are copied, so that their links follow.
    for place in book.with_all_linked(&[recipe]) {
        let is_there = with_list!(place, |list, at| list(&mut level.preset).contains(&list(&mut book.preset)[at]));
        if place != recipe && is_there == Some(true) {
            continue;
        }
        let wanted = ids::id_of(&book, place).unwrap_or_default().to_owned();
        let id = ids::fresh(level, place, &wanted);
        ids::rename(&mut book, place, &id)?;
        with_list!(place, |list, at| {
            let (mut row, rows) = (list(&mut book.preset)[at].clone(), list(&mut level.preset));
            // Two rows of one name could not be told apart in the shop.
            if rows.iter().any(|other| other.name == row.name) {
                row.name.clear();
            }
            added = place.with_index(rows.len());
            rows.push(row);
        });
    }
    Ok(added)
}
