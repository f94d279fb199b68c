"""Clyde's model written for JAGS, from the settings of a fit file, with the priors that the manual states."""

import re
import subprocess
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from riskbench.config.printed import Estimate


@dataclass
class Posterior:
    coefficients: np.ndarray
    """By chain, draw, and term within which group."""
    spreads: np.ndarray
    seconds: float
    """Of sampling alone, after compiling and warming up."""


def run_jags(women, settings, formulas, terms, *, chains, warmup, draws):
    """`women` has numbers, and categories for site, cohort, group and others that are always known.

    `formulas` gives in BUGS what each `equals` is, and `terms` each term with its observed values.
    """
    model = _Model(women)
    for name, covariate in settings["covariates"].items():
        if "equals" in covariate:
            if name in formulas:
                model.formula(name, formulas[name])
        elif covariate["distribution"] == "genotype":
            model.genotype(name, float(covariate.get("mass", 1000)))
        else:
            model.regression(name, covariate)
    model.outcome(terms, settings)

    with TemporaryDirectory() as name:
        folder, numbers = Path(name), range(1, chains + 1)
        (folder / "model.bug").write_text("model {\n" + "\n".join(model.lines) + "\n}\n")
        (folder / "data.R").write_text(_dump(model.data))
        for chain in numbers:
            seeding = f'".RNG.name" <- "base::Mersenne-Twister"\n".RNG.seed" <- {chain}\n'
            (folder / f"start{chain}.R").write_text(seeding + _dump(model.start))
        script = [
            *("load glm", 'model in "model.bug"', 'data in "data.R"', f"compile, nchains({chains})"),
            *(f'parameters in "start{chain}.R", chain({chain})' for chain in numbers),
            *("initialize", f"update {warmup}", "monitor beta", "monitor spread", 'samplers to "begun"'),
            *(f"update {draws}", "coda *", "exit"),
        ]
        (folder / "script").write_text("\n".join(script) + "\n")
        done = subprocess.run(["jags", "script"], cwd=folder, capture_output=True, text=True, check=False)
        if not (index := folder / "CODAindex.txt").exists():
            raise RuntimeError(done.stdout + done.stderr)
        kept = np.array([np.loadtxt(folder / f"CODAchain{chain}.txt")[:, 1] for chain in numbers])
        kept = kept.reshape(chains, -1, draws).transpose(0, 2, 1)
        is_spread = np.array([line.startswith("spread") for line in index.read_text().splitlines()])
        seconds = index.stat().st_mtime - (folder / "begun").stat().st_mtime
        return Posterior(kept[..., ~is_spread], kept[..., is_spread], seconds)


