import threading
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing, contextmanager
from types import SimpleNamespace

import pytest

from app import scheduler as scheduling
from app.errors import Unavailable
from app.scheduler import ModelScheduler, Priority
from ml.errors import InvalidInput
from ml.neural.roberta import Roberta
from ml.ranking.adaptation import Adaptation
from ml.ranking.suggester import Question
from ml.text.slot import Slot
from tests.support import eventually


@contextmanager
def busy(capacity=8, held=(Priority.BATCH, Priority.CLICK, Priority.CLICK)):
    """A scheduler that is inside these calls until the block ends, and a way to queue more."""
    started, releases, urgent = threading.Semaphore(0), [threading.Event() for _ in held], []
    with closing(ModelScheduler(object, capacity)) as scheduler, ThreadPoolExecutor(12) as pool:

        def queue(method, priority, *arguments):
            waiting = scheduler.waiting
            future = pool.submit(method, priority, *arguments)
            eventually(lambda: scheduler.waiting > waiting)
            urgent.extend([future] * priority.is_urgent)
            return future

        for priority, release in zip(held, releases, strict=True):
            pool.submit(
                scheduler.call, priority, lambda _, r=release: (started.release(), r.wait())
            )
            started.acquire()
        try:
            yield scheduler, queue
        finally:
            releases[-1].set()  # one thread alone, so that the order of the answers is known
            wait(urgent)
            for release in releases:
                release.set()


def test_clicks_go_first_and_prefetches_are_dropped_under_load():
    order = []
    with busy(capacity=3) as (scheduler, queue):
        for priority in (Priority.PREFETCH, Priority.ANALYZE, Priority.CLICK):
            if priority is Priority.CLICK:
                with pytest.raises(Unavailable):
                    scheduler.call(Priority.PREFETCH, order.append)
            queue(scheduler.call, priority, lambda _, name=priority.name: order.append(name))
        with pytest.raises(Unavailable):
            scheduler.call(Priority.CLICK, order.append)
    assert order == ["CLICK", "ANALYZE", "PREFETCH"]


def test_a_click_waits_for_neither_a_report_nor_one_other_click():
    with busy(held=(Priority.BATCH, Priority.CLICK)) as (scheduler, _):
        assert scheduler.call(Priority.CLICK, lambda _: "answered") == "answered"


def test_like_calls_that_wait_together_run_as_one_batch():
    batches = []

    def double(_, numbers):
        batches.append(numbers)
        return [2 * number for number in numbers]

    with busy(capacity=16) as (scheduler, queue):
        asked = [(Priority.BATCH, n) for n in ([5], [6, 7], [8], [9])]
        asked += [(Priority.CLICK, [n]) for n in (1, 2, 3, 4)]
        calls = [queue(scheduler.call_batched, urgency, double, n) for urgency, n in asked]
    assert [call.result() for call in calls] == [[10], [12, 14], [16], [18], [2], [4], [6], [8]]
    # Clicks leave half of those that wait to the other thread.
    assert [batch for batch in batches if batch[0] < 5] == [[1, 2], [3], [4]]
    assert [batch for batch in batches if batch[0] >= 5] == [[5, 6, 7, 8], [9]]


def test_one_bad_question_fails_only_its_own_caller():
    def check(_, words):
        if "bad" in words:
            raise InvalidInput("bad")
        return words

    with busy() as (scheduler, queue):
        good, bad = (
            queue(scheduler.call_batched, Priority.BATCH, check, [w]) for w in ("ok", "bad")
        )
    assert good.result() == ["ok"]
    assert isinstance(bad.exception(), InvalidInput)


def test_rewrites_neither_hold_up_a_click_nor_fill_the_queue():
    with busy(held=[Priority.REWRITE]) as (scheduler, queue):
        for _ in range(2):
            queue(scheduler.call, Priority.REWRITE, id)
        with pytest.raises(Unavailable) as refusal:
            scheduler.call(Priority.REWRITE, id)
        assert refusal.value.retry_after
        for priority in (Priority.CLICK, Priority.PREFETCH):
            assert scheduler.call(priority, lambda _: "answered") == "answered"


def test_prefetches_cannot_starve_a_report(monkeypatch):
    monkeypatch.setattr(scheduling, "_OVERDUE_SECONDS", 0)
    with busy() as (scheduler, queue):
        scheduler.admit(Priority.PREFETCH)
        queue(scheduler.call, Priority.BATCH, id)
        with pytest.raises(Unavailable):
            scheduler.admit(Priority.PREFETCH)


def test_prefetches_pause_while_clicks_keep_the_model_busy(monkeypatch):
    clock = SimpleNamespace(now=0.0, monotonic=lambda: clock.now)
    monkeypatch.setattr(scheduling, "time", clock)

    def take_ten_seconds(_):
        clock.now += 10

    with closing(ModelScheduler(object, 8)) as scheduler:
        for priority in (Priority.PREFETCH, Priority.PREFETCH, Priority.CLICK):
            scheduler.call(priority, take_ten_seconds)
    with pytest.raises(Unavailable):
        scheduler.admit(Priority.PREFETCH)
    clock.now += 10
    scheduler.admit(Priority.PREFETCH)


def test_a_batch_takes_one_pass_and_a_repeat_takes_none(engine, monkeypatch):
    passes = []
    for name in ("encode_groups", "word_log_probs"):
        real = getattr(Roberta, name)
        monkeypatch.setattr(
            Roberta, name, lambda self, *given, real=real: passes.append(1) or real(self, *given)
        )
    asked = [
        ("Kindly utilize the far ramp.", "utilize"),
        ("Hello. Kindly utilize the far ramp.", "utilize"),
        ("The year 1999 ended.", "1999"),
        ("When the long winter is over, the builders will commence work on the roof.", "commence"),
    ]
    slots = [Slot.find(text, text.index(w), text.index(w) + len(w)) for text, w in asked]
    for _ in range(2):
        answers = engine.suggester.suggest_all([Question(s, 6, Adaptation()) for s in slots])
        assert len(passes) == 2
    edits = [[c.edit for c in answer.candidates[:1]] for answer in answers]
    assert [[(edit.start, edit.text) for edit in each] for each in edits[:3]] == [
        [(7, "use")],
        [(14, "use")],
        [],
    ]
    assert edits[3][0].text in ("start", "begin")


def test_a_span_reads_the_same_whether_or_not_the_model_is_busy(masked_lm):
    text = "When the long winter is over, the builders will commence work on the roof."
    slot = Slot.find(text, text.index("commence"), text.index(" work"))
    alone = masked_lm.states(slot)
    with masked_lm.roberta._in_use:
        assert (masked_lm.states(slot) == alone).all()
