//! Printing answers, in the format that was asked for.

mod json;
pub mod messages;
mod picture;
mod plain;
pub mod progress;
mod stdout;

use std::io::{IsTerminal, Write};
use std::ops::ControlFlow;

use anstream::{AutoStream, ColorChoice};
use clap::ValueEnum;
use quadrille_models::Error;
use quadrille_models::ask::{Answer, AnswerSink, Form};

use crate::origin::Origin;
use crate::status::{Failure, Status};
use picture::Picture;
use plain::Plain;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum OutputFormat {
    /// Laid out for reading
    Text,
    /// One line a solution or verdict
    Line,
    /// One object a line
    Json,
    /// One picture of all solutions
    Svg,
    /// Pages to print
    Html,
}

/// How answers are shown.
#[derive(Clone, Copy, Debug)]
pub struct Style {
    pub format: OutputFormat,
    pub per_page: Option<u16>,
    pub title: Option<&'static str>,
    pub quiet: bool,
    pub stats: bool,
    /// Whether one problem's answer is a list.
    pub streams: bool,
}

impl Style {
    pub fn form(self) -> Form {
        match self.format {
            OutputFormat::Line => Form::Line,
            OutputFormat::Json => Form::Data,
            OutputFormat::Text | OutputFormat::Svg | OutputFormat::Html => Form::Drawn,
        }
    }

    pub fn is_picture(self) -> bool {
        matches!(self.format, OutputFormat::Svg | OutputFormat::Html)
    }

    /// This style, for a verb that has nothing to draw.
    pub fn without_picture(self) -> Result<Self, Failure> {
        match self.is_picture() {
            true => Err(Failure::usage(
                "this verb has nothing to draw as SVG or HTML; use `solve` or `draw`",
            )),
            false => Ok(self),
        }
    }
}

/// Where a part stands in the output.
#[derive(Clone, Copy, Debug)]
struct Place<'a> {
    origin: &'a Origin,
    /// The problem's number, from 1.
    problem: u64,
    /// Whether it is the first part of its problem that goes to standard output.
    first: bool,
    /// Whether an earlier part has said that the search did not finish.
    stopped: bool,
}

#[derive(Debug)]
enum Renderer {
    Plain(Plain),
    Json,
    Picture(Picture),
}

/// Ends the process, after what has been printed.
pub fn exit(status: Status) -> ! {
    let mut stdout = stdout::lock();
    let _ = stdout.flush();
    crate::interrupt::exit(status)
}

#[derive(Debug)]
pub struct Printer {
    renderer: Renderer,
    style: Style,
    problems: u64,
    status: Status,
}

impl Printer {
    pub fn new(style: Style) -> Self {
        let stdout = std::io::stdout();
        let renderer = match style.format {
            OutputFormat::Json => Renderer::Json,
            OutputFormat::Svg => Renderer::Picture(Picture::Sheet(Vec::new())),
            OutputFormat::Html => Renderer::Picture(Picture::pages(style)),
            OutputFormat::Text | OutputFormat::Line => Renderer::Plain(Plain {
                laid_out: style.format == OutputFormat::Text,
                many: style.streams,
                terminal: stdout.is_terminal(),
                colour: AutoStream::choice(&stdout) != ColorChoice::Never,
            }),
        };

        if style.format != OutputFormat::Html
            && (style.title.is_some() || style.per_page.is_some())
            && !style.quiet
        {
            messages::say("warning", "--title and --per-page have no effect without --format html");
        }
        Self { renderer, style, problems: 0, status: Status::Answered }
    }

    /// Goes on after the answers to so many problems.
    pub fn after(self, problems: u64) -> Self {
        Self { problems, ..self }
    }

