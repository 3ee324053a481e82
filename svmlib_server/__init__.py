"""Has Jupyter's server pass a lab's picture to the browser as soon as it is drawn.

By default TCP holds a short message back until the one before is acknowledged (Nagle's algorithm), and the
browser's side waits up to 40 ms before acknowledging. That is longer than most frames take to draw.

This stands outside `svmlib` so that the server need not load scikit-learn.
"""

from typing import Any

SETTING = "kernel_websocket_connection_class"


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: Any) -> None:
    configured: Any = server.web_app.settings[SETTING]

    class UndelayedConnection(configured):
        def connect(self) -> Any:
            self.websocket_handler.set_nodelay(True)
            return super().connect()

    server.web_app.settings[SETTING] = UndelayedConnection
