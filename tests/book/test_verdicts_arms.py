"""In the chapters on arms, a run too small to tell is inconclusive and never a crash."""

import nbformat
import pytest

from hitmiss._cli import main


def verdicts(out, name, **parameters):
    flags = [word for key, value in parameters.items() for word in ("-p", key, str(value))]
    assert main(["reproduce", name, "--quick", *flags, "--out", str(out)]) == 0
    cells = nbformat.read(out / "notebooks" / f"{name}.ipynb", 4).cells
    notes = [output.get("metadata", {}) for cell in cells for output in cell.get("outputs", ())]
    return [note["hitmiss_claim"]["verdict"] for note in notes if "hitmiss_claim" in note]


@pytest.mark.parametrize(("seeds", "expected"), [(2, "inconclusive"), (30, "not reproduced")])
def test_noise_cannot_rescue_a_false_claim(tmp_path, seeds, expected):
    assert verdicts(tmp_path, "regret", seeds=seeds) == [expected]


@pytest.mark.parametrize(
    ("name", "parameters"),
    [
        # Runs so short that no policy could break the bounds, however many there are.
        ("ucb", {"seeds": 20, "rounds": 20, "long_rounds": 20, "ucb_alphas": 4, "gaps": 0.1}),
        ("adversaries", {"seeds": 20, "rounds": 10, "adaptive_rounds": 10}),
        # No line can be fitted through one point.
        ("identification", {"seeds": 5, "arm_counts": 4, "tolerances": 0.2, "deltas": 0.1}),
    ],
)
def test_a_run_that_could_not_refute_a_claim_does_not_confirm_it(tmp_path, name, parameters):
    assert verdicts(tmp_path, name, **parameters) == ["inconclusive"] * 2
