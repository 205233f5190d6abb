//! Tables as studios lay them out.

use super::assert_mentions;
use super::samples::{level, workbook};
use super::tables::{import, import_with};
use crate::format::tables::{self, Book, Choices, Imported, Table};
use crate::level::Stat;

fn columns(pairs: &[(&str, &str)]) -> Choices {
    Choices { columns: pairs.iter().map(|&(from, to)| (from.into(), to.into())).collect(), ..Choices::default() }
}

fn groups(imported: &Imported) -> Vec<Vec<(&str, u64)>> {
    imported.level.waves.iter().map(|wave| wave.groups.iter().map(|it| (&*it.enemy, it.count)).collect()).collect()
}

#[test]
fn towers_read_alike_in_every_layout() {
    let clean = import("id,name,cost,damage,range\nbow,Bow,30,6,3\nslow,Slow,70,1,2", Table::Towers).unwrap().level;
    for bytes in [
        "Name,Bow,Slow\nPrice,30,70\nDamage,6,1\nRange,3,2".into(),
        "Towers;;;\n;Unit;Bow;Slow\nCost;gold;30;70\nDamage;hp;6;1\nRange;tiles;3;2".into(),
        "name,cost,damage,range\nNom,Prix,Dégâts,Portée\nstring,int32,float,float\nBow,30,6,3\nSlow,70,1,2".into(),
        "name,cost,Stats,\n,,damage,range\nBow,30,6,3\nSlow,70,1,2".into(),
        "towerName,buildCost,base_dmg,attackRange\nBow,30,6,3\nSlow,70,1,2".into(),
        "type,cost,damage,range\nBow,30,6,3\nSlow,70,1,2".into(),
        r#"[{"name": "Bow", "cost": 30, "stats": {"damage": 6, "range": 3}},
            {"stats": {"range": 2, "damage": 1}, "cost": 70, "name": "Slow"}]"#
            .into(),
        r#"{"v": 1, "towers": {"bow": {"name": "Bow", "cost": 30, "damage": 6, "range": 3},
            "slow": {"name": "Slow", "cost": 70, "damage": 1, "range": 2}}}"#
            .into(),
        workbook(&[
            ("Stats", "name|damage|range\nBow|6|3\nSlow|1|2"),
            ("Upgrades", "tower|cost\nBow|1"),
            ("Shop", "item|price\nslow|70\nbow|30\npotion|5"),
        ]),
    ] {
        let shown = String::from_utf8_lossy(&bytes).into_owned();
        assert_eq!(import(&bytes, Table::Towers).map(|it| it.level).as_ref(), Ok(&clean), "{shown}");
        assert_eq!(
            tables::recognise(&Book::read(&bytes).unwrap())
                .filter(|_| !shown.starts_with("PK"))
                .unwrap_or(Table::Towers),
            Table::Towers
        );
    }
    assert_mentions(import("Name,Bow,Tar\nCost,30,70\nRange,3,far", Table::Towers).unwrap_err(), "cell C3: range");
    assert_mentions(
        import(r#"[{"id": "a", "cost": 1}, {"id": "b", "cost": "x"}]"#, Table::Towers).unwrap_err(),
        "object 2: cost",
    );
}

#[test]
fn enemies_named_like_fields_do_not_turn_the_sheet() {
    let imported = import("id,maxHp,speed\narmor,5,1\nflying,6,1\nregen,7,1\nhidden,8,1", Table::Enemies).unwrap();
    assert_eq!(imported.added, ["armor", "flying", "regen", "hidden"]);
}

