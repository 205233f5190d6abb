//! `towerlab compare`

use super::guard::protect;
use super::output::{Failure, Outcome};
use super::players::{Players, USUAL_RUNS};
use super::reports::{Reports, json_with};
use super::setup::Setup;
use super::subject::Subject;
use crate::balance::compare::{Comparison, compare};
use crate::balance::report::{Block, Table, analyses, html::Section};
use serde_json::json;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// The level or campaign before
    before: PathBuf,
    /// The level or campaign after. --set and --ban apply to both
    after: PathBuf,
    #[command(flatten)]
    players: Players,
    #[command(flatten)]
    setup: Setup,
    #[command(flatten)]
    reports: Reports,
}

pub fn run(args: &Args) -> Outcome {
    let ((old_name, before), (new_name, after)) =
        (args.setup.open_all(&args.before)?, args.setup.open_all(&args.after)?);
    if old_name.is_some() != new_name.is_some() {
        return Err(Failure::Usage("compare two levels or two campaigns, not one of each".into()));
    }
    args.players.refuse_plan_for(new_name.as_ref())?;
    let (contestants, sample) = args.players.resolve(USUAL_RUNS)?;
    let inputs = before.iter().chain(&after).flat_map(Subject::files).chain([&*args.before, &*args.after]);
    let outputs = protect(inputs.chain(args.players.files()), args.reports.files())?;
    let Pairing { pairs, removed, added } = Pairing::of(&before, &after);
    if pairs.is_empty() {
        return Err(Failure::Error("the campaigns have no level in common".into()));
    }
    let comparisons: Vec<_> = args.setup.run(|progress| {
        let each = pairs.iter().map(|pair| pair.map(|subject| &subject.level));
        each.map(|levels| compare(levels, pairs.len(), &contestants, sample, progress)).collect::<Result<_, _>>()
    })??;
    let each = || pairs.iter().zip(&comparisons);
    let report = |([before, after], found): (&[&Subject; 2], &Comparison)| {
        json_with(json!({"levels": [before.level.name, after.level.name], "seed": sample.seed}), found)
    };
    let mut reports: Vec<_> = each().map(report).collect::<Result<_, _>>()?;
    let mut sections: Vec<_> = each().map(|([_, after], found)| after.section(analyses::comparison(found))).collect();
    if new_name.is_none() {
        let title = format!("{} against {}", args.after.display(), args.before.display());
        let (section, sheet) =
            (Section { title, ..sections.swap_remove(0) }, analyses::comparison_sheet(&comparisons[0]));
        return args.reports.deliver(&outputs, "Comparison", &[section], &sheet, &reports.swap_remove(0));
    }
    let stack = |column, table: fn(&Comparison) -> Table| {
        Table::stacked(column, each().map(|([_, after], found)| (after.title(), table(found))))
    };
    let [removed, added] = [removed, added].map(|levels| Vec::from_iter(levels.into_iter().map(Subject::title)));
    let unpaired = [("Taken out", &removed), ("Added", &added)].into_iter().filter(|(_, titles)| !titles.is_empty());
    let overview =
        [Block::Heading("The whole campaign".into()), Block::Table(stack("Level", analyses::win_rate_shifts))]
            .into_iter()
            .chain(
                unpaired.map(|(fate, titles)| Block::Text(format!("{fate}, and not played: {}.", titles.join(", ")))),
            );
    sections[pairs.len() - 1].blocks.extend(overview);
    let changed = comparisons.iter().any(|found| found.changed);
    let json = json!({"version": 1, "campaigns": [old_name, new_name], "seed": sample.seed, "changed": changed,
        "removed": removed, "added": added, "levels": reports});
    args.reports.deliver(&outputs, "Comparison", &sections, &stack("level", analyses::comparison_sheet), &json)
}

/// Which level of one campaign became which of the other.
struct Pairing<'a> {
    /// In the later campaign's order.
    pairs: Vec<[&'a Subject; 2]>,
    removed: Vec<&'a Subject>,
    added: Vec<&'a Subject>,
}

impl<'a> Pairing<'a> {
    /// By the name of the file, or else of the level, or else by the place in the campaign.
    fn of(before: &'a [Subject], after: &'a [Subject]) -> Self {
        let file = |subject: &'a Subject| subject.open.source.path.file_name();
        let likenesses: [&dyn Fn(usize, usize) -> bool; 4] = [
            &|old, new| file(&before[old]) == file(&after[new]) && before[old].level.name == after[new].level.name,
            &|old, new| file(&before[old]) == file(&after[new]),
            &|old, new| before[old].title() == after[new].title(),
            &|old, new| old == new,
        ];
        let (mut free, mut partners) = (Vec::from_iter(0..before.len()), vec![None; after.len()]);
        for is_like in likenesses {
            for (new, partner) in partners.iter_mut().enumerate().filter(|(_, partner)| partner.is_none()) {
                *partner = free.iter().position(|&old| is_like(old, new)).map(|found| &before[free.remove(found)]);
            }
        }
        let matched = || partners.iter().copied().zip(after);
        Self {
            pairs: matched().filter_map(|(old, new)| Some([old?, new])).collect(),
            removed: free.iter().map(|&old| &before[old]).collect(),
            added: matched().filter_map(|(old, new)| old.is_none().then_some(new)).collect(),
        }
    }
}
