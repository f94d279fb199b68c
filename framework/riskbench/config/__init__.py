"""YAML read into typed records that remember their lines, and expressions. Specs and studies share both."""
