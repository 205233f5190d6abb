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
    TMX "maps/bend.tmx"
    TILED_JSON "maps/bend.tmj"
    LDTK "maps/bend.ldtk"
    XLSX_SHEET "tables/sheet1.xml"
    ODS_CONTENT "tables/content.xml"
}

/// The level that sets every field, with its preset embedded.
pub fn level() -> Level {
    Level { preset: files::read_preset(PRESET).unwrap(), preset_link: None, ..files::read_level(LEVEL).unwrap() }
}

fn archive(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        writer.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        writer.write_all(bytes).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

pub fn xlsx(sheet: &[u8]) -> Vec<u8> {
    let link = |kind: &str, target: &str| {
        let kind = format!("http://schemas.openxmlformats.org/officeDocument/2006/relationships/{kind}");
        format!(r#"<Relationships><Relationship Id="rId1" Type="{kind}" Target="{target}"/></Relationships>"#)
    };
    let workbook = r#"<workbook xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships">
        <sheets><sheet name="Draft" sheetId="1" r:id="rId1"/></sheets></workbook>"#;
    archive(&[
        ("_rels/.rels", link("officeDocument", "xl/workbook.xml").as_bytes()),
        ("xl/workbook.xml", workbook.as_bytes()),
        ("xl/_rels/workbook.xml.rels", link("worksheet", "worksheets/sheet1.xml").as_bytes()),
        ("xl/sharedStrings.xml", b"<sst><si><t>ID</t></si><si><t>Cost</t></si></sst>"),
        ("xl/worksheets/sheet1.xml", sheet),
    ])
}

pub fn ods(content: &[u8]) -> Vec<u8> {
    archive(&[
        ("mimetype", b"application/vnd.oasis.opendocument.spreadsheet"),
        ("META-INF/manifest.xml", b"<manifest:manifest/>"),
        ("content.xml", content),
    ])
}
