"""What the labs ask of Jupyter's server. It is outside `svmlib`, so as not to load scikit-learn there."""

from typing import Any

from svmlib_server.no_delay import send_without_delay
from svmlib_server.saved_labs import show_dead_labs_as_pictures


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: Any) -> None:
    send_without_delay(server.web_app.settings)
    show_dead_labs_as_pictures(server.contents_manager, server.kernel_manager)
