//! One self-contained web page: no script, and nothing to fetch.

use super::{Block, Chart, Heat, Table, svg, words};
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

fn figures(figures: String) -> String {
    format!("<div class=\"figures\">{figures}</div>")
}

fn write_block(level: &Level, block: &Block) -> String {
    match block {
        Block::Heading(text) => format!("<h2>{}</h2>", escape(text)),
        Block::Text(text) => format!("<p>{}</p>", escape(text)),
        Block::Verdict { is_good, text } => {
            format!("<p class=\"{}\"><b>{}</b></p>", if *is_good { "good" } else { "alarm" }, escape(text))
        }
        Block::Alarm { title, text, .. } => format!("<p class=\"alarm\"><b>{}</b>{}</p>", escape(title), escape(text)),
        Block::Table(table) => write_table(table),
        Block::Charts(charts) => write_charts(charts),
        Block::Grid(grid) => figures(figure(&grid.title, &svg::grid(grid), "")),
        Block::Heat(maps) => figures(
            maps.iter().map(|heat| figure(&heat.title, &svg::map(level, Some(heat)), &heat_key(heat))).collect(),
        ),
    }
}

/// In full rows: of two first, as far as it takes to leave the rest in threes.
fn write_charts(charts: &[Chart]) -> String {
    let drawn: Vec<_> = charts.iter().filter(|chart| chart.marks().next().is_some()).collect();
    let (pairs, threes) = drawn.split_at([0, 4, 2][drawn.len() % 3].min(drawn.len()));
    let row = |charts: &[&Chart]| {
        let width = 1240.0 / charts.len() as f64 - 40.0;
        figures(
            charts.iter().map(|chart| figure(&chart.title, &svg::chart(chart, width), &svg::legend(chart))).collect(),
        )
    };
    pairs.chunks(2).chain(threes.chunks(3)).map(row).collect()
}

fn heat_key(heat: &Heat) -> String {
    let (colors, peak) = heat.key();
    let stops = colors.map(|[r, g, b, a]| format!("#{r:02x}{g:02x}{b:02x}{a:02x}")).join(",");
    format!("0<i class=\"ramp\" style=\"background:linear-gradient(90deg,{stops})\"></i>{}", escape(&peak))
}

fn write_table(table: &Table) -> String {
    let line = |tag: &str, cells: &[String]| {
        let cell = |(column, cell): (usize, &String)| match words::split_margin(cell) {
            _ if column < table.name_columns => format!("<{tag} class=\"name\">{}</{tag}>", escape(cell)),
            (_, "") => format!("<{tag}>{}</{tag}>", escape(cell)),
            (value, margin) => format!("<{tag}>{}<small>{}</small></{tag}>", escape(value), escape(margin)),
        };
        let cells = cells.iter().enumerate().map(cell);
        format!("<tr>{}</tr>\n", cells.collect::<String>())
    };
    let rows: String = table.rows.iter().map(|cells| line("td", cells)).collect();
    format!("<div class=\"scroll\"><table>\n{}{rows}</table></div>", line("th", &table.columns))
}
