"""Each rule against numbers worked out independently."""

import math
import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import integrate, optimize, stats

import hitmiss as hm
from hitmiss.arms.kl_ucb import largest_mean_within
from hitmiss.theory.arms import kl


def told(policy, *records):
    for arm, reward, times in records:
        for _ in range(times):
            policy.update(arm, reward)
    return policy


def test_ucb_index():
    records = (0, 0.5, 10), (1, 0.0, 89)  # round 100 comes next
    assert told(hm.UCB(2), *records).indices()[0] == pytest.approx(1.331129, abs=1e-6)
    assert told(hm.UCB(2, scale=0.5), *records).indices()[0] == pytest.approx(0.915565, abs=1e-6)


@pytest.mark.parametrize("make", [hm.Greedy, hm.UCB, hm.KLUCB])
def test_index_policies_begin_with_each_arm_once(make):
    run = hm.simulate_arms(make(7, seed=0), hm.BernoulliArms([1.0] * 7), 7, seed=0)
    assert sorted(run.arms) == list(range(7))


def test_a_wider_range_admits_other_rewards():
    policy = hm.UCB(2, reward_range=(-math.inf, math.inf))
    assert told(policy, (0, -7.0, 1), (0, True, 1)).means[0] == -3.0
    with pytest.raises(ValueError, match="finite"):
        policy.update(0, math.inf)


def test_kl_ucb_index():
    index = told(hm.KLUCB(2), (0, 0.5, 10), (1, 0.0, 89)).indices()
    # At a mean of 1/2 the equation is quadratic, and at 0 it is linear in 1 - q.
    assert_allclose(index, [(1 + math.sqrt(1 - 100**-0.2)) / 2, 1 - 100 ** (-1 / 89)])


@settings(derandomize=True, deadline=None)
@given(st.floats(0, 1), st.floats(1e-9, 30))
def test_newton_agrees_with_bisection(p, level):
    expected = 1.0
    if p < 1 - 1e-15 and kl(p, 1 - 1e-15) > level:
        expected = optimize.brentq(lambda q: kl(p, q) - level, p, 1 - 1e-15, xtol=1e-14)
    assert largest_mean_within(p, level) == pytest.approx(expected, abs=1e-9)


def test_epsilon_greedy_explores_at_its_rate():
    policy = told(hm.EpsilonGreedy(2, epsilon=0.8, decay=0.5, seed=0), (0, 1, 2), (1, 0, 1))
    assert np.mean([policy.pull() for _ in range(10_000)]) == pytest.approx(0.2, abs=0.016)


def test_thompson_pulls_an_arm_as_often_as_it_is_likely_to_be_best():
    policy = told(hm.ThompsonSampling(2, seed=0), (0, 1, 6), (0, 0, 3), (1, 1, 1))
    chance = integrate.quad(lambda x: stats.beta.pdf(x, 2, 1) * stats.beta.cdf(x, 7, 4), 0, 1)[0]
    assert np.mean([policy.pull() for _ in range(40_000)]) == pytest.approx(chance, abs=0.01)


def test_thompson_takes_fractions_at_their_mean():
    policy = told(hm.ThompsonSampling(2, seed=0), (0, 0.1, 500), (1, 0.4, 500))
    assert all(policy.pull() == 1 for _ in range(100))


def test_hedge_charges_every_arm():
    policy = hm.Hedge(3, eta=math.log(4))
    policy.update([1.0, 0.5, 0.0])
    assert_allclose(policy.probabilities(), np.array([4, 2, 1]) / 7)


@pytest.mark.parametrize(
    ("policy", "update", "exponent"),
    [
        (hm.Hedge(2, horizon=50), ([0, 1],), math.sqrt(8 * math.log(2) / 50)),
        (hm.Hedge(2), ([0, 1],), math.sqrt(8 * math.log(2) / 2)),
        (hm.Exp3(2, horizon=50), (0, 0.0), 2 * math.sqrt(2 * math.log(2) / 100)),
        (hm.Exp3(2), (0, 0.0), 2 * math.sqrt(math.log(2) / 4)),
    ],
)
def test_step_sizes(policy, update, exponent):
    policy.update(*update)
    assert np.diff(np.log(policy.probabilities()))[0] == pytest.approx(exponent)


