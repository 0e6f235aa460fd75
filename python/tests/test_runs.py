"""Limits, signals, threads, progress and checkpoints."""

import _thread
import threading
import time
from itertools import islice

import pytest

import quadrille as q

ENDLESS = q.Queens(40)


@pytest.mark.parametrize("question", ["count", "count_by_cost", "marginals", "sample"])
def test_a_stopped_question_raises(question):
    with pytest.raises(q.Stopped, match="time limit") as stop:
        getattr(ENDLESS, question)(time_limit=0.05)
    assert stop.value.at_least >= 0


@pytest.mark.parametrize("question", ["solve", "verdict", "best", "candidates", "explain", "estimate"])
def test_so_does_one_that_gets_no_time(question):
    with pytest.raises(q.Stopped):
        getattr(ENDLESS, question)(time_limit=0)


def test_a_stopped_best_has_its_best_so_far_and_a_bound():
    model = q.Model()
    x = model.ints(25, 1, 25)
    model.all_different(x)
    model.maximize(sum(one * other for one, other in zip(x, x[3:], strict=False)))
    with pytest.raises(q.Stopped) as stop:
        model.best(time_limit=1)
    assert 0 < stop.value.best.cost <= stop.value.bound


def test_a_listing_is_lazy_and_never_seems_to_end_when_it_is_stopped():
    assert len(list(islice(ENDLESS.solutions(), 3))) == 3
    listing = ENDLESS.solutions(time_limit=0.1)
    for _ in range(2):
        with pytest.raises(q.Stopped):
            list(listing)


def test_ctrl_c_ends_a_search_and_its_threads():
    # The timer's thread needs the interpreter's lock.
    threading.Timer(0.1, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        ENDLESS.count()
    time.sleep(0.2)
    before = time.process_time()
    time.sleep(0.2)
    assert time.process_time() - before < 0.1


def test_a_checkpoint_keeps_the_work_of_an_interrupted_count(tmp_path):
    def interrupt(progress):
        if progress.solutions:
            reports.append(progress)
            raise KeyboardInterrupt

    reports, file, queens = [], tmp_path / "queens.checkpoint", q.Queens(17)
    with pytest.raises(KeyboardInterrupt):
        queens.count(checkpoint=file, progress=interrupt, threads=1)
    with pytest.raises(q.Stopped) as stop:
        queens.count(checkpoint=file, time_limit=0)
    assert stop.value.at_least >= reports[0].solutions > 0
    assert queens.count(checkpoint=file) == 95_815_104


def test_progress_can_be_printed(capsys):
    def printed(seconds):
        with pytest.raises(q.Stopped):
            ENDLESS.count(progress=True, time_limit=seconds)
        return capsys.readouterr().err

    # A busy machine may take longer to reach the first report.
    assert "nodes/s" in (printed(0.6) or printed(5))
