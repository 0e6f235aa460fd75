//! What is to be asked of each puzzle, and how.

use std::path::PathBuf;

use quadrille_engine::Settings;
use quadrille_models::ask::{Answer, AnswerSink, Length, Profile, Question};
use quadrille_models::{Model, NamedOptions, Runner};

use super::LongRunFlags;
use crate::inputs::Instance;
use crate::interrupt;
use crate::origin::Origin;
use crate::output::Style;
use crate::status::Failure;

/// Makes a question for one puzzle, whose certificate has some folder.
pub type Certifying<M> = Box<dyn Fn(PathBuf) -> Box<dyn Question<M>> + Sync>;

/// All that the arguments ask for, apart from the puzzles.
pub struct Request<M> {
    question: Box<dyn Question<M>>,
    /// It takes the place of `question` for each puzzle that has a certificate.
    pub certifying: Option<Certifying<M>>,
    pub profile: Profile,
    pub settings: Settings,
    pub restriction: Option<NamedOptions>,
    pub style: Style,
    /// Present for a count, which has something to print even if a signal ends it.
    pub count: Option<LongRunFlags>,
}

impl<M: Model> Request<M> {
    pub fn new(
        question: Box<dyn Question<M>>,
        style: Style,
        settings: Settings,
    ) -> Result<Self, Failure> {
        let (profile, restriction) = (question.profile(), None);
        let style = Style { streams: profile.length != Length::One, ..style };
        let style = if profile.is_drawn { style } else { style.without_picture()? };
        Ok(Self { question, certifying: None, profile, settings, restriction, style, count: None })
    }

    /// Sends all that there is to say of one puzzle.
    pub fn ask(&self, runner: &mut Runner<M>, instance: &Instance<M>, sink: &mut AnswerSink<'_>) {
        let puzzle = match &instance.puzzle {
            Ok(puzzle) => puzzle,
            Err(error) => return sink.send_all([Answer::Error(error.clone())]),
        };
        sink.send_all(
            instance.warning.clone().filter(|_| self.profile.notes_faults).map(Answer::Warning),
        );
        let own = instance
            .certificate
            .clone()
            .zip(self.certifying.as_ref())
            .map(|(folder, make)| make(folder));
        let restricted =
            self.restriction.iter().try_for_each(|it| runner.restrict_by_name(puzzle, it));
        match restricted
            .and_then(|()| runner.ask(puzzle, &**own.as_ref().unwrap_or(&self.question), sink))
        {
            Ok(()) => sink.send_all(self.style.stats.then(|| Answer::Stats(runner.stats()))),
            Err(error) => sink.send_all([Answer::error(error)]),
        }
    }

    /// Is told of each puzzle that may take long, after the number of those before it.
    pub fn expect_answer(&self, answered: u64, origin: &Origin) {
        self.count
            .iter()
            .for_each(|flags| interrupt::expect_count(self.style, flags, answered, origin));
    }
}
