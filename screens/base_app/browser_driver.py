"""Textual's driver for a browser, made to survive stray input."""

from contextlib import closing

from textual.drivers._byte_stream import ByteStream  # Textual has no public reader of its packets.
from textual.drivers.web_driver import WebDriver

from screens.base_app.typed_keys import TypedKeys

_TYPED = "D"


class BrowserDriver(WebDriver):
    def run_input_thread(self) -> None:
        """Replaces Textual's loop, which goes deaf at the first thing that it cannot parse."""
        keys, packets = TypedKeys(), ByteStream()
        with closing(self._input_reader) as reader:
            for data in reader:
                for kind, payload in packets.feed(data) if data else ():
                    if kind == _TYPED:
                        for event in keys.read(payload):
                            self.process_message(event)
                    else:
                        self._on_meta(kind, payload)
                for event in keys.timed_out():
                    self.process_message(event)
