from riskbench.spec.catalogue import catalogue


def test_models_lists_every_model_and_shows_its_card(cli):
    listed = [line.split()[0] for line in cli("models").splitlines()]
    assert listed[1:] == list(catalogue())
    card = " ".join(cli("models", "bcsc-bbd").split())
    assert "reconstruction" in card
    assert "examples from outside, and 0 snapshots" in card
    assert "did you mean 'gail'" in cli("models", "gale", exit_code=1)
