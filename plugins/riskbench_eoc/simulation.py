"""A case-control study like Clyde's: controls as in its Table 2, and cases drawn from the model `eoc`."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from riskbench import Categories, Dataset, Model, load_model
from riskbench.toolkit import BoolArray, Column, FloatArray, IntArray


class Site(NamedTuple):
    first_year: int
    last_year: int
    controls: int
    cases: int


SITES = {  # Table 1
    "CON": Site(1998, 2003, 466, 318),
    "DOV": Site(2002, 2009, 1527, 894),
    "HAW": Site(1993, 2008, 345, 236),
    "HOP": Site(2003, 2009, 1561, 570),
    "MAY": Site(2000, 2010, 842, 533),
    "NCO": Site(1999, 2008, 751, 651),
    "NEC": Site(1992, 2003, 1067, 704),
    "NJO": Site(2002, 2008, 336, 185),
    "STA": Site(1997, 2001, 330, 276),
    "UCI": Site(1993, 2005, 505, 318),
    "USC": Site(1992, 2002, 1782, 1108),
}
# Controls and cases in each range of ages, from Table 4.
AGE_GROUPS = {(30, 49): (2473, 1286), (50, 94): (5113, 3376)}
# Table 2's controls of all ages together, where the spec divides them by age.
POOLED = {"postmenopausal": (2594, 4818), "hysterectomy": (6424, 1015), "mht": (4540, 952.6, 1985.4)}
# The shares missing among controls and cases, from Table 2. The columns of a row go missing together.
MISSING_SHARES = {
    ("age_menarche",): (0.008, 0.020),
    ("ever_oc", "oc_months"): (0.009, 0.012),
    ("oc_months",): (0.003, 0.005),
    ("pregnancies", "births", "age_last_birth", "ever_breastfed", "breastfeeding_months"): (0.006, 0.007),
    ("age_last_birth",): (0.088, 0.098),
    ("ever_breastfed", "breastfeeding_months"): (0.153, 0.127),
    ("tubal_ligation",): (0.118, 0.071),
    ("endometriosis",): (0.047, 0.079),
    ("relatives_breast",): (0.040, 0.053),
    ("relatives_ovarian",): (0.052, 0.061),
    ("bmi", "height_cm", "weight_kg"): (0.045, 0.059),
    ("postmenopausal",): (0.023, 0.015),
    ("hysterectomy",): (0.019, 0.128),
    ("ever_mht", "mht"): (0.014, 0.030),
}
TYPE_OF_MHT_UNKNOWN = (0.126, 0.159)  # among users
NOT_GENOTYPED = (0.22, 0.23)  # and everyone at CON, as the paper says
# The paper does not say who lacks aspirin. These sites make up about its 44%.
NO_ASPIRIN = ("MAY", "NEC", "STA", "USC")

_PREVALENCE_ODDS = 0.06  # rare enough that controls keep the population's distribution
_BATCH = 100_000


def simulate(size: int, seed: int) -> pd.DataFrame:
    """The study, in riskbench's vocabulary. The logistic model holds exactly in each site and age group."""
    random, model = np.random.default_rng(seed), load_model("eoc")
    shares = np.array(list(AGE_GROUPS.values()))
    counts = random.multinomial(size, shares.ravel() / shares.sum()).reshape(shares.shape)
    groups = [_sample(model, ages, each, random) for ages, each in zip(AGE_GROUPS, counts, strict=True)]
    women = pd.concat(groups).iloc[random.permutation(size)].reset_index(drop=True)

    case, sites = women["case"].to_numpy(dtype=bool), np.array(list(SITES.values()))
    control_site, case_site = (random.choice(len(sites), size, p=n / n.sum()) for n in sites[:, 2:].T)
    site = np.where(case, case_site, control_site)
    height = random.normal(164, 6.5, size).round()
    study = pd.DataFrame(
        {
            "id": np.arange(1, size + 1),
            "site": pd.Categorical.from_codes(site, pd.Index(SITES)),
            "birth_year": random.integers(sites[site, 0], sites[site, 1] + 1) - women["age"],
            "sex": "female",
            "race": "white",
            **dict.fromkeys(
                ("oophorectomy", "prior_ovarian_cancer", "prior_breast_cancer", "prior_cancer"), 0
            ),
            # These five have no effect. The paper's models of missing covariates read them.
            "education": random.choice(["school", "college", "graduate"], size, p=[0.35, 0.45, 0.2]),
            "smoking": random.binomial(1, 0.47, size),
            "alcohol": random.binomial(1, 0.6, size),
            "height_cm": height,
            "weight_kg": (women["bmi"] * (height / 100) ** 2).round(1),
        }
    ).join(women)
    _make_missing(study, case, [name for name in women.columns if name.startswith(("rs", "chr"))], random)
    return study.astype(
        {name: "Int64" for name in study.select_dtypes(float) if name not in ("bmi", "weight_kg")}
    )