#[test]
fn waves_read_alike_in_every_layout() {
    for text in [
        "wave,moth,grub\n1,2,\n2,3,4",
        "Round;Moths;Grubs;Total\n1;2;0;2\n2;3;4;7\nTotal;5;4;9",
        "moth,grub\n2,-\n3,4",
        "enemy,Wave 1,Wave 2\nmoth,2,3\ngrub,,4",
        "wave,enemy1,count1,enemy2,count2\n1,moth,2,,\n2,moth,3,grub,4",
        "waveNumber,enemy_type,amount\n0,moth,2\n1,moth,3\n1,grub,4",
        "enemy,count\nWave 1,\nmoth,2\nWave 2,\nmoth,3\ngrub,4",
        r#"[{"groups": [{"type": "moth", "count": 2}]}, {"groups": [{"type": "moth", "count": 3}, {"type": "grub", "count": 4}]}]"#,
    ] {
        let imported = import(text, Table::Waves).unwrap_or_else(|cause| panic!("{text}: {cause}"));
        assert_eq!(groups(&imported), [vec![("moth", 2)], vec![("moth", 3), ("grub", 4)]], "{text}");
    }
    assert_mentions(import("wave,moth,grb\n1,2,3", Table::Waves).unwrap_err(), "did you mean `grub`?");
}

#[test]
fn several_levels_waves_are_never_merged() {
    let text = "Stage,wave,enemy,count\n1,1,moth,2\n,2,moth,3\n2,1,grub,4";
    assert_mentions(import(text, Table::Waves).unwrap_err(), "--where 'Stage=1'");
    let only = |value: &str| Choices { only: vec![("stage".into(), value.into())], ..Choices::default() };
    assert_eq!(groups(&import_with(text, Table::Waves, &only("1")).unwrap()), [[("moth", 2)], [("moth", 3)]]);
    assert_mentions(import_with(text, Table::Waves, &only("3")).unwrap_err(), "holds 1, 2");
    for (text, cause) in [
        ("Welt,wave,enemy\na,1,moth\na,2,moth\nb,1,grub", "--where 'Welt=a'"),
        ("wave,enemy\nLevel 1\n1,moth\nLevel 2\n1,grub", "cell A4: another level begins"),
        ("wave,enemy\n1,moth\n2,moth\n1,moth", "cell A4: wave 1 comes again"),
    ] {
        assert_mentions(import(text, Table::Waves).unwrap_err(), cause);
    }
    let by_enemy = import("wave,enemy\n1,moth\n2,moth\n1,grub", Table::Waves).unwrap();
    assert_eq!(groups(&by_enemy), [vec![("moth", 1), ("grub", 1)], vec![("moth", 1)]]);
}

#[test]
fn a_whole_list_of_waves_keeps_the_rest_only_if_it_is_the_levels_own() {
    let mut before = import("wave,enemy,bonus,repeat\n1,moth,9,5", Table::Waves).unwrap().level;
    before.waves[0].scale.hp = 3.0;
    let after = |text: &str| {
        let book = Book::read(text.as_bytes()).unwrap();
        let wave = tables::import(&book, Table::Waves, &before, &Choices::default()).unwrap().level.waves.remove(0);
        (wave.repeat, wave.bonus, wave.scale.hp)
    };
    assert_eq!(after("wave,enemy,count\n1,moth,7"), (1, 9, 3.0));
    assert_eq!(after("wave,enemy,count\n1,moth,7\n2,grub,1"), (1, 0, 1.0));
}

#[test]
fn a_row_for_each_level_becomes_a_chain_of_upgrades() {
    let text = "tower,Tier,cost,damage,range,damage_type\nbow,I,30,6,3,\n,II,45,11,,fire\n,III,90,11,0,fire";
    let imported = import(text, Table::Towers).unwrap();
    let bow = &imported.level.preset.towers[1];
    let steps: Vec<_> =
        bow.upgrades.iter().map(|it| (&*it.id, &*it.after, it.cost, it.set.clone(), &*it.damage_type)).collect();
    let second = ("level-2", "", 45, [(Stat::Damage, 11.0)].into(), "fire");
    assert_eq!((bow.cost, steps), (30, vec![second, ("level-3", "level-2", 90, [(Stat::Range, 0.0)].into(), "")]));
    let again =
        tables::import(&Book::read(text.as_bytes()).unwrap(), Table::Towers, &imported.level, &Choices::default());
    assert_eq!(again.unwrap().summary(), ["No row changed."]);
    assert_mentions(import("id,level,cost\nbow,1,3\nbow,3,4", Table::Towers).unwrap_err(), "no level 2");
    assert_eq!(import("id,tier,cost\nbow,1,3\ntar,2,4", Table::Towers).unwrap().added, ["bow", "tar"]);
    let priced_apart =
        workbook(&[("Towers", "id|level|damage\nbow|1|6\nbow|2|9"), ("Shop", "id|level|cost\nbow|2|45\nbow|1|30")]);
    assert_eq!(import(priced_apart, Table::Towers).unwrap().level.preset.towers[1].upgrades[0].cost, 45);
}

