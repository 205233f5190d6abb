//! Levels of several kinds, drawn from a seed, so that bots are judged on more than they were tuned on.

use crate::format::files::read_level;
use crate::level::Level;
use crate::sim::{Dice, Stream};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Family {
    /// A winding road, little gold, and a farm.
    Poor,
    /// The same road with gold for dozens of towers.
    Rich,
    /// One tower is the best buy on paper, and wastes nearly all of it.
    Trap,
    /// An open field with two or three routes.
    Maze,
    /// Straight lanes, guns that face one way, walls and biters.
    Lanes,
}

impl Family {
    pub const ALL: [Self; 5] = [Self::Poor, Self::Rich, Self::Trap, Self::Maze, Self::Lanes];
}

struct Draw(Dice);

impl Draw {
    /// Within a third of a value, to two decimals.
    fn near(&mut self, value: f64) -> f64 {
        (value * (1.0 + self.0.signed() / 3.0) * 100.0).round() / 100.0
    }

    fn whole(&mut self, value: f64) -> u32 {
        self.near(value).round() as u32
    }

    /// `stats` and `fields` are added to those of a plain gun.
    fn tower(&mut self, id: &str, [cost, damage, range, rate]: [f64; 4], stats: &str, fields: &str) -> String {
        let (cost, damage, range, rate) = (self.whole(cost), self.near(damage), self.near(range), self.near(rate));
        let (second, third) = (self.whole(cost.into()), self.whole(1.6 * f64::from(cost)));
        format!(
            r#"(id: "{id}", cost: {cost}, {fields} stats: {{"damage": {damage}, "range": {range}, "fire_rate": {rate}, {stats}}},
            upgrades: [(id: "two", cost: {second}, multiply: {{"damage": 2}}),
                (id: "three", cost: {third}, after: "two", multiply: {{"fire_rate": 1.7}})]),"#
        )
    }

    fn guns(&mut self) -> String {
        self.tower("bow", [70.0, 9.0, 2.8, 1.5], r#""shot_speed": 10"#, "")
            + &self.tower("bomb", [120.0, 18.0, 2.6, 0.6], r#""shot_speed": 6, "splash": 1.1"#, "hits: [Ground],")
            + &self.tower("rifle", [160.0, 50.0, 5.0, 0.4], "", "")
            + &self.tower("ice", [90.0, 3.0, 2.3, 1.0], r#""splash": 1, "slow": 0.35, "slow_time": 1.5"#, "")
    }

    /// A walker, a runner, a brute and a flyer, each with these fields too.
    fn enemies(&mut self, pace: f64, fields: &str) -> String {
        let rows = [
            ("walker", 40.0, 1.4, ""),
            ("runner", 24.0, 2.6, ""),
            ("brute", 150.0, 0.9, "armor: 3,"),
            ("bat", 26.0, 1.7, "flying: true,"),
        ];
        let row = |(id, hp, speed, own): (&str, f64, f64, &str)| {
            let (bounty, hp, speed) = (self.whole(hp.sqrt()), self.near(hp), self.near(speed * pace));
            format!(r#"(id: "{id}", hp: {hp}, speed: {speed}, bounty: {bounty}, {own} {fields}),"#)
        };
        rows.map(row).concat()
    }

    fn waves(&mut self, kinds: &[&str], count: f64, interval: f64) -> String {
        let wave = |index: usize| {
            let kind = kinds[self.0.below(kinds.len().min(index + 1))];
            let count = self.whole(if kind == "brute" { count / 3.0 } else { count }).max(1);
            let interval = self.near(interval);
            format!(r#"(countdown: 20, bonus: 30, groups: [(enemy: "{kind}", count: {count}, interval: {interval})]),"#)
        };
        (0..9).map(wave).collect()
    }

    /// A road that crosses the map three times.
    fn road(&mut self) -> String {
        let (width, mut tiles) = (self.whole(18.0) as usize, vec![vec!['.'; 30]; 14]);
        let (right, left) = (width - 2 - self.0.below(4), 1 + self.0.below(4));
        let rows = [1 + self.0.below(2), 5 + self.0.below(3), 10 + self.0.below(3)];
        let points =
            [(0, rows[0]), (right, rows[0]), (right, rows[1]), (left, rows[1]), (left, rows[2]), (width - 1, rows[2])];
        for leg in points.windows(2) {
            for row in &mut tiles[leg[0].1..=leg[1].1] {
                row[leg[0].0.min(leg[1].0)..=leg[0].0.max(leg[1].0)].fill('=');
            }
        }
        let tiles: Vec<String> = tiles.iter().map(|row| row[..width].iter().collect()).collect();
        format!(r#"tiles: {tiles:?}, routes: [(id: "road", points: {points:?})],"#)
    }
}

/// Evenly spaced routes from west to east over a map of one tile.
pub fn crossing(tile: &str, [width, height]: [usize; 2], routes: usize, mode: &str) -> String {
    let route = |index: usize| {
        let y = (2 * index + 1) * height / (2 * routes);
        format!(r#"(id: "r{index}", mode: {mode}, points: [(0, {y}), ({}, {y})]),"#, width - 1)
    };
    format!("tiles: {:?}, routes: [{}],", vec![tile.repeat(width); height], (0..routes).map(route).collect::<String>())
}

pub fn level(family: Family, seed: u64) -> Level {
    let mut draw = Draw(Dice::new(seed, Stream::Search));
    let (mut towers, mut enemies) = (draw.guns(), draw.enemies(1.0, ""));
    let (mut waves, mut map) = (draw.waves(&["walker", "runner", "brute", "bat"], 10.0, 0.9), draw.road());
    let mut gold = draw.whole(280.0);
    match family {
        Family::Poor => {
            towers += &format!(r#"(id: "farm", cost: 100, stats: {{"wave_income": {}}})"#, draw.whole(32.0));
            map += "scale: (bounty: 0.3),";
        }
        Family::Rich => gold *= 8,
        Family::Trap => towers += &draw.tower("dud", [80.0, 160.0, 2.5, 0.25], r#""shot_speed": 1.2"#, ""),
        Family::Maze => {
            let size = [draw.whole(16.0) as usize, draw.whole(11.0) as usize];
            (map, gold) = (crossing("+", size, 2 + draw.0.below(2), "Pathfind"), 3 * gold);
        }
        Family::Lanes => {
            let lane = "faces: West, flight: Straight, ground: [Road],";
            let shot = r#""hp": 100, "breadth": 0.8, "shot_speed": 5"#;
            towers = draw.tower("pea", [80.0, 8.0, 12.0, 0.8], shot, lane)
                + &draw.tower("lance", [150.0, 9.0, 12.0, 0.7], &format!(r#"{shot}, "pierce": 3"#), lane)
                + r#"(id: "wall", cost: 40, ground: [Road], stats: {"hp": 900}),
                    (id: "farm", cost: 60, ground: [Road], stats: {"hp": 100, "wave_income": 20})"#;
            enemies = draw.enemies(0.3, r#"stats: {"damage": 15, "fire_rate": 2}"#);
            waves = draw.waves(&["walker", "runner", "brute"], 8.0, 2.0);
            map = crossing("=", [10, 4], 4, "Waypoints");
            gold *= 2;
        }
    }
    let text = format!(
        r#"(version: 2, name: "{family:?} {seed}", preset: Inline((towers: [{towers}], enemies: [{enemies}])), {map}
        economy: (gold: {gold}, lives: 10), growth: (hp: 1.22), waves: [{waves}])"#
    );
    read_level(&text).unwrap()
}
