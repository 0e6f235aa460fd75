//! Standard error. A message that cannot be written is dropped: there is nowhere to say so.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use quadrille_engine::Step;
use quadrille_engine::text::ReadError;
use quadrille_models::drawing::printable;

use super::progress;
use crate::origin::Origin;
use crate::status::{Failure, Status};

/// The most characters of a user's text that are shown in one piece.
const LONGEST: usize = 400;

/// One line, such as `warning: ...`.
pub fn say(label: &str, message: impl Display) {
    line(format_args!("{label}: {}", tame(&message.to_string())));
}

/// The same for a message whose length is bounded, and none of which may be cut.
pub fn say_in_full(label: &str, message: impl Display) {
    line(format_args!("{label}: {}", printable(&message.to_string())));
}

/// What another program has said, line by line.
pub fn pass_on(label: &str, program: &str, said: &str) {
    line(format_args!("{label}: {program} says:"));
    said.lines().for_each(|text| line(format_args!("  {}", tame(text))));
}

pub fn trace(step: &Step<'_>) {
    let indent = 2 * step.depth().min(40);
    line(format_args!("{:indent$}{}", "", printable(&step.to_string())));
}

/// Prints help, or a fault in the arguments. That may quote them, so with any that a terminal would
/// obey it goes without colours, in printable characters.
pub fn usage(usage: &clap::Error) -> io::Result<()> {
    let is_tame = |text: &str| printable(text) == text;
    if !usage.use_stderr() || std::env::args_os().all(|it| is_tame(&it.to_string_lossy())) {
        return usage.print();
    }
    usage.render().to_string().lines().for_each(|text| line(printable(text)));
    Ok(())
}

/// Tells the user why the run ends, and gives its status.
pub fn failure(failure: Failure) -> Status {
    match failure {
        Failure::Output(cause) if cause.kind() == ErrorKind::BrokenPipe => {
            return Status::PipeClosed;
        }
        // An export that is refused is no fault of the disk.
        Failure::Output(cause)
            if cause.kind() == ErrorKind::InvalidInput && cause.get_ref().is_some() =>
        {
            say("error", cause)
        }
        Failure::Output(cause) => say("error", format_args!("cannot write the output: {cause}")),
        Failure::Input(origin, cause) => error(&origin, &cause),
        Failure::Usage(message) => say("error", message),
        Failure::Program(name, said) => pass_on("error", name, &said),
    }
    Status::Bad
}

/// An error with its place, the offending line and the cure.
pub fn error(origin: &Origin, error: &ReadError) {
    let place = Origin { line: error.line().or(origin.line), ..origin.clone() };
    // Without a line to show, the cure follows the cause.
    let (help, rest) = match error.cure().map(tame) {
        Some(cure) if error.excerpt().is_none() => (None, format!("; {cure}")),
        cure => (cure, String::new()),
    };
    let title = format!("{}{}{rest}", printable(&place.to_string()), tame(error.cause()));
    let mut report = Group::with_title(Level::ERROR.primary_title(title));
    if let (Some(number), Some((text, span))) =
        (error.line(), error.excerpt().filter(|it| !it.0.is_empty()))
    {
        let before = &text[..span.start];
        let before = match before.char_indices().nth_back(LONGEST) {
            Some((start, _)) => &before[start..],
            None => before,
        };
        let (before, fault, after) =
            (printable(before), tame(&text[span.clone()]), tame(&text[span.end..]));
        let marker = AnnotationKind::Primary.span(before.len()..before.len() + fault.len());
        report = report.element(
            Snippet::source(format!("{before}{fault}{after}"))
                .line_start(number)
                .annotation(marker),
        );
    }
    if let Some(cure) = help {
        report = report.element(Level::HELP.message(cure));
    }
    let text = Renderer::styled().render(&[report]);
    let _ = progress::aside(|| writeln!(anstream::stderr(), "{text}"));
}

/// Text that is safe and short enough to show.
fn tame(text: &str) -> String {
    let (head, tail) =
        (text.char_indices().nth(LONGEST / 2), text.char_indices().nth_back(LONGEST / 2));
    match (head, tail) {
        (Some((head, _)), Some((tail, _))) if head < tail => {
            format!("{}...{}", printable(&text[..head]), printable(&text[tail..]))
        }
        _ => printable(text).into_owned(),
    }
}

fn line(text: impl Display) {
    let _ = progress::aside(|| std::io::stderr().write_all(format!("{text}\n").as_bytes()));
}
