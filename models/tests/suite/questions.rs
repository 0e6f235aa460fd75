//! The layer of questions, and the stream of solutions, as another front end would use them.

use std::ops::ControlFlow;

use quadrille_models::ask::{
    Answer, AnswerSink, CheckUnique, Conclusion, CountSolutions, Form, Profile, Question, Report,
};
use quadrille_models::engine::{Settings, Stop};
use quadrille_models::queens::Queens;
use quadrille_models::survo::Survo;
use quadrille_models::{Error, Model, Runner};
use serde_json::{Value, json};

use crate::ask::solutions;

fn asked<M: Model>(
    puzzle: &M,
    question: &dyn Question<M>,
    settings: Settings,
) -> Vec<(Value, Conclusion)> {
    let mut parts = Vec::new();
    let mut keep = |answer: Answer| {
        parts.push((serde_json::to_value(&answer).unwrap(), answer.conclusion()));
        ControlFlow::Continue(())
    };
    Runner::new(settings)
        .ask(puzzle, question, &mut AnswerSink::new(Form::Data, &mut keep))
        .unwrap();
    parts
}

#[test]
fn a_stopped_search_is_an_answer_that_says_so() {
    let (puzzle, settings) = (Queens::new(12).unwrap(), Settings::new().node_limit(3));
    let questions: [&dyn Question<_>; 3] =
        [&CountSolutions::default(), &CheckUnique::default(), &IsEven];
    for question in questions {
        let [(object, conclusion)] = &asked(&puzzle, question, settings.clone())[..] else {
            panic!()
        };
        assert_eq!((&object["stopped"], conclusion), (&json!("node-limit"), &Conclusion::Unknown));
    }
}

struct IsEven;

#[derive(Debug)]
struct Parity(bool);

impl<M: Model> Question<M> for IsEven {
    fn answer(
        &self,
        runner: &mut Runner<M>,
        puzzle: &M,
        sink: &mut AnswerSink<'_>,
    ) -> Result<(), Error> {
        let count = runner.count(puzzle)?;
        count.stop().map_or(Ok(()), Err)?;
        sink.report(Parity(!count.found().bit(0)));
        Ok(())
    }

    fn profile(&self) -> Profile {
        Profile::PLAIN
    }
}

impl Report for Parity {
    fn line(&self) -> String {
        self.0.to_string()
    }

    fn data(&self) -> Value {
        json!({"even": self.0})
    }
}

#[test]
fn a_question_can_be_written_outside_the_crate() {
    for (size, is_even) in [(1, false), (8, true)] {
        let parts = asked(&Queens::new(size).unwrap(), &IsEven, Settings::new());
        assert_eq!(parts, [(json!({"even": is_even}), Conclusion::Answered)]);
    }
}

fn streams_what_is_listed<M: Model<Solution: Ord + 'static> + 'static>(puzzle: M) {
    let mut listed = solutions(&puzzle);
    let stream = Runner::default().into_solutions(puzzle).unwrap();
    let mut streamed: Vec<_> =
        std::thread::spawn(|| stream.map(Result::unwrap).collect()).join().unwrap();
    listed.sort();
    streamed.sort();
    assert!(listed.len() > 1 && listed == streamed);
}

#[test]
fn a_stream_outlives_its_runner_whichever_search_answers() {
    streams_what_is_listed(Queens::new(8).unwrap());
    streams_what_is_listed(Survo::open(vec![15; 3], vec![15; 3]).unwrap());
}

#[test]
fn a_stream_that_is_stopped_ends_with_the_reason() {
    let runner = Runner::new(Settings::new().node_limit(500));
    let last = runner.into_solutions(Queens::new(12).unwrap()).unwrap().last();
    assert!(matches!(last, Some(Err(Error::Stopped(Stop::NodeLimit)))));
}
