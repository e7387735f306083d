"""A visitor with no browser, who speaks Streamlit's own protocol. Ten of these cost less than one window."""

from contextlib import contextmanager

import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect

from tests.browser.driver import TIME_LIMIT_MS


@contextmanager
def visiting(url, page_name):
    with connect(f"{url.replace('http', 'ws', 1)}/_stcore/stream", max_size=None, proxy=None) as socket:
        yield Visitor(url, page_name, socket).run()


class Visitor:
    def __init__(self, url, page_name, socket):
        self.url = url
        self.socket = socket
        self.session_id = ""
        self.elements = []
        self.request = BackMsg()
        self.request.rerun_script.page_name = page_name

    def _receive(self):
        return ForwardMsg.FromString(self.socket.recv(TIME_LIMIT_MS / 1000))

    def run(self):
        """Send all that was entered so far, and collect the page."""
        self.socket.send(self.request.SerializeToString())
        while True:
            message = self._receive()
            if message.HasField("new_session"):
                self.session_id = message.new_session.initialize.session_id
                self.elements = []
            elif message.delta.HasField("new_element"):
                self.elements.append(message.delta.new_element)
            elif message.HasField("script_finished") and message.script_finished == message.FINISHED_SUCCESSFULLY:
                return self

    def all_of(self, kind):
        return [getattr(element, kind) for element in self.elements if element.HasField(kind)]

    def _enter(self, kind, label):
        (widget,) = [widget for widget in self.all_of(kind) if widget.label.startswith(label)]
        return self.request.rerun_script.widget_states.widgets.add(id=widget.id)

    def choose(self, option, group):
        self._enter("radio", group).string_value = option
        return self.run()

    def upload(self, label, name, data):
        asking = BackMsg(file_urls_request={"request_id": "1", "file_names": [name], "session_id": self.session_id})
        self.socket.send(asking.SerializeToString())
        while not (message := self._receive()).HasField("file_urls_response"):
            pass
        (urls,) = message.file_urls_response.file_urls
        with requests.Session() as http:
            http.trust_env = False
            token = http.get(f"{self.url}/_stcore/health").cookies["_streamlit_xsrf"]
            sent = http.put(self.url + urls.upload_url, files={"file": (name, data)}, headers={"X-Xsrftoken": token})
            sent.raise_for_status()
        files = self._enter("file_uploader", label).file_uploader_state_value.uploaded_file_info
        files.add(name=name, size=len(data), file_id=urls.file_id, file_urls=urls)
        return self.run()
