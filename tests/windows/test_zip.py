"""The parts of the zip for Windows that need neither a download nor Wine."""

import os
import socket
import webbrowser

import pytest

from scripts.windows import build, start


def test_the_usual_port_is_taken_only_if_it_is_free():
    with socket.create_server((start.HOST, 0)) as other:
        usual = other.getsockname()[1]
        assert start.free_port(usual) != usual
    assert start.free_port(usual) == usual


def test_the_browser_opens_on_the_noted_port(tmp_path, monkeypatch):
    opened = []
    monkeypatch.setattr(webbrowser, "open", opened.append)
    with socket.create_server((start.HOST, 0)) as dashboard:
        port = dashboard.getsockname()[1]
        (tmp_path / "port").write_text(f"{port}\n")
        assert start.open_browser(tmp_path / "port")
    assert opened == [f"http://127.0.0.1:{port}"]


def test_the_port_of_a_dashboard_that_has_ended_is_forgotten(tmp_path):
    (tmp_path / "port").write_text("8501\n")
    with start.claim(tmp_path / "port"):
        assert (tmp_path / "port").read_text() == ""


@pytest.mark.skipif(os.name != "nt", reason="only Windows refuses to delete an open file")
def test_only_one_dashboard_holds_the_claim(tmp_path):
    with start.claim(tmp_path / "port"):
        assert start.claim(tmp_path / "port") is None


def test_a_long_path_stops_the_build(tmp_path):
    folder = tmp_path / "python"
    folder.mkdir()
    (folder / ("x" * 103)).touch()
    build.check_paths(tmp_path)
    (folder / ("x" * 104)).touch()
    with pytest.raises(SystemExit, match="111 characters"):
        build.check_paths(tmp_path)


def test_a_package_without_a_licence_stops_the_build(tmp_path):
    with pytest.raises(SystemExit, match="nameless-1 has no licence"):
        build.write_licence(tmp_path, "nameless-1", "", [])
