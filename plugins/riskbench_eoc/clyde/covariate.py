"""How a fit file declares the model of one covariate, as a row of Clyde's Table 3 does."""

from typing import Literal

from attrs import frozen

from riskbench import Expression
from riskbench.toolkit import Place

# The keys that each distribution takes.
_KEYS = {
    None: (),
    "bernoulli": ("given", "when"),
    "binomial": ("given", "when", "trials"),
    "poisson": ("given", "when"),
    "gaussian": ("given", "when", "lower", "upper"),
    "student_t": ("given", "when", "lower", "upper"),
    "genotype": ("given", "frequency", "mass"),
}


@frozen(kw_only=True)
class Covariate:
    """Where its column is unknown, it is drawn from a `distribution`, or `equals` an expression."""

    distribution: Literal["bernoulli", "binomial", "poisson", "gaussian", "student_t", "genotype"] | None = (
        None
    )
    equals: Expression | None = None
    given: tuple[Expression, ...] = ()
    when: Expression | None = None
    """Where this is false the covariate does not apply, and is 0."""
    trials: Expression | None = None
    lower: Expression | None = None
    upper: Expression | None = None
    frequency: float | None = None
    """A genotype's minor allele frequency in other people. Default: that in these data."""
    mass: float | None = None
    """The prior sample size behind `frequency`. Default: 1000."""
    place: Place = Place()

    def __attrs_post_init__(self) -> None:
        if (self.distribution is None) == (self.equals is None):
            raise ValueError("give either `distribution` or `equals`")
        for key in ("given", "when", "trials", "lower", "upper", "frequency", "mass"):
            if getattr(self, key) not in (None, ()) and key not in _KEYS[self.distribution]:
                raise ValueError(f"`{key}` does not go with {self.distribution or '`equals`'}; remove it")
        if self.distribution == "binomial" and self.trials is None:
            raise ValueError("a binomial needs `trials`, such as pregnancies")
        if self.distribution == "genotype" and len(self.given) > 1:
            raise ValueError("a genotype is `given` at most one category, such as site")
        if self.frequency is not None and not 0 < self.frequency < 1:
            raise ValueError(f"found the frequency {self.frequency:g}, expected one between 0 and 1")
        if self.mass is not None and self.mass <= 0:
            raise ValueError(f"found the mass {self.mass:g}, expected a number of people above 0")

    @property
    def reads(self) -> set[str]:
        """The columns on which it depends."""
        expressions = (self.equals, self.when, self.trials, self.lower, self.upper, *self.given)
        return {name for expression in expressions if expression for name in expression.names}
