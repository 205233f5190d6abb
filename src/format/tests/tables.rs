use super::assert_mentions;
use super::samples::{self, ODS_CONTENT, XLSX_SHEET, level};
use crate::format::tables::{self, Book, Choices, Imported, Table};
use crate::level::{Child, Layer, Stat, Targeting};

pub(super) fn import_with(bytes: impl AsRef<[u8]>, table: Table, choices: &Choices) -> Result<Imported, String> {
    Book::read(bytes.as_ref())
        .and_then(|book| tables::import(&book, table, &level(), choices))
        .map_err(|f| f.to_string())
}

pub(super) fn import(bytes: impl AsRef<[u8]>, table: Table) -> Result<Imported, String> {
    import_with(bytes, table, &Choices::default())
}

#[test]
fn a_sheet_reads_alike_however_it_is_saved() {
    let clean = import("id,cost,fire_rate,slow\ntar,1200,1.25,0.07\n", Table::Towers).unwrap().level;
    assert_eq!((clean.preset.towers[1].cost, clean.preset.towers[1].stats[&Stat::Slow]), (1200, 0.07));
    for text in [
        "\u{feff}id;cost;fire_rate;slow\r\ntar;1.200;1,25;0,07\r\n",
        "sep=;\nid;cost;fire_rate;slow\ntar;1 200 €;1,25;7 %",
        "id\tcost\tfire_rate\tslow\rtar\t1200.0\t1.25\t7e-2\r",
        "Towers, second draft\n\n,,,\n ID ,Slow,Fire Rate (/s),Price\n,,,\ntar,7%,1.25,\"$1,200\"\n",
        ",Tower,Cost,FireRate,Slow (%),\n,Sticky,,,,\n,tar,1200,1.25,7,\n,Total,1200,,,\n,Prices are a draft\n",
        "id,cost,fire_rate,slow\n,$,per second,-\ntar,1200,1.25,0.07",
        "id, cost, stats.fire_rate, slow, Notes\n\"tar\", \"1200\", 1.25, 0.07,\"two\nlines\"\n",
    ] {
        assert_eq!(import(text, Table::Towers).map(|imported| imported.level).as_ref(), Ok(&clean), "{text}");
    }
}

#[test]
fn workbooks_read_like_text() {
    let clean = import("id,cost,slow\ntar,121,0.35", Table::Towers).unwrap().level;
    for bytes in [samples::xlsx(XLSX_SHEET.as_bytes()), samples::ods(ODS_CONTENT.as_bytes())] {
        assert_eq!(import(&bytes, Table::Towers).unwrap().level, clean);
        let choices = Choices { sheet: Some("Darft".into()), ..Choices::default() };
        assert_mentions(import_with(&bytes, Table::Towers, &choices).unwrap_err(), "did you mean `Draft`?");
    }
}

#[test]
fn a_small_workbook_that_stands_for_a_huge_one_is_refused() {
    for count in ["16000", "18446744073709551615"] {
        let repeated = ODS_CONTENT.replace("repeated=\"1\"", &format!("repeated=\"{count}\""));
        assert_mentions(
            import(samples::ods(repeated.as_bytes()), Table::Towers).unwrap_err(),
            "more cells than the limit",
        );
    }
    let far: String = (1..200).map(|row| format!("<row><c r=\"XFD{row}\"><v>1</v></c></row>")).collect();
    let sheet = XLSX_SHEET.replace("<sheetData>", &format!("<sheetData>{far}"));
    assert_mentions(import(samples::xlsx(sheet.as_bytes()), Table::Towers).unwrap_err(), "limit");
}

#[test]
fn a_mistake_is_named_by_its_cell() {
    for (text, message) in [
        ("id,cost,range\r\n\r\ntar,10,far", "line 3: cell C3: range: `far` is not a number"),
        ("id,name,cost\ntar,\"a\nb\",1\npit,,x", "line 4: cell C3"),
        ("id;cost\ntar;1.200", "cell B2: cost: `1.200` is ambiguous; write 1200"),
        ("id,cost,damage\ntar,10,\"1,250\"", "cell C2: damage: `1,250` is ambiguous"),
        ("id,cost\ntar,\"1,20,0\"", "is not a number"),
        ("id,cost\ntar,12.5", "cell B2: cost: must be a whole number"),
        ("id,cost,slow\ntar,10,40", "cell C2: slow: is 40, past the limit of 1"),
        ("id,cost,range\ntar,10,2,5", "cell D2: `5` is under no heading"),
        ("id,cost,rnage\ntar,10,2", "cell C1: unknown column `rnage`; did you mean `range`?"),
        ("id,cost,slow_time (ms)\ntar,10,200", "--column 'slow_time (ms)=slow_time/1000'"),
        ("id,cost,Cost\ntar,1,2", "cell C1: a second column gives `cost`"),
        ("id,cost\ntar,1\ntar,2", "cell A3: the id `tar` is repeated"),
        ("id,cost\nt.ar,1", "cell A2: `t.ar` holds a `.`"),
        ("id,range\ntar,2", "`tar` is new, so it needs a value for `cost`"),
        ("id,cost,targeting\ntar,1,strongets", "did you mean `Strongest`?"),
        ("id,cost\n\"tar,1\npit,2\n", "never closed"),
        ("cost,range\n1,2", "no `id` column"),
        ("1,2\n3,4", "no row names the columns"),
        (",,\n", "empty"),
    ] {
        assert_mentions(import(text, Table::Towers).unwrap_err(), message);
    }
}

