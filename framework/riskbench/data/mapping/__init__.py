"""From a file's columns and codes to a model's inputs."""
