from riskbench.verify.check import check_spec
from tests.specs import write_spec


def test_the_printed_digits_set_the_tolerance(tmp_path):
    path = write_spec(tmp_path, "c: 2,", "c: 2.01,")
    path.write_text(path.read_text().replace("0.190", "0.19"))
    assert check_spec(path, coverage=False).failures == ()


def test_an_example_can_be_a_ratio_of_two_people(tmp_path):
    ratio = "versus: {age: 40, density: a}, expect: 6.00"
    assert check_spec(write_spec(tmp_path, "horizon: 5, expect: 0.190", ratio), coverage=False).failures == ()


def test_a_model_without_inputs_has_examples_too(tmp_path):
    (tmp_path / "flat.yaml").write_text(
        "{name: flat, title: t, engine: logistic, citation: c, outcome: o, kind: probability,"
        " numbers: {effects: {source: s, status: assumed, scale: ratio, intercept: 0.25}},"
        " examples: {source: s, origin: outside, expect: 0.200}}"
    )
    assert check_spec(tmp_path / "flat.yaml").coverage == {("effects", "intercept"): "outside"}
