//! The Towers, Enemies, Waves and Level views.

use super::{Driver, small_level};
use crate::app::view::View;
use crate::level::{Shape, Stat, Tile};
use egui::{Event, Key, Modifiers, Pos2, vec2};

fn in_view(tab: Key) -> Driver {
    let mut user = Driver::with_level(small_level());
    user.press_with(Modifiers::COMMAND, tab);
    user
}

fn centre(user: &Driver, label: &str) -> Pos2 {
    user.find(label).rect().center()
}

fn costs(user: &Driver) -> Vec<u64> {
    user.level().preset.towers.iter().map(|tower| tower.cost).collect()
}

#[test]
fn typing_tab_and_enter_edit_cells_even_when_the_keys_come_in_one_frame() {
    let mut user = in_view(Key::Num2);
    user.click("cost of archer");
    let key = |key| Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers: Modifiers::NONE };
    let text = |text: &str| Event::Text(text.into());
    let keys =
        [text("1"), text("20"), key(Key::Tab), text("7"), text(".5"), key(Key::Enter), text("9"), key(Key::Escape)];
    user.harness.input_mut().events.extend(keys);
    user.harness.run_steps(8);
    let damages = user.level().preset.towers.iter().map(|tower| tower.stats[&Stat::Damage]).collect::<Vec<_>>();
    assert_eq!((costs(&user), damages), (vec![120, 150], vec![7.5, 30.0]));
    user.wait_until(|user| user.find("Value DPS/100 gold of archer").value().unwrap() == "6.25");
}

#[test]
fn a_block_is_scaled_copied_and_pasted_and_undo_leads_back_to_it() {
    let mut user = in_view(Key::Num2);
    user.drag(&[centre(&user, "cost of archer"), centre(&user, "cost of cannon")]);
    user.enter("*1.1");
    assert_eq!(user.clipboard_after(Event::Copy), "110\n165\n");
    user.send(Event::Paste("5\n6\n7\n".into()));
    assert_eq!(costs(&user), [5, 6, 7]);
    user.click("Map");
    user.press_with(Modifiers::COMMAND, Key::Z);
    assert_eq!((costs(&user), user.app().workspace.view()), (vec![110, 165], View::Towers));
}

#[test]
fn scrubbing_a_number_is_one_step() {
    let mut user = in_view(Key::Num2);
    let cell = centre(&user, "cost of archer");
    user.click_at(cell);
    user.drag(&[cell, cell + vec2(20.0, 0.0), cell + vec2(60.0, 0.0)]);
    assert_eq!(costs(&user), [130, 150]);
    user.press_with(Modifiers::COMMAND, Key::Z);
    assert_eq!(*user.level(), small_level());
}

#[test]
fn what_is_being_typed_survives_a_click_on_another_row_or_a_change_of_view() {
    let mut user = in_view(Key::Num2);
    for (field, text) in [("cost field", "42"), ("id field", "bow")] {
        user.click("damage of cannon");
        user.find(field).focus();
        user.settle();
        user.press_with(Modifiers::COMMAND, Key::A);
        user.send(Event::Text(text.into()));
        user.click("damage of archer");
    }
    for field in ["cost field", "id field"] {
        user.find(field).focus();
        user.settle();
        user.send(Event::Text("3".into()));
        user.press(Key::Escape);
    }
    assert_eq!(user.level().preset.towers[0], small_level().preset.towers[0], "Escape keeps what was typed");
    user.click("cost of archer");
    user.send(Event::Text("9".into()));
    user.press_with(Modifiers::COMMAND, Key::Num1);
    assert_eq!((costs(&user), &*user.level().preset.towers[1].id), (vec![9, 42], "bow"));
}

