//! Towers that outdo their rivals, or that a player is better off without.

use super::{About, Case, Kind, TowerTrial, variants};
use crate::balance::Halt;
use crate::balance::insight::Usage;
use crate::balance::report::words::{factor, interval, percent};
use crate::balance::stats::Estimate;
use crate::level::{Arsenal, Level, Tower};

/// Each costs two trials, so of a larger roster only those that take the most gold are tried.
const MOST_TRIED: usize = 10;
/// A tower is suspected when the strength without it is below this.
const MISSED: f64 = 0.9;
/// It is dominant when, against enemies that need no special answer, it is this many times as strong as its rivals.
const DOMINANT_LEAD: f64 = 1.25;
/// A tower is meant to outdo rivals that can hit more kinds of enemy than it can.
const SPECIALIST_LEAD: f64 = 1.6;
/// One that works through others is dominant when the strength without it is below this, even against such enemies.
const DOMINANT_SUPPORT: f64 = 0.5;
/// Below this strength without it, a tower that is not dominant is noted as needed.
const NEEDED: f64 = 0.8;
/// A ban that raises the strength to this is a finding, and one that raises it to the second is a note.
const TRAP: f64 = 1.1;
const SMALL_TRAP: f64 = 1.05;
/// A tower that is built in less than this share of games tempts too few to explain why its ban helps.
const TEMPTING: f64 = 0.3;
/// The win rate from which a level counts as won by one tower.
const SURE_WIN: f64 = 0.9;

pub fn check(case: &mut Case) -> Result<(), Halt> {
    if !case.has_breaking_point() {
        return Ok(());
    }
    let level = case.level;
    let is_offered = |row: &&Usage| row.upgrade.is_none() && !level.is_banned(&row.id);
    let mut rows: Vec<_> = case.fair.towers.iter().filter(is_offered).cloned().collect();
    let count = rows.len();
    if count > MOST_TRIED {
        rows.sort_by(|a, b| b.gold.total_cmp(&a.gold));
        rows.truncate(MOST_TRIED);
        case.note(format!("Of {count} towers, the {MOST_TRIED} that take the most gold were tried."));
    }
    let mut winners = Vec::new();
    for row in &rows {
        let tower = &level.preset.towers[row.tower];
        let (without, only) = (variants::banning(level, [tower.id.clone()]), variants::only(level, tower));
        let trial = TowerTrial {
            id: tower.id.clone(),
            tower: row.tower,
            banned: case.strength(&without)?,
            alone: case.measure(&only)?.relative_to(&case.breaking_point),
            is_hopeless: [case.measure(&without)?.is_hopeless(), case.measure(&only)?.is_hopeless()],
            pick_rate: row.pick_rate,
            gold_share: gold_share(&case.fair.towers, row),
        };
        case.audit.towers.push(trial.clone());
        if count > 1 {
            dominant(case, &trial)?;
            trap(case, &trial, &without)?;
            let breaking_point = case.measure(&only)?.factor();
            if breaking_point.low > 1.0 {
                winners.push((row.tower, case.win_rate(&only)?, breaking_point.value));
            }
        }
        (case.tell)(&case.audit);
    }
    single_tower(case, winners);
    if case.fair.towers.iter().any(|row| row.upgrade.is_some()) {
        let plain = variants::banning(level, level.preset.towers.iter().flat_map(variants::upgrade_ids));
        case.audit.without_upgrades = Some(case.strength(&plain)?);
    }
    Ok(())
}

pub(super) fn gold_share(usage: &[Usage], row: &Usage) -> f64 {
    row.gold / usage.iter().filter(|row| row.upgrade.is_none()).map(|row| row.gold).sum::<f64>().max(1.0)
}

/// The only answer to flyers or armor is needed, not dominant. So a suspect must also lead where no enemy needs an
/// answer: with the level's commonest defences on every enemy, and again with its softest.
fn dominant(case: &mut Case, trial: &TowerTrial) -> Result<(), Halt> {
    if trial.banned.value >= MISSED || trial.banned.high >= 1.0 {
        return Ok(());
    }
    let (level, tower) = (case.level, &case.level.preset.towers[trial.tower]);
    let (name, banned, bot) = (tower.label(), interval(trial.banned, percent), case.audit.player.clone());
    let opening = format!(
        "{name} takes {} of the gold, and without it {bot} is only {banned} as strong.",
        percent(trial.gold_share)
    );
    let contest = Contest::new(level, level, tower);
    if let Some(lead) = contest.decisive_lead(case)?
        && Contest::new(level, &variants::softened(level), tower).decisive_lead(case)?.is_some()
    {
        let rivals: Vec<_> = contest.rivals.iter().map(|rival| rival.label()).collect();
        let rivals = match rivals[..] {
            [one] => one.into(),
            [one, other] => format!("{one} and {other} together"),
            _ => "all its rivals together".to_owned(),
        };
        let text =
            format!("{opening} Against ordinary enemies it is {} as strong as {rivals}.", interval(lead, factor));
        case.report(Kind::Dominant, About::Tower(trial.tower), text);
    } else if tower.is_support() && trial.banned.value < DOMINANT_SUPPORT && contest.hangs_on_it(case)? {
        let text = format!("{opening} No enemy calls for it, yet nothing can take its place.");
        case.report(Kind::Dominant, About::Tower(trial.tower), text);
    } else if trial.banned.value < NEEDED {
        case.note(format!("{name} is needed: without it {bot} is {banned} as strong."));
    }
    Ok(())
}

/// A tower against those that do its job.
struct Contest<'a> {
    /// No enemy has a defence that only some of them answer.
    arena: Level,
    tower: &'a Tower,
    rivals: Vec<&'a Tower>,
    needed_lead: f64,
}

