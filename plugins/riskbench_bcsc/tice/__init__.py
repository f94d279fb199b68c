"""The method of Tice 2015: hazard ratios, their standardisation, and the rate curves."""
