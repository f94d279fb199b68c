"""YAML files read into typed records that remember their lines; expressions; the spec itself."""
