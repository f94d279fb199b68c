"""The pedigree engine: major genes and a polygene, constrained to population incidence, and peeled."""
