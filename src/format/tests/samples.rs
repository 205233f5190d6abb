//! Small files of each kind, for the tests and as the fuzzer's seeds.

use crate::format::files;
use crate::level::Level;
use std::io::{Cursor, Write};

macro_rules! fixtures {
    ($($name:ident $path:literal)*) => {$(pub const $name: &str = include_str!(concat!("../../../tests/fixtures/", $path));)*};
}

fixtures! {
    LEVEL "v1/level.ron"
    PRESET "v1/preset.ron"
    PLAN "v1/plan.ron"
    CAMPAIGN "v1/campaign.ron"
    PERSONA "v1/persona.ron"
    LEVEL_2 "v2/level.ron"
    PRESET_2 "v2/preset.ron"
    PLAN_2 "v2/plan.ron"
    PERSONA_2 "v2/persona.ron"
    TMX "maps/bend.tmx"
    TILED_JSON "maps/bend.tmj"
    LDTK "maps/bend.ldtk"
    TEMPLATED_TMX "maps/templated.tmx"
    TEMPLATE "maps/parts/pad.tx"
    LINKED_LDTK "maps/linked.ldtk"
    XLSX_SHEET "tables/sheet1.xml"
    FORMATTED_ODS "tables/formatted.xml"
    ODS_CONTENT "tables/content.xml"
}

/// The level that sets every field, with its preset embedded.
pub fn level() -> Level {
    Level { preset: files::read_preset(PRESET).unwrap(), preset_link: None, ..files::read_level(LEVEL).unwrap() }
}

/// The level that sets every field that came with version 2, with its preset embedded.
pub fn level_2() -> Level {
    Level { preset: files::read_preset(PRESET_2).unwrap(), preset_link: None, ..files::read_level(LEVEL_2).unwrap() }
}

fn archive(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        writer.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        writer.write_all(bytes).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

/// By their names. A sheet whose name begins with a dot is hidden.
fn xlsx_of(sheets: &[(&str, &[u8])]) -> Vec<u8> {
    const LINKS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let link =
        |id: usize, kind: &str, to: &str| format!(r#"<Relationship Id="r{id}" Type="{LINKS}/{kind}" Target="{to}"/>"#);
    let paths: Vec<_> = (0..sheets.len()).map(|id| format!("xl/worksheets/sheet{id}.xml")).collect();
    let (mut listed, mut links) = (String::new(), String::new());
    for (id, (name, _)) in sheets.iter().enumerate() {
        let state = if name.starts_with('.') { "hidden" } else { "visible" };
        listed += &format!(r#"<sheet name="{name}" state="{state}" sheetId="{id}" r:id="r{id}"/>"#);
        links += &link(id, "worksheet", &paths[id]["xl/".len()..]);
    }
    let workbook = format!(r#"<workbook xmlns:r="{LINKS}"><sheets>{listed}</sheets></workbook>"#);
    let [root, links] = [link(0, "officeDocument", "xl/workbook.xml"), links]
        .map(|links| format!("<Relationships>{links}</Relationships>"));
    let styles = r#"<styleSheet><numFmts><numFmt numFmtId="164" formatCode="0&quot;%&quot;"/></numFmts><cellXfs>
        <xf numFmtId="0"/><xf numFmtId="9"/><xf numFmtId="164"/><xf numFmtId="45"/><xf numFmtId="20"/><xf numFmtId="14"/>
        </cellXfs></styleSheet>"#;
    let mut files = vec![
        ("_rels/.rels", root.as_bytes()),
        ("xl/workbook.xml", workbook.as_bytes()),
        ("xl/_rels/workbook.xml.rels", links.as_bytes()),
        ("xl/styles.xml", styles.as_bytes()),
        ("xl/sharedStrings.xml", b"<sst><si><t>ID</t></si><si><t>Cost</t></si></sst>"),
    ];
    files.extend(paths.iter().zip(sheets).map(|(path, sheet)| (path.as_str(), sheet.1)));
    archive(&files)
}

/// Its styles from 1 on show a share as a percentage, a number with a % sign, mm:ss, h:mm and a date.
pub fn xlsx(sheet: &[u8]) -> Vec<u8> {
    xlsx_of(&[("Draft", sheet)])
}

/// Rows of cells split by `|`. A cell may be given as XML.
pub fn sheet_xml(rows: &str) -> String {
    let cell = |cell: &str| match cell.parse::<f64>() {
        _ if cell.starts_with('<') => cell.to_owned(),
        Ok(_) => format!("<c><v>{cell}</v></c>"),
        Err(_) => format!(r#"<c t="inlineStr"><is><t>{cell}</t></is></c>"#),
    };
    let row = |row: &str| format!("<row>{}</row>", row.split('|').map(cell).collect::<String>());
    format!("<worksheet><sheetData>{}</sheetData></worksheet>", rows.lines().map(row).collect::<String>())
}

/// A merged range, percentages and a time, as in `FORMATTED_ODS`.
pub fn formatted_xlsx() -> String {
    let rows = r#"id|cost|Crit bonus (%)|slow_time|range
        bow|10|<c s="1"><v>1.5</v></c>|<c s="3"><v>0.00034722222222</v></c>|3
        tar|20|<c s="2"><v>25</v></c>|1"#;
    sheet_xml(rows).replace("</sheetData>", r#"</sheetData><mergeCells><mergeCell ref="E2:E3"/></mergeCells>"#)
}

pub fn workbook(sheets: &[(&str, &str)]) -> Vec<u8> {
    let contents: Vec<_> = sheets.iter().map(|(_, rows)| sheet_xml(rows)).collect();
    xlsx_of(&sheets.iter().zip(&contents).map(|(sheet, xml)| (sheet.0, xml.as_bytes())).collect::<Vec<_>>())
}

pub fn ods(content: &[u8]) -> Vec<u8> {
    archive(&[
        ("mimetype", b"application/vnd.oasis.opendocument.spreadsheet"),
        ("META-INF/manifest.xml", b"<manifest:manifest/>"),
        ("content.xml", content),
    ])
}