#[test]
fn an_unknown_column_is_named_and_can_be_given_a_field() {
    let text = "id,Reach,Sales,cost\nlamp,5,9,1";
    assert_eq!(import(text, Table::Towers).unwrap().notes[0], "Skipped the unknown column `Reach`.");
    let columns = [("reach".into(), "range".into()), ("Sales".into(), "ignore".into())].into();
    let imported = import_with(text, Table::Towers, &Choices { columns, ..Choices::default() }).unwrap();
    assert_eq!((imported.level.preset.towers[0].stats[&Stat::Range], imported.notes.len()), (5.0, 0));
}

#[test]
fn columns_left_out_keep_their_values_and_blanks_take_the_default() {
    let imported =
        import("Name,Cost,Burn,Targeting,Hits,Detects\nLAMP,,,nearest,Air + Ground,NO", Table::Towers).unwrap();
    let mut expected = level();
    let lamp = &mut expected.preset.towers[0];
    lamp.stats.remove(&Stat::Burn);
    (lamp.targeting, lamp.hits, lamp.detects) = (Targeting::Nearest, vec![Layer::Air, Layer::Ground], false);
    assert_eq!((imported.level, imported.changed), (expected, vec!["lamp".to_owned()]));
}

#[test]
fn unlisted_rows_stay_unless_the_sheet_replaces_them() {
    let text = "id,Health,speed,children,Takes fire\nwasp,9,2,\"grub = 3; moth\",50%\ngrub,7,,,";
    let ids = |imported: &Imported| imported.level.preset.enemies.iter().map(|e| e.id.clone()).collect::<Vec<_>>();
    assert_eq!(ids(&import(text, Table::Enemies).unwrap()), ["moth", "grub", "wasp"]);
    let imported = import_with(text, Table::Enemies, &Choices { replace: true, ..Choices::default() }).unwrap();
    assert_eq!(imported.summary(), ["Added 1: wasp.", "Changed 1: grub.", "Removed 1: moth."]);
    let wasp = &imported.level.preset.enemies[0];
    assert_eq!(wasp.children, [Child { enemy: "grub".into(), count: 3 }, Child { enemy: "moth".into(), count: 1 }]);
    assert_eq!(wasp.takes_damage("fire"), 0.5);
}

#[test]
fn upgrades_go_under_their_tower() {
    let imported = import("Tower,Upgrade,Cost,After,Damage\nLamp,oil,5,,3\n,gas,6,oil,-1", Table::Upgrades).unwrap();
    assert_eq!(imported.added, ["lamp.oil", "lamp.gas"]);
    assert_eq!(imported.level.preset.towers[0].upgrades[4].add[&Stat::Damage], -1.0);
    assert_mentions(import("tower,id,cost\nlmap,oil,5", Table::Upgrades).unwrap_err(), "did you mean `lamp`?");
    assert_mentions(import("tower,id,after\nlamp,wick,lens", Table::Upgrades).unwrap_err(), "cycle");
}

#[test]
fn waves_from_the_first_on_replace_the_list_and_others_update_it() {
    let waves = import("Wave,Enemy,Count,Bonus\nWave 1,Moth,2,9\n,grub,5,9", Table::Waves).unwrap().level.waves;
    let groups: Vec<_> = waves[0].groups.iter().map(|group| (&*group.enemy, group.count)).collect();
    assert_eq!((waves.len(), waves[0].bonus, groups), (1, 9, vec![("moth", 2), ("grub", 5)]));
    let mut expected = level();
    expected.waves[1].bonus = 99;
    assert_eq!(import("wave,bonus\n2,99", Table::Waves).unwrap().level, expected);
    assert_eq!(import("enemy,count\ngrub,1\ngrub,2\nmoth,3", Table::Waves).unwrap().level.waves.len(), 3);
    assert_mentions(
        import("wave,enemy,bonus\n1,grub,1\n1,grub,2", Table::Waves).unwrap_err(),
        "cell C3: an earlier row",
    );
    assert_mentions(import("wave,enemy\n9,grub", Table::Waves).unwrap_err(), "no wave 8");
    assert_mentions(import("wave,enemy,repeat\n1,grub,10000\n2,grub,1", Table::Waves).unwrap_err(), "limit of 10000");
}

#[test]
fn a_table_is_recognised_by_its_header() {
    let recognise = |text: &str| tables::recognise(&Book::read(text.as_bytes()).unwrap());
    for &table in Table::of(&level()) {
        assert_eq!(recognise(&tables::write(&level(), table, b',').unwrap()), Some(table));
    }
    assert_eq!(recognise("Tower,Cost,Damage,Range\na,1,2,3"), Some(Table::Towers));
    assert_eq!(recognise("0,1\n1,0"), None);
}

#[test]
fn no_cell_of_an_export_is_a_formula() {
    let mut level = level();
    level.preset.towers[0].name = "=1+1".into();
    assert_mentions(tables::write(&level, Table::Towers, b',').unwrap(), "lamp,'=1+1,");
}

#[test]
fn a_damage_type_in_a_heading_may_be_in_any_case() {
    let moth =
        import("ID,Takes Light,TAKES_EFFECTS.SLOW\nmoth,3,0", Table::Enemies).unwrap().level.preset.enemies.remove(0);
    assert_eq!((moth.takes, moth.takes_effects), ([("light".into(), 3.0)].into(), [("slow".into(), 0.0)].into()));
}