#[test]
fn rows_are_added_duplicated_and_moved_and_one_in_use_is_asked_about() {
    let ids = |user: &Driver| user.level().preset.enemies.iter().map(|it| &*it.id).collect::<Vec<_>>().join(" ");
    let mut user = in_view(Key::Num3);
    user.click("Add enemy");
    user.enter("bat");
    user.press_with(Modifiers::COMMAND, Key::D);
    user.press_with(Modifiers::ALT, Key::ArrowUp);
    assert_eq!(ids(&user), "grunt brute bat_2 bat");
    user.click("id of grunt");
    user.click("Delete rows");
    assert!(user.sees("“grunt” is in wave 1"));
    user.click("Delete anyway");
    assert_eq!((ids(&user), user.level().waves[0].groups.len()), ("brute bat_2 bat".into(), 0));
}

#[test]
fn an_unused_column_is_brought_out_and_feeds_the_kill_table() {
    let mut user = in_view(Key::Num3);
    assert!(!user.sees("armor of brute"));
    user.click("More columns");
    user.click("Armor");
    user.press(Key::Escape);
    user.click("armor of brute");
    user.enter("5");
    let kill =
        |user: &Driver| ["strikes", "seconds"].map(|it| user.find(&format!("archer.{it} of brute")).value().unwrap());
    user.wait_until(|user| kill(user) == ["12", "11"]);
    user.click("Add a field");
    user.click("Splits into");
    user.click("children field");
    user.click("grunt");
    assert_eq!(user.level().preset.enemies[1].children[0].enemy, "grunt");
}

#[test]
fn the_upgrade_tree_is_edited_directly() {
    let mut user = in_view(Key::Num2);
    user.click("Add an upgrade after archer");
    let (new, old) = (centre(&user, "Node upgrade"), centre(&user, "Node barbs"));
    user.send(Event::ModifiersChanged(Modifiers::SHIFT));
    user.drag(&[new, new.lerp(old, 0.5), old]);
    user.send(Event::ModifiersChanged(Modifiers::NONE));
    assert_eq!(user.level().preset.towers[0].upgrades[1].excludes, ["barbs"]);
    user.click("Excludes barbs");
    user.drag(&[new, new.lerp(old, 0.5), old]);
    let moved = user.level().preset.towers[0].upgrades[1].clone();
    assert_eq!((&*moved.after, moved.excludes.len()), ("barbs", 0));

    user.drag(&[old, old + vec2(30.0, 0.0), centre(&user, "Node upgrade")]);
    assert!(user.sees("cannot come after itself"));
    user.click("Node upgrade");
    user.press(Key::Delete);
    assert_eq!(*user.level(), small_level());
}

#[test]
fn a_group_is_dragged_and_stretched_on_the_timeline() {
    let mut user = in_view(Key::Num4);
    let bar = user.find("Move group 1").rect();
    let second = vec2((bar.width() - 14.0) / 2.0, 0.0);
    user.drag(&[bar.center(), bar.center() + second, bar.center() + second * 3.0]);
    let grip = centre(&user, "Stretch group 1");
    user.drag(&[grip, grip + second, grip + second * 2.0]);
    let group = user.level().waves[0].groups[0].clone();
    assert_eq!((group.delay, group.interval), (3.0, 2.0));
}

#[test]
fn waves_are_drafted_and_an_enemy_is_chosen_from_the_list_or_by_its_first_letters() {
    let mut user = in_view(Key::Num4);
    user.click("Draft waves…");
    user.fill("Draft waves", "6");
    user.click("Draft 6 waves");
    assert_eq!(user.level().waves.len(), 6);
    user.click("enemy of row 1");
    user.press(Key::F2);
    user.click("brute");
    assert_eq!(user.level().waves[0].groups[0].enemy, "brute");
    user.enter("gr");
    assert_eq!(user.level().waves[0].groups[0].enemy, "grunt");
}

#[test]
fn a_problem_is_listed_live_and_leads_to_its_place() {
    let mut user = in_view(Key::Num5);
    user.fill("economy gold", "120");
    user.click("Ban archer");
    user.app().workspace.edit("Slow", |level| _ = level.preset.towers[1].stats.insert(Stat::Slow, 0.5));
    user.wait_until(|user| user.sees("2 warnings"));
    user.click("2 warnings");
    assert!(user.sees("No tower is affordable at the start"));
    user.click("“slow” does nothing while “slow_time” is 0.");
    user.fill("cost field", "1");
    assert_eq!(costs(&user), [100, 1]);
}

