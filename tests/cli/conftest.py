"""Fixtures of the command-line tests. Every test runs in an empty directory of its own."""

import pytest


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1700000000")
    monkeypatch.delenv("COVFOLD_DIALECT", raising=False)
    monkeypatch.delenv("LCOV_HOME", raising=False)
