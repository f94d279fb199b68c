"""A small spec that tests change one line of."""

SMALL = """\
name: small
title: A small model
engine: cox
citation: none
outcome: breast_cancer
kind: net
scope:
  aged 40 or more: age >= 40
inputs:
  age: {unknown: refuse}
  density: {unknown: refuse}
numbers:
  effects:
    source: invented
    status: assumed
    scale: ratio
    terms:
      age: {of: (age - 50) / 10, effect: 1.5 (1.4 to 1.6)}
      density:
        levels: {a: 0.5, b: reference, c: 2, d: 3}
  baseline:
    source: invented
    status: assumed
    survival: {5: 0.9, 10: 0.8}
examples:
  - {source: by hand, origin: outside, inputs: {age: 50, density: c}, horizon: 5, expect: 0.190}
"""


def write_spec(folder, old="", new="", name="small.yaml"):
    assert old in SMALL
    path = folder / name
    path.write_text(SMALL.replace(old, new, 1), "utf-8")
    return path
