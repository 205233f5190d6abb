//! Keeps the tables' measured figures up to date, off the window's thread.

use crate::app::job::{Job, Reporter, Worker};
use crate::app::playtest::trial::Trial;
use crate::app::workspace::Workspace;
use crate::editor::derived::{Measure, Measured};
use crate::editor::table::{Subject, fighters};
use crate::level::{Level, UpgradeSet, schedule};
use std::sync::Arc;
use std::time::{Duration, Instant};

/// A large roster's figures come in batches, this far apart.
const BATCH_TIME: Duration = Duration::from_millis(200);

#[derive(Clone, Copy, PartialEq)]
pub enum Wanted {
    Dps,
    /// In the wave at this index, or unscaled.
    Kills(Option<usize>),
}

/// `None` takes a figure away.
type Batch = Vec<(Measure, Option<f64>)>;

#[derive(Default)]
pub struct Gauge {
    worker: Worker,
    /// With the revision that it measures.
    job: Option<(u64, Wanted, Job<Batch>)>,
    measured: Arc<Measured>,
}

impl Gauge {
    /// For a moment after an edit, the figures may be those of before.
    pub fn read(&mut self, workspace: &Workspace, wanted: Wanted) -> &Arc<Measured> {
        self.job.take_if(|job| (job.0, job.1) != (workspace.revision(), wanted));
        let (_, _, job) = self.job.get_or_insert_with(|| {
            let level = workspace.level();
            let job = self.worker.spawn(workspace.ctx(), move |reporter| measure(&level, wanted, reporter));
            (workspace.revision(), wanted, job)
        });
        for (measure, value) in std::iter::from_fn(|| job.receive()).flatten() {
            if self.measured.get(&measure) != value.as_ref() {
                let measured = Arc::make_mut(&mut self.measured);
                measured.remove(&measure);
                measured.extend(value.map(|value| (measure, value)));
            }
        }
        &self.measured
    }
}

/// Chance leaves no more than three digits worth showing.
fn rounded(value: f64) -> f64 {
    format!("{value:.2e}").parse().unwrap_or(value)
}

fn measure(level: &Level, wanted: Wanted, reporter: &Reporter<Batch>) -> Batch {
    let (mut batch, mut sent) = (Batch::new(), Instant::now());
    let mut note = |figures: &[(Measure, Option<f64>)]| {
        batch.extend(figures.iter().map(|&(measure, value)| (measure, value.map(rounded))));
        if sent.elapsed() > BATCH_TIME {
            reporter.send(std::mem::take(&mut batch));
            sent = Instant::now();
        }
    };
    let is_wanted = || !reporter.progress().is_cancelled();
    match wanted {
        Wanted::Dps => {
            let upgrades = (0..level.preset.towers.len()).map(Subject::Upgrades);
            let upgrades = upgrades.chain((0..level.preset.allies.len()).map(Subject::AllyUpgrades));
            let rows = [Subject::Towers, Subject::Allies].into_iter().chain(upgrades).flat_map(|it| it.rows(level));
            for place in rows.take_while(|_| is_wanted()) {
                note(&[(Measure::Dps(place), Trial::dps(level, place, UpgradeSet::NONE))]);
            }
        }
        Wanted::Kills(wave) => {
            let (scale, fighters) = (schedule::scale_of(level, wave), fighters(level).collect::<Vec<_>>());
            let pairs = (0..level.preset.enemies.len()).flat_map(|enemy| fighters.iter().map(move |&it| (it, enemy)));
            for (defender, enemy) in pairs.take_while(|_| is_wanted()) {
                let trial = Trial { enemy: Some(enemy), scale, ..Trial::on_dummy(defender) };
                let reading = trial.measure(level);
                let figure = |of: fn(&super::Reading) -> f64| {
                    reading.map(|it| if it.cleared == 1.0 { (of(&it) * 10.0).round() / 10.0 } else { f64::INFINITY })
                };
                let (strikes, seconds) = (figure(|it| it.strikes), figure(|it| it.seconds));
                note(&[(Measure::Strikes(defender, enemy), strikes), (Measure::Seconds(defender, enemy), seconds)]);
            }
        }
    }
    batch
}
