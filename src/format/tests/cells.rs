//! A cell goes by its own format, or is refused by its address.

use super::assert_mentions;
use super::samples::{self, FORMATTED_ODS, workbook};
use super::tables::{import, import_with};
use crate::format::tables::{Choices, Table};
use crate::level::Stat;

#[test]
fn percentages_times_and_merged_cells_are_what_the_sheet_shows() {
    let clean = import("id,cost,crit_bonus,slow_time,range\nbow,10,1.5,30,3\ntar,20,0.25,1,3", Table::Towers).unwrap();
    let text = "id,cost,Crit bonus (%),slow_time,range\nbow,$10,150%,0:30,3 tiles\ntar,20,25,1s,3";
    for bytes in
        [samples::xlsx(samples::formatted_xlsx().as_bytes()), samples::ods(FORMATTED_ODS.as_bytes()), text.into()]
    {
        assert_eq!(import(bytes, Table::Towers).unwrap().level, clean.level);
    }
    for zero in [" $-  ", "- €", " -   "] {
        assert_eq!(import(format!("id,cost_gold\nlamp,{zero}"), Table::Towers).unwrap().level.preset.towers[0].cost, 0);
    }
}

#[test]
fn a_cell_with_no_sure_value_is_refused_by_its_address() {
    for (heading, cell, cause) in [
        ("damage", "<c><f>1+1</f><v/></c>", "no saved value"),
        ("damage_type", r#"<c t="e"><v>#REF!</v></c>"#, "the error #REF!"),
        ("name", r#"<c s="5"><v>46024</v></c>"#, "the date 2026-01-02"),
        ("slow_time", r#"<c s="4"><v>0.02</v></c>"#, "hours and minutes"),
        ("damage", r#"<c s="1"><v>0.2</v></c>"#, "`20%` is a percentage"),
        ("Slow (%)", "0.5", "0.5 may be 0.5% or a share"),
        ("Crit bonus (%)", "1.5", "--column 'Crit bonus (%)=crit_bonus/100'"),
    ] {
        let refusal = import(workbook(&[("A", &format!("id|{heading}\nlamp|{cell}"))]), Table::Towers).unwrap_err();
        ["cell B2: ", cause].into_iter().for_each(|part| assert_mentions(&refusal, part));
    }
    for (from, to, cause) in [
        (r#"office:value-type="float" office:value="20""#, r#"table:formula="of:=1""#, "cell B3: cost: the formula"),
        (r#"office:value="20""#, r#"table:formula="of:=1""#, "cell B3: cost: the formula"),
        ("PT00H00M30S", "PT00H30M00S", "cell D2: slow_time: the cell holds hours"),
    ] {
        assert_mentions(
            import(samples::ods(FORMATTED_ODS.replace(from, to).as_bytes()), Table::Towers).unwrap_err(),
            cause,
        );
    }
    assert_mentions(
        import("id,name\nlamp,#N/A", Table::Towers).unwrap_err(),
        "cell B2: name: the cell holds the error",
    );
    assert_mentions(import("tower,id,multiply.range\nlamp,wick,+20%", Table::Upgrades).unwrap_err(), "write 120%");
}

#[test]
fn a_bad_cell_that_is_not_read_does_no_harm() {
    let rows = "id|cost|dps\nlamp|7|<c t=\"e\"><v>#DIV/0!</v></c>\nTotal|<c><f>SUM(B2)</f></c>";
    assert_eq!(import(workbook(&[("A", rows)]), Table::Towers).unwrap().level.preset.towers[0].cost, 7);
}

#[test]
fn a_merged_title_is_still_a_title() {
    let merged = r#"</sheetData><mergeCells><mergeCell ref="A2:C2"/></mergeCells>"#;
    let sheet = samples::sheet_xml("id|cost|range\nCheap ones\nlamp|7|2").replace("</sheetData>", merged);
    assert_eq!(import(samples::xlsx(sheet.as_bytes()), Table::Towers).unwrap().summary(), ["Changed 1: lamp."]);
}

#[test]
fn a_hidden_sheet_is_read_only_by_name() {
    let book = workbook(&[(".old", "id|cost|range\nlamp|1|1"), ("New", "id|range\nlamp|9")]);
    let lamp = |sheet: Option<&str>| {
        let choices = Choices { sheet: sheet.map(str::to_owned), ..Choices::default() };
        let lamp = import_with(&book, Table::Towers, &choices).unwrap().level.preset.towers.remove(0);
        (lamp.cost, lamp.stats[&Stat::Range])
    };
    assert_eq!([lamp(None), lamp(Some(".old"))], [(samples::level().preset.towers[0].cost, 9.0), (1, 1.0)]);
}
