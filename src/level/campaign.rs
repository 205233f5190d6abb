//! Levels to be played one after another.

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Campaign {
    pub name: String,
    pub notes: String,
    /// The levels' files in the order of play, relative to the campaign's own and written with `/`.
    pub levels: Vec<String>,
}
