//! The verbs by which MiniZinc calls Quadrille.

use std::time::Duration;

use quadrille_engine::Settings;
use quadrille_models::ask::Answer;
use quadrille_models::minizinc::{self, AnswerMiniZinc};

use crate::args::minizinc::{OwnVerb, ProtocolFlags};
use crate::inputs::{Inputs, Instance};
use crate::interrupt;
use crate::output::{OutputFormat, Printer, Style};
use crate::status::{Failure, Status};

const LINES: Style = Style {
    per_page: None,
    title: None,
    format: OutputFormat::Line,
    quiet: false,
    stats: false,
    streams: false,
};

pub fn run(verb: OwnVerb) -> Result<Status, Failure> {
    match verb {
        OwnVerb::Register { folder } => {
            let written = std::env::current_exe().and_then(|it| minizinc::register(&folder, &it));
            let file = written.map_err(|error| {
                Failure::usage(format_args!(
                    "{}: cannot write the configuration: {error}",
                    folder.display()
                ))
            })?;
            Printer::print_all(LINES, [Answer::Line(file.display().to_string())])
        }
        OwnVerb::Flatzinc(flags) => {
            let model = Inputs::part(&flags.file, true, minizinc::read_flatzinc)?;
            let question = AnswerMiniZinc { statistics: flags.statistics };
            super::ask_each(question, (LINES, settings(&flags)), |_| Ok(Instance::only(model)))
        }
    }
}

fn settings(flags: &ProtocolFlags) -> Settings {
    let mut settings = Settings::new().threads(flags.threads).cancel(&interrupt::TOKEN);
    let limit = flags.solutions.or((!flags.all).then_some(1)).filter(|&it| it > 0);
    let time = Some(Duration::from_millis(flags.milliseconds)).filter(|it| !it.is_zero());
    settings = limit.into_iter().fold(settings, Settings::solution_limit);
    settings = time.into_iter().fold(settings, Settings::time_limit);
    flags.seed.into_iter().fold(settings, |settings, seed| settings.seed(seed as u64))
}
