import os


def install_environment(site):
    """An environment in which pip installs into `site` without a network, and Python finds what is there."""
    # pip reads 0 in a "no" option as the flag being given.
    pip = {"PIP_TARGET": str(site), "PIP_NO_BUILD_ISOLATION": "0", "PIP_NO_INDEX": "1", "PIP_UPGRADE": "1"}
    return {**os.environ, **pip, "PYTHONPATH": str(site)}