impl<'a> Contest<'a> {
    /// The arena's enemies are made from those of `model`.
    fn new(level: &'a Level, model: &Level, tower: &'a Tower) -> Self {
        let hurts = |tower: &Tower, arena: &Level| {
            let arsenal = Arsenal::of_tower(level, tower);
            arena.preset.enemies.iter().map(|enemy| arsenal.can_hurt(enemy)).collect::<Vec<_>>()
        };
        let fights_in = |tower: &Tower, arena: &Level| hurts(tower, arena).contains(&true);
        let others = || level.preset.towers.iter().filter(|other| other.id != tower.id);
        let mut arena = variants::with_common_armor(model);
        let hurts_all = |tower: &Tower| !hurts(tower, &arena).contains(&false);
        let meets_all = hurts_all(tower) && others().any(|other| !other.is_support() && hurts_all(other));
        if !meets_all {
            arena = variants::with_common_layers(&arena);
        }
        let mut rivals: Vec<_> = others().filter(|other| fights_in(other, &arena)).collect();
        // A specialist meets the other specialists, on their own ground.
        if !fights_in(tower, &arena) && !tower.is_support() {
            arena.banned.extend(rivals.iter().map(|rival| rival.id.clone()));
            arena.preset.enemies.iter_mut().for_each(|enemy| enemy.flying = !enemy.flying);
            rivals = others().filter(|other| !rivals.contains(other) && fights_in(other, &arena)).collect();
        }
        // Where it can be helped, towers that slow or boost play on both sides.
        if !tower.is_support() && rivals.iter().any(|rival| !rival.is_support()) {
            rivals.retain(|rival| !rival.is_support());
        }
        let own = hurts(tower, level);
        let is_no_wider = |rival: &&Tower| hurts(rival, level).iter().zip(&own).all(|(its, own)| its <= own);
        let needed_lead = if rivals.iter().any(is_no_wider) { DOMINANT_LEAD } else { SPECIALIST_LEAD };
        Self { arena, tower, rivals, needed_lead }
    }

    fn without_it(&self) -> Level {
        variants::banning(&self.arena, [self.tower.id.clone()])
    }

    fn decisive_lead(&self, case: &mut Case) -> Result<Option<Estimate>, Halt> {
        if self.rivals.is_empty() {
            return Ok(None);
        }
        let helped = variants::banning(&self.arena, self.rivals.iter().map(|rival| rival.id.clone()));
        // A bot may waste gold on help that the tower does not need.
        for own in [helped, variants::only(&self.arena, self.tower)] {
            let lead = case.measure(&own)?.relative_to(&case.measure(&self.without_it())?);
            if lead.value >= self.needed_lead && lead.low > self.needed_lead.sqrt() {
                return Ok(Some(lead));
            }
        }
        Ok(None)
    }

    fn hangs_on_it(&self, case: &mut Case) -> Result<bool, Halt> {
        if self.rivals.is_empty() {
            return Ok(false);
        }
        Ok(case.measure(&self.without_it())?.relative_to(&case.measure(&self.arena)?).value < DOMINANT_SUPPORT)
    }
}

/// Of several bans, one may seem to help by luck, so a second set of players must agree.
fn trap(case: &mut Case, trial: &TowerTrial, without: &Level) -> Result<(), Halt> {
    if trial.banned.value < SMALL_TRAP {
        return Ok(());
    }
    let (again, mut with_all, mut banned) =
        (case.gauge.on_other_seeds(), case.breaking_point.clone(), case.measure(without)?);
    let second = [again.measure(case.level)?, again.measure(without)?];
    let agrees = second[1].relative_to(&second[0]).value >= SMALL_TRAP;
    [&mut with_all, &mut banned].into_iter().zip(second).for_each(|(first, second)| first.join(second));
    let strength = banned.relative_to(&with_all);
    let mut text = format!(
        "Banning {} helps: {} builds it in {} of games, and is {} as strong without it.",
        case.level.preset.towers[trial.tower].label(),
        case.audit.player,
        percent(trial.pick_rate.value),
        interval(strength, percent)
    );
    let is_tempting = trial.pick_rate.value >= TEMPTING;
    if !is_tempting {
        text += " So the bot misses a better way to play, and the level is easier than its figures say.";
    }
    case.audit.towers.last_mut().into_iter().for_each(|trial| trial.banned = strength);
    match agrees && strength.low > 1.0 {
        true if strength.value >= TRAP => case.report(Kind::Trap, About::Tower(trial.tower), text),
        true if is_tempting => case.note(text),
        _ => {}
    }
    Ok(())
}

fn single_tower(case: &mut Case, mut winners: Vec<(usize, Estimate, f64)>) {
    winners.retain(|(_, rate, _)| rate.value >= SURE_WIN);
    winners.sort_by(|a, b| b.2.total_cmp(&a.2));
    let Some(&(tower, rate, hp)) = winners.first().filter(|_| case.found(Kind::IdleWins).count() == 0) else { return };
    let name = |tower: usize| case.level.preset.towers[tower].label();
    let (bot, rate, hp) = (&case.audit.player, interval(rate, percent), factor(hp));
    let mut text = format!("With no tower but {}, {bot} wins {rate}, and its breaking point is {hp}.", name(tower));
    if winners.len() > 1 {
        let others: Vec<_> = winners[1..].iter().map(|&(tower, ..)| name(tower)).collect();
        text += &format!(" The same goes for {}.", others.join(", "));
    }
    case.report(Kind::SingleTower, About::Tower(tower), text);
}
