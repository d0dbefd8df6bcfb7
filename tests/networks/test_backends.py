import gc
from dataclasses import astuple, replace

import numpy as np
import pytest
import torch
from devices import needs_cuda, on

from alphago import AlphaGoError
from alphago.core import Position, encode, has_kernels
from alphago.networks import devices
from alphago.networks.backends import open_evaluator
from alphago.networks.cache import Cached
from alphago.networks.ensemble import evaluate_positions
from alphago.networks.evaluator import Evaluation
from alphago.networks.network import as_tensor, build_network
from alphago.networks.residual import Residual
from alphago.networks.torch_backend import DeviceEvaluator
from alphago.networks.weights import Description, read_weights, write_tensors, write_weights

needs_kernels = pytest.mark.skipif(not has_kernels(), reason="the int16 kernel needs AVX2 or NEON")
RESIDUAL = Description("residual", 9, blocks=2, channels=32, has_policy=True, has_value=True)


def some_weights(description=RESIDUAL):
    torch.manual_seed(0)
    network = build_network(description)
    for parameter in network.parameters():
        parameter.data += 0.02 * torch.randn_like(parameter)
    return network.weights()


def some_positions(size, count=6):
    positions = [Position(size, 7.5) for _ in range(count)]
    for number, position in enumerate(positions):
        for ply in range(number * size**2 // count + number % 2):
            position.play(position.random_move(ply), position.to_play)
    return positions


def some_inputs(size):
    return encode(some_positions(size), np.arange(6, dtype=np.uint8))


def assert_close(answer, reference, tolerance):
    for got, wanted in zip(astuple(answer), astuple(reference), strict=True):
        np.testing.assert_allclose(got, wanted, atol=tolerance * max(np.abs(wanted).max(), 0.1))


@needs_kernels
@pytest.mark.parametrize("size", [2, 4, 5, 8, 9, 11, 13, 19])
def test_the_int16_kernel_agrees_with_fp32(size):
    tuned, plain = (open_evaluator(some_weights(), size, on("cpu", p)) for p in ("auto", "fp32"))
    assert "int16" in tuned.path
    assert_close(tuned(*some_inputs(size)), plain(*some_inputs(size)), 0.005)


@needs_kernels
@pytest.mark.parametrize("size", [2, 9, 13, 19])
def test_avx512_gives_the_very_answers_of_avx2(size, with_and_without_avx512):
    evaluator, inputs = open_evaluator(some_weights(), size, on("cpu")), some_inputs(size)
    wide, narrow = with_and_without_avx512(lambda: evaluator(*inputs))
    assert all(map(np.array_equal, astuple(wide), astuple(narrow)))


@needs_kernels
def test_an_answer_does_not_depend_on_the_rest_of_the_batch():
    evaluator, (planes, komi) = open_evaluator(some_weights(), 9, on("cpu")), some_inputs(9)
    assert np.array_equal(
        evaluator(planes, komi).logits[3], evaluator(planes[3:4], komi[3:4]).logits[0]
    )


def test_folding_changes_nothing():
    weights, (planes, komi) = some_weights(), some_inputs(9)
    unfolded = build_network(RESIDUAL, weights.tensors)(as_tensor(planes), torch.from_numpy(komi))
    folded = open_evaluator(weights, 9, on("cpu", "fp32"))(planes, komi)
    np.testing.assert_allclose(folded.logits, unfolded["policy"].detach(), atol=1e-4)


@pytest.mark.parametrize(
    ("device", "precision"), [("cpu", "bf16"), pytest.param("cuda", "auto", marks=needs_cuda)]
)
@pytest.mark.parametrize("description", [RESIDUAL, Description("paper", 9, 2, 16, has_value=True)])
def test_half_precision_is_close_to_fp32(description, device, precision):
    weights, inputs = some_weights(description), some_inputs(9)
    reference = open_evaluator(weights, 9, on("cpu", "fp32"))(*inputs)
    assert_close(open_evaluator(weights, 9, on(device, precision))(*inputs), reference, 0.08)


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda:0", marks=needs_cuda)])
def test_padded_batches_and_inherited_buffers_give_each_networks_own_answers(device):
    planes, komi = some_inputs(9)
    for scale in (1, 2):
        weights = some_weights()
        weights.tensors["points.weight"] *= scale
        plain = open_evaluator(weights, 9, on("cpu", "fp32"))
        padded = DeviceEvaluator(weights, 9, device, "fp32", batch=8)
        answers = [padded(planes[-rows:], komi[-rows:]) for rows in [6, 1, 3] * 9]
        for answer in answers:
            rows = len(answer.values)
            assert_close(answer, plain(planes[-rows:], komi[-rows:]), 0.005)
        del padded


def test_running_out_of_memory_names_the_key_to_lower(monkeypatch):
    def fail(*_):
        raise torch.OutOfMemoryError

    monkeypatch.setattr(Residual, "forward", fail)
    with pytest.raises(AlphaGoError, match="out of memory: lower gpu_batch"):
        DeviceEvaluator(some_weights(), 9, "cpu", "fp32", batch=7)(*some_inputs(9))


@pytest.mark.skipif(torch.cuda.is_available(), reason="there is a CUDA device")
def test_a_gpu_that_torch_cannot_use_is_passed_over_with_one_line(monkeypatch, capsys):
    monkeypatch.setattr(devices, "_has_cuda_driver", lambda: True)
    assert devices.resolve_device.__wrapped__("auto") == "cpu"
    (line,) = capsys.readouterr().err.splitlines()
    assert line.startswith("Using the CPU, because torch cannot use the GPU: ")


def test_a_process_of_torchrun_takes_the_gpu_of_its_rank(monkeypatch):
    monkeypatch.setattr(devices, "_has_cuda_driver", lambda: True)
    monkeypatch.setattr(devices, "_fault_of", lambda _: None)
    monkeypatch.setattr(devices, "resolve_device", devices.resolve_device.__wrapped__)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 4)
    assert [devices.gpus_for(name) for name in ("auto", "cuda:2", "cpu")] == [[0, 1, 2, 3], [2], []]
    monkeypatch.setenv("LOCAL_RANK", "3")
    assert (devices.resolve_device("auto"), devices.gpus_for("cuda")) == ("cuda:3", [3])


