"""pyproject.toml cannot both discover packages and graft folders into one, so that much is here."""

from setuptools import find_namespace_packages, setup

grafts = {
    "sheetdesigner.server": "server",
    "sheetdesigner.addin": "addin",
    "sheetdesigner.addin.pane": "addin/pane",
}
found = find_namespace_packages(include=["sheetdesigner*"], exclude=["*.__pycache__"])
setup(packages=[*found, *grafts], package_dir=grafts)
