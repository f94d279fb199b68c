import pytest

from riskbench.config.printed import Estimate, Printed


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("1.89 (1.73 to 2.06)", (1.89, 1.73, 2.06)),
        ("−0.11 (−0.21, −0.01)", (-0.11, -0.21, -0.01)),
        ("1.2 (1.1–1.3)", (1.2, 1.1, 1.3)),
        ("2", (2, None, None)),
    ],
)
def test_estimates_read_as_papers_print_them(text, parts):
    estimate = Estimate.from_text(text)
    assert (estimate.value, estimate.lower, estimate.upper) == parts


@pytest.mark.parametrize(("text", "rounding"), [("1.20", 0.005), ("12", 0.5), ("1.5e-3", 0.00005)])
def test_printed_digits_give_the_rounding(text, rounding):
    assert Printed.from_text(text).rounding == pytest.approx(rounding)


@pytest.mark.parametrize("text", ["nan", "inf", "1e999", "1_000", "0x10", ""])
def test_only_plain_finite_numbers_are_numbers(text):
    with pytest.raises(ValueError, match="expected a number"):
        Printed.from_text(text)


@pytest.mark.parametrize("printed", ["1·5 (1·4–1·6)", "1.5 (95% CI, 1.4-1.6)", "1.5 [1.4—1.6]"])
def test_an_estimate_is_typed_as_journals_print_it(printed):
    estimate = Estimate.from_text(printed)
    assert (estimate.value, estimate.lower, estimate.upper) == (1.5, 1.4, 1.6)
