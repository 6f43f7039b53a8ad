import numpy as np
import pytest
import torch

from ml.datasets.pairs import Pair, parse_graded
from ml.errors import InvalidInput
from ml.evaluation.sari import corpus_sari
from ml.paths import BUNDLED, default_cache_dir
from ml.rewriting.controls import EVERY_CONTROL, Controls
from ml.rewriting.policy import Policy, Prompt
from ml.rewriting.reinforce import Reinforce
from ml.rewriting.rewards import grade_reward, meaning_reward
from ml.training.adapters import fit, load_adapter, trained
from ml.training.int8 import use_int8
from ml.training.job import Job


def test_the_grade_reward_is_the_papers():
    rewards = grade_reward(np.array([[4.0, 5.0, 6.0]]), np.full((1, 3), 4.0))
    assert rewards.tolist() == [[0.5, 0.25, -0.5]]


def test_meaning_pays_nothing_for_a_lost_fact_and_half_for_a_copy():
    rewards = meaning_reward(np.full(3, 0.9), np.array([1, 0, 1]), np.array([2.0, 2.0, 0.0]))
    assert rewards.tolist() == pytest.approx([0.63, 0, 0.315])


def test_each_grade_token_has_its_own_number():
    assert [controls.number for controls in EVERY_CONTROL] == list(range(len(EVERY_CONTROL)))
    assert Controls(40, 40, 40).number == len(EVERY_CONTROL) - 1


def test_an_update_makes_the_better_sample_more_likely(monkeypatch):
    policy = Policy(default_cache_dir())
    load_adapter(policy, BUNDLED / "simplifier.safetensors")
    prompt = Prompt("They purchased a vehicle.", Controls.towards(6, 3))
    texts = ["They bought a car.", "They purchased a vehicle."]
    samples = policy.pieces(texts)
    monkeypatch.setattr(policy, "generate", lambda *_, **__: samples)

    def margin():
        better, worse = policy.log_probs([prompt] * 2, samples).sum(1).tolist()
        return better - worse

    def grades(drafts):
        return [3 + 3 * texts.index(draft) for draft in drafts]

    def passes(pairs):
        return [True] * len(pairs)

    before = margin()
    (loss,) = Reinforce(policy, policy, grades, passes, passes, print, 2, 1).losses([prompt])
    loss.backward()
    torch.optim.Adam(trained(policy).values(), 1e-4).step()
    assert margin() > before


def test_a_run_that_is_cut_off_ends_where_a_whole_one_does(tmp_path):
    def run(folder, stop=None):
        torch.manual_seed(0)
        model, taken = torch.nn.Linear(3, 1), []

        def losses(step):
            if step == stop:
                raise KeyboardInterrupt
            taken.append(step)
            yield model(torch.randn(4, 3)).square().mean()

        fit(Job(tmp_path, tmp_path, tmp_path / folder), "toy", model, range(10), losses, 0.1)
        return model.weight.tolist(), taken

    with pytest.raises(KeyboardInterrupt):
        run("cut", stop=6)
    assert run("cut") == (run("whole")[0], [6, 7, 8, 9])


def test_int8_layers_give_nearly_the_same_outputs_and_gradients():
    torch.manual_seed(0)
    layer = torch.nn.Linear(400, 300).requires_grad_(False)
    inputs = torch.randn(2, 5, 400, requires_grad=True)

    def measured():
        outputs = layer(inputs)
        return outputs, *torch.autograd.grad(outputs.square().sum(), inputs)

    exact = measured()
    use_int8(layer)
    for rounded, wanted in zip(measured(), exact, strict=True):
        assert 0 < (rounded - wanted).norm() / wanted.norm() < 0.05


def test_sari_counts_additions_keeps_and_deletions():
    source, reference = "we will now commence the big annual race", "we will now start the big race"
    assert corpus_sari([source], [reference], [[reference]]).add == 100
    copied = corpus_sari([source], [source], [[reference]])
    assert (copied.add, copied.delete) == (0, 0)
    assert copied.keep == pytest.approx(25 * (12 / 14 + 6 / 10 + 2 / 7 + 0))


def test_a_users_pairs_are_read_as_spreadsheets_save_them():
    text = 'source\ttarget\tfrom\tto\r\n\r\n"A ""b"" c."\tD.\t8,5\t4\r\n"E" f.\tG.\t9\t3\r\n'
    assert parse_graded(text) == [Pair('A "b" c.', "D.", (8.5, 4)), Pair('"E" f.', "G.", (9, 3))]


@pytest.mark.parametrize("line", ["A.\tB.\t8", "A.\tB.\t8\tlow", "A.\tB.\t8\tnan", "A.\t \t8\t4"])
def test_a_bad_pair_is_named_by_its_line(line):
    with pytest.raises(InvalidInput, match="Line 2"):
        parse_graded(f"A.\tB.\t8\t4\n{line}\n")
