import numpy as np
import pandas as pd
import pytest

from riskbench import InputError, fit_model, predict
from tests.fit.cohorts import METHODS, TIMED, clinic, regression


@METHODS
def test_no_events_is_an_error(method):
    with pytest.raises(InputError, match="no events"):
        fit_model(regression(method), clinic(50).assign(case=0, status=0))


@pytest.mark.parametrize(
    ("fit", "message"),
    [
        (regression(outcome=TIMED), "needs a binary outcome"),
        (regression("cox", outcome=regression()["outcome"]), "needs follow-up times"),
        (regression(spec={}), "name the disease"),
        (regression(cluster="smoker"), "need more than 2 clusters"),
        (regression(parent="gail"), "remove `parent`"),
        (regression("cox", {"baseline_at": [50]}), "where follow-up ends"),
        (regression("cox", {"entry": "marker"}), "up to each person's own `time`"),
        (regression("coxx"), "did you mean 'cox'"),
    ],
)
def test_settings_that_do_not_suit_the_data_are_refused(fit, message):
    with pytest.raises(InputError, match=message):
        fit_model(fit, clinic(100))


def test_the_written_spec_satisfies_the_score_equations():
    data = clinic()
    terms = {"marker": {"knots": [170, 200, 230]}, "stage": {}, "both": {"of": "smoker", "times": "marker"}}
    risk = predict(fit_model(regression(settings={"terms": terms}), data).model, data).iloc[:, 1]
    assert (data.case - risk).groupby(data.stage).sum().abs().max() < 1e-5


def test_days_and_years_give_one_fit():
    data = clinic().assign(entry=lambda frame: frame.time / 3)
    years = fit_model(regression("cox", {"entry": "entry"}), data)
    in_days = data.assign(time=data.time * 365.25, entry=data.entry * 365.25)
    days = fit_model(regression("cox", {"entry": "entry"}, time_unit="days"), in_days)
    np.testing.assert_allclose(days.tables["coefficients"].estimate, years.tables["coefficients"].estimate)


@pytest.mark.parametrize("settings", [{}, {"baseline_at": [1, 2, 5]}])
def test_a_baseline_next_to_0_or_1_keeps_its_digits(settings, tmp_path):
    order = np.arange(1, 61)
    people = pd.DataFrame({"time": order / 6, "event": 1, "x": np.random.default_rng(1).normal(-order, 1)})
    outcome = {"time": "time", "status": "event", "event": [1], "censored": [0]}
    fit = {"method": "cox", "outcome": outcome, "spec": {"outcome": "y"}}
    fitted = fit_model({**fit, "settings": {"terms": {"x": {}}, **settings}}, people)
    fitted.write(tmp_path / "cox.yaml")
    ratios = np.exp(fitted.tables["coefficients"].estimate.item() * people.x.to_numpy())
    steps = 1 / np.cumsum(ratios[::-1])[::-1]
    risks = predict(tmp_path / "cox.yaml", people, [1, 5])
    for years in (1, 5):
        expected = -np.expm1(-steps[: 6 * years].sum() * ratios)
        np.testing.assert_allclose(risks[f"risk_{years}"], expected, rtol=1e-6)


@METHODS
@pytest.mark.parametrize(
    ("term", "named"),
    [("job", "the level 'astronaut' of the term job"), ("flies", "the term flies sets apart")],
)
def test_a_coefficient_of_a_few_people_is_written_only_when_suppression_is_off(method, term, named):
    data = clinic(200)
    event = data.case == 1 if method == "logistic" else data.status == 1
    fit = regression(method, {"terms": {"marker": {}, term: {}}})

    def with_astronauts(count):
        few = data.index.isin([*data.index[event][:2], *data.index[~event][: count - 2]])
        return data.assign(job=np.where(few, "astronaut", "nurse"), flies=np.where(few, 7.5, 2.5))

    with pytest.raises(InputError, match=f"fewer than 5 people: .*{named}"):
        fit_model(fit, with_astronauts(4))
    with pytest.raises(InputError, match="fewer than 11 people"):
        fit_model(fit | {"suppress_below": 11}, with_astronauts(5))
    for keys, count in (({}, 5), ({"suppress_below": 0}, 4)):
        assert fit_model(fit | keys, with_astronauts(count)).tables["tests"].term.tolist() == ["marker", term]