def _sample(
    model: Model[Any], ages: tuple[int, int], counts: IntArray, random: np.random.Generator
) -> pd.DataFrame:
    """Draw disease status in a population, and sample these numbers of controls and of cases."""
    kept: list[pd.DataFrame] = []
    wanted, intercept, batch = counts.copy(), None, min(_BATCH, 1000 + counts[0] + 20 * counts[1])
    while not kept or wanted.any():
        women = _population(model, ages, batch, random)
        data = Dataset(batch, model.spec.unknown_columns(batch) | women)
        score = model.predict(data).values[0]
        intercept = intercept or float(np.log(_PREVALENCE_ODDS / np.exp(score).mean()))
        is_case = random.logistic(size=len(score)) < intercept + score
        rows = [np.flatnonzero(is_case == status)[:count] for status, count in enumerate(wanted)]
        wanted -= [len(each) for each in rows]
        chosen = np.concatenate(rows)
        columns = {name: _plain(women[name][chosen]) for name in model.spec.inputs if name in women}
        kept.append(pd.DataFrame({"case": is_case[chosen].astype(int)} | columns))
    return pd.concat(kept)


def _population(
    model: Model[Any], ages: tuple[int, int], size: int, random: np.random.Generator
) -> dict[str, Any]:
    """Women from the spec's own distributions, with a continuous one where the spec has a few points."""
    women: dict[str, Any] = {}
    for block in model.predictor.blocks:  # type: ignore[attr-defined]
        if counts := POOLED.get(next(iter(block.cells.columns))):
            shares = np.divide(counts, sum(counts))
        else:
            shares = block.shares(Dataset(1))[0]
        women |= block.cells[random.choice(len(shares), size, p=shares)].columns

    def gamma(mean: float, deviation: float) -> FloatArray:
        return random.gamma((mean / deviation) ** 2, deviation**2 / mean, size)

    years = np.arange(ages[0], ages[1] + 1.0)
    frequency = np.exp(-0.5 * ((years - 56.2) / 11.6) ** 2)
    age = random.choice(years, size, p=frequency / frequency.sum())
    last_birth = np.clip(random.normal(30.5, 5.5, size).round(), 16, age)
    return women | {
        "age": age,
        "relatives_ovarian": women["ovarian_history"],
        "relatives_breast": women["breast_history"],
        "bmi": gamma(26.44, 6.11).round(1).clip(13),
        "age_menarche": random.normal(12.7, 1.6, size).round().clip(8, 19),
        "postmenopausal": 1.0 * (random.logistic(50.5, 2, size) < age),
        "ever_oc": women["used_oc"],
        "oc_months": women["used_oc"] * gamma(74.7, 69.4).round().clip(1, 480),
        "age_last_birth": np.where(women["mother"], last_birth, np.nan),
        "ever_breastfed": women["breastfed"],
        "breastfeeding_months": women["breastfed"] * gamma(14.2, 16.3).round().clip(1, 240),
    }


def _plain(column: Column) -> Any:
    return column.labels() if isinstance(column, Categories) else column


def _make_missing(study: pd.DataFrame, case: BoolArray, snps: list[str], random: np.random.Generator) -> None:
    """Whether a value is missing depends on the outcome and the site, and never on the value."""

    def missing(shares: tuple[float, float]) -> BoolArray:
        return random.random(len(case)) < np.where(case, shares[1], shares[0])

    study.loc[missing(TYPE_OF_MHT_UNKNOWN) & (study["ever_mht"] == 1), "mht"] = None
    for names, shares in MISSING_SHARES.items():
        study.loc[missing(shares), list(names)] = np.nan
    study.loc[missing(NOT_GENOTYPED) | (study["site"] == "CON"), snps] = np.nan
    study.loc[study["site"].isin(NO_ASPIRIN), "aspirin"] = None
