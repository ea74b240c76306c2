import json
import subprocess
import sys
from types import SimpleNamespace
from unittest import mock

import pytest

from plugins.module_utils._measurements.codec import to_json
from plugins.module_utils._options.checks import TrainingSettings
from tests.recorded import record_load

# In a process of its own, since torch._dynamo cannot be imported once Ansible has patched sys.intern.
SAVE_A_MODEL = """
import sys
from transformers import GPT2Config, GPT2LMHeadModel
config = GPT2Config(n_layer=1, n_embd=32, n_head=2, vocab_size=64, n_positions=16, bos_token_id=0, eos_token_id=0)
GPT2LMHeadModel(config).save_pretrained(sys.argv[1])
"""


@pytest.mark.slow
def test_a_hugging_face_model_trains_from_a_folder(server, tmp_path):
    subprocess.run([sys.executable, "-c", SAVE_A_MODEL, tmp_path / "model"], check=True)

    judgement, load = record_load(server(gpus=1), "training", device="cpu", training_model=str(tmp_path / "model"))

    assert judgement.status.value == "pass", load.logs
    assert load.results.replicas[0].tokens_a_step == 4 * 16  # the model's own limit, and not the rehearsal's 32
    assert load.results.replicas[0].shape is None


def test_a_model_that_cannot_be_loaded_fails_before_the_watch_for_a_stall_begins(workloads, monkeypatch):
    def unreachable(name):
        raise workloads.training.ModelLoadError(name)

    monkeypatch.setattr(workloads.training, "_pretrained", unreachable)
    monkeypatch.setattr(workloads.training.torch.optim, "AdamW", lambda _: None)
    peers = mock.Mock()

    with pytest.raises(workloads.training.ModelLoadError):
        next(workloads.training.train([workloads.device.Cpu(0)], TrainingSettings(model="gpt2"), peers))
    assert peers.mock_calls == []


@pytest.mark.slow
def test_a_long_training_runs_exactly_its_steps_and_stores_a_few_kb(server):
    judgement, load = record_load(server(gpus=1), "training", device="cpu", training_num_steps=400)

    (replica,) = load.results.replicas
    assert judgement.status.value == "pass"
    assert (replica.step_numbers[0], replica.step_numbers[-1]) == (1, 400)
    assert len(json.dumps(to_json(replica))) < 4000
    assert 0.5 < replica.losses[-1] < replica.losses[0] / 2  # the random tokens keep it from 0


def test_the_loss_falls_even_in_two_steps_of_one_sequence(server):
    judgement, _ = record_load(server(gpus=1), "training", device="cpu", training_num_steps=2, training_batch_size=1)

    assert judgement.status.value == "pass"


@pytest.mark.parametrize(("fewest", "duration_s", "steps"), [(2, 30, 17), (50, 30, 50), (5, 0, 5)])
def test_training_lasts_for_its_steps_and_its_time_after_the_first(workloads, monkeypatch, fewest, duration_s, steps):
    seconds = [100]

    def step(batch_number):
        seconds.append(2 if len(seconds) > 1 else 60)
        return 1.0

    clock = SimpleNamespace(monotonic=lambda: sum(seconds), perf_counter=lambda: sum(seconds))
    monkeypatch.setattr(workloads.training, "time", clock)
    monkeypatch.setattr(workloads.training, "highest_of_all", lambda _, value: value)

    assert len(workloads.training._run_steps(step, fewest, duration_s, None, mock.Mock())[0]) == steps
