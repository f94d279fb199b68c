import pytest

from tests.engines.building import (
    category,
    model_of,
    scores,
)


def test_a_table_of_snps_by_stratum_may_have_further_columns():
    snps = [["snp", "gene", "a", "b", "frequency"], ["rs1", "TERT", "0.1", "0.3", "0.25"]]
    model = model_of({"site": category("a", "b")}, "{}", snps=snps, strata="site")
    assert scores(model, site=["a", "b"], rs1=2) == pytest.approx([0.2, 0.6])
