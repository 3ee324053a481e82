"""The server extension that sends a lab's picture without delay."""

import os
from types import SimpleNamespace

from jupyter_server.extension.config import ExtensionConfigManager
from jupyter_server.extension.manager import ExtensionPackage

import svmlib_server
from svmlib import command


def test_svmlib_lab_turns_the_extension_on_after_the_user_s_own_settings(monkeypatch, tmp_path):
    monkeypatch.setenv("JUPYTER_CONFIG_PATH", "mine")
    monkeypatch.setattr("jupyterlab.labapp.main", lambda arguments: None)
    command.open_in_jupyterlab(tmp_path, [])
    mine, ours = os.environ["JUPYTER_CONFIG_PATH"].split(os.pathsep)
    assert mine == "mine"
    assert ExtensionConfigManager(read_config_path=[ours]).enabled("svmlib_server")


def test_the_server_s_own_kind_of_connection_is_kept_and_loses_its_delay():
    asked = []

    class Connection:
        websocket_handler = SimpleNamespace(set_nodelay=asked.append)

        def connect(self):
            return "connected"

    settings = {svmlib_server.SETTING: Connection}
    (point,) = ExtensionPackage(name="svmlib_server", enabled=True).extension_points.values()
    point.load(SimpleNamespace(web_app=SimpleNamespace(settings=settings)))
    assert settings[svmlib_server.SETTING]().connect() == "connected"
    assert asked == [True]
