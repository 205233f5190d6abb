//! Where a saved file breaks its lines: one field, map row, table row or plan step on each.

use super::tree::Node;

pub const INDENT: &str = "    ";

pub fn document(node: &Node) -> String {
    let mut page = Page::default();
    match node {
        Node::Struct { fields, .. } => page.block(fields),
        _ => page.row(node),
    }
    page.text + "\n"
}

#[derive(Default)]
struct Page {
    text: String,
    depth: usize,
}

/// A struct that holds a table of its own, as an inline preset does.
fn holds_rows(node: &Node) -> bool {
    let is_table = |value: &Node| matches!(value, Node::List(rows) if matches!(rows[..], [Node::Struct { .. }, ..]));
    matches!(node, Node::Struct { is_variant: false, fields, .. } if fields.iter().any(|field| is_table(&field.1)))
}

/// Rows within a row get their own lines too, unless there is just one and it has no id.
fn breaks_within_row(items: &[Node]) -> bool {
    matches!(items, [Node::Struct { fields, .. }, rest @ ..] if !rest.is_empty() || fields.iter().any(|f| f.0 == "id"))
}

impl Page {
    fn block(&mut self, fields: &[(&str, Node)]) {
        self.lines("(", fields, ")", |page, (key, value)| {
            page.text.extend([key, ": "]);
            page.block_value(value);
        });
    }

    fn block_value(&mut self, node: &Node) {
        match node {
            Node::List(items) if !items.is_empty() => self.lines("[", items, "]", Self::row),
            Node::Struct { fields, .. } if holds_rows(node) => self.block(fields),
            Node::Tuple { variant, items } if items.iter().any(holds_rows) => {
                self.text.push_str(variant);
                self.inline("(", items, ")", Self::block_value);
            }
            _ => self.row(node),
        }
    }

    fn row(&mut self, node: &Node) {
        match node {
            Node::Atom(text) => self.text.push_str(text),
            Node::List(items) if breaks_within_row(items) => self.lines("[", items, "]", Self::row),
            Node::List(items) => self.inline("[", items, "]", Self::row),
            Node::Map(entries) => self.inline("{", entries, "}", |page, (key, value)| {
                page.row(key);
                page.text.push_str(": ");
                page.row(value);
            }),
            Node::Tuple { variant, items } => {
                self.text.push_str(variant);
                self.inline("(", items, ")", Self::row);
            }
            Node::Struct { name, is_variant, fields } => {
                self.text.push_str(if *is_variant { name } else { "" });
                self.inline("(", fields, ")", |page, (key, value)| {
                    page.text.extend([key, ": "]);
                    page.row(value);
                });
            }
        }
    }

    fn inline<T>(&mut self, open: &str, items: &[T], close: &str, write: impl Fn(&mut Self, &T)) {
        self.text.push_str(open);
        for (index, item) in items.iter().enumerate() {
            self.text.push_str(if index == 0 { "" } else { ", " });
            write(self, item);
        }
        self.text.push_str(close);
    }

    fn lines<T>(&mut self, open: &str, items: &[T], close: &str, write: impl Fn(&mut Self, &T)) {
        self.text.push_str(open);
        self.depth += 1;
        for item in items {
            self.new_line();
            write(self, item);
            self.text.push(',');
        }
        self.depth -= 1;
        self.new_line();
        self.text.push_str(close);
    }

    fn new_line(&mut self) {
        self.text.push('\n');
        self.text.extend(std::iter::repeat_n(INDENT, self.depth));
    }
}
