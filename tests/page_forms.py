"""Sending a page's form as a browser would, with no browser: every field as the page has it, but for some changes."""

from dataclasses import dataclass, field
from html.parser import HTMLParser


@dataclass
class Form:
    action: str
    fields: dict = field(default_factory=dict)

    def send(self, client, changes=(), files=None, to=None):
        """A change to None unticks a box."""
        fields = {name: value for name, value in (self.fields | dict(changes)).items() if value is not None}
        return client.post(to or self.action, data=fields, files=files)


class _Forms(HTMLParser):
    def __init__(self):
        super().__init__()
        self.forms = []
        self._select = self._textarea = None

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag == "form":
            self.forms.append(Form(given.get("action", "")))
        elif tag == "select":
            self._select = given.get("name")
        elif tag == "textarea":
            self._textarea = given["name"]
        elif tag == "option" and self._select and ("selected" in given or self._select not in self.forms[-1].fields):
            self.forms[-1].fields[self._select] = given.get("value", "")
        elif tag == "input" and "name" in given and given.get("type") != "file":
            is_sent = given.get("type") != "checkbox" or "checked" in given
            if is_sent:
                self.forms[-1].fields[given["name"]] = given.get("value", "")

    def handle_data(self, text):
        if self._textarea:
            self.forms[-1].fields[self._textarea] = text.removeprefix("\n").replace("\n", "\r\n")
            self._textarea = None


def form_on(page, action):
    """The first form whose address ends so, or None."""
    parser = _Forms()
    parser.feed(page.text)
    return next((form for form in parser.forms if form.action.endswith(action)), None)
