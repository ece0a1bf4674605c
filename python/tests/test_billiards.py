import pickle

import numpy as np
import pytest

import teem
from teem import billiards

LAYOUT = [[0.6, 0.6], [0.2, 0.2]]


def test_a_straight_shot_pots_and_tells_its_contacts():
    strikes = [[1, 225, 0, -0.3, 0], [0.3, 90, 0, 0, 0]]
    result = pickle.loads(pickle.dumps(billiards.simulate(LAYOUT, strikes, "pooltool", 1, contacts=True)))
    assert result.positions.shape == (2, 2, 2) and result.complete.all()
    assert result.pocketed[:, 1].tolist() == [True, False] and billiards.POCKETS[result.pockets[0, 1]] == "lb"
    np.testing.assert_allclose([result.positions[1, 0, 0], *result.positions[1, 1]], [0.6, 0.2, 0.2])
    first, second = result.contacts[:2]
    assert (first["ball"], first["other"], second["ball"], second["other"]) == (0, 1, 1, billiards.POCKET)
    assert first["x"] == pytest.approx(0.2 + 0.05715 / np.sqrt(2), abs=1e-4)


def test_a_refusal_names_the_shot_in_the_whole_batch():
    positions = np.tile(LAYOUT, (9000, 1, 1))
    positions[8999, 1] = [5, 5]
    for simulate in [billiards.simulate, teem.sweep_shots]:
        with pytest.raises(teem.InputError, match="shot 8999"):
            simulate(positions, np.tile([0.1, 90, 0, 0, 0], (9000, 1)))
    with pytest.raises(teem.InputError, match="shape"):
        billiards.simulate(positions, [1, 0, 0, 0, 0])
    with pytest.raises(teem.InputError, match="wpa-9ft"):
        billiards.simulate(LAYOUT, [1, 0, 0, 0, 0], preset="wpa9ft")


def test_no_shots_give_no_rows():
    assert billiards.simulate(np.zeros((0, 3, 2)), np.zeros((0, 5))).positions.shape == (0, 3, 2)


def test_balls_that_are_down_stay_down():
    random = np.random.default_rng(1)
    layouts = np.tile([[0.3 + 0.2 * (ball % 4), 0.4 + 0.5 * (ball // 4)] for ball in range(16)], (300, 1, 1))
    down = np.zeros((300, 16), bool)
    for _ in range(8):
        strikes = np.column_stack([np.full(300, 7), random.uniform(0, 360, 300), np.zeros((300, 3))])
        result = teem.billiards.simulate(layouts, strikes)
        assert result.pocketed[down].all() and (result.positions[down] == layouts[down]).all()
        removed = teem.billiards.simulate(np.where(down[..., None], np.nan, layouts), strikes)
        assert np.isnan(removed.positions[down]).all() and not removed.pocketed[down].any()
        assert (removed.positions[~down] == result.positions[~down]).all()
        layouts, down = result.positions, result.pocketed
    assert down.sum() > 600 and down[:, 0].any()
