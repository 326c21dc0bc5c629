"""The answers in words of one submission, with the files that may hold them."""

import base64
import hashlib
import html
import logging
import re
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import IO

import charset_normalizer
from markupsafe import Markup

from svmkit.classroom.people.submissions import SubmittedFile
from svmkit.model.limits import MB
from svmkit.model.result import PICTURE, Result, Written
from svmkit.model.show import clean
from svmkit.model.spec import Spec
from svmkit.model.storage import digest
from svmkit.upload.cells import shortened
from svmkit.upload.files import DAMAGED, Refused, Upload, walk
from svmkit.views.markdown import rendered

MAX_FILES = 12
MAX_SIZE = 20 * MB

# A browser runs nothing in these. A web page or an SVG drawing can hold a script.
PICTURES = {"png", "jpg", "jpeg", "gif", "webp", "bmp", "avif"}
DOCUMENTS = {"pdf", "doc", "docx", "odt", "rtf", "pages", "heic", "tif", "tiff"}
TEXTS = {"txt", "md", "tex", "html", "htm"}

log = logging.getLogger(__name__)


@dataclass
class Attachment:
    """A file beside the code, which may be an answer."""

    name: str  # the student's for it
    digest: str
    stored: str = ""  # its name in answers/; none for a text, or if it is too large
    text: str = ""

    @property
    def is_picture(self) -> bool:
        return _kind(self.stored) in PICTURES


@dataclass
class Answer:
    """An answer to a written question, as the marking page shows it."""

    text: str  # as it was typed, without the data of its pictures
    html: Markup  # in which a picture has only its name in answers/
    words: int
    digest: str  # the same for the same words and files
    pictures: list[str] = field(default_factory=list)  # pasted ones, by those names
    attachments: list[Attachment] = field(default_factory=list)


class Answers:
    """`by_question` has the answers, and `files` what is to be written into answers/."""

    def __init__(self, result: Result, files: list[SubmittedFile], spec: Spec) -> None:
        self.files: dict[str, bytes] = {}
        self._attachments: list[Attachment] = []
        self._handed_out = {"README.md", "requirements.txt"}
        self._handed_out |= {PurePosixPath(name).name for name in spec.data_files}
        # A zip is opened here only if the parser has read it, and seen such a file in it.
        inside = [name for name in result.other_files if self._is_wanted(name)]
        for file in files if result.written else []:
            if self._is_wanted(file.name) or any(n.startswith(f"{file.name}/") for n in inside):
                self._read(file)
        self.by_question = {answer.number: self._answer(answer) for answer in result.written}

    def _is_wanted(self, name: str) -> bool:
        is_code = re.search(r"(?i)\.(py|ipynb)\b", name) and _kind(name) in TEXTS
        is_given = PurePosixPath(name).name in self._handed_out
        return _kind(name) in PICTURES | DOCUMENTS | TEXTS and not (is_code or is_given)

    def _read(self, file: SubmittedFile) -> None:
        try:
            with file.item.open() as stream:
                walk(Upload(), file.name, stream, self._attach)
        except (Refused, *DAMAGED) as error:
            log.debug("%s cannot be read: %r", file.name, error)
            self._attachments.append(Attachment(clean(file.name, 200), ""))

    def _attach(self, _: Upload, name: str, stream: IO[bytes]) -> None:
        if not self._is_wanted(name):
            return
        data = stream.read(MAX_SIZE + 1) if len(self._attachments) < MAX_FILES else b""
        attachment = Attachment(clean(name, 200), hashlib.sha256(data).hexdigest())
        if _kind(name) in TEXTS:
            attachment.text = _text_of(data, _kind(name))
        elif 0 < len(data) <= MAX_SIZE:
            attachment.stored = self._store(data, _kind(name))
        self._attachments.append(attachment)

    def _store(self, data: bytes, kind: str) -> str:
        name = f"{hashlib.sha256(data).hexdigest()[:20]}.{kind}"
        self.files[name] = data
        return name

    def _answer(self, answer: Written) -> Answer:
        pictures = []

        def attributes(address: str) -> Markup:
            start, _, data = address.partition(";base64,")
            try:
                content = base64.b64decode(data)
            except ValueError:
                return Markup()
            kind = start.removeprefix("data:image/")
            if kind not in PICTURES:
                return Markup('src="{}"').format(address)
            pictures.append(self._store(content, kind))
            return Markup('data-name="{}"').format(pictures[-1])

        page = rendered(answer.text, attributes)
        of_files = digest(sorted(attachment.digest for attachment in self._attachments))
        # It starts with a letter, so that no spreadsheet takes it for a number.
        its_digest = f"a{digest(answer.text.split())[:10]}{of_files[:8]}"
        return Answer(answer.prose, page, answer.words, its_digest, pictures, self._attachments)


def _kind(name: str) -> str:
    return PurePosixPath(name.lower()).suffix[1:]


def _text_of(data: bytes, kind: str) -> str:
    text = str(charset_normalizer.from_bytes(data[:MB]).best() or "")
    if kind in ("html", "htm"):  # as an LMS saves what was typed into it
        text = re.sub(r"(?is)<(script|style)\b.*?(</\1|\Z)", "<", text)
        text = re.sub(r"(?i)</(p|div|li|h\d|tr)>|<br[ /]*>", "\n", text)
        text = html.unescape(re.sub("<[^<>]*>", "", text))
    return clean(shortened(PICTURE.sub("picture", text).strip()), 25_000)
