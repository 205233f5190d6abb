//! `towerlab audit`

use super::guard::protect;
use super::output::{Failure, Outcome};
use super::players::Players;
use super::progress::tell;
use super::reports::{Reports, json_with};
use super::setup::Setup;
use super::subject::Subject;
use crate::balance::audit::{Audit, USUAL_SEEDS, audit};
use crate::balance::report;
use crate::store::personas;
use serde_json::{Value, json};
use std::cell::RefCell;
use std::collections::HashSet;
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(mut_arg("plan", |arg| arg.hide(true)), mut_arg("precision", |arg| arg.hide(true)))]
#[command(mut_arg("runs", |arg| arg.help(format!("How many seeds each trial plays [default: {USUAL_SEEDS}]"))))]
pub struct Args {
    /// The level or campaign to audit
    file: PathBuf,
    #[command(flatten)]
    players: Players,
    #[command(flatten)]
    setup: Setup,
    /// Exit with 1 if there is any finding
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    reports: Reports,
}

pub fn run(args: &Args) -> Outcome {
    let (campaign, subjects) = args.setup.open_all(&args.file)?;
    let (bots, sample) = args.players.bots_only("an audit", USUAL_SEEDS)?;
    if sample.precision.is_some() {
        return Err(Failure::Usage("an audit takes --runs, the seeds for each trial, and not --precision".into()));
    }
    let inputs = subjects.iter().flat_map(Subject::files).chain([args.file.as_path()]).chain(args.players.files());
    let outputs = protect(inputs, args.reports.files())?;
    let audits: Vec<(&Subject, Audit)> = args.setup.run(|progress| {
        let pairs = subjects.iter().flat_map(|subject| bots.iter().map(move |bot| (subject, bot)));
        let each = pairs.map(|(subject, bot)| {
            let told = RefCell::new(HashSet::new());
            let tell_news = |so_far: &Audit| {
                let titles = so_far.findings.iter().map(|finding| finding.title()).filter(|_| !args.reports.json);
                let news = titles.filter(|title| told.borrow_mut().insert(title.clone()));
                news.for_each(|title| tell(&format!("Found in {}. {title}", subject.title())));
            };
            audit(&subject.level, bot, &personas::ladder(), sample, progress, &tell_news).map(|audit| (subject, audit))
        });
        each.collect::<Result<_, _>>()
    })??;
    let as_json = |(subject, audit): &(&Subject, Audit)| {
        json_with(json!({"level": subject.level.name, "seed": sample.seed}), audit)
    };
    let mut reports: Vec<_> = audits.iter().map(as_json).collect::<Result<_, _>>()?;
    let json = if campaign.is_none() && reports.len() == 1 {
        reports.swap_remove(0)
    } else {
        let findings: Value = reports.iter().flat_map(placed_findings).collect();
        json!({"version": 1, "campaign": campaign, "seed": sample.seed, "findings": findings, "levels": reports})
    };
    let sections: Vec<_> =
        audits.iter().map(|(subject, audit)| subject.section(report::audit::blocks(&subject.level, audit))).collect();
    let sheet =
        report::audit::sheet(sections.iter().zip(&audits).map(|(section, (_, audit))| (section.title.as_str(), audit)));
    args.reports.deliver(&outputs, "Audit", &sections, &sheet, &json)?;
    if args.strict && !sheet.rows.is_empty() { Err(Failure::Reported) } else { Ok(()) }
}

/// One audit's findings, each with the level and player that it is about.
fn placed_findings(report: &Value) -> impl Iterator<Item = Value> {
    report["findings"].as_array().into_iter().flatten().cloned().map(|mut finding| {
        (finding["level"], finding["player"]) = (report["level"].clone(), report["player"].clone());
        finding
    })
}