@pytest.mark.skipif(torch.cuda.is_available(), reason="there is a CUDA device")
def test_a_missing_gpu_is_named():
    with pytest.raises(AlphaGoError, match="torch cannot use it"):
        open_evaluator(some_weights(), 9, on("cuda"))


def test_the_paper_networks_have_the_papers_layers():
    tower = 11 * (192 * 192 * 9 + 192) + 192
    policy = build_network(Description("paper", 19, 11, 192, has_policy=True))
    value = build_network(Description("paper", 19, 11, 192, has_value=True))
    assert sum(p.numel() for p in policy.parameters()) == 48 * 25 * 192 + tower + 192 + 361
    assert (
        sum(p.numel() for p in value.parameters()) == 49 * 25 * 192 + tower + 193 + 362 * 256 + 257
    )
    with pytest.raises(AlphaGoError, match="only on the board that it was trained on, 19×19"):
        open_evaluator(policy.weights(), 9)


def test_the_mean_over_all_symmetries_is_symmetric():
    logits = evaluate_positions(open_evaluator(some_weights(), 9), [Position(9)], 8).logits
    board = logits[0, :-1].reshape(9, 9)
    np.testing.assert_allclose(board, np.rot90(board), atol=1e-5)
    assert board.std() > 0.01


def test_the_cache_tells_apart_every_plane_and_the_komi():
    inner, asked = open_evaluator(some_weights(), 9, on("cpu")), []

    def counting(planes, komi):
        asked.append(len(planes))
        return inner(planes, komi)

    counting.path, counting.batch, counting.is_on_gpu = "", 1, False
    cached, (planes, komi) = Cached(counting, 1), some_inputs(9)
    cached(planes, komi)
    planes[1, 4, 4] ^= np.uint64(1 << 44)
    komi[4] += 1
    assert_close(cached(planes, komi), inner(planes, komi), 1e-5)
    cached(planes, komi)
    assert asked == [6, 2]

    for points in range(300):
        cached(planes, komi + 10 + points)
    cached(planes, komi)
    assert asked[-1] == 6  # It has forgotten them, to stay within its megabyte.


def test_a_full_cache_gives_the_garbage_collector_nothing_to_walk():
    def inner(planes, komi):
        return Evaluation(np.zeros((6, 82)), komi, np.zeros((6, 81)), -komi)

    inner.path, inner.batch, inner.is_on_gpu = "", 1, False
    cached, (planes, komi) = Cached(inner, 64), some_inputs(9)
    gc.collect()
    before = len(gc.get_objects())
    for points in range(500):
        found = cached(planes, komi + points)
    assert np.array_equal(found.leads, -(komi + 499))
    assert len(gc.get_objects()) - before < 100


def test_weights_come_back_as_they_were_written(tmp_path):
    weights = some_weights()
    write_weights(tmp_path / "w", weights)
    read = read_weights(tmp_path / "w")
    assert read.description == RESIDUAL
    assert all(np.array_equal(read.tensors[name], x) for name, x in weights.tensors.items())


def test_bad_weights_files_are_refused_by_name(tmp_path):
    path, weights = tmp_path / "w.safetensors", some_weights()
    write_tensors(path, {}, {"version": 99})
    with pytest.raises(AlphaGoError, match=r"w\.safetensors has format version 99"):
        read_weights(path)
    write_weights(path, weights)
    path.write_bytes(path.read_bytes()[:-100])
    with pytest.raises(AlphaGoError, match=r"w\.safetensors is damaged"):
        read_weights(path)
    with pytest.raises(AlphaGoError, match="do not fit"):
        build_network(replace(RESIDUAL, channels=16), weights.tensors)
