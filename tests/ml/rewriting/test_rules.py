"""The meaning rules, on model-written pairs. They need the word models and no neural one."""

import pytest

from ml.datasets.pairs import read_written
from ml.evaluation.corruptions import corrupt
from ml.rewriting.meaning.rules import Rules

CHANGED = """
number | Take 0.25 mg every 12 hours. | Take 25 mg every 12 hours.
number | Take 5 mg with food. | Take 5 ml with food.
number | Reply within 10 working days. | Reply within 10 days.
number | Take 2 tablets twice daily. | Take 2 tablets twice.
number | Store it at -20 degrees. | Store it at 20 degrees.
number | Adults pay $20 and children pay $5. | Adults pay $5 and children pay $20.
number | The double dose lasts 2 days. | The double dose lasts 2 weeks.
name | Ms. Adeyemi supervises the Leeds facility. | Ms. Adeyemi runs the London site.
name | The hearing is on 3 March. | The hearing is on 3 April.
link | Apply at https://example.org/form today. | Apply at https://example.org/forms today.
quotation | The label says "for external use". | The label says "for outside use".
negation | Do not discontinue the tablets. | Do not take the tablets.
negation | The fee is not refundable. | The fee is refundable.
negation | Do not drive, and call your doctor. | Drive, and do not call your doctor.
modality | Tenants may appeal the decision. | Tenants must appeal the decision.
modality | You should rest for a week. | You must rest for a week.
condition | Stop unless your doctor objects. | Stop if your doctor objects.
condition | If you feel dizzy, sit down and call us. | If you feel dizzy, sit down. Call us.
condition | It does not only depend on age. | It does not depend on age.
condition | Even if it rains, we play. | Even because it rains, we play.
content | She is unable to walk. | She walks.
condition | Go unless it is late and roads are icy. | Go unless it is late. Roads are icy.
hedge | The disease is nearly always fatal. | The disease is always fatal.
quantifier | Most patients recover quickly. | Patients get well fast.
comparison | Use less than 4 grams. | Use more than 4 grams.
comparison | You must be at least 18. | You must be 18.
order | Wash your hands before eating. | Wash your hands after eating.
and/or | Bring a passport or a licence. | Bring a passport and a licence.
invented | It opens on weekdays. | It opens on weekdays near the old stone church hall.
content | Prices will increase next year. | Prices will decrease next year.
"""
KEPT = """
Do not discontinue the tablets unless instructed. | Do not stop the tablets unless told to.
Tenants may appeal within thirty (30) days. | Tenants can appeal within 30 days.
Take it twice daily prior to meals. | Take it two times a day before meals.
Approximately 40 per cent are ineligible. | About 40% are not eligible.
The flies are clothed in pale hairs. | The flies have pale hairs.
Employees are required to wear helmets. | Workers must wear helmets.
It dulls olfaction (smell) for a week. | It dulls smell for a week.
She stayed, owing to the pain. | She stayed, because of the pain.
She is unable to walk. | She cannot walk.
Her book came out on 10 July. | Her book came out on July 10th.
It is a Libyan club in South Tripoli. | It is a club in Southern Tripoli, Libya.
She left school before studying law. | She left school. After that she studied law.
The old plan was less complex. | The old plan was simpler.
The "union council" is elected. | The union council is elected.
It suits amateur players. | It suits non-professional players.
The move has not been completed. | The move is not done.
The bridge, which opened in 1932, spans the bay. | The bridge opened in 1932. It spans the bay.
"""


def rows(table):
    return [line.split(" | ") for line in table.strip().splitlines()]


@pytest.fixture(scope="module")
def rules(resources):
    return Rules(resources)


@pytest.mark.parametrize(("kind", "source", "draft"), rows(CHANGED))
def test_a_changed_fact_is_stopped_and_named(rules, kind, source, draft):
    assert rules.fault(source, draft).kind == kind


@pytest.mark.parametrize(("source", "draft"), rows(KEPT))
def test_other_words_for_the_same_facts_pass(rules, source, draft):
    assert rules.fault(source, draft) is None


def test_every_sentence_passes_against_itself(rules):
    sources = {pair.source for pair in read_written(held_out=True)}
    assert [source for source in sources if rules.fault(source, source)] == []


def test_the_checks_stop_seeded_corruptions(engine):
    sources = sorted({pair.source for pair in read_written(held_out=True)})
    corrupted = list(corrupt(sources, 20, seed=1))
    missed = [c for c in corrupted if not engine.rewriter.checks.fault(c.source, c.draft)]
    assert len(corrupted) >= 200
    assert len(missed) <= 0.02 * len(corrupted), missed