#[test]
fn an_import_that_brings_in_nothing_is_refused() {
    let replace = Choices { replace: true, ..Choices::default() };
    for (text, table, cause) in [
        ("id,cost\n", Table::Towers, "no row under its headings"),
        ("id,cost,range\nTotal,5,5", Table::Towers, "no row under its headings"),
        ("id,Leben\nmoth,5", Table::Enemies, "no field is named `Leben`"),
        ("wave,goblin\n1,5", Table::Waves, "no enemy of the level, is named `goblin`"),
    ] {
        assert_mentions(import_with(text, table, &replace).unwrap_err(), cause);
    }
}

#[test]
fn an_id_never_stands_for_another_rows_name() {
    let mut before = level();
    before.preset.enemies[0].name = "Shaman".into();
    let summary = |text: &str| {
        tables::import(&Book::read(text.as_bytes()).unwrap(), Table::Enemies, &before, &Choices::default())
            .unwrap()
            .summary()
    };
    assert_eq!(summary("id,hp,speed\nshaman,1,1"), ["Added 1: shaman."]);
    assert_eq!(summary("name,hp,speed\nshaman,1,1"), ["Changed 1: moth."]);
}

#[test]
fn other_units_are_pointed_out_and_converted() {
    let text = "id,Range,cooldown,speed\nlamp,160,30,2";
    let notes = import(text, Table::Towers).unwrap().notes.join("\n");
    for part in ["--column 'Range=range/32'", "--column 'cooldown=1/fire_rate'", "unknown column `speed`"] {
        assert_mentions(&notes, part);
    }
    let choices = columns(&[("range", "range/32"), ("cooldown", "60/fire_rate"), ("speed", "shot_speed * 60 / 40")]);
    let imported = import_with(text, Table::Towers, &choices).unwrap();
    let stats = [Stat::Range, Stat::FireRate, Stat::ShotSpeed].map(|stat| imported.level.preset.towers[0].stats[&stat]);
    assert_eq!((stats, imported.notes.len()), ([5.0, 2.0, 3.0], 0));
    assert_mentions(import("id,range\n,px\nlamp,64", Table::Towers).unwrap_err(), "may not be in the units of `range`");
    for (to, cause) in [("range/0", "convert as in"), ("rnage*2", "did you mean `range`?"), ("name*2", "no quantity")] {
        assert_mentions(import_with(text, Table::Towers, &columns(&[("range", to)])).unwrap_err(), cause);
    }
}

#[test]
fn unknown_columns_can_be_kept_as_custom_fields() {
    let keep = Choices { keep_unknown: true, ..Choices::default() };
    let lamp = import_with("id,Sound file\nlamp,hum.wav", Table::Towers, &keep).unwrap().level.preset.towers.remove(0);
    assert_eq!(lamp.custom["Sound file"], "hum.wav");
    let mut before = level();
    before.preset.towers[0].custom.insert("sfx".into(), "old".into());
    let book = Book::read(b"id,Custom.SFX\nlamp,new").unwrap();
    let after = tables::import(&book, Table::Towers, &before, &keep).unwrap().level;
    assert_eq!(after.preset.towers[0].custom, [("sfx".into(), "new".into())].into());
    let waves =
        import_with("wave,enemy,music,skin\n1,moth,a,red\n1,grub,a,tan", Table::Waves, &keep).unwrap().level.waves;
    assert_eq!((&*waves[0].custom["music"], &*waves[0].groups[1].custom["skin"]), ("a", "tan"));
}
