//! One self-contained web page: no script, and nothing to fetch.

use super::{Block, Table, svg};
use crate::level::Level;
use quick_xml::escape::escape;

const STYLE: &str = include_str!("page.css");

/// One level's part of a page.
pub struct Section<'a> {
    pub title: String,
    pub level: &'a Level,
    pub blocks: Vec<Block>,
}

pub fn page(title: &str, sections: &[Section]) -> String {
    let body: String = sections.iter().map(|section| write_section(title, section)).collect();
    let names: Vec<_> = sections.iter().map(|section| section.title.as_str()).collect();
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>{}: {}</title>\n<style>\n{STYLE}</style>\n</head>\n<body>\n{body}\
         <footer>Made by Towerlab. A bot's win rate ranks levels and edits; it is not a human win rate.</footer>\n\
         </body>\n</html>\n",
        escape(title),
        escape(names.join(", "))
    )
}

fn write_section(kind: &str, Section { title, level, blocks }: &Section) -> String {
    let facts = format!("{} waves, {} gold, {} lives", level.judged_waves(), level.economy.gold, level.economy.lives);
    let blocks: String = blocks.iter().map(|block| write_block(level, block) + "\n").collect();
    format!(
        "<header><div><p class=\"kind\">{}</p><h1>{}</h1><p>{}</p><p class=\"dim\">{facts}</p></div>{}</header>\n{blocks}",
        escape(kind),
        escape(title),
        escape(&level.notes),
        svg::map(level, None)
    )
}

fn figure(caption: &str, picture: &str, key: &str) -> String {
    format!("<figure><figcaption>{}</figcaption>{picture}<p class=\"key\">{key}</p></figure>", escape(caption))
}

fn write_block(level: &Level, block: &Block) -> String {
    let row_of = |figures: String| format!("<div class=\"figures\">{figures}</div>");
    match block {
        Block::Heading(text) => format!("<h2>{}</h2>", escape(text)),
        Block::Text(text) => format!("<p>{}</p>", escape(text)),
        Block::Alarm(title, text) => format!("<p class=\"alarm\"><b>{}</b>{}</p>", escape(title), escape(text)),
        Block::Table(table) => write_table(table),
        Block::Charts(charts) => {
            let drawn = charts.iter().filter(|chart| chart.marks().next().is_some());
            row_of(drawn.map(|chart| figure(&chart.title, &svg::chart(chart), &svg::legend(chart))).collect())
        }
        Block::Grid(grid) => format!("<div class=\"wide\">{}</div>", figure(&grid.title, &svg::grid(grid), "")),
        Block::Heat(maps) => {
            row_of(maps.iter().map(|heat| figure(&heat.title, &svg::map(level, Some(heat)), &heat.legend())).collect())
        }
    }
}

fn write_table(table: &Table) -> String {
    let line = |tag: &str, cells: &[String]| {
        let class = |column| if column < table.name_columns { " class=\"name\"" } else { "" };
        let cells =
            cells.iter().enumerate().map(|(column, cell)| format!("<{tag}{}>{}</{tag}>", class(column), escape(cell)));
        format!("<tr>{}</tr>\n", cells.collect::<String>())
    };
    let rows: String = table.rows.iter().map(|cells| line("td", cells)).collect();
    format!("<div class=\"scroll\"><table>\n{}{rows}</table></div>", line("th", &table.columns))
}