    /// Prints an answer that has no input, and ends the output.
    pub fn print_one(
        style: Style,
        produce: impl FnOnce(&mut AnswerSink<'_>) -> Result<(), Error>,
    ) -> Result<Status, Failure> {
        let mut printer = Self::new(style);
        printer.answer(&Origin::default(), |sink| {
            let error = produce(sink).err();
            sink.send_all(error.map(Answer::error));
        })?;
        printer.finish()
    }

    /// The same for one that is known.
    pub fn print_all(
        style: Style,
        answers: impl IntoIterator<Item = Answer>,
    ) -> Result<Status, Failure> {
        Self::print_one(style, |sink| {
            sink.send_all(answers);
            Ok(())
        })
    }

    /// Prints the answer to the next problem, as `produce` sends it.
    pub fn answer(
        &mut self,
        origin: &Origin,
        produce: impl FnOnce(&mut AnswerSink<'_>),
    ) -> Result<(), Failure> {
        self.problems += 1;
        if self.style.streams || self.problems > 1 {
            stdout::keep_flushed();
        }
        let mut place = Place { origin, problem: self.problems, first: true, stopped: false };
        let mut outcome = Ok(());
        produce(&mut AnswerSink::new(self.style.form(), &mut |answer| {
            if outcome.is_ok() {
                outcome = self.print(&mut place, answer);
            }
            if outcome.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        }));
        progress::puzzle_done();
        outcome
    }

    pub fn flush(&mut self) -> Result<(), Failure> {
        Ok(stdout::lock().flush()?)
    }

    /// Ends the output, and gives the exit status.
    pub fn finish(mut self) -> Result<Status, Failure> {
        if let Renderer::Picture(picture) = &self.renderer
            && !(picture.is_empty() && self.status == Status::Bad)
        {
            picture.write(&mut *stdout::lock())?;
        }
        self.flush().map(|()| self.status)
    }

    fn print(&mut self, place: &mut Place<'_>, answer: Answer) -> Result<(), Failure> {
        self.status = self.status.max(answer.conclusion().into());
        let origin = place.origin;
        match &answer {
            Answer::Warning(_) | Answer::Note(_) if self.style.quiet => return Ok(()),
            Answer::Warning(warning) => return self.say("warning", origin, warning),
            Answer::Note(note) => return self.say("note", origin, note),
            Answer::Stats(_) if !self.style.stats => return Ok(()),
            Answer::Stats(stats) => {
                let (nodes, seconds, threads) =
                    (stats.nodes, stats.elapsed.as_secs_f64(), stats.threads);
                return self.say(
                    "stats",
                    origin,
                    &format!("{nodes} nodes, {seconds:.6} s, threads: {threads}"),
                );
            }
            Answer::NoEstimate { reason, .. } if !self.style.quiet => {
                self.say("note", origin, &format!("{reason}; try more --probes, or `count`"))?;
            }
            _ if let Some(fault) = answer.fault() => {
                self.say("error", &Origin::default(), &fault)?
            }
            Answer::Error(error) => {
                self.flush()?;
                messages::error(origin, error);
                if !origin.in_batch {
                    return Ok(());
                }
            }
            _ => {}
        }
        let stop = answer.stop().filter(|_| !std::mem::replace(&mut place.stopped, true));
        self.write(*place, answer)?;
        place.first = false;
        match stop.filter(|_| !self.style.quiet) {
            Some(stop) => self.say("note", origin, &format!("the search did not finish: {stop}")),
            None => Ok(()),
        }
    }

    fn write(&mut self, place: Place<'_>, answer: Answer) -> Result<(), Failure> {
        let mut out = stdout::lock();
        match &mut self.renderer {
            Renderer::Plain(plain) => plain.write(&mut *out, place, answer)?,
            Renderer::Json => json::write(&mut *out, place, &answer)?,
            Renderer::Picture(picture) => picture.add(&mut *out, place, answer)?,
        }
        Ok(stdout::make_room(&mut out)?)
    }

    /// Writes to standard error, after the output so far.
    fn say(&mut self, label: &str, origin: &Origin, message: &str) -> Result<(), Failure> {
        self.flush()?;
        messages::say(label, format_args!("{origin}{message}"));
        Ok(())
    }
}