#[test]
fn a_look_takes_a_colour_a_shape_and_a_sprite_that_falls_back_when_missing() {
    let mut user = in_view(Key::Num2);
    image::RgbaImage::new(4, 4).save(user.path("bow.png")).unwrap();
    user.click("Tower look");
    user.click("#4aa8f0");
    user.click("Star");
    user.click("Sprite…");
    user.choose_file(&user.path("bow.png"));
    let figure = |user: &mut Driver| user.app().workspace.art().tower(0, Default::default());
    assert!(figure(&mut user).sprite.is_some());

    std::fs::remove_file(user.path("bow.png")).unwrap();
    user.app().workspace.edit("Tile", |level| level.tiles.set((0, 0).into(), Tile::Rock));
    user.wait_until(|user| user.sees("1 warning"));
    let figure = figure(&mut user);
    assert_eq!((figure.sprite.is_none(), figure.shape, figure.color.to_hex()), (true, Shape::Star, "#4aa8f0ff".into()));
}

#[test]
fn tab_leaves_a_table_at_either_end_and_comes_back_to_it() {
    let has_keyboard = |user: &Driver| user.find("Cursor of the tower table").is_focused();
    let mut user = in_view(Key::Num2);
    user.press_with(Modifiers::SHIFT, Key::Tab);
    assert!(!has_keyboard(&user));
    user.press(Key::Tab);
    user.press(Key::Tab);
    assert!(has_keyboard(&user));
    user.press_with(Modifiers::COMMAND, Key::Tab);
    assert!(!has_keyboard(&user));
    user.click("cost of cannon");
    user.press(Key::End);
    user.press(Key::Tab);
    assert!(!has_keyboard(&user));
    assert_eq!(*user.level(), small_level());
}

#[test]
fn the_keyboard_follows_an_undo_into_the_other_table() {
    let mut user = in_view(Key::Num2);
    user.click("Upgrade table");
    user.click("cost of barbs");
    user.enter("7");
    user.click("cost of archer");
    user.press_with(Modifiers::COMMAND, Key::Z);
    user.enter("8");
    assert_eq!((costs(&user), user.level().preset.towers[0].upgrades[0].cost), (vec![100, 150], 8));
}

#[test]
fn a_cap_is_set_and_lifted_again() {
    let mut user = in_view(Key::Num5);
    user.fill("economy interest cap", "50");
    assert_eq!(user.level().economy.interest_cap, 50);
    user.fill("economy interest cap", "no limit");
    assert_eq!(*user.level(), small_level());
}

#[test]
fn no_digit_of_a_large_number_is_cut_off() {
    let mut level = small_level();
    level.waves = vec![level.waves[0].clone(); 12];
    for (wave, digits) in level.waves.iter_mut().zip(1..) {
        wave.bonus = 888_888_888_888 % 10_u64.pow(digits);
        wave.groups[0].count = wave.bonus.min(88_888) as _;
    }
    let mut user = Driver::with_level(level);
    user.press_with(Modifiers::COMMAND, Key::Num4);
    let (mut numbers, view) = (0, user.harness.ctx.content_rect());
    for clipped in &user.harness.output().shapes {
        let egui::Shape::Text(text) = &clipped.shape else { continue };
        let (rect, clip) = (text.galley.rect.translate(text.pos.to_vec2()), clipped.clip_rect);
        if text.galley.text().starts_with(|it: char| it.is_ascii_digit())
            && view.contains_rect(clip)
            && clip.intersects(rect)
        {
            assert!(rect.left() >= clip.left(), "{}", text.galley.text());
            numbers += 1;
        }
    }
    assert!(numbers > 50);
}
