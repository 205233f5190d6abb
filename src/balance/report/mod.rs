//! Results laid out once, as blocks that the terminal, a web page and the window each draw in their own way.

pub mod batch;
mod table;
pub mod words;

pub use table::Table;

#[derive(Clone, Debug, PartialEq)]
pub enum Block {
    Heading(String),
    Text(String),
    Table(Table),
}

/// For a terminal, which leaves the pictures out.
pub fn text(blocks: &[Block]) -> String {
    let lines = blocks.iter().map(|block| match block {
        Block::Heading(heading) => format!("\n{heading}"),
        Block::Text(text) => text.clone(),
        Block::Table(table) => format!("\n{}\n", table.to_text()),
    });
    lines.collect::<Vec<_>>().join("\n").replace("\n\n\n", "\n\n").trim_matches('\n').to_owned()
}