def test_exp3p_by_hand():
    policy = hm.Exp3P(2, horizon=10, eta=math.log(3) / 2, gamma=0.2, beta=0.21)
    policy.update(0, 1.0)  # the gains become (2.42, 0.42)
    assert_allclose(policy.probabilities(), [0.7, 0.3])
    policy.update(1, 0.48)  # they grow by (0.3, 0.7 + 1.6), and so draw level
    assert_allclose(policy.probabilities(), [0.5, 0.5])
    tuned = hm.Exp3P(10, horizon=10_000)
    assert_allclose([tuned.eta, tuned.gamma, tuned.beta], [0.0045586, 0.050385, 0.007279], 1e-4)
    assert hm.Exp3P(10, horizon=5).gamma == 1.0


def test_exp3_estimates_are_unbiased():
    start, rewards = told(hm.Exp3(3, eta=0.3), (0, 0.0, 1), (1, 0.5, 1)), np.array([0.2, 0.9, 0.4])
    before, expected = start.probabilities(), np.zeros(3)
    for arm, chance in enumerate(before):
        policy = pickle.loads(pickle.dumps(start))
        policy.update(arm, rewards[arm])
        charged = -np.log(policy.probabilities() / before) / 0.3
        expected += chance * (charged - charged.min())
    assert_allclose(expected, 1 - rewards)


@pytest.mark.parametrize("make", [hm.Exp3, hm.Exp3P])
@pytest.mark.parametrize(
    "form", [lambda arm: arm, lambda arm: pickle.loads(pickle.dumps(arm)), int]
)
def test_late_feedback_uses_the_chance_at_the_pull(make, form):
    late, explicit, stale = (make(2, horizon=20, seed=0) for _ in range(3))
    arm = late.pull()
    for policy in (late, explicit, stale):
        policy.update(1 - arm, 0.25)
    if form is not int:  # only the object that pull returned can tell two pulls of one arm apart
        assert arm in [late.pull() for _ in range(50)]
    late.update(form(arm), 0.5)
    explicit.update(int(arm), 0.5, probability=0.5)
    stale.update(int(arm), 0.5)
    assert_allclose(late.probabilities(), explicit.probabilities())
    assert not np.allclose(late.probabilities(), stale.probabilities())


@pytest.mark.parametrize("probability", [0, 1.5, math.nan])
def test_a_bad_probability_changes_nothing(probability):
    policy = hm.Exp3(2, seed=0)
    arm, before = policy.pull(), pickle.dumps(policy)
    with pytest.raises(ValueError, match="probability"):
        policy.update(arm, 0.5, probability)
    assert pickle.dumps(policy) == before


def test_eta_and_horizon_exclude_each_other():
    with pytest.raises(ValueError, match="not both"):
        hm.Exp3(2, eta=0.1, horizon=100)


@pytest.mark.parametrize(
    "policy",
    [hm.Hedge(2, eta=1, seed=0), hm.Exp3(2, eta=1, seed=0), hm.Exp3P(2, horizon=99, seed=0)],
)
def test_weights_stay_finite_for_ten_million_rounds(policy):
    run = hm.simulate_arms(policy, hm.BernoulliArms([0, 1]), 10**7, seed=0, checkpoints=1)
    assert policy.probabilities().sum() == pytest.approx(1)
    assert run.pulls[1] > 0.7 * 10**7


@pytest.mark.parametrize("eta", [1e-9, 1e9])
@pytest.mark.parametrize("n_arms", [2, 26])
def test_probabilities_at_the_extremes(eta, n_arms):
    for policy in (
        hm.Exp3(n_arms, eta=eta, seed=0),
        hm.Exp3P(n_arms, horizon=999, eta=eta, seed=0),
    ):
        for arm in [0, 0, 1, 0, 1, 1]:
            policy.update(arm, 0.5)
            P = policy.probabilities()
            assert P.min() >= 0 and P.sum() == pytest.approx(1) and P[policy.pull()] > 0