class _Model:
    def __init__(self, women):
        self.women, self.lines, self.data, self.start = women, [], {}, {}
        self.defined = set()

    def indexed(self, text):
        """BUGS text about woman i, whose columns become data unless the model defines them."""

        def one(match):
            if (name := match[0]) not in self.women:
                return name
            if name not in self.defined:
                column = self.women[name]
                self.data[name] = column.cat.codes + 1 if column.dtype == "category" else column
            return f"{name}[i]"

        return re.sub(r"\b[A-Za-z]\w*\b(?![.\[])", one, text)

    def each(self, label, rows, *statements):
        if rows.any():
            self.data[f"rows.{label}"] = np.flatnonzero(rows) + 1
            self.lines += [f"for (i in rows.{label}) {{", *statements, "}"]

    def formula(self, name, text):
        self.lines.append(f"for (i in 1:n) {{ {name}[i] <- {self.indexed(text)} }}")
        self.defined.add(name)

    def genotype(self, name, mass):
        known = self.women[name].dropna()
        minor = (known.sum() + 1) / (2 * len(known) + 2)
        self.data[f"prior.{name}"] = mass * np.array([(1 - minor) ** 2, 2 * minor * (1 - minor), minor**2])
        self.data[f"drawn.{name}"] = self.women[name] + 1
        self.lines += [
            f"for (s in 1:sites) {{ shares.{name}[s, 1:3] ~ ddirch(prior.{name}) }}",
            f"for (i in 1:n) {{ drawn.{name}[i] ~ dcat(shares.{name}[{self.indexed('site')}, ]) }}",
        ]
        self.formula(name, f"drawn.{name}[i] - 1")

    def regression(self, name, covariate):
        women, kind, when = self.women, covariate["distribution"], covariate.get("when", "1")
        parent = when.removesuffix(" > 0")
        idle = (women[parent] == 0) if parent in women else pd.Series(False, women.index)
        seen = women[women[name].notna() & ~idle]
        continuous = kind in ("gaussian", "student_t")
        centre, unit = (seen[name].mean(), seen[name].std(ddof=0)) if continuous else (0, 1)

        parts, intercept = [f"a.{name}"], str(centre)
        for given in covariate.get("given", ()):
            slope = f"b.{name}.{given}"
            if women[given].dtype == "category":
                shares = dict(enumerate(seen[given].value_counts(sort=False, normalize=True), 1))
                mean = " + ".join(f"{share} * {slope}[{level}]" for level, share in shares.items() if share)
                for level, share in shares.items():
                    self.lines.append(
                        f"{slope}[{level}] " + (f"~ dnorm(0, {unit**-2})" if share else f"<- {mean}")
                    )
                parts.append(f"{slope}[{self.indexed(given)}]")
                intercept += f" - ({mean})"
            else:
                self.lines.append(f"{slope} ~ dnorm(0, {(2.5 * unit / seen[given].std(ddof=0)) ** -2})")
                parts.append(f"{slope} * ({self.indexed(given)} - {seen[given].mean()})")
        self.lines.append(f"a.{name} ~ dnorm({intercept}, {(5 * unit) ** -2})")
        if continuous:
            self.lines += [f"s.{name} ~ dnorm({np.log(unit)}, 1)", f"t.{name} <- exp(-2 * s.{name})"]
        eta = " + ".join(parts)
        lower, upper, trials = (self.indexed(covariate.get(key, "")) for key in ("lower", "upper", "trials"))
        cut = f" T({lower}, {upper})" if lower or upper else ""
        law = {
            "bernoulli": f"dbern(ilogit({eta}))",
            "binomial": f"dbin(ilogit({eta}), {trials})",
            "poisson": f"dpois(exp({eta}))",
            "gaussian": f"dnorm({eta}, t.{name}){cut}",
            "student_t": f"dt({eta}, t.{name}, 4){cut}",
        }[kind]
        self.data[f"drawn.{name}"] = women[name].mask(idle)
        if kind == "poisson":
            self.start[f"drawn.{name}"] = np.where(women[name].isna(), seen[name].max(), np.nan)
        value = f"drawn.{name}[i]" + (f" * ({self.indexed(when)})" if parent in women else "")
        self.each(name, ~idle, f"drawn.{name}[i] ~ {law}", f"{name}[i] <- {value}")
        self.each(f"idle.{name}", idle, f"{name}[i] <- 0")
        self.defined.add(name)

    def outcome(self, terms, settings):
        women, (site, group, cohort) = self.women, map(self.indexed, ("site", "group", "cohort"))
        counts = {f"{name}s": len(women[name].cat.categories) for name in ("site", "group", "cohort")}
        self.data |= {"n": len(women), **counts}
        self.lines += [
            "mu ~ dnorm(0, 0.01)",
            "spread[1] ~ dnorm(0, 1) T(0, )",
            "for (g in 1:groups) { for (s in 1:sites) { alpha[g, s] ~ dnorm(0, spread[1]^-2) } }",
        ]
        parts, spreads = ["mu", f"alpha[{group}, {site}]"], 1
        for j, (name, (text, observed)) in enumerate(terms.items(), 1):
            self.data[f"centre.{j}"] = observed.groupby(women["group"], observed=False).mean()
            value = f"({self.indexed(text)})"
            parts.append(f"beta[{group}, {j}] * ({value} - centre.{j}[{group}])")
            if prior := settings.get("snps", {}).get(name):
                prior = Estimate.from_text(prior)
                law = f"dnorm({prior.value}, {((prior.upper - prior.lower) / 3.919928) ** -2})"
            else:
                self.lines.append(f"common.{j} ~ dnorm(0, 0.01)")
                law = f"dnorm(common.{j}, 1)"
            self.lines.append(f"for (g in 1:groups) {{ beta[g, {j}] ~ {law} }}")
            if name in settings["by_cohort"]:
                spreads += 1
                self.lines += [
                    f"spread[{spreads}] ~ dnorm(0, {(observed[observed > 0] ** 2).mean() / 0.25**2}) T(0, )",
                    "for (g in 1:groups) { for (c in 1:cohorts) {",
                    f"delta.{j}[g, c] ~ dnorm(0, spread[{spreads}]^-2) }} }}",
                ]
                parts.append(f"delta.{j}[{group}, {cohort}] * {value}")
        self.lines.append(f"for (i in 1:n) {{ {self.indexed('case')} ~ dbern(ilogit({' + '.join(parts)})) }}")


def _dump(values):
    def text(numbers):
        return ", ".join(
            "NA" if np.isnan(x) else f"{x:.12g}" for x in np.array(numbers, dtype=float, ndmin=1)
        )

    return "".join(f'"{name}" <- c({text(numbers)})\n' for name, numbers in values.items())
